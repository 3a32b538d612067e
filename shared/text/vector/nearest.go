package vector

import (
	"bytes"
	"cmp"
	"iter"
	"math"
	"slices"
)

const (
	// ExactBelow is the fewest vectors that have a sketch, and the fewest that a search uses it for.
	ExactBelow = 8192

	// apartCost is about how many rows can be read in order for the cost of one that lies apart.
	apartCost = 16
)

// A Match is a vector's id, and its cosine with a query.
type Match struct {
	ID     int
	Cosine float64
}

// A level is one of 256 equal ranges of cosines, the lowest first.
type level = byte

func levelOf(cosine float64) level { return level(min(max(int(128*cosine+128), 0), math.MaxUint8)) }

// Nearest yields all that [Table.Scan] visits, the nearest first, and of two that tie the higher id.
// It stops after an error.
//
// Among [ExactBelow] vectors or more, it compares a vector only once the caller has taken all that
// are nearer than the vector's bound. If a bound proves too low, which is rare, its vector comes late,
// with the cosine of the one before it.
func (t Table) Nearest(embedder string, query Vector, from, to int) iter.Seq2[Match, error] {
	return func(yield func(Match, error) bool) {
		s := search{query: query, from: from, to: to, level: math.MaxUint8}
		err := s.begin(t, embedder)
		for last := math.Inf(1); err == nil; s.level-- {
			if err = s.compareLevel(); err != nil {
				break
			}
			matches := s.found[s.level]
			slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), b.ID-a.ID) })
			for _, m := range matches {
				if last = min(last, m.Cosine); !yield(Match{m.ID, last}, nil) {
					return
				}
			}
			if s.level == 0 {
				return
			}
		}
		yield(Match{}, err)
	}
}

// A search goes down through the levels.
type search struct {
	query    Vector
	from, to int
	level    level
	found    [math.MaxUint8 + 1][]Match // by level

	// Of the group whose sketch is in use. Only one can have the query's embedder and dimensions.
	group  group
	start  int     // the first row in the range
	bounds []level // by row from start; nil if no row is left to compare
	apart  int     // how many rows have been read one at a time
}

// begin compares the vectors that no sketch is used for, and bounds the others.
func (s *search) begin(t Table, embedder string) (err error) {
	for _, g := range t.groups {
		switch start, end := g.rowsOf(s.from, s.to); {
		case g.embedder != embedder:
		case g.sketch == nil || g.dims != len(s.query) || end-start < ExactBelow:
			err = s.compare(g, start, end)
		default:
			s.group, s.start = g, start
			s.bounds, err = g.sketch.bounds(s.query, start, end)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compareLevel compares the vectors whose bounds are at the present level. Once reading them one
// at a time would have cost more than reading all, it compares all that are left.
func (s *search) compareLevel() error {
	if s.apart += bytes.Count(s.bounds, []level{s.level}); s.apart*apartCost > len(s.bounds) && s.bounds != nil {
		bounds := s.bounds
		s.bounds = nil
		return s.group.scan(s.query, s.start, s.start+len(bounds), func(row int, cosine float64) {
			if bounds[row-s.start] <= s.level {
				s.add(s.group.id(row), cosine)
			}
		})
	}
	for row := s.start; ; row++ {
		gap := bytes.IndexByte(s.bounds[row-s.start:], s.level)
		if gap < 0 {
			return nil
		}
		row += gap
		if err := s.compare(s.group, row, row+1); err != nil {
			return err
		}
	}
}

func (s *search) compare(g group, start, end int) error {
	return g.scan(s.query, start, end, func(row int, cosine float64) { s.add(g.id(row), cosine) })
}

func (s *search) add(id int, cosine float64) {
	if s.from <= id && id < s.to { // unless damage has left the ids out of order
		at := min(levelOf(cosine), s.level)
		s.found[at] = append(s.found[at], Match{id, cosine})
	}
}
