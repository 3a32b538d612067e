package logindex_test

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/cache"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/index/container"
	"github.com/tome/tome/shared/text/vector"
)

// openTier gives a tier a cache that the larger ones overflow.
func openTier(data []byte) (*logindex.Tier, error) {
	return logindex.OpenTier(bytes.NewReader(data), int64(len(data)), cache.NewPages(64<<10))
}

func checkpointed(s *logindex.Index, keep int) *logindex.Index {
	return logindex.Of(append(s.Tiers()[:keep], testkit.Must(openTier(testkit.Must(s.Checkpoint(keep))))))
}

func collect(hits iter.Seq2[logindex.Hit, error]) (all []logindex.Hit) {
	for h, err := range hits {
		all = append(all, testkit.Must(h, err))
	}
	return all
}

// exhaustive ranks items with package index, which scores every one.
func exhaustive(items map[string]logindex.Item, prefix string, terms []string) map[string]logindex.Hit {
	b := index.NewBuilder()
	var refs []index.Ref
	for key, item := range items {
		if strings.HasPrefix(key, prefix) {
			refs = append(refs, index.Ref{Doc: b.Len()})
			b.Add(index.Document{Key: key, Names: item.Title, Body: []byte(item.Text)})
		}
	}
	data := b.Bytes()
	segment := testkit.Must(index.Open(bytes.NewReader(data), int64(len(data))))
	m, hits := testkit.Must(testkit.Must(index.NewCorpus([]*index.Segment{segment}, refs)).Match(terms)), map[string]logindex.Hit{}
	for i, key := range testkit.Must(segment.Keys()) {
		if m.Terms[i] != 0 {
			hits[key] = logindex.Hit{Key: key, Score: float64(m.Body[i] + m.Names[i]), Terms: m.Terms[i]}
		}
	}
	return hits
}

func TestCheckpointsChangeNothing(t *testing.T) {
	for seed, keys := range []int{5, 15, 15, 60, 60, 300, 2500} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		zipf := rand.NewZipf(random, 1.2, 1, uint64(keys))
		words := func(most int) (text string) {
			for range 1 + random.IntN(most) {
				text += fmt.Sprintf("w%d ", zipf.Uint64())
			}
			return text
		}
		plain, kept, want := logindex.Empty(), logindex.Empty(), map[string]logindex.Item{}
		for seq := int64(1); seq <= 60; seq++ {
			items := make([]logindex.Item, 1+keys/20)
			for i := range items {
				item := logindex.Item{Key: fmt.Sprintf("%c/%04d", 'a'+random.IntN(2), random.IntN(keys))}
				if delete(want, item.Key); random.IntN(5) > 0 {
					item.Data, item.Title, item.Text = fmt.Append(nil, seq), words(2), words(6)
					item.Vector, item.Embedder = vector.Quantize([]float32{random.Float32(), 1}), "e"
					want[item.Key] = item
				}
				items[i] = item
			}
			plain, kept = plain.With(seq, items), kept.With(seq, items)
			testkit.Must(kept.Search("b/", []string{"w0"}, 1)) // which fills its caches
			if choice := random.IntN(12); choice < 3 {
				kept = checkpointed(kept, kept.Settled())
			} else if choice < 6 {
				kept = checkpointed(kept, max(0, len(kept.Tiers())-random.IntN(2)))
			}
		}
		got := map[string]logindex.Item{}
		for _, key := range testkit.Must(kept.Keys("")) {
			got[key] = testkit.Must(kept.Get(key))
		}
		if !reflect.DeepEqual(got, want) || !slices.IsSorted(testkit.Must(kept.Keys(""))) {
			t.Fatalf("seed %d: the items differ (-want +got):\n%s", seed, cmp.Diff(want, got))
		}
		near := func(s *logindex.Index) []logindex.Hit { return collect(s.Nearest("a/", "e", vector.Vector{1, 1})) }
		if got, want := near(kept), near(plain); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("seed %d: the nearest differ (-want +got):\n%s", seed, cmp.Diff(want, got))
		}
		for range 10 {
			terms := index.QueryTerms(words(8))
			all, scored := testkit.Must(plain.Search("b/", terms, logindex.All)), exhaustive(want, "b/", terms)
			if len(all) != len(scored) || slices.ContainsFunc(all, func(h logindex.Hit) bool {
				return h.Terms != scored[h.Key].Terms || math.Abs(h.Score/scored[h.Key].Score-1) > 1e-5
			}) {
				t.Fatalf("seed %d, %v: got %v, want %v", seed, terms, all, scored)
			}
			if got := collect(kept.Ranked("b/", terms, 1+random.IntN(9))); !slices.Equal(got, all) {
				t.Fatalf("seed %d, %v (-want +got):\n%s", seed, terms, cmp.Diff(all, got))
			}
		}
	}
}

func TestTiersAreFewAndSeldomWrittenAgain(t *testing.T) {
	const checkpoints = 100
	s, written, most := logindex.Empty(), 0, 0
	for seq := int64(1); seq <= checkpoints; seq++ {
		s = s.With(seq, []logindex.Item{{Key: fmt.Sprint(seq), Data: []byte("1")}})
		keep := s.Settled()
		written += int(seq - logindex.Of(s.Tiers()[:keep]).Seq)
		s = checkpointed(s, keep)
		most = max(most, len(s.Tiers()))
	}
	if log := bits.Len(checkpoints); most > log || written > log*checkpoints {
		t.Errorf("%d items took up to %d tiers, and %d were written", checkpoints, most, written)
	}
}

func TestATierNeedsThoseBelowIt(t *testing.T) {
	s := logindex.Empty()
	for keep := range 3 {
		s = checkpointed(s.With(s.Seq+1, nil), keep)
	}
	tiers := s.Tiers()
	if whole, gap, top := logindex.Of(tiers).Seq, logindex.Of([]*logindex.Tier{tiers[0], tiers[2]}).Seq, logindex.Of(tiers[2:]).Seq; whole != 3 || gap != 1 || top != 0 {
		t.Errorf("got indexes up to entries %d, %d and %d, want 3, 1 and 0", whole, gap, top)
	}
}

// FuzzTier reads a tier in which one section has any bytes, under valid checksums.
func FuzzTier(f *testing.F) {
	names := strings.Fields(`entries totals fields hidden docs keys keys.ends stored stored.ends starts
		heads heads.ends terms terms.ends postings stripes vectors.groups vectors.rows`)
	items := []logindex.Item{{Key: "a", Data: []byte("1"), Text: "queue", Vector: vector.Vector{1}, Embedder: "e"}, {Key: "b", Data: []byte("2"), Title: "queue"}}
	lower := checkpointed(logindex.Empty().With(1, items), 0)
	sound := testkit.Must(lower.With(2, items[:1]).Checkpoint(1))
	file := testkit.Must(container.Open(bytes.NewReader(sound), int64(len(sound))))
	for i, name := range names {
		data := testkit.Must(file.Bytes(name))
		f.Add(uint8(i), data[:len(data)/2])
		f.Add(uint8(i), bytes.Repeat([]byte{0xff}, len(data)))
	}
	f.Fuzz(func(t *testing.T, spoiled uint8, data []byte) {
		var w container.Writer
		for _, name := range names {
			w.Add(name, testkit.Must(file.Bytes(name)))
		}
		w.Add(names[int(spoiled)%len(names)], data)
		check := func(_ any, err error) {
			if err != nil && !errors.Is(err, container.ErrCorrupt) {
				t.Errorf("got %v, want ErrCorrupt", err)
			}
		}
		tier, err := openTier(w.Bytes())
		if check(nil, err); err != nil {
			return
		}
		s := logindex.Of(append(lower.Tiers(), tier)).With(3, items[1:])
		check(s.Get("a"))
		check(s.Keys(""))
		check(s.Search("", []string{"queue"}, 1))
		check(s.Checkpoint(1))
		for h, err := range s.Nearest("", "e", vector.Vector{1}) {
			check(h, err)
		}
	})
}

func TestTheLaterKeyWinsATie(t *testing.T) {
	s := logindex.Empty().With(1, []logindex.Item{
		{Key: "1", Data: []byte("1"), Text: "queue"}, {Key: "2", Data: []byte("2"), Text: "queue"}, {Key: "3", Data: []byte("3"), Text: "queue other words"},
	})
	if hits := testkit.Must(s.Search("", []string{"queue"}, 2)); len(hits) != 2 || hits[0].Key != "2" || hits[1].Key != "1" {
		t.Errorf("got %v", hits)
	}
}

func TestAnEmptyIndexHasACheckpoint(t *testing.T) {
	s := checkpointed(logindex.Empty().With(3, nil), 0)
	if hits := testkit.Must(s.Search("", []string{"queue"}, 1)); s.Seq != 3 || s.Behind() != 0 || hits != nil {
		t.Errorf("got entry %d, %d behind, with hits %v", s.Seq, s.Behind(), hits)
	}
}
