package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tome/tome/shared/admin/doctor"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/workflow"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/enrich"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/decision/merge"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/text/redact"
)

// Status rebuilds each damaged head that it meets. It is also how a rebuild
// is watched, so it answers even if that is only queued, or has failed.
func (s *service) Status(ctx context.Context, req client.StatusRequest) (client.Status, error) {
	p, err := s.site.Project(ctx, req.Scope)
	if err != nil {
		return client.Status{}, err
	}
	if p.ID == "" { // a checkout that has not been indexed
		vectors, err := s.app.Vectors.Pending(ctx, memory.Place{Project: p})
		return client.Status{
			Project: p.Describe(), Heads: []client.Head{}, Jobs: []client.Job{}, Unmerged: []client.UnmergedBranch{}, Vectors: vectors,
			ModelTotals: []client.ModelTotal{},
		}, err
	}
	status, damaged, err := s.status(ctx, p)
	if err != nil {
		return status, err
	} else if len(damaged) == 0 {
		status.Unshared = s.unshared(ctx, req.Scope, status)
		return status, nil
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(damaged))) {
		if err := s.rebuildHead(ctx, p, name, status.Jobs); err != nil {
			s.app.Log.WarnContext(ctx, "the damaged index could not be rebuilt", "error", redact.String(err.Error()))
		}
	}
	status, _, err = s.status(ctx, p)
	return status, err
}

// unshared returns the first of what a team lacks, or nil. It is an offer, so the status does without it if it cannot be had.
func (s *service) unshared(ctx context.Context, scope client.Scope, status client.Status) *client.Memories {
	const offered = 8
	if len(status.Heads) == 0 {
		return nil
	}
	list, err := s.ListMemories(ctx, client.ListMemoriesRequest{Scope: scope, Unshared: true, Limit: offered})
	if err != nil || len(list.Memories)+len(list.Problems) == 0 {
		return nil
	}
	return &list
}

// status also returns the heads that it found damaged.
func (s *service) status(ctx context.Context, p project.Project) (_ client.Status, damaged []memory.HeadName, err error) {
	// Jobs come first: one that is gone has published its head by then.
	jobs, err := s.app.Jobs.List(ctx, p.ID)
	if err != nil {
		return client.Status{}, nil, err
	}
	heads, err := s.app.Code.Heads(ctx, p)
	if err != nil {
		return client.Status{}, nil, err
	}
	status := client.Status{Project: p.Describe(), Heads: make([]client.Head, len(heads)), Jobs: make([]client.Job, len(jobs))}
	for i, j := range jobs {
		status.Jobs[i] = describeJob(j, s.app.Memory.Now())
	}
	for i, h := range heads {
		ledger, err := s.app.Code.Ledger(ctx, h)
		if memory.IsDamage(err) {
			now, err := s.app.Code.Head(ctx, p, h.Name)
			if err != nil {
				return client.Status{}, nil, err
			}
			if now.Manifest == h.Manifest { // or else it was replaced meanwhile
				status.Damaged, damaged = true, append(damaged, h.Name)
			}
		} else if err != nil {
			return client.Status{}, nil, err
		}
		status.Heads[i] = describeHead(p, h, ledger)
	}
	if status.Unmerged, err = merge.Unmerged(ctx, s.app.Decisions, p); err != nil {
		return client.Status{}, nil, err
	}
	if status.Rejudge, err = s.app.Decisions.ToRejudge(ctx, p, s.reader()); err != nil {
		return client.Status{}, nil, err
	}
	isDamage := func(err error) bool {
		if blamed, ok := errors.AsType[*code.DamagedHeadError](err); ok {
			damaged = append(damaged, blamed.Head)
		}
		status.Damaged = status.Damaged || memory.IsDamage(err)
		return memory.IsDamage(err)
	}
	if s.app.Memory.HasChat() {
		if enrichment, err := enrich.Status(ctx, s.app.Code, p); err == nil {
			status.Enrichment = &enrichment
		} else if !isDamage(err) {
			return client.Status{}, nil, err
		}
	}
	if vectors, err := s.app.Vectors.Pending(ctx, memory.Place{Project: p}); err == nil {
		status.Vectors = vectors
	} else if !isDamage(err) {
		return client.Status{}, nil, err
	}
	status.ModelTotals, err = s.app.Memory.ModelTotals(ctx, p)
	return status, damaged, err
}

func describeHead(p project.Project, h code.Head, ledger manifest.Ledger) client.Head {
	name, _ := h.Name.Branch()
	head := client.Head{Refresh: h.Report(p, ledger), Name: name, Generation: h.Generation, Segments: len(h.Segments), SavedAt: h.SavedAt}
	for _, ref := range h.Blobs() {
		head.Bytes += ref.Size
	}
	return head
}

func describeJob(j job.Job, now time.Time) client.Job {
	described := client.Job{
		Kind: string(j.Kind), Subject: j.Subject, State: client.JobWaiting, Failures: j.Attempts, Error: j.Error, UpdatedAt: j.Updated,
	}
	if j.Parked {
		described.State = client.JobParked
	} else if j.Running(now) {
		described.State, described.Failures = client.JobRunning, max(0, j.Attempts-1)
	}
	return described
}

func (s *service) Doctor(ctx context.Context, _ client.DoctorRequest) (client.Diagnosis, error) {
	return doctor.Check(ctx, workflow.Doctor(s.app)), nil
}
