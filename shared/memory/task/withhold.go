package task

import (
	"context"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/text/quote"
)

// Holder describes the task as a record that may hold copies.
func (t *Stored) Holder() decision.Holder {
	h := decision.Holder{Author: t.Attester, Person: t.Person, At: t.SavedAt, Sessions: []string{t.ID}, Goal: t.Goal}
	if t.Prompt != nil {
		h.Sessions = append(h.Sessions, t.Prompt.SessionID)
	}
	return h
}

// RemoveCopies takes a task's copies out with replace, and reports whether it had any. A name
// that had one, or that was made of one, gives way to the task's id.
func RemoveCopies(f *decision.CopyFinder, t *Stored, replace func(string) string) bool {
	name, goal, pending := t.Name, t.Goal, t.Pending
	changed := quote.Rewrite(&t.Task, replace)
	// What has no space in it there is a fact for the receipt.
	t.Pending = quote.RewriteJSON(pending, func(text string) string {
		if !strings.Contains(text, " ") {
			return text
		}
		return replace(text)
	})
	// A model may have put the prompt's words in another order.
	if p := t.Prompt; p != nil && f.Prompts[t.Attester+" "+p.SessionID+":"+p.EventID] && goal != "" && !strings.Contains(t.Goal, f.Mark) {
		t.Goal, changed = f.Mark, true
	}
	named := quote.NewSet("")
	named.AddName(name)
	if t.Name != name || t.Goal != goal && (t.Prompt != nil || named.Found(goal) != nil && named.Found(t.Goal) == nil) {
		t.Name = t.ID
	}
	return changed || !slices.Equal(t.Pending, pending)
}

// Withhold takes out of a task what the index's reader may not see, and reports whether
// there was any. Its salt goes too, with which a guess could be tested against the receipt.
func (s Visible) Withhold(t *Stored) (withheld bool, err error) {
	if s.reader.ReadsAllOf(t.Attester) {
		return false, nil
	}
	return s.withholdFromAll(t)
}

func (s Visible) withholdFromAll(t *Stored) (withheld bool, err error) {
	f := s.private[t.Attester]
	if f == nil {
		if f, err = decision.PrivateOf(s.Index, t.Attester); err != nil {
			return false, err
		}
		s.private[t.Attester] = f
	}
	if withheld = RemoveCopies(f, t, f.From(t.Holder())); withheld {
		t.Salt = ""
	}
	return withheld, nil
}

// Public returns tasks as anyone may read them.
func (s *Service) Public(ctx context.Context, p project.Project, ids []string) ([]client.Task, error) {
	return log.Read(ctx, s.Logs, p, func(idx *logindex.Index) ([]client.Task, error) {
		visible, tasks := s.VisibleIn(idx, memory.Reader{}), make([]client.Task, 0, len(ids))
		for _, id := range ids {
			t, err := visible.Load(idKeys + id)
			if t != nil {
				_, err = visible.withholdFromAll(t)
				tasks = append(tasks, t.Task)
			}
			if err != nil {
				return nil, err
			}
		}
		return tasks, nil
	})
}

// Uncopied returns those of some notes that hide nothing in any task that has not expired.
func (s *Service) Uncopied(idx *logindex.Index, notes []*decision.Stored) (free []*decision.Stored, _ error) {
	keys, err := idx.Keys(Keys)
	if err != nil {
		return nil, err
	}
	visible, tasks, prompts := s.VisibleIn(idx, memory.Reader{}), map[string][]*Stored{}, map[string]bool{}
	for _, key := range keys {
		t, err := visible.Load(key)
		if err != nil {
			return nil, err
		} else if t == nil {
			continue
		}
		if tasks[t.Attester] = append(tasks[t.Attester], t); t.Prompt != nil {
			prompts[t.Attester+" "+t.Prompt.SessionID+":"+t.Prompt.EventID] = true
		}
	}
	byAuthor := map[string][]*decision.Stored{}
	for _, m := range notes {
		if !prompts[m.Author+" "+m.SourceRef] { // most that are needed are so found without comparing any text
			byAuthor[m.Author] = append(byAuthor[m.Author], m)
		}
	}
	for author, own := range byAuthor {
		free = append(free, uncopied(own, tasks[author])...)
	}
	return free, nil
}

// uncopied tries the notes together, and halves them for as long as some task holds a copy.
func uncopied(notes []*decision.Stored, tasks []*Stored) []*decision.Stored {
	f := decision.NewCopyFinder(client.Withheld)
	for _, m := range notes {
		f.Add(m)
	}
	holders := slices.DeleteFunc(slices.Clone(tasks), func(t *Stored) bool { return !holdsCopy(f, t) })
	switch half := len(notes) / 2; {
	case len(holders) == 0:
		return notes
	case half == 0:
		return nil
	default:
		return slices.Concat(uncopied(notes[:half], holders), uncopied(notes[half:], holders))
	}
}

// holdsCopy reports whether [RemoveCopies] would change a task, which it leaves as it is.
func holdsCopy(f *decision.CopyFinder, t *Stored) bool {
	replace, found, same := f.From(t.Holder()), false, *t
	return RemoveCopies(f, &same, func(text string) string {
		found = found || replace(text) != text
		return text
	}) || found
}
