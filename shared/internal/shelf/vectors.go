package shelf

import "iter"

// Count returns the number of items under a prefix.
func (s *Shelf) Count(prefix string) (int, error) {
	sc, err := s.scope(prefix)
	if err != nil {
		return 0, err
	}
	return sc.items, nil
}

// Lacking yields the keys under a prefix whose items an embedder has not been
// through, from the last. It reads no item, and stops after an error.
func (s *Shelf) Lacking(prefix, embedder string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		layers, embedded := s.layers(), map[place]bool{}
		for i, l := range layers {
			docs, err := l.span(prefix)
			var all []embedding
			if err == nil && docs.start < docs.end {
				all, err = l.vectors()
			}
			if err != nil {
				yield("", err)
				return
			}
			for _, e := range all {
				if docs.has(e.doc) && e.embedder == embedder {
					embedded[place{i, e.doc}] = true
				}
			}
		}
		for e, err := range backward(layers, prefix) {
			if (err != nil || e.live && !embedded[e.place]) && !yield(e.key, err) {
				return
			}
		}
	}
}
