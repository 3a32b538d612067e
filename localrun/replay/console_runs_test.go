//go:build e2e

package replay

import (
	"context"
	"errors"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

// holder returns the Tome of a new token, and that token.
func (s stand) holder(t *testing.T, name string, scopes ...client.Permission) (client.Tome, string) {
	secret := ok(t, s.envoy.CreateToken, client.CreateTokenRequest{Name: name, Scopes: scopes}).Secret
	return testkit.Must(client.New(s.account.EnvoyURL, secret)), secret
}

// restock starts or resumes a run, and takes its one step, which a crash cuts off.
func (s stand) restock(t *testing.T, agent client.Tome, key string) (*client.Worker, error) {
	worker, err := client.Start(t.Context(), agent, client.StartRunRequest{Scope: s.main, Key: key, Worker: "w", Contract: client.Contract{
		Goal: "Restock the teapots", AllowedTools: []string{"read_stock"}, SuccessCriteria: []string{"The shelf is full"},
	}})
	testkit.NoError(t, err)
	_, err = worker.Step(t.Context(), "read_stock", "teapots", client.StepOptions{}, func(context.Context, client.Step) (any, error) {
		return nil, context.Canceled
	})
	return worker, err
}

// cutOffRun returns a run that waits on a step of unknown outcome.
func (s stand) cutOffRun(t *testing.T, agent client.Tome, key string) client.Run {
	if _, err := s.restock(t, agent, key); !errors.Is(err, context.Canceled) {
		t.Fatalf("the step was to be cut off, and ended with %v", err)
	}
	worker, err := s.restock(t, agent, key)
	if err == nil {
		t.Fatal("the step that was cut off does not wait")
	}
	return worker.Run()
}

func (s stand) confirmAndEscalate(t *testing.T, b *tab) {
	agent, _ := s.holder(t, "stocker", client.PermitWrite)
	run := s.cutOffRun(t, agent, "restock")
	b.visit("#/runs?id=" + run.ID)
	b.inspect("outcome-unknown")
	b.retype(".decision input", "The warehouse has the order")
	for result, why := range map[string]string{"order 17": "not JSON", `{"order": 9007199254740993}`: "too long"} {
		b.retype("input[name=result]", result)
		b.press("It did happen", "")
		b.sees("#toasts", why)
	}
	b.retype("input[name=result]", `{"order": 17}`)
	b.press("It did happen", "")
	b.sees(".run-steps", "admin recorded that it did happen: The warehouse has the order")
	if got := ok(t, s.envoy.ShowRun, client.RunRequest{Scope: s.main, RunID: run.ID}).Steps[0].Result; string(got) != `{"order":17}` {
		t.Errorf("the step has the result %s, want the one that was typed", got)
	}

	worker, err := s.restock(t, agent, "restock")
	testkit.NoError(t, err)
	ok(t, worker.Complete, client.Outcome{
		Status: client.Escalated, Summary: "The supplier has none left",
		Nearest:  []client.NearPassage{{Source: client.Source{Layer: client.LayerDocument, Path: "suppliers.md"}, Text: "Ask Kyoto when Stoke runs out."}},
		Criteria: []client.CriterionResult{{Criterion: "The shelf is full", State: client.CriterionUnmet, Evidence: "3 of 12"}},
	})
	b.visit("#/runs?id=" + run.ID)
	b.sees("[role=status]", "Escalated")
	for _, want := range []string{"Ask Kyoto when Stoke runs out.", "Not met on the agent’s word", "3 of 12"} {
		b.sees(".card", want)
	}
	b.inspect("escalated")
}

func (s stand) runDemo(_ *testing.T, b *tab) {
	b.visit("#/runs")
	b.press("Run the recovery demo", "")
	b.sees(".demo .run-steps", "Crashed and resumed")
	b.press("Verify", "")
	b.sees(".verdict", "Verified")
	b.inspect("demo")
	b.press("Close", "")
	b.until(`!document.querySelector('.demo') && document.activeElement.matches('h1')`)
}

func (s stand) keepFocus(t *testing.T, b *tab) {
	agent, _ := s.holder(t, "stocktaker", client.PermitWrite)
	start := func(key string) {
		testkit.Must(client.Start(t.Context(), agent, client.StartRunRequest{Scope: s.main, Key: key, Worker: "w", Contract: client.Contract{
			Goal: "Count the teapots", AllowedTools: []string{"read_stock"},
		}}))
	}
	start("count-1")
	b.visit("#/runs")
	link := evaluate[string](b, `(link => (link.focus(), window.drawn = link, link.hash))(document.querySelector('td a'))`)
	start("count-2")
	b.until(`!drawn.isConnected && document.activeElement.hash === %s`, link)
}
