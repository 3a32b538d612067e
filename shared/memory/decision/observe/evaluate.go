package observe

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/decision/judge/tuned"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/packtext"
	"github.com/tome/tome/shared/text/vector"
)

// modelTimeout is how long an event waits for the model. It is within the lease.
const modelTimeout = 25 * time.Second

// An evaluation judges one event's statements. A statement is judged again if another writer
// gets to the log first.
type evaluation struct {
	judge.Case
	judge   judge.Judge
	origin  decision.Origin
	context string // the turns just before it

	statements []judge.Statement
	whyNone    string
	near       []string // what the judge thinks a told text might be meant to replace

	core     *memory.Core
	session  *model.Session // nil if no model is hosted
	deadline time.Time
	failure  error // why the chat model's part is incomplete
	damage   error // why the local model cannot be used
}

// A part is one of an evaluation's statements. An event that has none is one part, for
// the chat model to look at.
type part struct {
	*evaluation
	probe decision.Probe
	last  *decision.Judgment // the chat model's, on the case's candidates
}

func (o *Observer) newEvaluation(ctx context.Context, at memory.Place, e event) (*evaluation, error) {
	keys := make([]string, len(e.Earlier))
	for i, id := range e.Earlier {
		keys[i] = e.sibling(id)
	}
	earlier, err := o.events(at.Project).GetMany(ctx, keys)
	h := &evaluation{
		Case:     judge.Case{Turn: e.turn(), At: e.ObservedAt, Component: e.Component, Told: e.Told != nil},
		origin:   e.origin(),
		core:     o.Core,
		session:  o.Session(model.Budget{Calls: 40, Tokens: 400_000}),
		deadline: time.Now().Add(modelTimeout),
	}
	if e.Told != nil {
		// What an agent tells is judged as a user's words are. Memory limits what it may replace.
		h.Type, h.Actor = e.Told.Type, client.User
	}
	for i, before := range earlier {
		if h.Earlier = append(h.Earlier, before.turn()); i >= len(earlier)-2 {
			h.context = tail(h.Earlier[i].Text, 1000) + "\n" + h.context
		}
	}
	if h.Actor == client.User {
		h.judge = o.judge()
	}
	if h.statements, h.whyNone = h.judge.Statements(h.Case); err == nil && len(h.statements) > 0 && h.Actor == client.Tool {
		h.origin.Anchors, err = o.editedIn(ctx, at, e)
	}
	return h, err
}

// judge returns the judge, with the local model if that is there.
func (o *Observer) judge() judge.Judge {
	return judge.Judge{Weights: o.Weights, Local: tuned.Reader(o.Encoder())}
}

func (e event) turn() judge.Turn {
	return judge.Turn{Actor: e.Actor, Kind: e.Kind, Text: packtext.Strip(e.Text)}
}

func (h *evaluation) parts() []*part {
	parts := make([]*part, max(1, len(h.statements)))
	for i := range parts {
		parts[i] = &part{evaluation: h, probe: decision.Probe{Origin: h.origin, Text: h.Text, Context: h.context}}
		if parts[i].probe.Part = i; len(h.statements) > 0 {
			parts[i].probe.Text = h.statements[i].Text
		}
		if parts[i].probe.Text != h.Text {
			parts[i].probe.Whole = record.IDOf(h.Text)[:4] // too short to give the text away
		}
	}
	return parts
}

// needsModel reports whether to ask the chat model. Most of what assistants and tools
// say is no memory, and nor is anything that a user only passed on.
func (h *evaluation) needsModel() bool {
	return h.core.HasChat() && (len(h.statements) > 0 || h.Actor == client.User && judge.OwnWords(h.Text) != "")
}

func (p *part) decide(ctx context.Context, v *decision.View) (decision.Judgment, error) {
	j := decision.Judgment{Verdict: judge.Verdict{Relation: judge.Nothing, Reason: p.whyNone}, MadeBy: memory.Keyless}
	if p.Text == "" {
		j.Reason = "it says nothing, or only repeats a pack"
	}
	if p.Text == "" || len(p.statements) == 0 && !p.needsModel() {
		return j, nil
	}
	ctx, cancel := context.WithDeadline(ctx, p.deadline)
	defer cancel()
	if p.Actor == client.User && p.probe.Embedder == "" {
		p.probe.Vector, p.probe.Embedder = p.embed(ctx, p.probe.Text)
	}
	candidates, err := v.Candidates(p.probe)
	if err != nil {
		return decision.Judgment{}, err
	}
	same := func(a, b judge.Memory) bool { return a.ID == b.ID && a.Active == b.Active }
	if p.last != nil && slices.EqualFunc(candidates, p.Candidates, same) {
		return *p.last, nil // what came between has no bearing on it
	}
	p.Candidates = candidates

	if len(p.statements) > 0 {
		j.Verdict = p.judge.Decide(p.Case, p.statements[p.probe.Part])
		p.near = j.Near
	}
	if p.needsModel() && !errors.Is(p.failure, model.ErrUnavailable) {
		if proposed, err := propose(ctx, p.session, p.Case, p.focus()); err == nil {
			j = decision.Judgment{Verdict: proposed, MadeBy: p.session.Info().Careful}
			p.last = &j
		} else {
			p.fail(err)
		}
	}
	if p.limitByActor(&j.Verdict); j.Writes() && j.Type == client.Lesson && !p.Told { // it quotes the session, and is everyone's
		if j.Text, err = v.ForEveryone(j.Text); err != nil {
			return j, err
		}
		if err := p.taughtBefore(v, &j.Verdict); err != nil {
			return j, err
		}
	}
	if j.Note {
		j.Task = p.judge.TaskOf(p.Case, cmp.Or(j.Text, p.probe.Text))
	}
	if j.Writes() {
		if j.Vector, j.Embedder = p.probe.Vector, p.probe.Embedder; j.Embedder == "" || !slices.Equal(index.Terms(j.Text), index.Terms(p.probe.Text)) {
			j.Vector, j.Embedder = p.embed(ctx, j.Text)
		}
	}
	return j, nil
}

// focus returns the one sentence for the chat model to judge, where there are several.
func (p *part) focus() string {
	if len(p.statements) < 2 {
		return ""
	}
	return p.probe.Text
}

// limitByActor corrects any judge's verdict for who spoke: only a user's words make or
// replace a decision or a preference, and a lesson replaces only lessons.
func (h *evaluation) limitByActor(v *judge.Verdict) {
	fromUser := h.Actor == client.User && h.Kind == client.Message
	replaces := v.Relation == judge.Supersedes || v.Relation == judge.Amends || v.Relation == judge.Unsure
	switch {
	case v.Relation == judge.Nothing, v.Relation == judge.Withdraws:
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

func (h *evaluation) embed(ctx context.Context, text string) (vector.Vector, string) {
	if errors.Is(h.failure, model.ErrUnavailable) {
		return nil, ""
	}
	vectors, embedder, err := h.core.Embed(ctx, h.session, tail(text, client.MaxMemoryBytes))
	if errors.Is(err, model.ErrDamaged) {
		h.damage = err
	} else if err != nil && h.core.HasChat() {
		h.fail(err)
	}
	if len(vectors) == 0 {
		return nil, ""
	}
	return vectors[0], embedder.Name
}

// fail notes a failure that asking again may mend.
func (h *evaluation) fail(err error) {
	if !errors.Is(err, model.ErrModerated) && !errors.Is(err, model.ErrUnsupported) && !errors.Is(err, model.ErrUnfit) {
		h.failure = err
	}
}

func tail(text string, n int) string { return strings.ToValidUTF8(text[max(0, len(text)-n):], "") }
