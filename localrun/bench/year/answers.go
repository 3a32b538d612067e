package year

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/tome/tome/functions/envoy"
	"github.com/tome/tome/localrun/bench/cputime"
	"github.com/tome/tome/localrun/bench/synthetic"
	"github.com/tome/tome/shared/client"
)

// An Answer is what some requests of one kind cost in all, on the aged store and on the fresh one.
type Answer struct {
	Kind        string
	Cold        bool // each was the first of a new process
	Aged, Fresh Cost
}

// A Cost is CPU time, the mocks' included, and what was read. A blob in OSS is read whole.
type Cost struct {
	CPU         time.Duration
	Rows, Bytes int64
}

type request struct {
	kind string
	send func(ctx context.Context, tome client.Tome, n int) error
}

// requests has the one that adds to the log last.
func requests() []request {
	scope := client.Scope{ProjectID: projectName}
	return []request{
		{"search", func(ctx context.Context, tome client.Tome, n int) error {
			return failure(tome.Search(ctx, client.SearchRequest{Scope: scope, Query: synthetic.Goal(n)}))
		}},
		{"route", func(ctx context.Context, tome client.Tome, n int) error {
			return failure(tome.Route(ctx, client.RouteRequest{Scope: scope, Question: "How do I " + synthetic.Goal(n) + "?"}))
		}},
		{"pack", func(ctx context.Context, tome client.Tome, n int) error {
			return failure(tome.Compile(ctx, packRequest(scope, synthetic.Goal(n))))
		}},
		{"opening", func(ctx context.Context, tome client.Tome, _ int) error { return opening(ctx, tome, scope) }},
		{"status", func(ctx context.Context, tome client.Tome, _ int) error {
			return failure(tome.Status(ctx, client.StatusRequest{Scope: scope}))
		}},
		{"observe", func(ctx context.Context, tome client.Tome, n int) error {
			return failure(tome.Observe(ctx, client.Event{
				Scope: scope, SessionID: fmt.Sprint("measure", n), EventID: "1", SequenceNo: 1, Actor: client.User, Text: synthetic.Prompt(n),
			}))
		}},
	}
}

func failure[T any](_ T, err error) error { return err }

// compareAnswers sends each request to both sites in turn, so that the machine's moods touch both alike.
func compareAnswers(ctx context.Context, aged, fresh *site, asks int) (answers []Answer, _ error) {
	n := 1 << 24 // beyond all that the team has made up
	for _, r := range requests() {
		for _, cold := range []bool{true, false} {
			a := Answer{Kind: r.kind, Cold: cold}
			for i := range asks + 1 {
				if i == 1 { // the first warmed them up
					a.Aged, a.Fresh = Cost{}, Cost{}
				}
				n++
				if err := aged.measure(ctx, r, n, cold, &a.Aged); err != nil {
					return nil, err
				}
				if err := fresh.measure(ctx, r, n, cold, &a.Fresh); err != nil {
					return nil, err
				}
			}
			answers = append(answers, a)
		}
	}
	return answers, nil
}

// measure adds the cost of one request to a sum.
func (s *site) measure(ctx context.Context, r request, n int, cold bool, sum *Cost) error {
	handler := s.envoy
	if cold {
		a, err := s.open(ctx)
		if err != nil {
			return err
		}
		defer a.Close()
		handler = envoy.Handler(a)
	}
	runtime.GC()
	before := s.used()
	err := r.send(ctx, s.client(handler, n%teamSize), n)
	after := s.used()
	*sum = Cost{sum.CPU + after.CPU - before.CPU, sum.Rows + after.Rows - before.Rows, sum.Bytes + after.Bytes - before.Bytes}
	return err
}

func (s *site) used() Cost {
	blobBytes := s.meter.blobBytes.Load()
	if s.bucket != nil {
		blobBytes = s.bucket.Stats().Downloaded
	}
	return Cost{cputime.Used(), s.meter.rows.Load(), s.meter.rowBytes.Load() + blobBytes}
}
