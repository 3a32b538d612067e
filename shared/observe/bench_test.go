//go:build unix

package observe_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/tome/tome/shared/internal/judge"
	"github.com/tome/tome/shared/internal/logbook"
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
			w.stock(size, text)
			w.compile("warm up")
			b.Run("compile", func(b *testing.B) {
				defer reportCPU(b, cpuTime(b))
				for b.Loop() {
					w.compile("change the timeout of uploads in area7")
				}
			})
			b.Run("observe", func(b *testing.B) {
				defer reportCPU(b, cpuTime(b))
				for i := size; b.Loop(); i++ {
					w.say(text(i))
				}
			})
		})
	}
}

// stock writes n memories. All but the first and the last are copies of the first
// entry, which spares the checkpoints on the way.
func (w *world) stock(n int, text func(int) string) {
	w.write(text(0), judge.New)
	log := logbook.New[json.RawMessage](w.Memory.DB(), w.as("ada").Project.ID, "log")
	var first string
	for e, err := range log.After(w.ctx, 0) {
		first = string(must(e, err).Value)
	}
	for i := 2; i < n; i++ {
		like := strings.NewReplacer(text(0), text(i-1), `"m1"`, fmt.Sprintf(`"m%d"`, i), "m000000000001", fmt.Sprintf("m%012d", i), "source/", fmt.Sprint("source/", i))
		must(log.Append(w.ctx, logbook.Entry[json.RawMessage]{Seq: int64(i), Value: []byte(like.Replace(first))}))
	}
	w.write(text(n-1), judge.New)
}

func cpuTime(b *testing.B) int64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return usage.Utime.Nano() + usage.Stime.Nano()
}

func reportCPU(b *testing.B, since int64) {
	b.ReportMetric(float64(cpuTime(b)-since)/1e6/float64(b.N), "cpu-ms/op")
}
