package memory

import (
	"context"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/internal/logbook"
	"github.com/tome/tome/shared/internal/shelf"
)

// A DamagedHeadError is an [ErrDamaged] that says which head is to be rebuilt.
type DamagedHeadError struct {
	Head  HeadName
	cause error
}

func (e *DamagedHeadError) Error() string { return fmt.Sprintf("%v: %v", ErrDamaged, e.cause) }

func (e *DamagedHeadError) Unwrap() []error { return []error{ErrDamaged, e.cause} }

// Blame names the head in an error of damage, unless that names one already.
// Any other error is returned as it is.
func (h Head) Blame(err error) error {
	if !IsDamage(err) || errors.Is(err, ErrDamaged) {
		return err
	}
	return &DamagedHeadError{Head: h.Name, cause: err}
}

// onLog runs use on the sum of a project's log, and again once any damage that it
// met has been repaired. It is [view] for what needs no code.
func onLog[T any](ctx context.Context, s *Service, p Project, use func(*shelf.Shelf) (T, error)) (result T, err error) {
	for repaired := false; ; repaired = true {
		var sum *shelf.Shelf
		if sum, err = s.shelf(ctx, p); err == nil {
			result, err = use(sum)
		}
		if !IsDamage(err) || repaired {
			return result, err
		}
		if err := s.repair(ctx, p); err != nil {
			return result, err
		}
	}
}

// repair makes again whatever is damaged of the blobs that need no repository.
func (s *Service) repair(ctx context.Context, p Project) error {
	if err := s.distrustCheckpoint(ctx, p); err != nil {
		return err
	}
	if err := s.amendLog(ctx, p, func(sum *shelf.Shelf) ([]shelf.Item, error) { return s.repairNotes(ctx, p, sum) }); err != nil {
		return err
	}
	return s.amendLog(ctx, p, func(sum *shelf.Shelf) ([]shelf.Item, error) { return s.repairBundles(ctx, sum) })
}

// amendLog is [Service.write] without a view, which the damage would keep from opening.
func (s *Service) amendLog(ctx context.Context, p Project, plan func(*shelf.Shelf) ([]shelf.Item, error)) error {
	for {
		sum, err := s.shelf(ctx, p)
		if err != nil {
			return err
		}
		items, err := plan(sum)
		if err != nil || len(items) == 0 {
			return err
		}
		won, err := s.log(p).Append(ctx, logbook.Entry[entry]{Seq: sum.Seq + 1, Value: entry{At: s.Now(), Items: items}})
		if won || err != nil {
			return err
		}
	}
}

// repairNotes replaces damaged notes with what the journal still has of them. The
// next enrichment asks for the rest.
func (s *Service) repairNotes(ctx context.Context, p Project, sum *shelf.Shelf) ([]shelf.Item, error) {
	ref, ok, err := shelf.Value[BlobRef](sum, notesKey)
	if !ok || err != nil {
		return nil, err
	}
	if _, err := s.readBlob(ctx, ref); !IsDamage(err) {
		return nil, err
	}
	journaled, err := s.journal(p).Values(ctx, "")
	if err != nil {
		return nil, err
	}
	notes := &Notes{Files: map[string]Note{}}
	for _, n := range journaled {
		notes.Files[n.Hash] = n
	}
	return s.putNotes(ctx, p, notes)
}
