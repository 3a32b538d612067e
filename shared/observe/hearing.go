package observe

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/pack"
	"github.com/tome/tome/shared/internal/vector"
	"github.com/tome/tome/shared/judge"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/model"
)

// patience is how long an event waits for the model. It is within the lease.
const patience = 25 * time.Second

// A hearing judges one event, as often as the log makes it.
type hearing struct {
	judge.Case
	probe memory.Probe

	memory   *memory.Service
	session  *model.Session // nil if no model is hosted
	deadline time.Time
	failure  error // why the chat model's part is incomplete
	damage   error // why the local model cannot be used

	last *memory.Judgment // the model's, on Candidates
}

func (o *Observer) newHearing(ctx context.Context, at memory.Place, e event) (*hearing, error) {
	keys := make([]string, len(e.Earlier))
	for i, id := range e.Earlier {
		keys[i] = e.sibling(id)
	}
	earlier, err := o.events(at.Project).GetMany(ctx, keys)
	h := &hearing{
		Case:     judge.Case{Turn: e.turn(), Component: e.Component, Told: e.Told != nil},
		memory:   o.Memory,
		session:  o.Memory.Session(model.Budget{Calls: 10, Tokens: 200_000}),
		deadline: time.Now().Add(patience),
	}
	if e.Told != nil {
		// What an agent tells is judged as a user's words are. Memory limits what it may replace.
		h.Type, h.Actor = e.Told.Type, client.User
	}
	h.probe = memory.Probe{Origin: e.origin(), Text: h.Text}
	for i, before := range earlier {
		if h.Earlier = append(h.Earlier, before.turn()); i >= len(earlier)-2 {
			h.probe.Context = tail(h.Earlier[i].Text, 1000) + "\n" + h.probe.Context
		}
	}
	return h, err
}

func (e event) turn() judge.Turn {
	return judge.Turn{Actor: e.Actor, Kind: e.Kind, Text: pack.Strip(e.Text)}
}

func (h *hearing) judge(ctx context.Context, v *memory.View) (memory.Judgment, error) {
	if h.Text == "" {
		return memory.Judgment{Verdict: judge.Verdict{Relation: judge.Nothing, Reason: "it says nothing, or only repeats a pack"}}, nil
	}
	ctx, cancel := context.WithDeadline(ctx, h.deadline)
	defer cancel()
	if h.Actor == client.User && h.probe.Embedder == "" {
		h.probe.Vector, h.probe.Embedder = h.embed(ctx, h.Text)
	}
	candidates, err := v.Candidates(h.probe)
	if err != nil {
		return memory.Judgment{}, err
	}
	same := func(a, b judge.Memory) bool { return a.ID == b.ID && a.Active == b.Active }
	if h.last != nil && slices.EqualFunc(candidates, h.Candidates, same) {
		return *h.last, nil // what came between has no bearing on it
	}
	h.Candidates = candidates

	j := memory.Judgment{Verdict: judge.Decide(h.Case), MadeBy: memory.Keyless}
	// Most of what assistants and tools say is no memory, and is not worth a call.
	if h.memory.HasChat() && (h.Actor == client.User || j.Relation != judge.Nothing) {
		if proposed, err := propose(ctx, h.session, h.Case); err == nil {
			j = memory.Judgment{Verdict: proposed, MadeBy: h.session.Info().Careful}
			h.last = &j
		} else {
			h.fail(err)
		}
	}
	if j.Type == client.Note {
		j.Type, j.Note, j.MayLast = client.Decision, true, true
	}
	h.restrain(&j.Verdict)
	if j.Relation != judge.Nothing && j.Relation != judge.Duplicate {
		if j.Vector, j.Embedder = h.probe.Vector, h.probe.Embedder; j.Text != h.Text || j.Embedder == "" {
			j.Vector, j.Embedder = h.embed(ctx, j.Text)
		}
	}
	return j, nil
}

// restrain holds any judge to who may say what: only a user's words make or
// replace a decision or a preference, and a lesson replaces only lessons.
func (h *hearing) restrain(v *judge.Verdict) {
	fromUser := h.Actor == client.User && h.Kind == client.Message
	replaces := v.Relation == judge.Supersedes || v.Relation == judge.Amends || v.Relation == judge.Unsure
	switch {
	case v.Relation == judge.Nothing:
	case !fromUser && v.Type != client.Lesson:
		*v = judge.Verdict{Relation: judge.Nothing, Reason: "only a user's words make a decision or a preference"}
	case replaces && (!fromUser || v.Type == client.Lesson && slices.ContainsFunc(h.Candidates, func(c judge.Memory) bool {
		return c.Type != client.Lesson && slices.Contains(v.Targets, c.ID)
	})):
		v.Relation, v.Targets, v.Reason = judge.New, nil, "a lesson replaces no decision"
	}
	if len(v.Text) > client.MaxMemoryBytes {
		v.Text = strings.ToValidUTF8(v.Text[:client.MaxMemoryBytes-3], "") + "…"
	}
}

func (h *hearing) embed(ctx context.Context, text string) (vector.Vector, string) {
	if errors.Is(h.failure, model.ErrUnavailable) {
		return nil, ""
	}
	vectors, embedder, err := h.memory.Embed(ctx, h.session, tail(text, client.MaxMemoryBytes))
	if errors.Is(err, model.ErrDamaged) {
		h.damage = err
	} else if err != nil && h.memory.HasChat() {
		h.fail(err)
	}
	if len(vectors) == 0 {
		return nil, ""
	}
	return vectors[0], embedder.Name
}

// fail notes a failure that asking again may mend.
func (h *hearing) fail(err error) {
	if !errors.Is(err, model.ErrModerated) && !errors.Is(err, model.ErrUnsupported) {
		h.failure = err
	}
}

func tail(text string, n int) string { return strings.ToValidUTF8(text[max(0, len(text)-n):], "") }
