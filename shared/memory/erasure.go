package memory

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/shelf"
	"github.com/tome/tome/shared/quote"
)

// distinctTurnBytes is the length of a turn that nobody else says by chance.
const distinctTurnBytes = 40

// An Erasure is a forgotten memory or a hidden person, and the means to find their
// copies. All that it knows comes from the log's earlier entries, which
// [Service.FinishErasure] rewrites last. So one that was cut short can be begun again.
type Erasure struct {
	// Memories are the ids of those that go: any that was named, and then the lessons
	// that go with it or with the person.
	Memories []string

	project Project
	words   *finder
	reaches func(Holder) bool // whether what it has of those words can be a copy
	lessons *quote.Set        // which anyone may have read
	copies  []string          // the keys of the log's other items that had one

	texts  []string  // of the memory that was named
	person PersonKey // or else who is erased,
	tasks  []string  // and the ids of their tasks
}

func newErasure(p Project) *Erasure {
	return &Erasure{project: p, words: newFinder(client.Forgotten), lessons: quote.NewSet(client.Forgotten)}
}

// eachItem calls visit with every form that any item of the log has had, the oldest first.
func (s *Service) eachItem(ctx context.Context, p Project, visit func(at time.Time, item shelf.Item) error) error {
	for e, err := range s.log(p).After(ctx, 0) {
		if err != nil {
			return err
		}
		for _, item := range e.Value.Items {
			if item.Data == nil {
				continue
			}
			if err := visit(e.Value.At, item); err != nil {
				return err
			}
		}
	}
	return nil
}

// MemoryErasure begins the erasure of a memory, or returns nil unless that is forgotten.
// An admin's reaches every record. Anyone else's reaches its author's own, and those that
// were made since others could read it, so nobody erases another's words by repeating them.
func (s *Service) MemoryErasure(ctx context.Context, at Place, id string) (*Erasure, error) {
	gone, err := s.logged(ctx, at.Project, id)
	if err != nil || !gone.forgotten() {
		return nil, err
	}
	e := newErasure(at.Project)
	e.Memories = []string{gone.ID}
	var shared time.Time
	var others []string
	err = s.eachItem(ctx, at.Project, func(logged time.Time, item shelf.Item) error {
		if !strings.HasPrefix(item.Key, memoryKeys) {
			return nil
		}
		var m stored
		err := json.Unmarshal(item.Data, &m)
		if m.ID != gone.ID && !m.drawn() {
			others = append(others, m.Text)
		} else if m.ID == gone.ID && m.Text != "" {
			e.words.add(&m)
			if e.texts = with(e.texts, m.Text); shared.IsZero() && m.Scope.Person == "" {
				shared = logged
			}
		}
		return err
	})
	// Another memory that says this and more keeps its copies whole.
	for _, text := range others {
		if e.words.quotes.Found(text) != nil && strings.Trim(e.words.quotes.Replace(text), ".。!！ ") != client.Forgotten {
			e.words.quotes.Spare(text)
		}
	}
	e.words.prompts[gone.Author+" "+gone.SourceRef] = true
	e.reaches = func(h Holder) bool {
		return at.Reader.Admin || h.Author == gone.Author || !shared.IsZero() && !h.At.Before(shared)
	}
	return e, err
}

// drawn reports whether a memory is a lesson that Tome drew from other records.
func (m *stored) drawn() bool { return m.Type == client.Lesson && !told(m.Session) }

// PersonErasure begins the erasure of a hidden person, whose runs had those tasks. It
// finds their name, their contact and their longer turns, but not in another person's
// records, where the same words are that person's.
func (s *Service) PersonErasure(ctx context.Context, p Project, k PersonKey, taskIDs []string) (*Erasure, error) {
	e := newErasure(p)
	e.person, e.tasks, e.reaches = k, taskIDs, func(h Holder) bool { return h.Person == "" }
	return e, s.eachItem(ctx, p, func(_ time.Time, item shelf.Item) (err error) {
		switch {
		case strings.HasPrefix(item.Key, personKeys):
			var profile StoredPerson
			if err = json.Unmarshal(item.Data, &profile); profile.Key != k {
				e.words.quotes.Spare(profile.Name)
				break
			}
			e.words.quotes.AddName(profile.Name)
			e.words.quotes.AddName(profile.Contact)
		case strings.HasPrefix(item.Key, k.turns()):
			var t client.Turn
			if err = json.Unmarshal(item.Data, &t); len(t.Text) >= distinctTurnBytes {
				e.words.quotes.Add(t.Text)
			}
		}
		return err
	})
}

// Stated reports whether an event is known to have stated the memory.
func (e *Erasure) Stated(author string, event client.EventRef) bool {
	return e.words.prompts[author+" "+event.SessionID+":"+event.EventID]
}

// StatedIn tells the erasure of an event that stated the memory again.
func (e *Erasure) StatedIn(author string, event client.EventRef) {
	e.words.prompts[author+" "+event.SessionID+":"+event.EventID] = true
	e.words.tie(author, event.SessionID, e.texts...)
}

// From returns what takes the erased words out of a record's texts.
func (e *Erasure) From(h Holder) func(string) string {
	if !e.reaches(h) {
		return e.lessons.Replace
	}
	words := e.words.from(h)
	return func(text string) string { return words(e.lessons.Replace(text)) } // a lesson may hold the words
}
