package code

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/record"
)

// PutSummary stores a project's summary, for a head to point at.
func (s *Service) PutSummary(ctx context.Context, p project.Project, o client.Overview) (Summary, error) {
	data, err := json.Marshal(o)
	if err != nil {
		return Summary{}, err
	}
	ref, err := s.PutBlob(ctx, p, "summary", data)
	return Summary{Ref: ref, SavedAt: s.Now(), TTLDays: s.Lifetimes.Project}, err
}

// ReplaceSummary points h at another summary of the same snapshot, or returns
// [ErrMoved]. The generation stays, so a refresh under way is not disturbed.
func (s *Service) ReplaceSummary(ctx context.Context, p project.Project, h Head, summary Summary) (Head, error) {
	return s.updateHead(ctx, p, h, func(h *Head) { h.Summary = summary })
}

// RecallProject returns the project's summary, or [ErrExpired].
func (s *Service) RecallProject(ctx context.Context, at memory.Place) (client.Overview, error) {
	return readIndexed(ctx, s, at, func(snap *Snapshot) (client.Overview, error) { return s.Overview(ctx, snap) })
}

// RecallKeyless is [Service.RecallProject] without a model's note.
func (s *Service) RecallKeyless(ctx context.Context, at memory.Place) (client.Overview, error) {
	return readIndexed(ctx, s, at, func(snap *Snapshot) (client.Overview, error) { return s.unnoted(ctx, snap) })
}

// Overview returns a snapshot's summary with a model's note laid over it, or [ErrExpired].
func (s *Service) Overview(ctx context.Context, snap *Snapshot) (client.Overview, error) {
	if !snap.Head.Indexed() {
		return client.Overview{}, nil
	}
	o, err := s.unnoted(ctx, snap)
	snap.Notes.Project.Apply(&o)
	return o, err
}

func (s *Service) unnoted(ctx context.Context, snap *Snapshot) (client.Overview, error) {
	summary := snap.Head.Summary
	if record.Expired(summary.SavedAt, summary.TTLDays, s.Now()) {
		return client.Overview{}, ErrExpired
	}
	o, err := s.KeylessOverview(ctx, snap.Head)
	o.Basis, o.SavedAt, o.TTLDays = snap.Basis(), summary.SavedAt, summary.TTLDays
	return o, err
}

// KeylessOverview returns a head's summary as rules made it, for a model to work
// from. It is not for serving, as it may have expired.
func (s *Service) KeylessOverview(ctx context.Context, h Head) (client.Overview, error) {
	var o client.Overview
	data, err := s.ReadBlob(ctx, h.Summary.Ref)
	if err != nil {
		return o, err
	}
	if err := json.Unmarshal(data, &o); err != nil {
		return o, fmt.Errorf("decode %s: %w", h.Summary.Name, err)
	}
	return o, nil
}
