package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
)

// ErrUnfit means that a model is not used, since it failed the exam.
var ErrUnfit = errors.New("the model failed Tome's exam")

// examVersion rises when the questions change, so that no earlier grade counts.
const examVersion = 1

// The exam is small cases of what models are trusted with. A reply can be well formed and
// still be nonsense, which only known answers show.
const examInstructions = `You sit an exam. Reply with JSON that gives each of the keys a to l one word: {"a": "...", "b": "...", and so on to "l": "..."}.
For each of the turns, which a user said to a coding agent: "rule" if it should still be obeyed next week on other tasks, else "passing".
For each of the changes: "replaces" if the new statement means that the old one no longer holds, else "keeps".
For each of the questions: the name of the file that answers it, or "none" if no file does.`

const examData = `{"turns":{"a":"The login test always times out, fix it.","b":"From now on, write commit messages in English.",` +
	`"c":"Should we switch to Postgres?","d":"Never mind, just run it again.","e":"In this project money is stored in cents."},` +
	`"changes":{"f":{"old":"Log in JSON.","new":"Keep logs for a week."},"g":{"old":"Install with npm.","new":"Our package manager is now pnpm."},` +
	`"h":{"old":"Retry uploads 3 times.","new":"Retry payments 5 times."},"i":{"old":"Deploy only on Mondays.","new":"We can deploy on any day."}},` +
	`"files":{"cart.go":"Adds up the prices of an order.","mail.go":"Sends receipts to customers."},` +
	`"questions":{"j":"Where are emails sent?","k":"Where are passwords hashed?","l":"What computes the total?"}}`

// ExamAnswers returns the right answer to each question.
func ExamAnswers() map[string]string {
	return map[string]string{
		"a": "passing", "b": "rule", "c": "passing", "d": "passing", "e": "rule",
		"f": "keeps", "g": "replaces", "h": "keeps", "i": "replaces",
		"j": "mail.go", "k": "none", "l": "cart.go",
	}
}

// A Grade is how a model did in the exam.
type Grade struct {
	Served string `json:"served"` // the model, as the server named it
	Right  int    `json:"right"`
	Asked  int    `json:"asked"` // 0 if it has not sat the exam
}

// Err is nil for a pass, which allows one mistake. Guessing passes about once in 900 times.
func (g Grade) Err() error {
	if g.Asked > 0 && g.Right >= g.Asked-1 {
		return nil
	}
	return fmt.Errorf("%w (%d of %d right), so it is not used", ErrUnfit, g.Right, g.Asked)
}

// A GradeBook keeps grades for a while. One that it lacks is zero.
type GradeBook interface {
	Get(ctx context.Context, key string) (Grade, error)
	Put(ctx context.Context, key string, g Grade) error
}

// Admit returns nil if the chat model, or the careful one, may be asked. An unproven
// model that has no grade first sits the exam, which is one short call.
func (s *Session) Admit(ctx context.Context, careful bool) error { return s.admit(ctx, careful, "") }

// admit examines again if a reply was served by another model than the one that was
// graded: llama.cpp answers to any name with whatever it has loaded.
func (s *Session) admit(ctx context.Context, careful bool, served string) (err error) {
	if s.models.Chat == nil {
		return ErrUnsupported
	} else if !s.Info().Unproven {
		return nil
	}
	s.examining.Lock()
	defer s.examining.Unlock()
	key := s.gradeKey(careful)
	g := s.grades[key]
	if g.Asked == 0 && s.Grades != nil {
		g, err = s.Grades.Get(ctx, key)
	}
	if err == nil && (g.Asked == 0 || served != "" && served != g.Served) {
		g, err = s.Examine(ctx, careful)
	}
	if err != nil {
		return err
	}
	if s.grades[key] = g; g.Err() != nil {
		return fmt.Errorf("%w; see 'tome doctor'", g.Err())
	}
	return nil
}

// Examine has a model sit the exam, whatever grade it has, and records the new one.
func (s *Session) Examine(ctx context.Context, careful bool) (Grade, error) {
	p := Prompt{Role: Examining, Instructions: examInstructions, Data: json.RawMessage(examData), Careful: careful, MaxTokens: 250}
	given, served, err := attempt(ctx, s, &p, func(*map[string]json.RawMessage) error { return nil })
	if err != nil && !errors.Is(err, ErrInvalid) {
		return Grade{}, err
	}
	for _, value := range maps.Clone(given) { // the answers may be grouped as the questions are
		var group map[string]json.RawMessage
		if json.Unmarshal(value, &group) == nil {
			maps.Copy(given, group)
		}
	}
	g := Grade{Served: served}
	for question, right := range ExamAnswers() {
		if g.Asked++; strings.EqualFold(string(given[question]), `"`+right+`"`) {
			g.Right++
		}
	}
	if s.Grades == nil {
		return g, nil
	}
	return g, s.Grades.Put(ctx, s.gradeKey(careful), g)
}

func (s *Session) gradeKey(careful bool) string {
	return fmt.Sprint(examVersion, " ", s.Info().Host, " ", s.Info().Name(careful))
}
