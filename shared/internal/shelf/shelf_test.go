package shelf_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/shared/internal/shelf"
	"github.com/tome/tome/shared/internal/vector"
)

func checkpointed(t *testing.T, s *shelf.Shelf) *shelf.Shelf {
	t.Helper()
	data := must(s.Checkpoint())
	return must(shelf.Open(bytes.NewReader(data), int64(len(data))))
}

func TestCheckpointsChangeNothing(t *testing.T) {
	words := strings.Fields("retry upload queue tabs billing postgres cache")
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		word := func() string { return words[random.IntN(len(words))] }
		plain, kept, want := shelf.Empty(), shelf.Empty(), map[string]bool{}
		for seq := int64(1); seq <= 60; seq++ {
			item := shelf.Item{Key: fmt.Sprintf("%c/%02d", 'a'+random.IntN(2), random.IntN(15))}
			if delete(want, item.Key); random.IntN(4) > 0 {
				item.Data, item.Title, item.Text = fmt.Append(nil, seq), word(), word()+" "+word()
				item.Vector, item.Embedder = vector.Quantize([]float32{random.Float32(), 1}), "e"
				want[item.Key] = true
			}
			plain, kept = plain.With(seq, []shelf.Item{item}), kept.With(seq, []shelf.Item{item})
			if random.IntN(8) == 0 {
				kept = checkpointed(t, kept)
			}
		}
		if got, want := kept.Keys(""), slices.Sorted(maps.Keys(want)); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got keys %v, want %v", seed, got, want)
		}
		describe := func(s *shelf.Shelf) (hits [][]shelf.Hit, items []shelf.Item) {
			for _, key := range s.Keys("") {
				items = append(items, must(s.Get(key)))
			}
			return [][]shelf.Hit{must(s.Search("b/", []string{"queue", "tab"}, 5)), must(s.Nearest("a/", "e", vector.Vector{1, 1}, 3))}, items
		}
		wantHits, wantItems := describe(plain)
		gotHits, gotItems := describe(kept)
		if diff := cmp.Diff(wantHits, gotHits) + cmp.Diff(wantItems, gotItems); diff != "" || len(gotHits[0]) == 0 {
			t.Errorf("seed %d: %d hits, and (-want +got):\n%s", seed, len(gotHits[0]), diff)
		}
	}
}

func TestTheLaterKeyWinsATie(t *testing.T) {
	s := shelf.Empty().With(1, []shelf.Item{
		{Key: "1", Data: []byte("1"), Text: "queue"}, {Key: "2", Data: []byte("2"), Text: "queue"}, {Key: "3", Data: []byte("3"), Text: "queue other words"},
	})
	if hits := must(s.Search("", []string{"queue"}, 2)); len(hits) != 2 || hits[0].Key != "2" || hits[1].Key != "1" {
		t.Errorf("got %v", hits)
	}
}

func TestAnEmptyShelfHasACheckpoint(t *testing.T) {
	s := checkpointed(t, shelf.Empty().With(3, nil))
	if hits := must(s.Search("", []string{"queue"}, 1)); s.Seq != 3 || s.Behind() != 0 || hits != nil {
		t.Errorf("got entry %d, %d behind, with hits %v", s.Seq, s.Behind(), hits)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
