package service

import (
	"context"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/enrich"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/merge"
)

// Status implements [client.Code].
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
		if status.Heads[i], err = s.describeHead(ctx, p, h); err != nil {
			return client.Status{}, err
		}
	}
	if status.Unmerged, err = merge.Unmerged(ctx, s.app.Memory, p); memory.IsDamage(err) {
		status.Unmerged = []client.UnmergedBranch{}
	} else if err != nil {
		return client.Status{}, err
	}
	reader := memory.Reader{Name: s.caller.Name, Admin: s.caller.Has(client.PermitAdmin)}
	if status.Rejudge, err = s.app.Memory.ToRejudge(ctx, p, reader); err != nil && !memory.IsDamage(err) {
		return client.Status{}, err
	}
	if s.app.Memory.HasChat() {
		enrichment, err := enrich.Status(ctx, s.app.Memory, p)
		if err != nil && !memory.IsDamage(err) {
			return client.Status{}, err
		}
		status.Enrichment = &enrichment
	}
	if status.Vectors, err = s.app.Memory.Vectors(ctx, memory.Place{Project: p}); err != nil && !memory.IsDamage(err) {
		return client.Status{}, err
	}
	status.ModelTotals, err = s.app.Memory.ModelTotals(ctx, p)
	return status, err
}

func (s *Service) describeHead(ctx context.Context, p memory.Project, h memory.Head) (client.Head, error) {
	ledger, err := s.app.Memory.Ledger(ctx, h)
	if err != nil && !memory.IsDamage(err) { // a damaged head is still listed; the next read rebuilds it
		return client.Head{}, err
	}
	name, _ := h.Name.Branch()
	head := client.Head{Refresh: h.Report(p, ledger), Name: name, Generation: h.Generation, Segments: len(h.Segments), SavedAt: h.SavedAt}
	for _, ref := range h.Blobs() {
		head.Bytes += ref.Size
	}
	return head, nil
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
