package gc

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/memory/task"
)

// logState is what one pass tells the next of a project's log.
type logState struct {
	NotesDropped time.Time `json:"notes_dropped,omitzero"`
	Pruned       int64     `json:"pruned,omitempty"` // the last entry that this round has read
}

// shrinkLog drops the notes that have expired, once a week, and takes the words of what
// has been dropped out of the next share of the log's entries.
func (s *Service) shrinkLog(ctx context.Context, p project.Project, state *logState, since time.Duration) error {
	weekly := s.Now().Sub(state.NotesDropped).Abs() >= notesGap
	if weekly {
		err := s.Decisions.DropNotes(ctx, p, func(idx *logindex.Index, notes []*decision.Stored) ([]*decision.Stored, error) {
			return s.unneeded(ctx, p, idx, notes)
		})
		if err != nil {
			return err
		}
	}
	entries, err := log.Read(ctx, s.Logs, p, func(idx *logindex.Index) (int64, error) { return idx.Seq, nil })
	if err != nil {
		return err
	}
	if weekly {
		// Any entry since the last compaction may have dropped notes, before a crash. A project's first pass leaves that to the next week.
		if len(p.Checkpoint.Tiers()) > 0 && p.Checkpoint.Whole() < entries && !state.NotesDropped.IsZero() {
			if err := s.Logs.Compact(ctx, p); err != nil {
				return err
			}
		}
		state.NotesDropped = s.Now()
	}
	if since >= logRound {
		since, state.Pruned = logRound, 0
	}
	n := int(math.Ceil(float64(entries) * since.Hours() / logRound.Hours()))
	ended, err := s.Logs.Prune(ctx, p, state.Pruned, n, slices.Concat(decision.NotePrefixes(), task.Prefixes())...)
	if state.Pruned += int64(n); ended {
		state.Pruned = 0
	}
	return err
}

// unneeded returns the notes that no pack has, and without which no task or run would show more to
// other people. Runs are not read, so a note stays if its author has had one since it was said.
func (s *Service) unneeded(ctx context.Context, p project.Project, idx *logindex.Index, notes []*decision.Stored) ([]*decision.Stored, error) {
	ran, err := s.Runs.LastActive(ctx, p)
	if err != nil {
		return nil, err
	}
	packed, err := s.Packs.Quoted(ctx, p)
	if err != nil {
		return nil, err
	}
	return s.Tasks.Uncopied(idx, slices.DeleteFunc(notes, func(m *decision.Stored) bool { return packed[m.ID] || !ran[m.Author].Before(m.ObservedAt) }))
}
