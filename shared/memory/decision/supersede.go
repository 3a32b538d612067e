package decision

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/vector"
)

// An Origin is the event that a memory may come of.
type Origin struct {
	Session, Event string
	Part           int    // which of the event's statements, from 0
	Whole          string // a digest of the event's text, if that is more than the statement
	Turn           int64
	ObservedAt     time.Time
	Component      string
	Actor          client.Actor // whose words they are, if they are a message

	Anchors    []client.Anchor // given by the author
	Supersedes []string        // named by the author, whatever the judge thinks
}

// A Judgment is a verdict, with what made it.
type Judgment struct {
	judge.Verdict
	Task     judge.Task // the work that a note was said for
	MadeBy   string
	Vector   vector.Vector // of the verdict's text
	Embedder string
}

// written is what an event did. It is logged in the same entry as the memory,
// which is how a repeat, or a writer that lost a reply, finds its own work.
type written struct {
	ID       string         `json:"id"`
	Relation judge.Relation `json:"relation"`
}

func sourceKey(author string, o Origin) string {
	key := sourceKeys + record.IDOf(author, o.Session, o.Event)
	if o.Part > 0 {
		key += "/" + strconv.Itoa(o.Part)
	}
	return key
}

// Record judges an event of the place's reader and writes what comes of it, as
// one entry. decide runs again whenever another writer has come between, and not
// at all if the event has written a memory already.
func (s *Service) Record(ctx context.Context, at memory.Place, o Origin, decide func(*View) (Judgment, error)) (client.FinalResult, error) {
	return s.record(ctx, at, o, false, decide)
}

// Revise is [Service.Record] for a second opinion. decide sees memory without what
// the event wrote, and its judgment takes the place of the first, unless someone
// has acted on that memory since.
func (s *Service) Revise(ctx context.Context, at memory.Place, o Origin, decide func(*View) (Judgment, error)) error {
	_, err := s.record(ctx, at, o, true, decide)
	return err
}

func (s *Service) record(ctx context.Context, at memory.Place, o Origin, revise bool, decide func(*View) (Judgment, error)) (client.FinalResult, error) {
	release, err := s.awaitTurn(ctx, at.Project)
	if err != nil {
		return client.FinalResult{}, err
	}
	defer release()
	key := sourceKey(at.Reader.Name, o)
	var j Judgment
	v, err := s.writeThen(ctx, at, release, func(v *View) ([]logindex.Item, error) {
		e := &edit{view: v, now: s.Now()}
		m := &Stored{ID: memoryID(v.Logged.Seq + 1)}
		first, done, err := logindex.Value[written](v.Logged, key)
		if err != nil || done && !revise {
			return nil, err
		}
		if done {
			if m, err = Load(v.Logged, first.ID); err != nil || m.actedOn() {
				return nil, err
			}
			if err := e.unlink(m); err != nil {
				return nil, err
			}
			v.hidden = m.ID
		}
		if j, err = decide(v); err != nil {
			return nil, err
		}
		if err := v.applyNamedTargets(&j, o.Supersedes); err != nil {
			return nil, err
		}
		if j.Relation == judge.Duplicate && v.team.file(j.Targets[0]) != nil && v.team.file(j.Targets[0]).Unreviewed { // that goes with its branch
			j.Relation, j.Targets = judge.New, nil
		}
		if j.Relation == judge.Duplicate && o.Actor != "" {
			if err := e.repeat(j.Targets[0], o, j); err != nil {
				return nil, err
			}
		}
		if j.Relation == judge.Withdraws {
			withdrawal := client.Change{Action: client.Retire, At: e.now, By: at.Reader.Name, Reason: "its author took it back", Commit: v.Head.Commit}
			if _, err := e.change(j.Targets[0], withdrawal); err != nil {
				return nil, err
			}
		}
		if !j.Writes() {
			if done {
				m.Changes = append(m.Changes, client.Change{Action: client.Retire, At: s.Now(), By: j.MadeBy, Reason: j.Reason})
				e.changed = append(e.changed, m)
			}
			return e.items()
		}
		e.changed = append(e.changed, m)
		if err := e.apply(m, o, &j); err != nil {
			return nil, err
		}
		items, err := e.items()
		if err != nil {
			return nil, err
		}
		expired, err := v.expiredNotes()
		if err != nil {
			return nil, err
		}
		mark, err := json.Marshal(written{ID: m.ID, Relation: j.Relation})
		return append(slices.Concat(expired, items), logindex.Item{Key: key, Data: mark}), err
	})
	if err != nil {
		return client.FinalResult{}, err
	}
	return v.result(key, j)
}

// actedOn reports whether anything has been done to a memory, or built on it, or
// whether what it replaced has been restored.
func (m *Stored) actedOn() bool {
	return len(m.Changes)+len(m.AmendedBy) > 0 || slices.ContainsFunc(m.Conflicts, func(id string) bool {
		return len(m.Supersedes) > 0 || Sortable(id) > Sortable(m.ID)
	})
}

// saidAfter orders memories by their turns in one session, and otherwise by time.
// A time that has yet to come is a wrong clock's, and tells nothing.
func (m *Stored) saidAfter(other *Stored, now time.Time) bool {
	if m.Session == other.Session && m.Author == other.Author && m.Turn != other.Turn {
		return m.Turn > other.Turn
	}
	return m.ObservedAt.After(other.ObservedAt) && !m.ObservedAt.After(now)
}

// applyNamedTargets makes a judgment supersede the memories that its author named.
func (v *View) applyNamedTargets(j *Judgment, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if j.Relation == judge.Duplicate { // it is told again, now with what it replaces
		ids = lists.With(slices.Clone(ids), j.Targets...)
	}
	j.Relation, j.Targets, j.Reason = judge.Supersedes, nil, "its author named what it replaces"
	for _, id := range ids {
		m, err := v.named(id)
		if err != nil {
			return err
		}
		if held, err := v.Active(m.ID); err != nil {
			return err
		} else if held == nil {
			return client.Errorf(client.CodeConflict, "%s does not hold here, so it cannot be superseded; `tome memory history %[1]s` shows what does", m.ID)
		}
		j.Targets, j.Rivals = lists.With(j.Targets, m.ID), lists.Without(j.Rivals, m.ID)
	}
	return nil
}

// apply fills in a memory and links it to the judgment's targets.
func (e *edit) apply(m *Stored, o Origin, j *Judgment) (err error) {
	v := e.view
	*m = Stored{
		ID: m.ID, Type: j.Type, Subject: j.Subject, Text: j.Text, Keywords: j.Keywords, Author: v.Reader.Name,
		Scope: client.MemoryScope{Component: o.Component}, Reason: j.Reason, MadeBy: j.MadeBy,
		SourceRef: o.Session + ":" + o.Event, Session: o.Session, Turn: o.Turn, ObservedAt: o.ObservedAt, Commit: v.Head.Commit,
		ByAgent: o.Actor == client.Assistant, Weighed: true, Until: j.Until, vector: j.Vector, embedder: j.Embedder, wasNote: m.wasNote,
	}
	named := len(o.Supersedes) > 0
	standing, err := e.anyStanding(j.Targets)
	if err != nil {
		return err
	}
	if standing && j.Relation == judge.Supersedes && !j.Until.IsZero() && !named {
		j.Relation = judge.Amends // the older holds again when it ends
	}
	m.stand(j.Type, j.Personal, v.branch)
	if j.Note && (!standing || j.Relation != judge.Supersedes) { // a reversal is as standing as what it replaces
		m.makeNote(note{SaidAt: o.ObservedAt, Worth: j.Worth, Task: j.Task, MayLast: j.MayLast, Last: o.digest(), Whole: o.Whole})
		if v.now.Sub(o.ObservedAt) > 24*time.Hour {
			m.Note.StoredAt = v.now
		}
	}
	v.place(m, o.ObservedAt)
	if m.Anchors, err = anchorsIn(v.Snapshot, j.Text, o.Anchors); err != nil {
		return err
	}
	if m.Suspects = j.Rivals; j.Relation == judge.Unsure {
		m.Suspects = slices.Concat(j.Targets, j.Rivals)
	}
	if err := cmp.Or(e.limitAgentOverride(m, j, named), e.conflict(m, j.Rivals)); err != nil {
		return err
	}
	switch j.Relation {
	case judge.Amends:
		return e.amend(m, j.Targets)
	case judge.Unsure:
		return e.conflict(m, j.Targets)
	case judge.Supersedes:
		return e.replace(m, j.Targets, named)
	}
	return nil
}

// replace has a memory supersede its targets. But if it was said before one of
// them and has only arrived late, it is that one which supersedes it.
func (e *edit) replace(m *Stored, targets []string, named bool) error {
	for _, id := range targets {
		logged, err := e.open(id)
		old := logged
		if err == nil && e.view.team.file(id) != nil {
			old, err = Load(e.view.Index, id)
		}
		if err != nil {
			return err
		}
		if !named && old.saidAfter(m, e.now) {
			if old.Note != nil && m.Note == nil { // a note replaces only a note
				return e.conflict(m, targets)
			}
			m.Reason = "it arrived late: " + old.ID + " was decided after it, and holds"
			return e.supersede(logged, []string{m.ID}, client.Change{At: old.ObservedAt, By: old.Author, Reason: m.Reason, Commit: old.Commit})
		}
		// What replaces a memory is about the same thing, even if it does not say so.
		if m.Scope.Component == "" && len(targets) == 1 {
			m.Scope.Component = old.Scope.Component
		}
		amended := slices.DeleteFunc(slices.Clone(old.Amends), func(id string) bool { return slices.Contains(targets, id) })
		if err := e.amend(m, amended); err != nil {
			return err
		}
		// What the old one may have reversed is in doubt still, and so is what may have reversed it.
		doubted := slices.DeleteFunc(slices.Clone(old.Suspects), func(id string) bool {
			return slices.Contains(targets, id) || !slices.Contains(old.Conflicts, id)
		})
		if !named {
			reversers, err := e.view.possibleReversers(old)
			if err != nil {
				return err
			}
			doubted = lists.With(doubted, slices.DeleteFunc(reversers, func(id string) bool { return id == m.ID || slices.Contains(targets, id) })...)
		}
		m.Suspects = lists.With(m.Suspects, doubted...)
		if err := e.conflict(m, doubted); err != nil {
			return err
		}
		if len(m.Anchors) == 0 {
			if m.Anchors, _, err = followAnchors(e.view.Snapshot, old.Anchors); err != nil {
				return err
			}
		}
	}
	return e.supersede(m, targets, client.Change{At: m.ObservedAt, By: m.Author, Reason: m.Reason, Commit: m.Commit})
}

// unlink undoes all that a memory did to others.
func (e *edit) unlink(m *Stored) error {
	ids := slices.Concat(m.Supersedes, m.Amends, m.Conflicts)
	m.Supersedes, m.Amends, m.Conflicts = nil, nil, nil
	return e.each(ids, func(other *Stored) {
		other.AmendedBy, other.Conflicts = lists.Without(other.AmendedBy, m.ID), lists.Without(other.Conflicts, m.ID)
		other.Changes = slices.DeleteFunc(other.Changes, func(c client.Change) bool { return c.Other == m.ID })
	})
}

// result says what came of an event: what it wrote, or else why it did not.
func (v *View) result(key string, j Judgment) (client.FinalResult, error) {
	result := client.FinalResult{Operation: client.NoOp, Reason: j.Reason, SupersededMemoryIDs: []string{}}
	w, wrote, err := logindex.Value[written](v.Logged, key)
	switch {
	case err != nil:
		return result, err
	case wrote:
		result.Operation = client.Write
	case j.Relation == judge.Duplicate:
		w = written{ID: j.Targets[0], Relation: j.Relation}
		result.Operation, result.DuplicateOfMemoryID = client.Duplicate, &w.ID
	case j.Relation == judge.Withdraws:
		result.SupersededMemoryIDs = j.Targets
		return result, nil
	default:
		return result, nil
	}
	m, err := Load(v.Index, w.ID)
	if err != nil {
		return result, err
	}
	shown, err := v.Present(m)
	result.Judgment, result.Memory = string(w.Relation), &shown
	if wrote {
		result.Reason, result.SupersededMemoryIDs = m.Reason, shown.Supersedes
	}
	return result, err
}
