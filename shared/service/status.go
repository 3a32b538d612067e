package service

import (
	"context"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/enrich"
	"github.com/tome/tome/shared/internal/manifest"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/merge"
)

// Status implements [client.Code]. It is how a rebuild is watched, so it reports a
// damaged head and does not wait for it.
func (s *Service) Status(ctx context.Context, req client.StatusRequest) (client.Status, error) {
	p, err := s.readable(ctx, req.Scope)
	if err != nil {
		return client.Status{}, err
	}
	if p.ID == "" { // a checkout that has not been indexed
		vectors, err := s.app.Memory.Vectors(ctx, memory.Place{Project: p})
		return client.Status{
			Project: p.Describe(), Heads: []client.Head{}, Jobs: []client.Job{}, Unmerged: []client.UnmergedBranch{}, Vectors: vectors, ModelTotals: []client.ModelTotal{},
		}, err
	}
	// Jobs come first: one that is gone has published its head by then.
	jobs, err := s.app.Jobs.List(ctx, p.ID)
	if err != nil {
		return client.Status{}, err
	}
	heads, err := s.app.Memory.Heads(ctx, p)
	if err != nil {
		return client.Status{}, err
	}
	status := client.Status{Project: p.Describe(), Heads: make([]client.Head, len(heads)), Jobs: make([]client.Job, len(jobs))}
	for i, j := range jobs {
		status.Jobs[i] = describeJob(j, s.app.Memory.Now())
	}
	for i, h := range heads {
		ledger, err := s.app.Memory.Ledger(ctx, h)
		if memory.IsDamage(err) {
			now, err := s.app.Memory.Head(ctx, p, h.Name)
			if err != nil {
				return client.Status{}, err
			}
			status.Damaged = status.Damaged || now.Manifest == h.Manifest // or else it was replaced meanwhile
		} else if err != nil {
			return client.Status{}, err
		}
		status.Heads[i] = describeHead(p, h, ledger)
	}
	if status.Unmerged, err = merge.Unmerged(ctx, s.app.Memory, p); err != nil {
		return client.Status{}, err
	}
	reader := memory.Reader{Name: s.caller.Name, Admin: s.caller.Has(client.PermitAdmin)}
	if status.Rejudge, err = s.app.Memory.ToRejudge(ctx, p, reader); err != nil {
		return client.Status{}, err
	}
	if s.app.Memory.HasChat() {
		if enrichment, err := enrich.Status(ctx, s.app.Memory, p); err == nil {
			status.Enrichment = &enrichment
		} else if memory.IsDamage(err) {
			status.Damaged = true
		} else {
			return client.Status{}, err
		}
	}
	if status.Vectors, err = s.app.Memory.Vectors(ctx, memory.Place{Project: p}); memory.IsDamage(err) {
		status.Vectors, status.Damaged = nil, true
	} else if err != nil {
		return client.Status{}, err
	}
	status.ModelTotals, err = s.app.Memory.ModelTotals(ctx, p)
	return status, err
}

func describeHead(p memory.Project, h memory.Head, ledger manifest.Ledger) client.Head {
	name, _ := h.Name.Branch()
	head := client.Head{Refresh: h.Report(p, ledger), Name: name, Generation: h.Generation, Segments: len(h.Segments), SavedAt: h.SavedAt}
	for _, ref := range h.Blobs() {
		head.Bytes += ref.Size
	}
	return head
}

func describeJob(j job.Job, now time.Time) client.Job {
	described := client.Job{Kind: string(j.Kind), Subject: j.Subject, State: client.JobWaiting, Failures: j.Attempts, Error: j.Error, UpdatedAt: j.Updated}
	if j.Parked {
		described.State = client.JobParked
	} else if j.Running(now) {
		described.State, described.Failures = client.JobRunning, max(0, j.Attempts-1)
	}
	return described
}
