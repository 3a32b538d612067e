package shelf_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tome/tome/shared/internal/shelf"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestReadingATierKeepsNoMoreThanItsCache(t *testing.T) {
	items := make([]shelf.Item, 5000)
	for i := range items {
		items[i] = shelf.Item{Key: fmt.Sprintf("%0200d", i), Data: []byte(strings.Repeat("1", 200)), Text: fmt.Sprintf("common w%d", i%10)}
	}
	s := checkpointed(shelf.Empty().With(1, items), 0)
	must(s.Get(items[0].Key)) // which makes the decompressor
	before := liveHeap()
	for _, item := range items {
		if got := must(s.Get(item.Key)); got.Text != item.Text {
			t.Fatalf("got %q, want %q", got.Text, item.Text)
		}
	}
	must(s.Search("", strings.Fields("common w0 w1 w2 w3 w4 w5 w6 w7 w8 w9"), 1))
	if grown := liveHeap() - before; grown > 256<<10 {
		t.Errorf("reading 2 MB left %d KiB on the heap, with a cache of 64", grown>>10)
	}
	runtime.KeepAlive(s)
	runtime.KeepAlive(items)
}
