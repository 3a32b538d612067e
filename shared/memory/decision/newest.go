package decision

import (
	"iter"

	"github.com/tome/tome/shared/text/memoryfile"
)

// Newest returns the last n standing memories that hold, of those under a prefix.
func (v *View) Newest(prefix string, n int) ([]string, error) { return v.newest(prefix, n, true) }

// Preferences returns the latest preferences that hold, without the rules that files state.
func (v *View) Preferences() ([]string, error) { return v.newest(StandingKeys, SearchDepth, false) }

func (v *View) newest(prefix string, n int, stated bool) ([]string, error) {
	var held []string
	for id, err := range v.newestFirst(prefix, false) {
		if err != nil || len(held) == n || !stated && FromFile(id) {
			return held, err
		}
		if m, err := v.Active(id); err != nil {
			return nil, err
		} else if m != nil {
			held = append(held, m.ID)
		}
	}
	return held, nil
}

// newestFirst yields the ids under a prefix: the logged ones from the last, with the shared ones
// among them by their dates, and then those that the repository's files state.
func (v *View) newestFirst(prefix string, withNotes bool) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		shared := v.team.newest
		// yieldShared yields those that are newer than a memory, or for nil all.
		yieldShared := func(than *Stored) bool {
			for ; len(shared) > 0 && (than == nil || shared[0].File.Date.After(than.ObservedAt)); shared = shared[1:] {
				if item, err := v.Index.Get(prefix + Sortable(shared[0].ID)); (item.Data != nil || err != nil) && !yield(shared[0].ID, err) {
					return false
				}
			}
			return true
		}
		for key, err := range v.Index.Backward(prefix) {
			id := IDIn(key)
			var m *Stored
			skip := memoryfile.IsID(id)
			if err == nil && !skip && !withNotes {
				skip, err = isNote(v.Index, key)
			}
			if skip {
				continue
			} else if err == nil && len(shared) > 0 && !FromFile(id) {
				m, err = Load(v.Index, id)
			}
			if err == nil && !yieldShared(m) || !yield(id, err) {
				return
			}
		}
		yieldShared(nil)
	}
}
