package observe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tome/tome/shared/internal/judge"
)

// BenchmarkMemories measures a warm process with no model, on a store in memory.
func BenchmarkMemories(b *testing.B) {
	things := strings.Fields("uploads invoices sessions exports webhooks thumbnails refunds reports emails backups")
	limits := strings.Fields("timeout retries batch quota workers")
	text := func(i int) string {
		return fmt.Sprintf("Set the %s of %s in area%d to %d", limits[i/10%5], things[i%10], i/50, 2+i%97)
	}
	for _, size := range []int{1_000, 20_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			w := newWorld(b)
			for i := range size {
				w.write(text(i), judge.New)
			}
			b.Run("compile", func(b *testing.B) {
				for b.Loop() {
					w.compile("change the timeout of uploads in area7")
				}
			})
			b.Run("observe", func(b *testing.B) {
				for i := size; b.Loop(); i++ {
					w.say(text(i))
				}
			})
		})
	}
}
