package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/localrun/eval/chats"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/decision/observe"
)

// The chats keep no times, so their prompts are played at this pace, ending now.
const promptPace = 10 * time.Minute

// maxMessageBytes is how much of a message is sent, from its two ends, as a hook does.
const maxMessageBytes = 20_000

type fate int

const (
	dropped fate = iota
	noted
	standing
)

// promptResult is what came of a prompt, over all the times that it was sent.
type promptResult struct {
	text                         string
	fate                         fate
	retires                      bool     // a standing memory
	memories, superseded, linked []string // ids
}

type tally struct{ prompts, standing, notes, retiring, doubting int }

// A history is what came of all the prompts in one repository.
type history struct {
	tally
	calls   int                     // to a hosted model
	results map[string]promptResult // by SHA-1
	types   map[string]client.MemoryType
}

func (b *evaluation) playHistory(ctx context.Context, source chats.Source, weights *judge.Weights) (*history, error) {
	prompts, err := source.Prompts(b.repos)
	if err != nil {
		return nil, err
	}
	return b.playPrompts(ctx, source.Repo, prompts, weights)
}

// playPrompts observes prompts in order, in a project of their own.
func (b *evaluation) playPrompts(ctx context.Context, repo string, prompts []chats.Prompt, weights *judge.Weights) (*history, error) {
	at, err := b.newPlace(ctx, repo)
	if err != nil {
		return nil, err
	}
	h := &history{results: map[string]promptResult{}, types: map[string]client.MemoryType{}}
	observer, turns, end := observe.Observer{Core: b.app.Memory, Decisions: b.app.Decisions, Weights: weights}, map[string]int64{}, time.Now()
	for i, p := range prompts {
		say := func(actor client.Actor, text string) (client.Observed, error) {
			if turns[p.Session]++; len(text) > maxMessageBytes {
				text = strings.ToValidUTF8(text[:maxMessageBytes/2]+"\n"+text[len(text)-maxMessageBytes/2:], "")
			}
			return observer.Observe(ctx, at, client.Event{
				SessionID: p.Session, EventID: fmt.Sprint(actor, i), SequenceNo: turns[p.Session], Actor: actor, Text: text,
				ObservedAt: end.Add(-promptPace * time.Duration(len(prompts)-i)).Format(time.RFC3339),
			})
		}
		observed, err := say(client.User, p.Text)
		if err == nil && p.Reply != "" {
			_, err = say(client.Assistant, p.Reply)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, prompt %d: %w", repo, i, err)
		}
		h.calls += len(observed.Calls)
		h.add(p, append(observed.OtherResults, observed.FinalResult))
	}
	return h, nil
}

func (h *history) add(p chats.Prompt, results []client.FinalResult) {
	this := h.results[p.SHA1]
	stands := func(id string) bool { return h.types[id] != client.Note && h.types[id] != "" }
	retires, doubts := false, false
	for _, r := range results {
		// A reply that takes a memory back writes nothing, and names it.
		retires = retires || slices.ContainsFunc(r.SupersededMemoryIDs, stands)
		if r.Memory == nil {
			continue
		}
		id, stood := r.Memory.ID, stands(r.Memory.ID)
		h.types[id] = r.Memory.Type
		h.standing, h.notes = h.standing+one(stands(id) && !stood), h.notes+one(r.Operation == client.Write && !stands(id))
		doubts = doubts || r.Operation == client.Write && slices.ContainsFunc(r.Memory.ConflictsWith, stands)
		this.fate = max(this.fate, noted+fate(one(stands(id))))
		this.memories, this.superseded = append(this.memories, id), append(this.superseded, r.SupersededMemoryIDs...)
		this.linked = slices.Concat(this.linked, r.Memory.ConflictsWith, r.Memory.Amends)
	}
	this.text, this.retires = p.Text, this.retires || retires
	h.results[p.SHA1] = this
	h.prompts, h.retiring, h.doubting = h.prompts+1, h.retiring+one(retires), h.doubting+one(doubts)
}
