package logindex_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/vector"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestReadingATierKeepsNoMoreThanItsCache(t *testing.T) {
	items := make([]logindex.Item, 5000)
	for i := range items {
		items[i] = logindex.Item{Key: fmt.Sprintf("%0200d", i), Data: []byte(strings.Repeat("1", 200)), Text: fmt.Sprintf("common w%d", i%10)}
	}
	s := checkpointed(logindex.Empty().With(1, items), 0)
	testkit.Must(s.Get(items[0].Key)) // which makes the decompressor
	before := liveHeap()
	for _, item := range items {
		if got := testkit.Must(s.Get(item.Key)); got.Text != item.Text {
			t.Fatalf("got %q, want %q", got.Text, item.Text)
		}
	}
	testkit.Must(s.Search("", strings.Fields("common w0 w1 w2 w3 w4 w5 w6 w7 w8 w9"), 1))
	if grown := liveHeap() - before; grown > 256<<10 {
		t.Errorf("reading 2 MB left %d KiB on the heap, with a cache of 64", grown>>10)
	}
	runtime.KeepAlive(s)
	runtime.KeepAlive(items)
}

func TestComparingVectorsKeepsNoneOfThem(t *testing.T) {
	const groups, each = 10, 500
	random, items := rand.NewChaCha8([32]byte{}), make([]logindex.Item, groups*each)
	for i := range items {
		items[i] = logindex.Item{Key: fmt.Sprintf("%d/%04d", i/each, i), Data: []byte("1"), Embedder: "e", Vector: make(vector.Vector, 384)}
		if i == 2222 {
			items[i].Vector = make(vector.Vector, 200<<10) // more than is read at once
		}
		testkit.Must(random.Read(items[i].Vector))
	}
	s := checkpointed(logindex.Empty().With(1, items), 0)
	before := liveHeap()
	for _, i := range []int{3000, 4999, 0, 499, 500, 2222, 2223, 3499} {
		prefix := items[i].Key[:2]
		if hits := collect(s.Nearest(prefix, "e", items[i].Vector)); len(hits) != each || hits[0].Key != items[i].Key {
			t.Errorf("got %d hits, want %d with %s first", len(hits), each, items[i].Key)
		}
		for key := range s.Lacking(prefix, "e") {
			t.Fatalf("%q lacks a vector", key)
		}
	}
	if grown := liveHeap() - before; grown > 256<<10 {
		t.Errorf("comparing 2 MB of vectors left %d KiB on the heap, with a cache of 64", grown>>10)
	}
	runtime.KeepAlive(s)
	runtime.KeepAlive(items)
}
