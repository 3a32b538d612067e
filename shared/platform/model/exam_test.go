package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/platform/model"
)

// candidate is an unproven model that gives one paper in any exam, and otherwise names a colour.
type candidate struct {
	served, paper string
	down          bool
	exams, others int
}

func (*candidate) Info() model.Info { return model.Info{Chat: "any", Unproven: true} }

func (c *candidate) Chat(_ context.Context, p model.Prompt) (string, model.Usage, error) {
	switch {
	case c.down:
		return "", model.Usage{}, model.ErrUnavailable
	case p.Role == model.Examining:
		c.exams++
		return c.paper, model.Usage{Model: c.served}, nil
	}
	c.others++
	return `{"name": "red"}`, model.Usage{Model: c.served}, nil
}

// paper answers all but some questions rightly.
func paper(wrong ...string) string {
	answers := model.ExamAnswers()
	for _, question := range wrong {
		answers[question] = "other"
	}
	return string(testkit.Must(json.Marshal(answers)))
}

type book map[string]model.Grade

func (b book) Get(_ context.Context, key string) (model.Grade, error) { return b[key], nil }

func (b book) Put(_ context.Context, key string, g model.Grade) error {
	b[key] = g
	return nil
}

// ask asks in a new session.
func (b book) ask(t *testing.T, c *candidate) (colour, error) {
	s := model.NewSession(model.Set{Chat: c}, model.Budget{Calls: 5, Tokens: 10_000}, time.Now)
	s.Grades = b
	return ask(t.Context(), s, "")
}

func TestOnlyAModelThatPassesIsAsked(t *testing.T) {
	for given, passes := range map[string]bool{
		paper(): true, paper("c"): true, "```json\n" + strings.ReplaceAll(paper(), "rule", "Rule") + "\n```": true,
		`{"answers": ` + paper() + "}": true,
		paper("c", "k"):                false, "{}": false, `{"a": {"b": 1}}`: false, "Certainly!": false, paper()[:40]: false,
	} {
		grades, c := book{}, &candidate{paper: given}
		for range 2 {
			if got, err := grades.ask(t, c); (got.Name == "red") != passes || errors.Is(err, model.ErrUnfit) == passes {
				t.Errorf("%s: got %q, %v; want a pass to be %v", given, got.Name, err, passes)
			}
		}
		if c.exams != 1 || (c.others > 0) != passes {
			t.Errorf("%s: got %d exams and %d other calls", given, c.exams, c.others)
		}
	}
}

func TestAnotherModelUnderTheSameNameSitsTheExam(t *testing.T) {
	grades := book{}
	testkit.Must(grades.ask(t, &candidate{served: "large.gguf", paper: paper()}))
	if got, err := grades.ask(t, &candidate{served: "small.gguf", paper: "{}"}); got.Name != "" || !errors.Is(err, model.ErrUnfit) {
		t.Errorf("got %q, %v; want the reply dropped", got.Name, err)
	}
}

func TestAnOutageIsNoGrade(t *testing.T) {
	grades := book{}
	if _, err := grades.ask(t, &candidate{down: true}); !errors.Is(err, model.ErrUnavailable) || len(grades) > 0 {
		t.Errorf("got %v and the grades %v", err, grades)
	}
}

func TestCheckProse(t *testing.T) {
	for text, fine := range map[string]bool{
		"Adds up the prices of an order.": true, "计算订单的总价。": true, "It is very, very, very, very slow.": true,
		"...": false, "[1]": false, "It is " + strings.Repeat("a file that is ", 6): false, strings.Repeat("这是一个文件，", 5): false,
	} {
		if err := model.CheckProse(text); (err == nil) != fine {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
