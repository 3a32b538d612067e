package logindex_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/vector"
)

func TestNearerItemsThatAreDeletedOrElsewhereCrowdNothingOut(t *testing.T) {
	const live, crowd = vector.ExactBelow, 1000
	random := rand.NewChaCha8([32]byte{})
	newVector := func() vector.Vector {
		v := make(vector.Vector, 64)
		testkit.Must(random.Read(v))
		return v
	}
	query := newVector()
	var items []logindex.Item
	var deleted []string
	add := func(key string, v vector.Vector) {
		items = append(items, logindex.Item{Key: key, Data: []byte("1"), Vector: v, Embedder: "e"})
	}
	for i := range live {
		add(fmt.Sprint("b/", i), newVector())
	}
	want := collect(logindex.Empty().With(1, items).Nearest("b/", "e", query))
	for i := range crowd {
		add(fmt.Sprint("a/", i), query)
		add(fmt.Sprint("b/", i, "x"), query)
		deleted = append(deleted, fmt.Sprint("b/", i, "x"))
	}
	s := checkpointed(logindex.Empty().With(1, items), 0)
	s = checkpointed(s.With(2, logindex.Removals(deleted[:crowd/2]...)), 1).With(3, logindex.Removals(deleted[crowd/2:]...))
	if got := collect(s.Nearest("b/", "e", query)); len(got) != live || !slices.Equal(got[:10], want[:10]) {
		t.Errorf("got %d hits, starting with %v; want %d, starting with %v", len(got), got[:min(10, len(got))], live, want[:10])
	}
}
