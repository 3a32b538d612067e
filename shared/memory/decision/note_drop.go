package decision

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/record"
)

const (
	// noteGrace is how long a note that has expired can still be listed and confirmed, at least.
	noteGrace = 7 * 24 * time.Hour
	// droppedAtOnce keeps one entry well within a row.
	droppedAtOnce = 2000
)

// NotePrefixes returns those of the keys that [Service.DropNotes] deletes.
func NotePrefixes() []string { return []string{Keys, noteKeys, pastNoteKeys, sourceKeys} }

// DropNotes deletes from the log's index the notes that expired over a week ago.
// It keeps those that anyone has acted on, that are linked to a memory which stays, or that
// unneeded leaves out: a note is what keeps its copies in other records from other people, and what an erasure finds them by.
func (s *Service) DropNotes(ctx context.Context, p project.Project, unneeded func(*logindex.Index, []*Stored) ([]*Stored, error)) error {
	var judged *logindex.Index
	groups, err := log.Read(ctx, s.Logs, p, func(idx *logindex.Index) ([][]*Stored, error) {
		notes, err := s.longExpired(idx)
		if judged = idx; err == nil && len(notes) > 0 {
			notes, err = unneeded(idx, notes)
		}
		return linkedGroups(notes), err
	})
	for err == nil && len(groups) > 0 {
		var batch []*Stored
		for ; len(groups) > 0 && len(batch) < droppedAtOnce; groups = groups[1:] {
			batch = append(batch, groups[0]...)
		}
		err = s.Logs.Write(ctx, p, func(idx *logindex.Index) ([]logindex.Item, error) { return noteRemovals(judged, idx, batch) })
	}
	return err
}

// longExpired returns the notes whose grace is over and whose events are gone, and to which nothing has happened but that a
// later one replaced them.
func (s *Service) longExpired(idx *logindex.Index) (notes []*Stored, _ error) {
	then := s.Now().Add(-noteGrace)
	for key, err := range idx.Backward(Keys) {
		var note bool
		if err == nil {
			note, err = isNote(idx, key)
		}
		if err != nil {
			return nil, err
		} else if !note {
			continue
		}
		m, err := Load(idx, IDIn(key))
		if err != nil {
			return nil, err
		}
		actedOn := slices.ContainsFunc(m.Changes, func(c client.Change) bool { return c.Action != client.Supersede })
		if m.Note == nil || actedOn || m.UID != "" || !then.After(m.Note.end()) {
			continue
		}
		if stored := slices.MaxFunc([]time.Time{m.Note.SaidAt, m.Note.StoredAt}, time.Time.Compare); record.Expired(stored, s.Lifetimes.Event, then) {
			notes = append(notes, m)
		}
	}
	return notes, nil
}

// linkedGroups sorts notes into those that are linked, directly or not. It leaves out each group that has a link to any other memory.
func linkedGroups(notes []*Stored) (groups [][]*Stored) {
	byID, seen := map[string]*Stored{}, map[string]bool{}
	for _, m := range notes {
		byID[m.ID] = m
	}
	for _, first := range slices.Sorted(maps.Keys(byID)) {
		var group []*Stored
		closed := true
		for ids := []string{first}; len(ids) > 0; ids = ids[1:] {
			if m := byID[ids[0]]; m == nil {
				closed = false
			} else if !seen[m.ID] {
				group, seen[m.ID] = append(group, m), true
				ids = slices.Concat(ids, m.linkedIDs(), m.Beside, m.Doubted, m.Unlinked.Conflicts, m.Unlinked.Amends)
			}
		}
		if closed && len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// noteRemovals returns the items that delete some notes, or none if any has changed since an earlier index.
func noteRemovals(earlier, idx *logindex.Index, notes []*Stored) (items []logindex.Item, _ error) {
	for _, m := range notes {
		key := Keys + Sortable(m.ID)
		was, err := earlier.Get(key)
		if err != nil {
			return nil, err
		}
		if now, err := idx.Get(key); err != nil || !bytes.Equal(now.Data, was.Data) {
			return nil, err
		}
		sources, err := idx.Keys(sourceKey(m.Author, Origin{Session: m.Session, Event: strings.TrimPrefix(m.SourceRef, m.Session+":")}))
		if err != nil {
			return nil, err
		}
		for _, source := range sources { // one for each statement of its event
			if w, _, err := logindex.Value[written](idx, source); err != nil {
				return nil, err
			} else if w.ID == m.ID {
				items = append(items, logindex.Item{Key: source})
			}
		}
		for _, own := range []string{key, m.noteKey(), pastNotesOf(m.Author) + Sortable(m.ID)} {
			if item, err := idx.Get(own); err != nil {
				return nil, err
			} else if item.Data != nil {
				items = append(items, logindex.Item{Key: own})
			}
		}
	}
	return items, nil
}
