package support

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/platform/store"
)

// ledgerFilled names the row that says that a ledger holds what older runs paid.
const ledgerFilled = "filled"

// A ledger lists each order's refunds across runs, the oldest first. A payment is entered
// before it is sent, by a conditional write to its order's row, so neither a race nor a
// crash hides one. It names nobody and holds no order's id, and so outlives an erasure.
type ledger struct {
	orders  record.Table[[]client.Payment]
	memory  *memory.Core
	project project.Project
}

// Rows returns the kinds of this package's rows that move with a project.
func Rows() []record.Shape { return []record.Shape{record.ShapeOf[[]client.Payment]("refund/", nil)} }

// ledgerOf opens a project's ledger. The first use enters the payments of runs that predate it.
func (a *Agent) ledgerOf(ctx context.Context, p project.Project) (ledger, error) {
	l := ledger{record.NewTable[[]client.Payment](a.DB, p.ID, "refund"), a.Core, p}
	if filled, err := l.orders.Get(ctx, ledgerFilled); err != nil || filled.Exists {
		return l, err
	}
	runs := a.Runner().For(memory.Place{Project: p}, access.Caller{})
	for r, err := range runs.Driven(ctx, client.SupportAgent) {
		if err == nil && slices.Contains(r.Contract.AllowedTools, client.ToolRefund) {
			r, err = runs.ShowRun(ctx, client.RunRequest{RunID: r.ID})
		}
		if err != nil && client.CodeOf(err) != client.CodeNotFound {
			return l, err
		}
		for _, step := range r.Steps {
			if err := l.enterPast(ctx, r.ID, step); err != nil {
				return l, err
			}
		}
	}
	return l, l.orders.Put(ctx, ledgerFilled, []client.Payment{}, record.Forever)
}

// enterPast enters a step that paid, that a person confirmed, or that has an attempt whose outcome nobody knows.
func (l ledger) enterPast(ctx context.Context, runID string, step client.Step) error {
	var r client.RefundArgs
	var e effect
	_, _ = json.Unmarshal(step.Args, &r), json.Unmarshal(step.Result, &e) // either may be absent or of another tool
	cutOff := step.Attempts
	if step.State == client.StepRunning || step.State == client.StepDone || step.State == client.StepFailed {
		cutOff--
	}
	paid := e.Paid != nil || step.Confirmation != nil
	if step.Tool != client.ToolRefund || !paid && cutOff <= 0 {
		return nil
	}
	p := client.Payment{ID: step.Key, RunID: runID, Amount: r.Amount, Currency: r.Currency, At: step.StartedAt, Confirmed: paid}
	return l.edit(ctx, rowOf(r.OrderID), func(all []client.Payment) []client.Payment {
		if i := indexOf(all, p.ID); i >= 0 {
			all[i].Confirmed = all[i].Confirmed || paid
			return all
		}
		return append(all, p)
	})
}

// rowOf is the same for every way to write an order's id: "#A-1042", "a 1042".
func rowOf(order string) string {
	return record.IDOf(strings.TrimLeft(strings.Join(words(norm.NFKC.String(order)), ""), "0"))
}

func indexOf(all []client.Payment, id string) int {
	return slices.IndexFunc(all, func(p client.Payment) bool { return p.ID == id })
}

func (l ledger) payments(ctx context.Context, order string) ([]client.Payment, error) {
	row, err := l.orders.Get(ctx, rowOf(order))
	return row.Value, err
}

func (l ledger) edit(ctx context.Context, name string, change func([]client.Payment) []client.Payment) error {
	_, err := l.orders.Update(ctx, name, func(row *record.Record[[]client.Payment]) error {
		changed := change(slices.Clone(row.Value))
		if slices.Equal(changed, row.Value) {
			return record.ErrUnchanged
		}
		row.Value = changed
		return nil
	})
	return err
}

// claim enters a payment, unless the order has earlier ones and r does not name the latest.
// It then returns those. It may be repeated.
func (l ledger) claim(ctx context.Context, r client.RefundArgs, p client.Payment) (unseen []client.Payment, err error) {
	err = l.edit(ctx, rowOf(r.OrderID), func(all []client.Payment) []client.Payment {
		own, earlier := indexOf(all, p.ID), all
		if own >= 0 {
			earlier = all[:own]
		}
		if unseen = nil; len(earlier) > 0 && earlier[len(earlier)-1].ID != r.InAdditionTo {
			unseen = earlier
		} else if own < 0 {
			return append(all, p)
		}
		return all
	})
	if err == nil { // or else the project that takes this one's name might not know of it
		err = l.memory.Projects.CheckNotReplaced(ctx, l.project)
	}
	return unseen, err
}

// settle marks a payment as made, or else takes it out.
func (l ledger) settle(ctx context.Context, order, id string, paid bool) error {
	return l.edit(ctx, rowOf(order), func(all []client.Payment) []client.Payment {
		if i := indexOf(all, id); i >= 0 && paid {
			all[i].Confirmed = true
		} else if i >= 0 {
			return slices.Delete(all, i, i+1)
		}
		return all
	})
}

// inherited ends the id of a payment that was made by a step which the project does not
// have. A run that comes to that step again must not take the payment for its own.
const inherited = "-replaced"

// InheritRefunds enters in a project's ledger the payments of the one that it is to
// replace, since no import takes money back. It may be repeated.
func (a *Agent) InheritRefunds(ctx context.Context, replaced, successor project.Project) error {
	from, err := a.ledgerOf(ctx, replaced)
	if err != nil {
		return err
	}
	to, err := a.ledgerOf(ctx, successor)
	if err != nil {
		return err
	}
	prefix := Rows()[0].Prefix
	for row, err := range a.DB.Store.Scan(ctx, store.Range{Partition: replaced.ID, Prefix: prefix}) {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(row.Name, prefix)
		paid, err := from.orders.Get(ctx, name)
		if err == nil {
			err = to.edit(ctx, name, func(all []client.Payment) []client.Payment { return merged(all, paid.Value) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func merged(all, others []client.Payment) []client.Payment {
	for _, other := range others {
		id := strings.TrimSuffix(other.ID, inherited) + inherited
		i := slices.IndexFunc(all, func(p client.Payment) bool { return p.ID == other.ID || p.ID == id && p.At.Equal(other.At) })
		if i >= 0 {
			all[i].Confirmed = all[i].Confirmed || other.Confirmed
		} else {
			other.ID = id
			all = append(all, other)
		}
	}
	slices.SortStableFunc(all, func(a, b client.Payment) int { return a.At.Compare(b.At) })
	return all
}
