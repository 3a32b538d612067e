package answer

import (
	"slices"
	"testing"

	"github.com/tome/tome/shared/text/lists"
)

func TestAnUnlikelySectionDoesNotOpenAnExcerpt(t *testing.T) {
	candidate := func(id string, number int, chance float64) (c Candidate) {
		c.Source.ID, c.Number, c.Chance = id, number, chance
		c.Context = []Section{c.Section}
		return c
	}
	ranked := []Candidate{candidate("first", 3, 1), candidate("close", 2, 0.6), candidate("far before", 1, 0.1), candidate("far after", 4, 0.1)}
	got := lists.Map(Excerpt(ranked, nil), func(s Section) string { return s.Source.ID })
	if want := []string{"close", "first", "far after"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
