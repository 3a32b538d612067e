// Package gc deletes expired rows, the blobs that no row names, and the remains of removed
// projects, and takes expired notes and tasks out of the log. A pass reads only a share of the
// rows. A blob goes only when two passes, an hour apart, both found it unreferenced.
package gc

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/ask/pack"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/record"
)

// A Service collects garbage. It is safe for concurrent use.
type Service struct {
	*memory.Core
	Logs      *log.Service
	Code      *code.Service
	Decisions *decision.Service
	Tasks     *task.Service
	Documents *document.Service
	Runs      *run.Runner
	Packs     *pack.Service
}

const (
	// passGap is the least time between two passes. It is longer than any job
	// goes without recording the blobs that it has stored.
	passGap = time.Hour
	// maxCandidates keeps a pass to about a third of the largest row. The rest
	// wait their turn.
	maxCandidates = 10_000

	// purgeRound is how long the passes take to read every row that may expire, and logRound
	// every entry of the log. notesGap is the time between two searches for expired notes.
	purgeRound = 7 * 24 * time.Hour
	logRound   = 30 * 24 * time.Hour
	notesGap   = 7 * 24 * time.Hour
)

// Reclaimed counts what a pass deleted.
type Reclaimed struct {
	Rows     int `json:"rows"`     // that had expired
	Blobs    int `json:"blobs"`    // that nothing named
	Projects int `json:"projects"` // removed ones, whose remains were cleared
}

// A pass is what one search for garbage leaves for the next, which deletes the
// candidates that it finds unreferenced too.
type pass struct {
	Ended      time.Time `json:"ended"`
	Candidates []string  `json:"suspects,omitempty"` // sorted
	// Projects are the ids that the installation's pass found in use. A store
	// cannot list partitions, so this is how one without blobs is found later.
	Projects []string `json:"projects,omitempty"`

	Rows record.Round `json:"rows,omitzero"`
	Log  logState     `json:"log,omitzero"`
}

// purge deletes the expired rows in the share of a partition that is due since the last pass.
func (s *Service) purge(ctx context.Context, partition string, last *pass, done *Reclaimed) error {
	share := s.since(last).Hours() / purgeRound.Hours()
	// These kinds grow for as long as a project lives, and none of their rows expires.
	rows, err := last.Rows.Step(ctx, s.DB, partition, share, "log", "receipt", "receipt-number", "run", "run-log", "session")
	done.Rows += rows
	return err
}

func (s *Service) since(last *pass) time.Duration { return s.Now().Sub(last.Ended).Abs() }

// confirm returns those of the unreferenced names that the last pass also found,
// and keeps the others for the next.
func (p *pass) confirm(unreferenced map[string]bool) (garbage []string) {
	var candidates []string
	for _, name := range slices.Sorted(maps.Keys(unreferenced)) {
		if _, again := slices.BinarySearch(p.Candidates, name); again {
			garbage = append(garbage, name)
		} else if len(candidates) < maxCandidates {
			candidates = append(candidates, name)
		}
	}
	p.Candidates = candidates
	return garbage
}

// runPass runs work as a partition's next pass, unless the last is too recent. A
// pass that fails is not recorded, and of two that overlap only one is.
func (s *Service) runPass(ctx context.Context, partition string, work func(*pass) error) error {
	_, err := record.NewTable[pass](s.DB, partition, "sweep").Update(ctx, "pass", func(r *record.Record[pass]) error {
		switch since := s.Now().Sub(r.Value.Ended); {
		case since.Abs() <= passGap:
			return record.ErrUnchanged
		case since < 0: // a clock was wrong, so the candidates' age is unknown
			r.Value.Candidates = nil
		}
		err := work(&r.Value)
		r.Value.Ended = s.Now()
		return err
	})
	return err
}

// Collect deletes a share of what has expired in a project, and the index blobs that both this
// pass and the last found unreferenced. Within an hour of the last it reads one
// row and does nothing. held returns the blobs that the project's jobs name.
func (s *Service) Collect(ctx context.Context, p project.Project, held func() ([]string, error)) (Reclaimed, error) {
	var done Reclaimed
	err := s.runPass(ctx, p.ID, func(last *pass) error {
		if err := errors.Join(s.FoldTraces(ctx, p), s.Tasks.DropExpired(ctx, p), s.Documents.Rebundle(ctx, p)); err != nil {
			return err
		}
		if err := s.purge(ctx, p.ID, last, &done); err != nil {
			return err
		}
		if err := s.shrinkLog(ctx, p, &last.Log, s.since(last)); err != nil {
			return err
		}
		unreferenced, err := s.BlobNames(ctx, project.Folder(p))
		if err != nil {
			return err
		}
		// A job publishes before it lets go of its blobs, so reading the jobs
		// first finds each blob in one place or the other.
		inJobs, err := held()
		if err != nil {
			return err
		}
		published, err := s.References(ctx, p)
		if err != nil {
			return err
		}
		for _, name := range inJobs {
			delete(unreferenced, name)
		}
		for _, ref := range published {
			delete(unreferenced, ref.Name)
		}
		return s.deleteBlobs(ctx, last.confirm(unreferenced), &done)
	})
	return done, err
}

// References returns every index blob that a project's rows name now. A kind of
// row that is missing here loses its blobs.
func (s *Service) References(ctx context.Context, p project.Project) ([]blob.Ref, error) {
	refs, err := log.Read(ctx, s.Logs, p, document.BlobsIn)
	if err != nil {
		return nil, err
	}
	current, err := s.Projects.Table().Get(ctx, p.Name) // p may be older than its checkpoint
	if err != nil {
		return nil, err
	}
	for _, tier := range current.Value.Checkpoint.Tiers() {
		refs = append(refs, tier.Ref)
	}
	ofCode, err := s.Code.BlobsInUse(ctx, p)
	return append(refs, ofCode...), err
}

// CollectInstallation is [Service.Collect] for what belongs to no project: the
// installation's expired rows, and whatever was written for a project while or
// after it was removed. busy returns the ids of the projects that have jobs, and
// cancel forgets those of one.
func (s *Service) CollectInstallation(ctx context.Context, busy func() ([]string, error), cancel func(id string) error) (Reclaimed, error) {
	var done Reclaimed
	err := s.runPass(ctx, record.Installation, func(last *pass) error {
		if err := s.purge(ctx, record.Installation, last, &done); err != nil {
			return err
		}
		ids, err := busy()
		if err != nil {
			return err
		}
		blobs, err := s.blobsByProject(ctx)
		if err != nil {
			return err
		}
		removed := map[string]bool{}
		for _, id := range slices.Concat(ids, last.Projects, last.Candidates, slices.Collect(maps.Keys(blobs))) {
			removed[id] = true
		}
		// A project is saved before anything of its own, so it is read last.
		projects, err := s.Projects.InUse(ctx)
		if err != nil {
			return err
		}
		last.Projects = nil
		for _, p := range projects {
			last.Projects = append(last.Projects, p.ID)
			delete(removed, p.ID)
		}
		for _, id := range last.confirm(removed) {
			if err := cancel(id); err != nil {
				return err
			}
			if err := record.Drop(ctx, s.DB, id); err != nil {
				return err
			}
			if gone := (project.Project{ID: id}); slices.Contains(blobs[id], project.UnpublishedMark(gone)) {
				if err := s.Projects.DeleteFolder(ctx, project.ReceiptFolder(gone)); err != nil {
					return err
				}
			}
			if err := s.deleteBlobs(ctx, blobs[id], &done); err != nil {
				return err
			}
			done.Projects++
		}
		return nil
	})
	return done, err
}

// blobsByProject lists the index blobs by the id in their names. A folder that
// no id could have named is not Tome's, and is left out.
func (s *Service) blobsByProject(ctx context.Context) (map[string][]string, error) {
	names, err := s.BlobNames(ctx, "index/")
	byID := map[string][]string{}
	for name := range names {
		if parts := strings.Split(name, "/"); len(parts) == 3 && len(parts[1]) == len(record.IDOf()) {
			byID[parts[1]] = append(byID[parts[1]], name)
		}
	}
	return byID, err
}

func (s *Service) deleteBlobs(ctx context.Context, names []string, done *Reclaimed) error {
	for _, name := range names {
		if err := s.Blobs.Delete(ctx, name); err != nil {
			return err
		}
		done.Blobs++
	}
	return nil
}
