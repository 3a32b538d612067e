package decision

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
)

const defaultListed = 1000

// List returns memories, the newest first: those that hold, or with All every one
// that the reader may see. Notes are listed only if they are the type asked for.
func (s *Service) List(ctx context.Context, at memory.Place, req client.ListMemoriesRequest) (client.Memories, error) {
	if err := CheckType(req.Type); err != nil {
		return client.Memories{}, err
	}
	if req.Limit < 0 {
		return client.Memories{}, client.Errorf(client.CodeInvalid, "the limit cannot be negative")
	}
	return Read(ctx, s, at, func(v *View) (client.Memories, error) {
		listed, given := client.Memories{Memories: []client.Memory{}}, map[string]bool{}
		v, err := v.At(req.AsOf)
		if err != nil {
			return listed, err
		}
		listed.Problems = v.sharingProblems()
		leftOut, err := v.notForOpening(req)
		if err != nil {
			return listed, err
		}
		for id, err := range v.reviewedFirst(v.listOrder(req), req.Opening || req.Path != "") {
			if err != nil {
				return listed, err
			} else if leftOut[id] {
				continue
			}
			shown, err := v.listed(id, req)
			if err != nil {
				return listed, err
			}
			if req.Opening || req.Path != "" {
				shown = slices.DeleteFunc(shown, func(m client.Memory) bool { return given[m.ID] })
			}
			if listed.More = len(shown) > 0 && len(listed.Memories) >= cmp.Or(req.Limit, defaultListed); listed.More {
				break
			}
			for _, m := range shown {
				listed.Memories, given[m.ID] = append(listed.Memories, m), true
			}
		}
		return listed, nil
	})
}

// listOrder yields the ids that a listing may hold, in its order.
func (v *View) listOrder(req client.ListMemoriesRequest) iter.Seq2[string, error] {
	prefix := Keys
	if req.Type == client.Preference && !req.All && !req.Unshared {
		prefix = StandingKeys
	} else if req.Type == client.Note && !req.All && v.AsOf == nil {
		prefix = NotesOf(v.Reader.Name)
	}
	return func(yield func(string, error) bool) {
		if req.Opening {
			ids, err := v.mostConfirmed()
			if err != nil {
				yield("", err)
				return
			}
			for _, id := range ids {
				if !yield(id, nil) {
					return
				}
			}
		}
		v.newestFirst(prefix, req.Type == client.Note)(yield)
	}
}

// reviewedFirst, if on, keeps back the unreviewed among ids until the end, so that they fill no limit.
func (v *View) reviewedFirst(ids iter.Seq2[string, error], on bool) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		var last []string
		for id, err := range ids {
			if f := v.team.file(id); on && f != nil && f.Unreviewed {
				last = append(last, id)
			} else if !yield(id, err) {
				return
			}
		}
		for _, id := range last {
			if !yield(id, nil) {
				return
			}
		}
	}
}

// mostConfirmed returns the memories that have been confirmed, by how often, and
// then the newest first.
func (v *View) mostConfirmed() ([]string, error) {
	var ids []string
	times := map[string]int{}
	for key, err := range v.Index.Backward(confirmedKeys) {
		if err == nil {
			ids = append(ids, IDIn(key))
			times[IDIn(key)], _, err = logindex.Value[int](v.Index, key)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return times[b] - times[a] })
	return ids, nil
}

// listed returns what a listing shows for an id: nothing, its memory, or for the
// opening of a conversation or a file its whole group.
func (v *View) listed(id string, req client.ListMemoriesRequest) ([]client.Memory, error) {
	m, err := Load(v.Index, id)
	if err != nil {
		return nil, err
	}
	beyond := req.All && (v.mine(m) || v.Reader.Admin) && v.AsOf.after(m.ObservedAt, m.Commit)
	if !v.Sees(m) && !beyond || m.Type == "" || m.Type != req.Type && (req.Type != "" || m.Note != nil) {
		return nil, nil
	}
	if req.Unshared { // most are passed over without following their anchors
		if behind, err := v.unshared(m); err != nil || behind == "" {
			return nil, err
		}
	}
	if about, err := mayBeAbout(v.Snapshot, m.Anchors, req.Path); err != nil || !about {
		return nil, err
	}
	shown, err := v.Present(m)
	if req.Path != "" && !slices.ContainsFunc(shown.Anchors, func(a client.Anchor) bool { return a.Path == req.Path }) {
		return nil, err
	}
	if err != nil || !req.All && !req.Unshared && shown.Status != client.Active ||
		req.Review && !shown.NeedsReview && len(shown.ConflictsWith) == 0 {
		return nil, err
	}
	if req.Opening || req.Path != "" && shown.Status == client.Active {
		return v.Group(id)
	}
	return []client.Memory{shown}, nil
}

// CheckType refuses what is neither a type of memory nor empty.
func CheckType(t client.MemoryType) error {
	if !slices.Contains([]client.MemoryType{"", client.Decision, client.Preference, client.Lesson, client.Note}, t) {
		return client.Errorf(client.CodeInvalid, "unknown type %.40q; the types are decision, preference, lesson and note", t)
	}
	return nil
}

// Show returns one memory, whatever its status.
func (s *Service) Show(ctx context.Context, at memory.Place, id string) (client.Memory, error) {
	return Read(ctx, s, at, func(v *View) (client.Memory, error) { return v.show(id) })
}

// ShowActive is [Service.Show] for those of some memories that are active.
func (s *Service) ShowActive(ctx context.Context, at memory.Place, ids []string) ([]client.Memory, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return Read(ctx, s, at, func(v *View) (active []client.Memory, _ error) {
		for _, id := range ids {
			if m, err := v.show(id); err != nil {
				return nil, err
			} else if m.Status == client.Active {
				active = append(active, m)
			}
		}
		return active, nil
	})
}

// Find returns the memory that has an id or is shared under it, whatever its status and whoever's it is, or nil.
func (v *View) Find(id string) (*client.Memory, error) {
	if alias, ok, err := logindex.Value[string](v.Logged, aliasKeys+id); err != nil {
		return nil, err
	} else if ok {
		id = alias
	}
	m, err := Load(v.Index, id)
	if err != nil || m == nil || m.Type == "" {
		return nil, err
	}
	shown, err := v.Present(m)
	return &shown, err
}

func (v *View) show(id string) (client.Memory, error) {
	m, err := v.named(id)
	if err != nil {
		return client.Memory{}, err
	}
	return v.Present(m)
}

// History returns a memory with all that it replaced or amended and all that did
// so to it, the oldest first.
func (s *Service) History(ctx context.Context, at memory.Place, id string) (client.Memories, error) {
	return Read(ctx, s, at, func(v *View) (client.Memories, error) {
		m, err := v.named(id)
		if err != nil {
			return client.Memories{}, err
		}
		history, err := v.History(m, func(m *Stored) bool { return v.mine(m) || v.Reader.Admin })
		return client.Memories{Memories: history}, err
	})
}

// History returns a memory and all that are linked to it, directly or not, the oldest first.
// It neither returns nor follows one that include refuses.
func (v *View) History(of *Stored, include func(*Stored) bool) ([]client.Memory, error) {
	var history []client.Memory
	ids := []string{of.ID}
	for i := 0; i < len(ids) && i < defaultListed; i++ {
		m, err := Load(v.Index, ids[i])
		if err != nil {
			return nil, err
		}
		if m == nil || m.Type == "" && memoryfile.IsID(m.ID) || !include(m) {
			continue
		}
		shown, err := v.Present(m)
		if err != nil {
			return nil, err
		}
		history, ids = append(history, shown), lists.With(lists.With(ids, m.linkedIDs()...), shown.SupersededBy...)
	}
	slices.SortFunc(history, byAge)
	return history, nil
}

// byAge puts the older memory first.
func byAge(a, b client.Memory) int {
	return cmp.Or(a.ObservedAt.Compare(b.ObservedAt), cmp.Compare(Sortable(a.ID), Sortable(b.ID)))
}

// ActiveSuccessors returns the memories that hold in place of one that is superseded.
func (v *View) ActiveSuccessors(of *Stored) ([]string, error) {
	return v.MoreSuccessors(of, map[string]bool{})
}

// MoreSuccessors is [View.ActiveSuccessors] for several memories in turn. It
// skips those in walked, and adds to it, so that a long chain is read once.
func (v *View) MoreSuccessors(of *Stored, walked map[string]bool) ([]string, error) {
	var held []string
	for ids := []string{of.ID}; len(ids) > 0; ids = ids[1:] {
		if walked[ids[0]] {
			continue
		}
		walked[ids[0]] = true
		m, err := Load(v.Index, ids[0])
		if err != nil {
			return nil, err
		}
		if m == nil {
			continue
		}
		status, successors, err := v.Status(m)
		if err != nil {
			return nil, err
		}
		if ids = append(ids, successors...); status == client.Active && v.Sees(m) {
			held = append(held, m.ID)
		}
	}
	return held, nil
}
