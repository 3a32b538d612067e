package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
)

// searches measures the command and the server beside ripgrep's scan for the query's first word.
func (b *bench) searches(ctx context.Context, base *baseline) error {
	queries, err := base.corpus.queries(b.runs)
	if err != nil {
		return err
	}
	scan := func(args ...string) (cost, error) {
		cmd := b.command(ctx, base.repo.dir, string(ripgrep), append(args, "--count", ".")...)
		cmd.Stdout = new(strings.Builder) // given none, ripgrep could stop at the first match
		c, err := measure(cmd)
		if cmd.ProcessState != nil && cmd.ProcessState.ExitCode() == 1 { // no match
			return costOf(cmd, 0), nil
		}
		return c, err
	}
	costs, err := medians(b.runs,
		func(run int) (cost, error) { return scan("--word-regexp", strings.Fields(queries[run])[0]) },
		func(run int) (cost, error) { return scan("--ignore-case", strings.ReplaceAll(queries[run], " ", "|")) },
		base.search(ctx, queries),
		func(int) (cost, error) { return measure(b.command(ctx, base.repo.dir, b.tome, "--version")) },
		func(int) (cost, error) {
			return measure(b.command(ctx, base.repo.dir, "git", "--no-optional-locks", "status", "--porcelain"))
		},
	)
	if err != nil {
		return err
	}
	warm, err := b.warmSearches(ctx, base.corpus, base.installation)
	if err != nil {
		return err
	}
	binary, err := os.Stat(b.tome)
	if err != nil {
		return err
	}
	scanned := costs[0].cpu
	b.table.report("ripgrep, for one word", duration(scanned)+" CPU")
	b.table.report("  for all of the query's, in any case", duration(costs[1].cpu)+" CPU")
	b.table.cpu("tome search, whole process", costs[2].cpu, scanned, "ripgrep", 0.25)
	b.table.report("  starting a binary of "+megabytes(binary.Size()), duration(costs[3].cpu)+" CPU")
	b.table.report("  git status alone", duration(costs[4].cpu)+" CPU")
	b.table.cpu("Warm search over HTTP", warm[0], scanned, "ripgrep", 0.01)
	return nil
}

// search returns a job that runs the command with each query in turn.
func (in *installation) search(ctx context.Context, queries []string) func(int) (cost, error) {
	return func(run int) (cost, error) { return measure(in.command(ctx, "search", queries[run])) }
}

// warmSearches returns each installation's CPU time for a request: what a server
// uses beyond one that only warms up, with other queries, and then stops.
func (b *bench) warmSearches(ctx context.Context, c *corpus, installations ...*installation) ([]time.Duration, error) {
	warmUp := 1 + b.requests/10
	queries, err := c.queries(warmUp + b.requests)
	if err != nil {
		return nil, err
	}
	var jobs []func(int) (cost, error)
	for _, in := range installations {
		var made struct{ Token string }
		if _, err := measureJSON(in.command(ctx, "token", "create", fmt.Sprint("bench", time.Now().UnixNano())), &made); err != nil {
			return nil, err
		}
		jobs = append(jobs, in.serve(ctx, made.Token, queries[:warmUp]), in.serve(ctx, made.Token, queries))
	}
	costs, err := medians(min(b.runs, coldRuns), jobs...)
	var each []time.Duration
	for pair := range slices.Chunk(costs, 2) {
		each = append(each, (pair[1].cpu-pair[0].cpu)/time.Duration(b.requests))
	}
	return each, err
}

// serve returns a job that starts a server and sends it the queries.
func (in *installation) serve(ctx context.Context, token string, queries []string) func(int) (cost, error) {
	ask := func(server struct{ URL string }) error {
		tome, err := client.New(server.URL, token)
		if err != nil {
			return err
		}
		found := 0
		for _, query := range queries {
			got, err := tome.Search(ctx, client.SearchRequest{Scope: client.Scope{ProjectID: in.report.ProjectID}, Query: query})
			if err != nil {
				return fmt.Errorf("search for %q: %w", query, err)
			}
			found += len(got.Results)
		}
		if found == 0 {
			return errors.New("no search found anything")
		}
		return nil
	}
	return func(int) (cost, error) { return measureServer(in.command(ctx, "serve", "--addr", "127.0.0.1:0"), ask) }
}
