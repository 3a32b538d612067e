package decision

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/text/lists"
)

// The sessions of all that people and agents tell to Remember. A pack gives them as
// the source.
const (
	ToldSession  = "remember"
	AgentSession = "agent"
)

const (
	// rejudgedAtOnce keeps one entry within a row.
	rejudgedAtOnce = 20
	// rejudging is who a change by rejudging is by.
	rejudging = "rejudge"
)

// An Opinion is what today's judge thinks of what an earlier one stored.
type Opinion interface {
	// Fate returns the verdict on a memory alone. It reports false for one that was not
	// taken from a user's words.
	Fate(ctx context.Context, m client.Memory, from Origin) (judge.Verdict, bool, error)
	// Relation says what a newer statement does to an older.
	Relation(older, newer string) judge.Relation
}

// needsRejudging reports whether an earlier version's rules took the memory from a
// conversation, nobody has confirmed it, and the reader may have it judged again.
func (m *Stored) needsRejudging(by memory.Reader) bool {
	return !m.Weighed && m.Text != "" && m.MadeBy == memory.Keyless && !told(m.Session) && (m.Author == by.Name || by.Admin) && !m.confirmedByPerson()
}

// confirmedByPerson reports whether a person has confirmed or restored it.
func (m *Stored) confirmedByPerson() bool {
	return slices.ContainsFunc(m.Changes, func(c client.Change) bool {
		return c.Action == client.Confirm || c.Action == client.Restore && c.By != rejudging
	})
}

// ToRejudge counts the decisions and preferences that hold, and that [Service.Rejudge]
// would look at. They are a project's oldest, so it reads only so far.
func (s *Service) ToRejudge(ctx context.Context, p project.Project, by memory.Reader) (int, error) {
	return log.Read(ctx, s.Logs, p, func(idx *logindex.Index) (int, error) {
		keys, err := idx.Keys(Keys)
		if err != nil {
			return 0, err
		}
		n := 0
		for _, key := range keys[:min(defaultListed, len(keys))] {
			m, err := Load(idx, IDIn(key))
			if err != nil {
				return 0, err
			}
			if m.needsRejudging(by) && m.Type != client.Lesson && (!m.underwent(client.Retire) || len(m.Supersedes) > 0) {
				n++
			}
		}
		return n, nil
	})
}

// Rejudge turns into notes the memories that were heard and that today's judge would
// not have let stand, and restores what they wrongly retired. It goes from the oldest,
// a few to an entry, so it may be cut short and repeated.
func (s *Service) Rejudge(ctx context.Context, at memory.Place, req client.RejudgeRequest, o Opinion) (client.Rejudged, error) {
	done := client.Rejudged{Changes: []client.Rejudgment{}, DryRun: req.DryRun}
	v, err := Read(ctx, s, at, func(v *View) (*View, error) { return v, nil })
	if err != nil {
		return done, err
	}
	keys, err := v.Logged.Keys(Keys)
	if err != nil {
		return done, err
	}
	for batch := range slices.Chunk(keys, rejudgedAtOnce) {
		var r rejudger
		plan := func(v *View) ([]logindex.Item, error) {
			r = rejudger{edit: &edit{view: v, now: s.Now()}, opinion: o}
			for _, key := range batch {
				if err := r.take(ctx, IDIn(key), req.Undo); err != nil {
					return nil, err
				}
			}
			return r.items()
		}
		if req.DryRun {
			var items []logindex.Item
			if items, err = plan(v); err == nil {
				v, err = s.newView(at, v.Snapshot, v.Logged.With(v.Logged.Seq, items), v.reaches, v.files)
			}
		} else {
			_, err = s.Write(ctx, at, plan)
		}
		if err != nil {
			return done, err
		}
		done.Changes = append(done.Changes, r.changes...)
	}
	return done, nil
}

// links are the older memories that one is linked to.
type links struct {
	Conflicts []string `json:"conflicts,omitempty"`
	Amends    []string `json:"amends,omitempty"`
}

// A rejudger makes one entry's changes.
type rejudger struct {
	*edit
	opinion Opinion
	changes []client.Rejudgment
}

func (r *rejudger) take(ctx context.Context, id string, undo bool) error {
	m, err := r.peek(id)
	switch {
	case err != nil:
		return err
	case undo:
		return r.undo(m)
	case !m.needsRejudging(r.view.Reader):
		return nil
	}
	from := Origin{Session: m.Session, Event: strings.TrimPrefix(m.SourceRef, m.Session+":"), ObservedAt: m.ObservedAt}
	fate, heard, err := r.opinion.Fate(ctx, client.Memory{Text: m.Text, Author: m.Author, Type: m.Type}, from)
	if err != nil || !heard {
		return err
	}
	if m, err = r.open(id); err != nil {
		return err
	}
	m.Weighed = true
	prescribes := fate.Relation != judge.Nothing
	reverses, err := r.review(m, fate)
	if err != nil {
		return err
	}
	if m.Until, m.EndFound = fate.Until, !fate.Until.IsZero(); m.EndFound && m.Until.Before(r.now) {
		r.report(m, string(client.Active), string(client.Expired), "it was to end on "+m.Until.Add(-time.Second).Format(time.DateOnly))
	}
	if !reverses && (fate.Note || !prescribes) {
		r.report(m, string(m.Type), string(client.Note), fate.Reason)
		m.Changes = append(m.Changes, client.Change{Action: client.Demote, At: r.now, By: rejudging, Reason: fate.Reason})
		m.makeNote(note{Branch: m.Scope.Branch, SaidAt: m.ObservedAt, RenewedAt: r.now, MayLast: fate.MayLast, ListOnly: !prescribes})
	}
	return nil
}

func (r *rejudger) report(m *Stored, from, to, reason string) {
	text := m.Text
	if !r.view.mine(m) && !r.view.Reader.Admin {
		text = ""
	}
	r.changes = append(r.changes, client.Rejudgment{ID: m.ID, From: from, To: to, Reason: reason, Text: text})
}

// review weighs again what a memory did to older ones, and reports whether it surely
// reverses one that stands.
func (r *rejudger) review(m *Stored, fate judge.Verdict) (reverses bool, _ error) {
	for _, id := range lists.With(nil, slices.Concat(m.Supersedes, m.Conflicts, m.Amends)...) {
		old, err := r.peek(id)
		if err != nil {
			return false, err
		}
		if old == nil || old.Text == "" || Sortable(id) > Sortable(m.ID) && !slices.Contains(m.Supersedes, id) {
			continue
		}
		relation := judge.New
		if fate.Relation != judge.Nothing {
			relation = r.opinion.Relation(old.Text, m.Text)
		}
		switch {
		case !slices.Contains(m.Supersedes, id):
			if relation == judge.New {
				err = r.cut(m, id)
			}
		case !old.supersededBy(m.ID), old.Note != nil && old.Note.ListOnly:
		case relation == judge.Supersedes, relation == judge.Unsure && !fate.Note: // two judges have seen it so
			reverses = reverses || old.Note == nil
		default:
			err = r.restore(old, m, relation)
		}
		if err != nil {
			return false, err
		}
	}
	return reverses, nil
}

// cut removes a false link to an older memory.
func (r *rejudger) cut(m *Stored, id string) error {
	if slices.Contains(m.Conflicts, id) {
		m.Conflicts, m.Unlinked.Conflicts = lists.Without(m.Conflicts, id), lists.With(m.Unlinked.Conflicts, id)
	}
	if slices.Contains(m.Amends, id) {
		m.Amends, m.Unlinked.Amends = lists.Without(m.Amends, id), lists.With(m.Unlinked.Amends, id)
	}
	return r.each([]string{id}, func(old *Stored) {
		old.Conflicts, old.AmendedBy = lists.Without(old.Conflicts, m.ID), lists.Without(old.AmendedBy, m.ID)
	})
}

// relink brings back the links that rejudging removed.
func (r *rejudger) relink(id string) error {
	m, err := r.open(id)
	if err != nil {
		return err
	}
	cut := m.Unlinked
	m.Weighed, m.Unlinked = false, links{}
	for _, id := range slices.Concat(cut.Conflicts, cut.Amends) {
		if old, err := r.peek(id); err != nil {
			return err
		} else if old != nil && old.confirmedByPerson() {
			cut.Conflicts, cut.Amends = lists.Without(cut.Conflicts, id), lists.Without(cut.Amends, id)
		}
	}
	return cmp.Or(r.conflict(m, cut.Conflicts), r.amend(m, cut.Amends))
}

// unrestore removes what took the place of a supersession that rejudging took back: the
// conflicts with the later links of its chain, and a supersession by one of them.
func (r *rejudger) unrestore(m *Stored) error {
	for _, c := range m.Changes {
		if c.Action == client.Supersede && c.By == rejudging {
			if err := r.each([]string{c.Other}, func(by *Stored) { by.Supersedes = lists.Without(by.Supersedes, m.ID) }); err != nil {
				return err
			}
		}
	}
	m.Changes = slices.DeleteFunc(m.Changes, func(c client.Change) bool { return c.Action == client.Supersede && c.By == rejudging })
	doubted := m.Doubted
	m.Doubted = nil
	return r.each(doubted, func(by *Stored) {
		by.Conflicts, m.Conflicts = lists.Without(by.Conflicts, m.ID), lists.Without(m.Conflicts, by.ID)
	})
}

// supersededBy reports whether another memory has superseded it, and that stands.
func (m *Stored) supersededBy(id string) (stands bool) {
	for _, c := range m.Changes {
		if c.Other == id && (c.Action == client.Supersede || c.Action == client.Restore) {
			stands = c.Action == client.Supersede
		}
	}
	return stands
}

// restore takes back a wrong supersession. A later link of the same chain may truly
// reverse the older memory, and then that one supersedes it.
func (r *rejudger) restore(old, by *Stored, relation judge.Relation) error {
	text, reason := old.Text, by.ID+" does not surely reverse it"
	old, err := r.change(old.ID, client.Change{Action: client.Restore, At: r.now, By: rejudging, Other: by.ID, Reason: reason})
	if err != nil {
		return err
	}
	shown := *old
	shown.Text = text // a file's memory has none in the log
	for seen := []string{by.ID}; ; {
		if relation == judge.Supersedes {
			return r.supersede(by, []string{old.ID}, client.Change{At: by.ObservedAt, By: rejudging, Reason: "it reverses it", Commit: by.Commit})
		}
		if relation == judge.Unsure && !slices.Contains(old.Conflicts, by.ID) {
			old.Doubted = append(old.Doubted, by.ID)
			if err := r.conflict(by, []string{old.ID}); err != nil {
				return err
			}
		}
		next := slices.IndexFunc(by.Changes, func(c client.Change) bool { return c.Action == client.Supersede && !slices.Contains(seen, c.Other) })
		if next < 0 {
			r.report(&shown, string(client.Superseded), string(client.Active), reason)
			return nil
		}
		seen = append(seen, by.Changes[next].Other)
		if by, err = r.open(by.Changes[next].Other); err != nil {
			return err
		}
		relation = r.opinion.Relation(text, by.Text)
	}
}

// undo takes back what rejudging last did to a memory, unless something else has
// been done to it since.
func (r *rejudger) undo(m *Stored) error {
	const reason = "rejudging was undone"
	by := r.view.Reader
	if m.EndFound && !m.Until.IsZero() && (m.Author == by.Name || by.Admin) {
		if m.Until.Before(r.now) {
			r.report(m, string(client.Expired), string(client.Active), reason)
		}
		if err := r.each([]string{m.ID}, func(m *Stored) { m.Weighed, m.EndFound, m.Until = false, false, time.Time{} }); err != nil {
			return err
		}
	}
	if len(m.Unlinked.Conflicts)+len(m.Unlinked.Amends) > 0 && !m.confirmedByPerson() && !m.Forgotten() && (m.Author == by.Name || by.Admin) {
		if err := r.relink(m.ID); err != nil {
			return err
		}
	}
	from := len(m.Changes)
	for from > 0 && m.Changes[from-1].By == rejudging {
		from--
	}
	if from == len(m.Changes) || m.Forgotten() {
		return nil
	}
	for _, c := range slices.Clone(m.Changes[from:]) {
		cause := m
		if c.Action == client.Restore {
			var err error
			if cause, err = r.peek(c.Other); err != nil {
				return err
			}
		}
		if c.Action == client.Supersede || cause.Author != by.Name && !by.Admin {
			continue
		}
		change := client.Change{Action: client.Keep, At: r.now, By: by.Name, Reason: reason}
		if c.Action == client.Restore {
			change.Action, change.Other = client.Supersede, c.Other
		}
		m, err := r.change(m.ID, change)
		if err != nil {
			return err
		}
		if c.Action == client.Restore {
			r.report(m, string(client.Active), string(client.Superseded), reason)
			if err := r.unrestore(m); err != nil {
				return err
			}
		} else if m.Note != nil {
			r.keep(m)
			r.report(m, string(client.Note), string(m.Type), reason)
		}
		if err := r.each([]string{cause.ID}, func(m *Stored) { m.Weighed = false }); err != nil {
			return err
		}
	}
	return nil
}
