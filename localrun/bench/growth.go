package main

import (
	"context"
	"fmt"
)

// tenfold compares a cold refresh of ten variants of the corpus, no two of which share a file, with
// refreshes of one before and after it. None has a worktree.
func (b *bench) tenfold(ctx context.Context, base *baseline) error {
	const times = 10
	small, err := b.newRepository(ctx, true, base.corpus.copies(1))
	if err != nil {
		return err
	}
	large, err := b.newRepository(ctx, true, base.corpus.copies(times))
	if err != nil {
		return err
	}
	var colds []cost
	for _, r := range []*repository{small, large, small} {
		in, err := r.install(ctx)
		if err != nil {
			return err
		}
		colds = append(colds, in.cold)
	}
	b.table.cpu(fmt.Sprintf("Cold refresh of %s files", count(times*len(base.corpus.paths))), colds[1].cpu, (colds[0].cpu+colds[2].cpu)/2, "a tenth", 10.5)
	b.table.report("  peak memory", mebibytes(colds[1].peak))
	return nil
}

// afterPushes compares an index that has followed many commits, one by one, with
// a fresh index of the last.
func (b *bench) afterPushes(ctx context.Context, base *baseline) error {
	aged, err := b.installBare(ctx, base.corpus, 1)
	if err != nil {
		return err
	}
	push := func(int) (cost, error) {
		if err := aged.repo.commit(ctx, base.corpus.edit(aged.repo.commits)); err != nil {
			return cost{}, err
		}
		_, c, err := aged.refresh(ctx)
		return c, err
	}
	pushed, err := medians(b.pushes, push)
	if err != nil {
		return err
	}
	fresh, err := aged.repo.install(ctx)
	if err != nil {
		return err
	}
	queries, err := base.corpus.queries(b.runs)
	if err != nil {
		return err
	}
	process, err := medians(b.runs, aged.search(ctx, queries), fresh.search(ctx, queries))
	if err != nil {
		return err
	}
	warm, err := b.warmSearches(ctx, base.corpus, aged, fresh)
	if err != nil {
		return err
	}
	b.table.cpu(fmt.Sprintf("Warm search after %s pushes", count(b.pushes)), warm[0], warm[1], "a fresh index", 1.5)
	b.table.cpu("  tome search, with no worktree", process[0].cpu, process[1].cpu, "a fresh index", 1.5)
	b.table.cpu("  each push's refresh", pushed[0].cpu, fresh.cold.cpu, "cold", 0.02)
	return nil
}
