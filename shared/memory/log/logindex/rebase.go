package logindex

import "maps"

// Rebase returns to with the items that s has over from. It reports false if the two have
// different checkpoints, or may differ in a key that matters, as each of those items' keys must.
func (s *Index) Rebase(from, to *Index, matters func(key string) bool) (*Index, bool) {
	if from.base != to.base {
		return nil, false
	}
	changed := maps.Clone(s.tail.changed)
	for _, side := range []*tail{from.tail, to.tail} {
		for key := range side.changed {
			switch now := to.tail.changed[key]; {
			case now == from.tail.changed[key]:
			case matters(key):
				return nil, false
			case now == nil:
				delete(changed, key)
			default:
				changed[key] = now
			}
		}
	}
	return &Index{Seq: to.Seq, base: to.base, tail: newTail(changed)}, true
}
