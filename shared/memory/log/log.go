package log

import (
	"context"
	"time"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/appendlog"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
)

const (
	// checkpointEvery bounds the entries that a new reader takes from the log.
	checkpointEvery = 128
	// lostEntries is how much of a checkpoint may be lost before a reader makes it
	// again, and does not leave that to the next writer.
	lostEntries = 4 * checkpointEvery
)

// An Entry of a project's log holds the new form of every item that it changes.
// So "write B, superseding A" is one entry, and reading the log needs no rules.
type Entry struct {
	At    time.Time       `json:"at"`
	Items []logindex.Item `json:"items"`
}

// Entries returns the rows of a project's log.
func (s *Service) Entries(p project.Project) appendlog.Log[Entry] {
	return appendlog.New[Entry](s.DB, p.ID, "log")
}

// Current returns the index of the project's log as it stands. It makes one scan,
// unless the checkpoint is lost.
func (s *Service) Current(ctx context.Context, p project.Project) (_ *logindex.Index, err error) {
	open, ok := s.opened.Get(p.ID)
	lost := false
	if ok && p.Checkpoint.Follows(open.checkpoint) && p.Checkpoint.Seq == open.checkpoint.Seq {
		// One of the two is a repair of the other, and only the store knows which.
		if open, err = s.published(ctx, p, open); err != nil {
			return nil, err
		}
	} else if !ok || p.Checkpoint.Follows(open.checkpoint) {
		if open, err = s.reopen(ctx, open, p.Checkpoint); err == nil && open.Seq < p.Checkpoint.Seq {
			open, err = s.published(ctx, p, open) // p may be older than a sweep or an erasure
		}
		if err != nil {
			return nil, err
		}
		lost = open.checkpoint.Seq-open.Seq > lostEntries
	}
	if open, err = s.catchUp(ctx, p, open); err == nil && lost {
		s.AdvanceCheckpoint(ctx, p)
	}
	return open.Index, err
}

// catchUp adds the rest of the log to an index, and keeps it for the next read.
func (s *Service) catchUp(ctx context.Context, p project.Project, open openIndex) (openIndex, error) {
	var items []logindex.Item
	seq := open.Seq
	for e, err := range s.Entries(p).After(ctx, seq) {
		if err != nil {
			return openIndex{}, err
		}
		seq, items = e.Seq, append(items, e.Value.Items...)
	}
	if seq != open.Seq {
		open.Index = open.With(seq, items)
	}
	s.opened.Add(p.ID, open)
	return open, nil
}

// AppendItems writes items as the entry after idx's last, and returns the index with them. It
// returns nil if another writer has taken that entry's number.
func (s *Service) AppendItems(ctx context.Context, p project.Project, idx *logindex.Index, items []logindex.Item) (*logindex.Index, error) {
	return s.AppendThen(ctx, p, idx, items, func() {})
}

// AppendThen is [Service.AppendItems], and calls written as soon as the entry is, ahead of any checkpoint.
func (s *Service) AppendThen(ctx context.Context, p project.Project, idx *logindex.Index, items []logindex.Item, written func()) (*logindex.Index, error) {
	e := appendlog.Entry[Entry]{Seq: idx.Seq + 1, Value: Entry{At: s.Now(), Items: items}}
	if won, err := s.Entries(p).Append(ctx, e); err != nil || !won {
		return nil, err
	}
	written()
	after := idx.With(e.Seq, items)
	if after.Behind() >= checkpointEvery {
		s.AdvanceCheckpoint(ctx, p)
	}
	return after, nil
}

// Write appends the items that plan returns as one entry. If another writer takes the
// entry's number, plan runs again on what that writer did. With no items nothing is written.
func (s *Service) Write(ctx context.Context, p project.Project, plan func(*logindex.Index) ([]logindex.Item, error)) error {
	for {
		var items []logindex.Item
		idx, err := Read(ctx, s, p, func(idx *logindex.Index) (_ *logindex.Index, err error) {
			items, err = plan(idx)
			return idx, err
		})
		if err != nil || len(items) == 0 {
			return err
		}
		if after, err := s.AppendItems(ctx, p, idx, items); err != nil || after != nil {
			return err
		}
	}
}

// StaleReads bounds how often a read starts again because its blobs were replaced.
const StaleReads = 8

// Read runs use on the index of a project's log. If that meets damage, it repairs what it can
// and runs use again, and so on for as long as the log has changed meanwhile.
func Read[T any](ctx context.Context, s *Service, p project.Project, use func(*logindex.Index) (T, error)) (result T, err error) {
	for try, last := 0, int64(-1); ; try++ {
		var idx *logindex.Index
		var seq int64
		if idx, err = s.Current(ctx, p); err == nil {
			seq = idx.Seq
			result, err = use(idx)
		}
		if !memory.IsDamage(err) || seq == last || try == StaleReads {
			return result, err
		}
		if err := s.Repair(ctx, p); err != nil {
			return result, err
		}
		last = seq
	}
}

// A Repair returns the items that replace those of a log whose blobs are damaged.
type Repair func(context.Context, project.Project, *logindex.Index) ([]logindex.Item, error)

// OnDamage adds a repair, to be made when a read meets damage. It is for start-up only.
func (s *Service) OnDamage(r Repair) { s.repairs = append(s.repairs, r) }

// Repair makes again whatever is damaged of the blobs that need no repository.
func (s *Service) Repair(ctx context.Context, p project.Project) error {
	if err := s.DistrustCheckpoint(ctx, p); err != nil {
		return err
	}
	for due := s.repairs; len(due) > 0; {
		idx, err := s.Current(ctx, p)
		if err != nil {
			return err
		}
		items, err := due[0](ctx, p, idx)
		if err == nil && len(items) > 0 {
			idx, err = s.AppendItems(ctx, p, idx, items)
		}
		if err != nil {
			return err
		} else if idx != nil { // else another writer came between
			due = due[1:]
		}
	}
	return nil
}

// Scrub finishes an erasure: it gives every earlier entry that held the items
// their present form, key by key, and replaces the checkpoint. Since that is later than
// any begun before the erasure, none of those can be published.
func (s *Service) Scrub(ctx context.Context, p project.Project, keys ...string) error {
	idx, err := s.Current(ctx, p)
	if err != nil {
		return err
	}
	present := map[string]logindex.Item{}
	for _, key := range keys {
		item, err := idx.Get(key)
		if err != nil {
			return err
		}
		item.Key = key
		present[key] = item
	}
	held := map[string][]int64{} // the entries of each key
	for e, err := range s.Entries(p).After(ctx, 0) {
		if err != nil {
			return err
		}
		for _, item := range e.Value.Items {
			if _, erased := present[item.Key]; erased && e.Seq < idx.Seq {
				held[item.Key] = append(held[item.Key], e.Seq)
			}
		}
	}
	done := map[int64]bool{}
	for _, key := range keys {
		for _, seq := range held[key] {
			if done[seq] {
				continue
			}
			done[seq] = true
			err := s.Entries(p).Blank(ctx, seq, func(e *Entry) {
				for i, item := range e.Items {
					if now, erased := present[item.Key]; erased {
						e.Items[i] = now
					}
				}
			})
			if err != nil {
				return err
			}
		}
	}
	return s.ReplaceCheckpoints(ctx, p)
}

// EachItem calls visit with every form that any item of the log has had, the oldest first.
func (s *Service) EachItem(ctx context.Context, p project.Project, visit func(at time.Time, item logindex.Item) error) error {
	for e, err := range s.Entries(p).After(ctx, 0) {
		if err != nil {
			return err
		}
		for _, item := range e.Value.Items {
			if item.Data == nil {
				continue
			}
			if err := visit(e.Value.At, item); err != nil {
				return err
			}
		}
	}
	return nil
}
