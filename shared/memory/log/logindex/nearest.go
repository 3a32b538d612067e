package logindex

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tome/tome/shared/text/vector"
)

// Nearest yields the items under a prefix that have a vector by an embedder, in order of its cosine
// with v. Of two that tie, the later key is first. It merges each layer's [vector.Table.Nearest], so
// a reader may pass over any number of hits, and pays only for those that it takes. It stops after an error.
func (s *Index) Nearest(prefix, embedder string, v vector.Vector) iter.Seq2[Hit, error] {
	return func(yield func(Hit, error) bool) {
		sc, err := s.scope(prefix)
		var heads []*nearCursor
		for i := 0; err == nil && i < len(sc.layers); i++ {
			next, stop := iter.Pull2(sc.layers[i].vectors().Nearest(embedder, v, sc.docs[i].start, sc.docs[i].end))
			defer stop()
			heads = append(heads, &nearCursor{layer: i, next: next})
			err = heads[i].advance(sc)
		}
		for err == nil {
			if heads = slices.DeleteFunc(heads, func(c *nearCursor) bool { return c.done }); len(heads) == 0 {
				return
			}
			best := slices.MaxFunc(heads, func(a, b *nearCursor) int { return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(a.Key, b.Key)) })
			if !yield(best.Hit, nil) {
				return
			}
			err = best.advance(sc)
		}
		yield(Hit{}, err)
	}
}

// A nearCursor is the nearest item of a layer that has not been yielded.
type nearCursor struct {
	Hit
	done bool

	layer int
	next  func() (vector.Match, error, bool)
}

func (c *nearCursor) advance(sc *scope) error {
	for {
		m, err, ok := c.next()
		if c.done = !ok; c.done || err != nil {
			return err
		} else if !sc.hides(place{c.layer, m.ID}) {
			c.Score = m.Cosine
			c.Key, _, err = sc.layers[c.layer].key(m.ID)
			return err
		}
	}
}
