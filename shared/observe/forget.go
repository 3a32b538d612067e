package observe

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/record"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/redact"
)

// Forget has readers lose a memory's text at once, and then erases its copies.
// It is recorded as a job first, so a sweep finishes it wherever it is cut short.
func (o *Observer) Forget(ctx context.Context, at memory.Place, req client.ChangeMemoryRequest) (client.Memory, error) {
	m, err := o.Memory.Show(ctx, at, req.ID)
	if err != nil {
		return m, err
	}
	if req.Over != "" || len(req.Reason) > client.MaxMemoryBytes || m.Author != at.Reader.Name && !at.Reader.Admin {
		return o.Memory.Change(ctx, at, req) // which says why not
	}
	erasure, err := o.ask(ctx, at.Project, job.Erase, m.ID, errand{Key: m.ID, By: at.Reader, Reason: redact.String(req.Reason)})
	if err != nil {
		return client.Memory{}, err
	}
	m, err = o.Memory.Change(ctx, at, req)
	return m, cmp.Or(err, o.Jobs.Work(ctx, erasure.ID(), o.Handlers()))
}

// erase forgets a memory if that is still to do, and blanks its copies. The log
// goes last, since the others are found by the text that it holds.
func (o *Observer) erase(ctx context.Context, p memory.Project, in errand) error {
	_, err := o.Memory.Change(ctx, memory.Place{Project: p, Reader: in.By}, client.ChangeMemoryRequest{ID: in.Key, Action: client.Forget, Reason: in.Reason})
	if _, refused := errors.AsType[*client.Error](err); err != nil && !refused {
		return err
	}
	remains, err := o.Memory.Remains(ctx, p, in.Key)
	if err != nil || remains == nil {
		return err
	}
	for r, err := range o.events(p).All(ctx, "") {
		if err == nil && r.Value.erase(in.Key, remains) {
			_, err = o.events(p).Update(ctx, r.Value.key(), func(r *record.Record[event]) error {
				if !r.Exists || !r.Value.erase(in.Key, remains) {
					return record.ErrUnchanged
				}
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	_, err = o.Memory.Erase(ctx, p, in.Key)
	return err
}

// erase blanks an event that stated a forgotten memory, and takes quotes of it out
// of any other. It reports whether the event had to do with the memory.
func (e *event) erase(id string, of *memory.Remains) (changed bool) {
	source := e.Author == of.Author && e.SessionID+":"+e.EventID == of.SourceRef
	if source && e.Result == nil { // so that a sender still at work cannot store the text
		e.Result = &client.FinalResult{Operation: client.Write, Memory: &client.Memory{ID: id}, SupersededMemoryIDs: []string{}}
	}
	results := []*client.FinalResult{cmp.Or(e.Result, &client.FinalResult{})}
	for i := range e.Others {
		results = append(results, &e.Others[i])
	}
	texts := []*string{&e.Text}
	for _, result := range results {
		m := cmp.Or(result.Memory, &client.Memory{})
		if source || m.ID == id {
			e.Text, e.Told, result.Reason, changed = "", nil, "the memory has been forgotten", true
		}
		if m.ID == id {
			m.Subject, m.Text, m.Reason, m.Status, m.Anchors, m.Reviews, m.Changes = "", "", "", client.Retired, []client.Anchor{}, nil, nil
		} else if slices.Contains(slices.Concat(m.Supersedes, m.SupersededBy, m.Amends, m.ConflictsWith), id) {
			result.Reason, m.Reason, m.Changes, changed = "", "", nil, true // they may tell of it
		}
		texts = append(texts, &result.Reason, &m.Reason)
		for i := range m.Changes {
			texts = append(texts, &m.Changes[i].Reason)
		}
	}
	for _, text := range texts {
		if of.Quote != nil && of.Quote.MatchString(*text) {
			*text, changed = of.Quote.ReplaceAllLiteralString(*text, "[forgotten]"), true
		}
	}
	return changed
}
