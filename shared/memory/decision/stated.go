package decision

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
)

// An overlaid is the log's index with the memories of the repository's files laid over it. They
// follow from the code, so they are never logged, and they go when the files drop them.
type overlaid struct {
	logged, index *logindex.Index
	files         string // see [filesKey]
	team          *team
}

func overlay(snap *code.Snapshot, logged *logindex.Index, files []memoryfile.Placed, reader memory.Reader) (_ *overlaid, err error) {
	made, cached := &overlaid{logged: logged, files: filesKey(files, reader)}, code.Attached[atomic.Pointer[overlaid]](snap)
	if last := cached.Load(); last != nil && last.files == made.files && last.index != last.logged {
		if last.logged == logged {
			return last, nil
		}
		// Most entries have no bearing on the files, and laying those over the log again would cost more than a write.
		if index, ok := last.index.Rebase(last.logged, logged, last.dependsOn); ok {
			made.index, made.team = index, last.team
			cached.Store(made)
			return made, nil
		}
	}
	if made.team, err = newTeam(logged, files, reader); err != nil {
		return nil, err
	}
	if made.index, err = withStated(snap, logged); err == nil && len(files) > 0 {
		made.index, err = made.team.over(made.index)
	}
	if err == nil {
		cached.Store(made)
	}
	return made, err
}

// dependsOn reports whether the overlay may have read or hidden an item of the log.
func (o *overlaid) dependsOn(key string) bool {
	id := IDIn(key)
	return FromFile(id) || o.team.read[id] || strings.HasPrefix(key, TeamKeys) || strings.HasPrefix(key, StatedVectorKeys)
}

// withStated adds the decision records and the rules that the snapshot's files state.
func withStated(snap *code.Snapshot, logged *logindex.Index) (*logindex.Index, error) {
	records, err := snap.Records()
	if err != nil || len(records) == 0 {
		return logged, err
	}
	var all []logindex.Item
	for _, r := range records {
		m, err := Load(logged, r.ID)
		if err != nil {
			return nil, err
		}
		m = cmp.Or(m, &Stored{ID: r.ID})
		m.Type, m.Subject, m.Text, m.Scope = r.Type, r.Subject, r.Worded(), client.MemoryScope{Component: r.Component}
		m.Author, m.SourceRef, m.ObservedAt = "repository", fmt.Sprintf("%s:%d", r.Path, r.Line), r.Date
		m.Reason, m.MadeBy, m.Supersedes = r.Reason, memory.Keyless, lists.With(m.Supersedes, r.Supersedes...)
		m.Stated = &stated{Status: r.Status, SupersededBy: r.SupersededBy, Until: r.Until, Statement: r.Statement()}
		embedded, err := logged.Get(statedVectorKey(r.Text))
		if err != nil {
			return nil, err
		}
		m.vector, m.embedder = embedded.Vector, embedded.Embedder
		items, err := m.items()
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return logged.With(logged.Seq, all), nil
}

// DropStated takes the words of some memories from files, which are now excluded, out of the
// memories that are linked to them, and out of the log's earlier entries.
func (s *Service) DropStated(ctx context.Context, p project.Project, ids map[string]bool) error {
	var keys []string
	_, err := s.writeEdit(ctx, memory.Place{Project: p}, func(e *edit) error {
		for id := range ids {
			m, err := Load(e.view.Logged, id)
			if err == nil && m != nil {
				err = e.each(m.linkedIDs(), func(other *Stored) {
					other.Keywords, other.Reason, keys = "", "", lists.With(keys, Keys+Sortable(other.ID), other.noteKey())
					for i, c := range other.Changes {
						if other.ID == id && c.Other != "" || c.Other == id {
							other.Changes[i].Reason = ""
						}
					}
				})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil || keys == nil {
		return err
	}
	return s.Logs.Scrub(ctx, p, keys...)
}
