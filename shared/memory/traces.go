package memory

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/lists"
)

const (
	traceDays = 30
	// settled is how old a trace must be to be added to the stored totals. No
	// clock is so far out that an older one can still appear.
	settled = time.Hour
	// traceTime sorts as text.
	traceTime = "20060102t150405"
)

// A trace is the model calls of one request, or of one step of a job. Each has
// a row of its own, so that recording one reads nothing and races with nobody.
type trace struct {
	Name  string       `json:"name"`
	Calls []model.Call `json:"calls"`
}

// totals adds up the traces whose names are not after Through.
type totals struct {
	Through string              `json:"through"`
	Totals  []client.ModelTotal `json:"totals"`
}

func (s *Core) traces(p project.Project) record.Table[trace] {
	return record.NewTable[trace](s.DB, p.ID, "trace")
}

func (s *Core) totals(p project.Project) record.Table[totals] {
	return record.NewTable[totals](s.DB, p.ID, "totals")
}

// Session returns a session that may spend budget on the hosted models, or nil
// if there are none. Pass it to [Core.Trace] afterwards.
func (s *Core) Session(budget model.Budget) *model.Session {
	if s.Hosted == (model.Set{}) {
		return nil
	}
	session := model.NewSession(s.Hosted, budget, s.DB.Now)
	session.Grades = s.gradeBook()
	return session
}

// ChatSession is [Core.Session], but nil unless there is a model that writes.
func (s *Core) ChatSession(budget model.Budget) *model.Session {
	if !s.HasChat() {
		return nil
	}
	return s.Session(budget)
}

// Trace records the calls that a session has made since it was last traced, and
// returns them. It does so even if ctx has ended, since they are paid for. A nil
// session has made none.
func (s *Core) Trace(ctx context.Context, p project.Project, session *model.Session) ([]client.ModelCall, error) {
	if session == nil {
		return nil, nil
	}
	t := trace{Name: s.Now().Format(traceTime) + "-" + record.NewID(), Calls: session.TakeCalls()}
	if len(t.Calls) == 0 {
		return nil, nil
	}
	calls := make([]client.ModelCall, len(t.Calls))
	for i, c := range t.Calls {
		calls[i] = client.ModelCall{Role: string(c.Role), Model: c.Model, InputTokens: c.InputTokens, OutputTokens: c.OutputTokens, Outcome: string(c.Outcome)}
	}
	_, err := s.traces(p).Create(context.WithoutCancel(ctx), t.Name, t, traceDays)
	return calls, err
}

// ModelTotals adds up every call that the project has made.
func (s *Core) ModelTotals(ctx context.Context, p project.Project) ([]client.ModelTotal, error) {
	r, err := s.totals(p).Get(ctx, "model")
	if err == nil {
		err = s.addTraces(ctx, p, &r.Value, "~") // after every name
	}
	return lists.NonNil(r.Value.Totals), err
}

// FoldTraces adds settled traces to the stored totals, which outlive them.
func (s *Core) FoldTraces(ctx context.Context, p project.Project) error {
	_, err := s.totals(p).Update(ctx, "model", func(r *record.Record[totals]) error {
		before := r.Value.Through
		err := s.addTraces(ctx, p, &r.Value, s.Now().Add(-settled).Format(traceTime))
		if err == nil && r.Value.Through == before {
			return record.ErrUnchanged
		}
		return err
	})
	return err
}

func (s *Core) addTraces(ctx context.Context, p project.Project, sum *totals, before string) error {
	for r, err := range s.traces(p).After(ctx, sum.Through) {
		if err != nil || r.Value.Name >= before {
			return err
		}
		for _, call := range r.Value.Calls {
			sum.add(call)
		}
		sum.Through = r.Value.Name
	}
	return nil
}

func (t *totals) add(c model.Call) {
	key := client.ModelTotal{Role: string(c.Role), Model: c.Model}
	i, found := slices.BinarySearchFunc(t.Totals, key, func(a, b client.ModelTotal) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Model, b.Model))
	})
	if !found {
		t.Totals = slices.Insert(t.Totals, i, key)
	}
	total := &t.Totals[i]
	total.Calls++
	total.InputTokens += c.InputTokens
	total.OutputTokens += c.OutputTokens
	if c.Outcome != model.Succeeded {
		total.Failed++
	}
}

// ModelRows returns the kinds of row, of a model's work, that move with a project.
func ModelRows() []record.Shape {
	return []record.Shape{
		record.ShapeOf[totals]("totals/", nil),
		record.ShapeOf("trace/", func(name string, t trace) bool { return name == t.Name }),
	}
}
