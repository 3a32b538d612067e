package log

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"sync/atomic"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/cache"
)

// tierWeight is the part of a tier that stays in memory: the ids of its vectors, and some terms.
const tierWeight = 1. / 32

// An openIndex is the latest that this process has read of a log. It has the
// checkpoint's tiers up to the first that is lost, since the log holds all that
// the rest did.
type openIndex struct {
	*logindex.Index
	checkpoint project.Checkpoint
	storing    *atomic.Bool // whether this process is making the next checkpoint
}

// reopen moves an open index to another checkpoint, and forgets the tiers that this has replaced.
func (s *Service) reopen(ctx context.Context, open openIndex, c project.Checkpoint) (openIndex, error) {
	if open.Index == nil {
		open.storing = new(atomic.Bool)
	}
	var tiers []*logindex.Tier
	for _, ref := range c.Tiers() {
		tier, err := cache.Open(ctx, s.Cache, ref.Name, tierWeight, func(r io.ReaderAt, size int64) (*logindex.Tier, error) {
			return logindex.OpenTier(r, size, s.Cache.Pages)
		})
		if memory.IsDamage(err) {
			break
		} else if err != nil {
			return open, err
		}
		tiers = append(tiers, tier)
	}
	for _, ref := range open.checkpoint.Tiers() {
		if !slices.Contains(c.Tiers(), ref) {
			s.Cache.Forget(ref.Name)
		}
	}
	open.Index, open.checkpoint = logindex.Of(tiers), c
	return open, nil
}

// published returns the index of the checkpoint that the project has now, whatever
// p says. The log may go on after it.
func (s *Service) published(ctx context.Context, p project.Project, open openIndex) (openIndex, error) {
	r, err := s.Projects.Table().Get(ctx, p.Name)
	if err != nil {
		return open, err
	}
	if r.Value.ID == p.ID {
		p = r.Value
	}
	if open.Index != nil && open.checkpoint.Name == p.Checkpoint.Name {
		return open, nil
	}
	return s.reopen(ctx, open, p.Checkpoint)
}

// latest returns the whole log, on the checkpoint that the project has now.
func (s *Service) latest(ctx context.Context, p project.Project) (openIndex, error) {
	open, _ := s.opened.Get(p.ID)
	open, err := s.published(ctx, p, open)
	if err != nil {
		return open, err
	}
	return s.catchUp(ctx, p, open)
}

// AdvanceCheckpoint adds a tier, unless someone else has or is at it. Nothing
// depends on it, and after a failure the next write tries again.
func (s *Service) AdvanceCheckpoint(ctx context.Context, p project.Project) {
	open, ok := s.opened.Get(p.ID)
	if !ok || !open.storing.CompareAndSwap(false, true) {
		return
	}
	defer open.storing.Store(false)
	open, err := s.latest(ctx, p)
	if err == nil && open.Behind() >= checkpointEvery {
		err = s.storeTier(ctx, p, open, open.Settled())
	}
	if memory.IsDamage(err) {
		_ = s.DistrustCheckpoint(ctx, p)
	}
}

// DistrustCheckpoint is called when a read has met damage. If a tier is to blame,
// it and those above it are made again from the log.
func (s *Service) DistrustCheckpoint(ctx context.Context, p project.Project) error {
	open, err := s.latest(ctx, p)
	if err != nil {
		return err
	}
	tiers := open.Tiers()
	for i, ref := range open.checkpoint.Tiers()[:len(tiers)] {
		if _, err := s.ReadBlob(ctx, ref.Ref); err == nil {
			continue
		} else if !memory.IsDamage(err) {
			return err
		}
		open.Index = logindex.Of(tiers[:i])
		if open, err = s.catchUp(ctx, p, open); err != nil {
			return err
		}
		return s.storeTier(ctx, p, open, i)
	}
	return nil
}

// storeTier makes a checkpoint of the lowest keep tiers and a new one. It is
// dropped if it could bring back what an erasure has removed meanwhile: if it keeps
// tiers of a checkpoint that has been replaced, or is older than the lowest tier.
func (s *Service) storeTier(ctx context.Context, p project.Project, open openIndex, keep int) error {
	data, err := open.Checkpoint(keep)
	if err != nil {
		return fmt.Errorf("make a checkpoint: %w", err)
	}
	ref, err := s.PutBlob(ctx, p, "checkpoint", data)
	if err != nil {
		return err
	}
	next := project.Checkpoint{Tier: project.Tier{Ref: ref, Seq: open.Seq}, Under: open.checkpoint.Tiers()[:keep]}
	p, err = s.Projects.Edit(ctx, p, func(p *project.Project) bool {
		if keep > 0 && p.Checkpoint.Name != open.checkpoint.Name || keep == 0 && p.Checkpoint.Whole() > next.Seq {
			return false
		}
		p.Checkpoint = next
		return true
	})
	if err != nil {
		return err
	}
	if !slices.Contains(p.Checkpoint.Tiers(), next.Tier) {
		return s.Blobs.Delete(ctx, ref.Name)
	}
	_, err = s.Current(ctx, p)
	return err
}

// Compact stores the index of the log as one tier, which holds nothing that has been deleted.
func (s *Service) Compact(ctx context.Context, p project.Project) error {
	open, err := s.latest(ctx, p)
	if err != nil {
		return err
	}
	return s.storeTier(ctx, p, open, 0)
}

// ReplaceCheckpoints makes a checkpoint of one tier and deletes all other tiers.
// One that is stored later and began earlier deletes itself. A reader that misses
// one reads the log.
func (s *Service) ReplaceCheckpoints(ctx context.Context, p project.Project) error {
	if err := s.Compact(ctx, p); err != nil {
		return err
	}
	names, err := s.BlobNames(ctx, project.Folder(p))
	if err != nil {
		return err
	}
	current, err := s.Projects.Get(ctx, p.Name)
	if err != nil {
		return err
	}
	for _, tier := range current.Checkpoint.Tiers() {
		delete(names, tier.Name)
	}
	for name := range names {
		if path.Ext(name) != ".checkpoint" {
			continue
		}
		if err := s.Blobs.Delete(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// RebuildCheckpoint makes the checkpoint again after one of its tiers was deleted.
func (s *Service) RebuildCheckpoint(ctx context.Context, p project.Project) error {
	s.opened.Remove(p.ID)
	return s.Compact(ctx, p)
}
