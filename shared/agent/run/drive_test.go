package run_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/job"
)

// A clerk is an agent that reads a ticket and answers it.
type clerk struct {
	*world
	runner *run.Runner
	calls  []string
	fault  error // met once, between the steps
}

func launch(w *world) *clerk {
	c := &clerk{world: w, runner: new(*w.app.Runs)}
	c.runner.Agents = map[string]run.Agent{}
	c.runner.Agents["clerk"] = run.Agent{Work: c.answer}
	w.id = testkit.Must(c.runner.Launch(w.Context(), w.at, token("bot", client.PermitWrite), "clerk", request(""), []byte(`{"id":7}`))).ID
	return c
}

func (c *clerk) answer(ctx context.Context, a run.Assignment) (client.Outcome, error) {
	do := func(_ context.Context, st client.Step) (any, error) {
		c.calls = append(c.calls, st.Tool+string(st.Args))
		return "ok", nil
	}
	if _, err := a.Step(ctx, "get_ticket", a.Input, client.StepOptions{}, do); err != nil {
		return client.Outcome{}, err
	}
	if fault := c.fault; fault != nil {
		c.fault = nil
		return client.Outcome{}, fault
	}
	return client.Outcome{Summary: "Answered"}, errOf(a.Step(ctx, "send_reply", "Hi", client.StepOptions{}, do))
}

func (c *clerk) work() error {
	id := job.Request{Project: c.at.Project.ID, Kind: job.Drive, Subject: c.id}.ID()
	return c.app.Jobs.Work(c.Context(), id, c.runner.Handlers())
}

func TestDrivenRun(t *testing.T) {
	inWorld(t, func(w *world) {
		c := launch(w)
		c.fault = io.ErrUnexpectedEOF
		want(w, "a passing fault is tried again", c.work() != nil, true)
		want(w, "second try", c.work(), nil)
		want(w, "status", w.show().Status, client.RunWaiting)
		w.refused(errOf(w.begin("a", 2, "send_reply", `"Hi"`)), client.CodeForbidden, "Tome drives")

		testkit.Must(w.approve(w.show().Steps[1], `"Hello"`))
		want(w, "after approval", c.work(), nil)
		want(w, "status", w.show().Status, client.RunCompleted)
		want(w, "calls", strings.Join(c.calls, " "), `get_ticket{"id":7} send_reply"Hello"`)
	})
}

func TestDeniedDrivenRunFails(t *testing.T) {
	inWorld(t, func(w *world) {
		c := launch(w)
		want(w, "work", c.work(), nil)
		testkit.Must(w.ann.DecideStep(w.Context(), client.DecideStepRequest{RunID: w.id, Reason: "too curt"}))
		want(w, "work", c.work(), nil)
		want(w, "status", w.show().Status, client.RunFailed)
		want(w, "summary", w.show().Summary, "step 2 (send_reply) was denied: too curt")
	})
}

func TestAgentThatPanicsIsParked(t *testing.T) {
	inWorld(t, func(w *world) {
		c := launch(w)
		c.runner.Agents["clerk"] = run.Agent{Work: func(context.Context, run.Assignment) (client.Outcome, error) { panic("broken") }}
		for range job.MaxAttempts {
			_ = c.work()
		}
		time.Sleep(time.Hour)
		want(w, "swept", w.sweep(), run.Recovered{})
		want(w, "status", w.show().Status, client.RunInterrupted)
		want(w, "parked", testkit.Must(w.app.Jobs.List(w.Context(), w.at.Project.ID))[0].Parked, true)
	})
}

func TestDrivenRunThatLostItsJob(t *testing.T) {
	for _, bySweep := range []bool{false, true} {
		inWorld(t, func(w *world) {
			c := launch(w)
			want(w, "cancel", w.app.Jobs.Cancel(w.Context(), w.at.Project.ID), nil)
			if bySweep {
				time.Sleep(client.LeaseTime)
				want(w, "swept", w.sweep(), run.Recovered{Resumed: 1})
				want(w, "resumed again", w.sweep().Resumed, 0)
			} else {
				testkit.Must(w.resume(""))
			}
			want(w, "work", c.work(), nil)
			time.Sleep(time.Hour)
			want(w, "swept while it waits", w.sweep(), run.Recovered{})
			want(w, "status", w.show().Status, client.RunWaiting)
		})
	}
}

func TestSweepMarksAbandonedRun(t *testing.T) {
	inWorld(t, func(w *world) {
		req := client.BeginStepRequest{RunID: w.start("a").ID, Worker: "a", Number: 1, Tool: "get_a", Idempotent: true}
		testkit.Must(w.bot.BeginStep(w.Context(), req))
		want(w, "swept while live", w.sweep(), run.Recovered{})
		time.Sleep(client.LeaseTime)
		want(w, "swept", w.sweep(), run.Recovered{Interrupted: 1})
		want(w, "swept again", w.sweep(), run.Recovered{})
		want(w, "listed", len(w.list(client.RunInterrupted)), 1)
		want(w, "step", w.show().Steps[0].State, client.StepUnknown)

		want(w, "a late result", testkit.Must(w.finish("a", 1, "1")).State, client.StepDone)
		want(w, "listed", len(w.list(client.RunRunning)), 1)
		time.Sleep(client.LeaseTime)
		want(w, "swept once more", w.sweep(), run.Recovered{Interrupted: 1})
	})
}

func TestAnAgentMayMaskAReadItself(t *testing.T) {
	inWorld(t, func(w *world) {
		c := launch(w)
		c.runner.Agents["clerk"] = run.Agent{SelfMasked: []string{"get_ticket"}, Work: func(ctx context.Context, a run.Assignment) (_ client.Outcome, err error) {
			do := func(context.Context, client.Step) (any, error) { return "help@shop.example", nil }
			for _, tool := range []string{"get_ticket", "get_order"} {
				result, stepErr := a.Step(ctx, tool, nil, client.StepOptions{}, do)
				c.calls, err = append(c.calls, string(result)), errors.Join(err, stepErr)
			}
			return client.Outcome{}, err
		}}
		want(w, "work", c.work(), nil)
		want(w, "results", strings.Join(c.calls, " "), `"help@shop.example" "[EMAIL]"`)
	})
}
