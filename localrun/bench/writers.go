package main

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tome/tome/localrun/bench/synthetic"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/door/service"
	"github.com/tome/tome/shared/platform/access"
)

const (
	clients    = 6
	leastRate  = 100
	pushPause  = 250 * time.Millisecond
	instances  = 3
	rowsListed = 1 << 30
)

// writers measures `remember` from several clients at once, by each way in.
func (b *bench) writers(ctx context.Context, base *baseline) error {
	in, err := b.installBare(ctx, base.corpus, 1)
	if err != nil {
		return err
	}
	if err := in.withApp(ctx, "off", func(a *app.App) error { return synthetic.Fill(ctx, a, in.report.ProjectID, b.memories/100) }); err != nil {
		return err
	}
	if err := b.serverWriters(ctx, in, base.corpus); err != nil {
		return err
	}
	if err := b.processWriters(ctx, in); err != nil {
		return err
	}
	return b.instanceWriters(ctx)
}

// rememberAll has the clients tell the rules from first to before end, each client one at a time.
// It returns how many were told in a second. It fails unless memory has gained exactly those
// that were acknowledged as written.
func rememberAll(first, end int, list func() (client.Memories, error), remember func(client int, text string) (client.Observed, error)) (float64, error) {
	before, err := list()
	if err != nil {
		return 0, err
	}
	results, began := make([]client.Observed, end), time.Now()
	var group errgroup.Group
	for c := range clients {
		group.Go(func() (err error) {
			for i := first + c; i < end && err == nil; i += clients {
				results[i], err = remember(c, synthetic.Rule(i))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	rate := float64(end-first) / time.Since(began).Seconds()

	after, err := list()
	if err != nil {
		return 0, err
	}
	texts, want := map[string]string{}, len(before.Memories)
	for _, m := range after.Memories {
		texts[m.ID] = m.Text
	}
	for i := first; i < end; i++ {
		if results[i].FinalResult.Operation == client.Write {
			want++
			if id := results[i].FinalResult.Memory.ID; texts[id] != synthetic.Rule(i) {
				return 0, fmt.Errorf("%s was acknowledged for %q, and holds %q", id, synthetic.Rule(i), texts[id])
			}
		}
	}
	if len(after.Memories) != want {
		return 0, fmt.Errorf("there are %d memories, not %d", len(after.Memories), want)
	}
	return rate, nil
}

// serverWriters writes to `tome serve`, beside two readers that never pause and a stream of pushes.
func (b *bench) serverWriters(ctx context.Context, in *installation, c *corpus) error {
	queries, err := c.queries(b.requests)
	if err != nil {
		return err
	}
	tokens := make([]struct{ Token string }, clients)
	for i := range tokens {
		if _, err := measureJSON(in.command(ctx, "token", "create", fmt.Sprint("client", i), "--scope", "write"), &tokens[i]); err != nil {
			return err
		}
	}
	scope := client.Scope{ProjectID: in.report.ProjectID}
	var rate float64
	var reads, pushes atomic.Int64
	var took time.Duration
	_, err = measureServer(in.command(ctx, "serve", "--addr", "127.0.0.1:0"), func(server struct{ URL string }) (err error) {
		tomes := make([]*client.HTTP, clients)
		for i := range tomes {
			if tomes[i], err = client.New(server.URL, tokens[i].Token); err != nil {
				return err
			}
		}
		var done atomic.Bool
		var group errgroup.Group
		repeat := func(times *atomic.Int64, call func(i int) error) {
			group.Go(func() (err error) {
				for err == nil && !done.Load() {
					err = call(int(times.Add(1)))
				}
				return err
			})
		}
		began := time.Now()
		repeat(&reads, func(i int) error {
			_, err := tomes[0].Search(ctx, client.SearchRequest{Scope: scope, Query: queries[i%len(queries)]})
			return err
		})
		repeat(&reads, func(i int) error {
			_, err := tomes[1].Compile(ctx, client.CompileRequest{Scope: scope, Goal: synthetic.Goal(i), BudgetTokens: packTokens})
			return err
		})
		repeat(&pushes, func(int) error {
			if err := in.repo.commit(ctx, c.edit(in.repo.commits)); err != nil {
				return err
			}
			_, err := tomes[2].Refresh(ctx, client.RefreshRequest{Scope: scope})
			time.Sleep(pushPause)
			return err
		})
		group.Go(func() (err error) {
			defer done.Store(true)
			rate, err = rememberAll(0, b.requests, lister(ctx, tomes[0], scope), func(c int, text string) (client.Observed, error) {
				return tomes[c].Remember(ctx, client.RememberRequest{Scope: scope, Text: text})
			})
			took = time.Since(began)
			return err
		})
		return group.Wait()
	})
	if err != nil {
		return err
	}
	b.table.rows = append(b.table.rows, []string{
		"remember from six clients of tome serve", perSecond(rate), "", "≥ " + perSecond(leastRate), verdict(rate >= leastRate),
	})
	b.table.report("  reads and pushes beside them",
		fmt.Sprintf("%.0f and %s", float64(reads.Load())/took.Seconds(), perSecond(float64(pushes.Load())/took.Seconds())))
	return nil
}

// processWriters runs `tome remember` on one data folder, six at a time.
func (b *bench) processWriters(ctx context.Context, in *installation) error {
	var cpu atomic.Int64
	n := clients * b.runs
	rate, err := rememberAll(b.requests, b.requests+n, func() (all client.Memories, err error) {
		_, err = measureJSON(in.command(ctx, "memory", "list", "--all", "-n", fmt.Sprint(rowsListed)), &all)
		return all, err
	}, func(_ int, text string) (observed client.Observed, _ error) {
		c, err := measureJSON(in.command(ctx, "remember", text), &observed)
		cpu.Add(int64(c.cpu))
		return observed, err
	})
	if err == nil {
		b.table.report("  from six processes on one data folder", fmt.Sprintf("%s, %s CPU each", perSecond(rate), duration(time.Duration(cpu.Load()/int64(n)))))
	}
	return err
}

// instanceWriters writes through several envoys, which share only the mock Tablestore and OSS.
func (b *bench) instanceWriters(ctx context.Context) error {
	account, err := b.newAccount(ctx)
	if err != nil {
		return err
	}
	defer account.Stop()
	var envoys []client.Tome
	for range instances {
		env := map[string]string{"TOME_HOME": b.folder("home")}
		for _, setting := range append(account.Environ(), account.key) {
			name, value, _ := strings.Cut(setting, "=")
			env[name] = value
		}
		a, err := app.Open(ctx, app.Options{Getenv: func(name string) string { return env[name] }})
		if err != nil {
			return err
		}
		defer a.Close()
		if err := synthetic.Fill(ctx, a, syntheticProject, 1); err != nil {
			return err
		}
		envoys = append(envoys, service.New(a, service.Hosted{App: a}, access.Owner("bench")))
	}
	scope, before := client.Scope{ProjectID: syntheticProject}, account.Counts()
	rate, err := rememberAll(0, b.requests, lister(ctx, envoys[0], scope), func(c int, text string) (client.Observed, error) {
		return envoys[c%instances].Remember(ctx, client.RememberRequest{Scope: scope, Text: text})
	})
	if err == nil {
		b.table.report("  through three envoys on the mock Tablestore", fmt.Sprintf("%s, %.1f row writes each",
			perSecond(rate), float64(account.Counts().RowWrites-before.RowWrites)/float64(b.requests)))
	}
	return err
}

func lister(ctx context.Context, tome client.Tome, scope client.Scope) func() (client.Memories, error) {
	return func() (client.Memories, error) {
		return tome.ListMemories(ctx, client.ListMemoriesRequest{Scope: scope, All: true, Limit: rowsListed})
	}
}

func perSecond(n float64) string { return fmt.Sprintf("%.0f a second", n) }
