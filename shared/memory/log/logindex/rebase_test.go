package logindex_test

import (
	"slices"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/memory/log/logindex"
)

func TestRebase(t *testing.T) {
	put := func(s *logindex.Index, key string) *logindex.Index {
		return s.With(s.Seq+1, []logindex.Item{{Key: key, Data: []byte("1")}})
	}
	earlier := put(logindex.Empty(), "a")
	from := put(earlier, "b")
	over := put(from, "own")
	for name, tc := range map[string]struct {
		to   *logindex.Index
		want []string // nil if it is refused
	}{
		"later":              {put(from, "c"), []string{"a", "b", "c", "own"}},
		"earlier":            {earlier, []string{"a", "own"}},
		"a removal":          {from.With(3, logindex.Removals("a")), []string{"b", "own"}},
		"a key that matters": {put(from, "own"), nil},
		"a new checkpoint":   {checkpointed(from, 0), nil},
	} {
		var got []string
		if moved, ok := over.Rebase(from, tc.to, func(key string) bool { return key == "own" }); ok {
			if got = testkit.Must(moved.Keys("")); moved.Seq != tc.to.Seq {
				t.Errorf("%s: got entry %d, want %d", name, moved.Seq, tc.to.Seq)
			}
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}
