package logindex_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/cache"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/vector"
)

func BenchmarkTier(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 4, 20_000)
	words := func(n int) (text string) {
		for range n {
			text += fmt.Sprintf("w%d ", zipf.Uint64())
		}
		return text
	}
	items := make([]logindex.Item, 30_000)
	for i := range items {
		text, v := words(20), make([]float32, 384)
		for d := range v {
			v[d] = float32(random.NormFloat64())
		}
		items[i] = logindex.Item{Key: fmt.Sprintf("m/%06d", i), Data: []byte(text), Title: words(2), Text: text, Vector: vector.Quantize(v), Embedder: "e"}
	}
	whole := logindex.Empty().With(1, items)
	data := testkit.Must(whole.Checkpoint(0))
	open := func() *logindex.Index {
		return logindex.Of([]*logindex.Tier{testkit.Must(logindex.OpenTier(bytes.NewReader(data), int64(len(data)), cache.NewPages(16<<20)))})
	}
	search := func(idx *logindex.Index) {
		for _, h := range testkit.Must(idx.Search("m/", index.QueryTerms(words(6)), 300)) {
			testkit.Must(idx.Get(h.Key))
		}
	}
	warm := open()
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			testkit.Must(whole.Checkpoint(0))
		}
		b.ReportMetric(float64(len(data)), "bytes")
	})
	b.Run("cold search", func(b *testing.B) {
		for b.Loop() {
			search(open())
		}
	})
	b.Run("warm search", func(b *testing.B) {
		for b.Loop() {
			search(warm)
		}
	})
	b.Run("nearest", func(b *testing.B) {
		for b.Loop() {
			for h, err := range warm.Nearest("m/", "e", items[0].Vector) {
				testkit.Must(h, err)
				break
			}
		}
	})
}
