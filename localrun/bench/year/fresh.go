package year

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/appendlog"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/platform/store"
)

// noteDays is the life of a note, and of a conversation's events.
const noteDays = 30

// copyLive gives a new site what is live on the aged one, by rules of its own and not by the
// sweep's: the branches as they are, the rows that have not expired, and the log's live items.
func (s *simulation) copyLive(ctx context.Context, fresh *site) error {
	for _, branch := range slices.Sorted(maps.Keys(s.host.tips)) {
		if err := (&team{site: fresh}).pushed(ctx, branch); err != nil {
			return err
		}
		if err := fresh.settle(ctx); err != nil {
			return err
		}
	}
	from, err := s.project(ctx)
	if err != nil {
		return err
	}
	to, err := fresh.project(ctx)
	if err != nil {
		return err
	}
	var rows []store.Row
	for row, err := range s.Store.Scan(ctx, store.Range{Partition: from.ID}) {
		if err != nil {
			return err
		}
		switch kindOf(row.Name) {
		case "log", "head", "sweep", "census":
			continue
		case "session", "watch", "merged": // what is left of a conversation or a branch that is long over
			if record.Expired(row.SavedAt, noteDays, s.clock) {
				continue
			}
		}
		if row.Partition = to.ID; !record.Expired(row.SavedAt, row.TTLDays, s.clock) {
			rows = append(rows, row)
		}
	}
	if err := fresh.Store.PutBatch(ctx, rows); err != nil {
		return err
	}
	for info, err := range s.Blobs.List(ctx, project.ReceiptFolder(from)) {
		var data []byte
		if err == nil {
			data, err = blob.ReadAll(ctx, s.Blobs, info.Name)
		}
		if err == nil {
			err = fresh.Blobs.Put(ctx, project.ReceiptFolder(to)+strings.TrimPrefix(info.Name, project.ReceiptFolder(from)), data)
		}
		if err != nil {
			return err
		}
	}
	return s.copyLog(ctx, from, fresh, to)
}

// copyLog writes each live item once, in an entry of the number that last had it. The checkpoint
// is one tier that ends where the aged one does, so a reader has as many entries to catch up on.
func (s *simulation) copyLog(ctx context.Context, from project.Project, fresh *site, to project.Project) error {
	var entries []appendlog.Entry[log.Entry]
	last := map[string]int64{}
	for e, err := range s.Logs.Entries(from).After(ctx, 0) {
		if err != nil {
			return err
		}
		for _, item := range e.Value.Items {
			last[item.Key] = e.Seq
		}
		entries = append(entries, e)
	}
	idx, err := s.Logs.Current(ctx, from)
	if err != nil {
		return err
	}
	dead, err := deadKeys(idx, s.clock)
	if err != nil {
		return err
	}
	var settled []logindex.Item
	for _, e := range entries {
		e.Value.Items = slices.DeleteFunc(e.Value.Items, func(i logindex.Item) bool { return i.Data == nil || last[i.Key] != e.Seq || dead[i.Key] })
		if e.Seq <= from.Checkpoint.Seq {
			if settled = append(settled, e.Value.Items...); len(e.Value.Items) == 0 {
				continue
			}
		}
		if _, err := fresh.Logs.Entries(to).Append(ctx, e); err != nil {
			return err
		}
	}
	if from.Checkpoint.Seq == 0 {
		return nil
	}
	data, err := logindex.Empty().With(from.Checkpoint.Seq, settled).Checkpoint(0)
	if err != nil {
		return err
	}
	ref, err := fresh.Memory.PutBlob(ctx, to, "checkpoint", data)
	if err != nil {
		return err
	}
	_, err = fresh.Projects.Edit(ctx, to, func(p *project.Project) bool {
		p.Checkpoint = project.Checkpoint{Tier: project.Tier{Ref: ref, Seq: from.Checkpoint.Seq}}
		return true
	})
	return err
}

// deadKeys returns the keys of the tasks and the notes that have expired. A note that a live task
// was prompted by still keeps that task's goal from others, and one with links is history, so both are live.
func deadKeys(idx *logindex.Index, now time.Time) (map[string]bool, error) {
	keys, err := idx.Keys("")
	if err != nil {
		return nil, err
	}
	dead, prompted, notes := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, key := range slices.Backward(keys) { // so tasks come before memories
		switch {
		case strings.HasPrefix(key, task.Keys):
			t, _, err := logindex.Value[task.Stored](idx, key)
			if t.Key = key; err != nil {
				return nil, err
			} else if record.Expired(t.SavedAt, t.TTLDays, now) {
				for _, own := range append(t.IndexKeys(), key) {
					dead[own] = true
				}
			} else if t.Prompt != nil {
				prompted[t.Prompt.SessionID+":"+t.Prompt.EventID] = true
			}
		case strings.HasPrefix(key, decision.Keys):
			m, err := decision.Load(idx, decision.IDIn(key))
			if err != nil {
				return nil, err
			}
			linked := len(m.Supersedes)+len(m.Conflicts)+len(m.Amends)+len(m.AmendedBy)+len(m.Changes) > 0
			notes[m.ID] = m.Note != nil && record.Expired(m.Note.SaidAt, noteDays, now) && !prompted[m.SourceRef] && !linked
		}
	}
	for _, key := range keys {
		switch kindOf(key) {
		case "memory", "note", "pastnote":
			dead[key] = notes[decision.IDIn(key)]
		case "source":
			wrote, _, err := logindex.Value[struct{ ID string }](idx, key)
			if err != nil {
				return nil, err
			}
			dead[key] = notes[wrote.ID]
		}
	}
	return dead, nil
}
