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
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

// Change retires, restores, confirms or forgets a memory, as one entry, and
// returns it as it then is. It may be repeated, unless it names a conflict. After a forget, readers no longer
// get the text, and package erase removes it from wherever it was copied.
func (s *Service) Change(ctx context.Context, at memory.Place, req client.ChangeMemoryRequest) (client.Memory, error) {
	act, known := map[client.Action]func(*edit, *Stored, client.Change) error{
		client.Retire: (*edit).retire, client.Restore: (*edit).restore, client.Forget: (*edit).forget,
		client.Confirm: func(e *edit, m *Stored, c client.Change) error { return e.confirmAgainst(m, c, req.Conflict) },
	}[req.Action]
	if !known || req.Over+req.Conflict != "" && req.Action != client.Confirm || len(req.Reason) > client.MaxMemoryBytes {
		return client.Memory{}, client.Errorf(client.CodeInvalid,
			"the action is retire, restore, confirm or forget; only confirm takes over or conflict; a reason has at most %d bytes", client.MaxMemoryBytes)
	}
	return s.editNamed(ctx, at, req.ID, func(e *edit, m *Stored) error {
		if m.Text == "" && req.Action != client.Forget {
			return client.Errorf(client.CodeConflict, "%s has been forgotten, or its file has dropped it", m.ID)
		}
		return act(e, m, client.Change{
			Action: req.Action, At: e.now, By: at.Reader.Name, Other: req.Over, Reason: redact.String(req.Reason), Commit: e.view.Head.Commit,
		})
	})
}

// editNamed runs change on the memory that a caller named, as one entry, and returns the memory as it then is.
func (s *Service) editNamed(ctx context.Context, at memory.Place, id string, change func(*edit, *Stored) error) (client.Memory, error) {
	v, err := s.writeEdit(ctx, at, func(e *edit) error {
		m, err := e.view.named(id)
		if err != nil {
			return err
		}
		return change(e, m)
	})
	if err != nil {
		return client.Memory{}, err
	}
	return v.show(id)
}

// change adds to a memory's life. It comes after all that the shared files say, whatever their authors' clocks read.
func (e *edit) change(id string, c client.Change) (*Stored, error) {
	if entry := e.view.team.entries[id]; entry != nil && len(entry.Changes) > 0 {
		if last := entry.Changes[len(entry.Changes)-1].At; !c.At.After(last.Add(time.Millisecond)) {
			c.At = last.Add(time.Millisecond)
		}
	}
	m, err := e.open(id)
	m.Changes = append(m.Changes, c)
	return m, err
}

func (e *edit) retire(m *Stored, c client.Change) error {
	status, _, err := e.view.Status(m)
	if err == nil && status != client.Retired {
		_, err = e.change(m.ID, c)
	}
	return err
}

// restore makes a memory hold again. What had replaced it, or has contradicted it since,
// holds too, and the two are in conflict until someone confirms or retires one. A
// supersession that this view does not see, on another branch or by another person,
// stands.
func (e *edit) restore(m *Stored, c client.Change) error {
	if m.Stated != nil && m.Stated.Status != client.Active {
		return client.Errorf(client.CodeConflict, "%s says that %s is %s; change that file instead", m.SourceRef, m.ID, m.Stated.Status)
	}
	status, successors, err := e.view.Status(m)
	if err != nil || status == client.Active {
		return err
	}
	conflicts, err := e.view.conflictsIfRestored(m)
	if err != nil {
		return err
	}
	if len(successors) == 0 {
		successors = []string{""}
	}
	for _, c.Other = range successors {
		if m, err = e.change(m.ID, c); err != nil {
			return err
		}
	}
	m.renew(e.now)
	return e.conflict(m, conflicts)
}

// confirm says that a memory holds for the code as it now is, and beside the
// memories that it was in conflict with, or over one of them. A note becomes
// standing, even one that has expired, and its conflicts are left to be settled.
func (e *edit) confirm(m *Stored, c client.Change) error { return e.confirmAgainst(m, c, "") }

// confirmAgainst is [edit.confirm] for the conflict with rival alone, if that names one.
func (e *edit) confirmAgainst(m *Stored, c client.Change, rival string) error {
	if rival != "" {
		shown, err := e.view.Present(m)
		if err != nil {
			return err
		}
		if shown.Status != client.Active || !slices.Contains(shown.ConflictsWith, rival) {
			return client.Errorf(client.CodeConflict, "%s is not in conflict with %.40s; that may have been settled meanwhile", m.ID, rival)
		}
	}
	status, _, err := e.view.Status(m)
	var conflicts []string
	switch {
	case err != nil || status == client.Active:
	case status == client.Expired && m.Note != nil:
		conflicts, err = e.view.conflictsIfRestored(m)
	default:
		err = client.Errorf(client.CodeConflict, "%s is %s; `tome memory restore %[1]s` makes it hold again", m.ID, status)
	}
	if err != nil {
		return err
	}
	over, seen := c.Other, m
	c.Other = ""
	if m, err = e.change(m.ID, c); err != nil {
		return err
	}
	if err := e.conflict(m, conflicts); err != nil {
		return err
	}
	if m.Anchors, _, err = followAnchors(e.view.Snapshot, seen.Anchors); err != nil {
		return err
	}
	settled := lists.With(slices.Clone(m.Conflicts), seen.Conflicts...)
	if rival != "" {
		settled = []string{rival}
	}
	if m.Confirmations++; m.Note != nil {
		settled = nil
		m.renew(e.now)
		e.keep(m)
	}
	if over != "" {
		loser, err := e.view.named(over)
		if err != nil {
			return err
		}
		if loser.ID == m.ID {
			return client.Errorf(client.CodeInvalid, "a memory cannot supersede itself")
		}
		if err := e.supersede(m, []string{loser.ID}, c); err != nil {
			return err
		}
		settled = []string{loser.ID}
	}
	m.Conflicts = slices.DeleteFunc(slices.Clone(m.Conflicts), func(id string) bool { return slices.Contains(settled, id) })
	if err := e.each(settled, func(other *Stored) { other.Conflicts = lists.Without(other.Conflicts, m.ID) }); err != nil || over != "" {
		return err
	}
	beside, err := e.view.Holding(settled) // a conflict that follows from the shared files has no link to remove
	m.Beside = lists.With(m.Beside, beside...)
	return cmp.Or(err, e.each(beside, func(other *Stored) { other.Beside = lists.With(other.Beside, m.ID) }))
}

// agentOnly reports whether an agent said it, and no person has stood behind it.
func (m *Stored) agentOnly() bool {
	return m.ByAgent && !m.underwent(client.Confirm) && !m.underwent(client.Restore)
}

// limitAgentOverride takes from a judgment each target by which an agent's word would
// override a person's or the repository's, and puts m in conflict with it instead.
// named says that m's author chose the targets.
func (e *edit) limitAgentOverride(m *Stored, j *Judgment, named bool) error {
	if j.Relation != judge.Supersedes && j.Relation != judge.Amends {
		return nil
	}
	var allowed, conflicts, inherited []string
	for _, id := range j.Targets {
		old, err := Load(e.view.Index, id)
		if err != nil {
			return err
		}
		late := j.Relation == judge.Supersedes && !named && old.saidAfter(m, e.now) // so it is old that would replace m
		if m.ByAgent && !old.agentOnly() || !m.ByAgent && late && old.agentOnly() {
			conflicts = append(conflicts, id)
			continue
		}
		allowed = append(allowed, id)
		if m.ByAgent && !late && j.Relation == judge.Supersedes { // rewording one side settles nothing
			inherited = lists.With(inherited, old.Conflicts...)
		}
	}
	if len(conflicts) > 0 {
		m.Reason = "an agent's word does not override a person's, so it is in conflict with " + strings.Join(conflicts, ", ")
		if j.Targets = allowed; len(allowed) == 0 {
			j.Relation = judge.Unsure
		}
	}
	inherited, err := e.view.Holding(slices.DeleteFunc(inherited, func(id string) bool { return slices.Contains(allowed, id) }))
	if err != nil {
		return err
	}
	return e.conflict(m, lists.With(conflicts, inherited...))
}

// linkedIDs returns the memory's own id, and those of all that it is linked to.
func (m *Stored) linkedIDs() []string {
	ids := lists.With([]string{m.ID}, slices.Concat(m.Supersedes, m.Amends, m.AmendedBy, m.Conflicts)...)
	for _, c := range m.Changes {
		if c.Other != "" {
			ids = lists.With(ids, c.Other)
		}
	}
	return ids
}

// Overheard reports whether the built-in judge alone made a decision or a preference of it.
func (m *Stored) Overheard() bool {
	return m.MadeBy == memory.Keyless && m.Type != client.Lesson && !told(m.Session) && !m.InFiles && m.Confirmations == 0 && !m.confirmedByPerson()
}

// IsDerived reports whether a memory is a lesson that Tome drew from other records.
func (m *Stored) IsDerived() bool { return m.Type == client.Lesson && !told(m.Session) }

// WhyEnded says why a memory no longer holds.
func WhyEnded(m client.Memory) string {
	if m.Status == client.Superseded && len(m.SupersededBy) > 0 {
		return "superseded by " + strings.Join(m.SupersededBy, ", ")
	}
	for _, c := range slices.Backward(m.Changes) {
		if c.Action == client.Retire {
			return prose.Join(": ", "retired by "+c.By, c.Reason)
		}
	}
	return string(m.Status)
}
