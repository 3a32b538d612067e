package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// coldRuns is how often the long jobs of a ratio are run.
const coldRuns = 3

// refreshes measures a cold refresh beside ctags, and then one-file commits.
func (b *bench) refreshes(ctx context.Context, base *baseline) error {
	tags, fresh, err := base.repo.besideCtags(ctx)
	if err != nil {
		return err
	}
	stored, err := listCorpus(fresh.home)
	if err != nil {
		return err
	}
	cold := fresh.cold
	b.table.report("ctags -R", duration(tags.cpu)+" CPU")
	b.table.cpu("Cold refresh", cold.cpu, tags.cpu, "ctags", 2.5)
	b.table.report("  wall time", fmt.Sprintf("%s, %.1f cores busy", duration(cold.wall), float64(cold.cpu)/float64(cold.wall)))
	b.table.size("  peak memory", cold.peak, 350<<20, mebibytes)
	b.table.size("  stored", stored.bytes, 60e6, megabytes)

	costs, err := medians(b.runs, func(run int) (cost, error) {
		if err := base.repo.commit(ctx, base.corpus.edit(run)); err != nil {
			return cost{}, err
		}
		if err := base.repo.checkOut(ctx); err != nil {
			return cost{}, err
		}
		_, c, err := fresh.refresh(ctx)
		return c, err
	})
	if err != nil {
		return err
	}
	b.table.cpu("Refresh after a one-file commit", costs[0].cpu, cold.cpu, "cold", 0.02)

	// The sections that follow get an index of the new commit that is as fresh as the old.
	if base.installation, err = base.repo.install(ctx); err != nil {
		return err
	}
	return base.repo.settle(ctx)
}

// besideCtags returns the median cost of ctags on a checkout, and an installation with that of a cold refresh.
func (r *repository) besideCtags(ctx context.Context) (tags cost, fresh *installation, _ error) {
	costs, err := medians(min(r.runs, coldRuns), func(int) (cost, error) {
		return measure(r.command(ctx, r.dir, string(ctags), "-R", "-f", filepath.Join(r.scratch, "tags")))
	}, func(int) (_ cost, err error) {
		if fresh, err = r.install(ctx); err != nil {
			return cost{}, err
		}
		return fresh.cold, nil
	})
	if err != nil {
		return tags, nil, err
	}
	fresh.cold = costs[1]
	return costs[0], fresh, nil
}

// languages measures cold refreshes of checkouts that hold one language each, beside ctags.
func (b *bench) languages(ctx context.Context) error {
	if b.python == "" {
		b.python, _ = firstLine(ctx, "python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))")
	}
	for _, language := range []struct{ name, dir, extensions string }{
		{"Python", b.python, ".py"}, {"TypeScript", b.typescript, ".ts .tsx"},
	} {
		work := "Cold refresh of " + language.name
		if language.dir == "" {
			b.table.report(work, fmt.Sprintf("skipped: no BENCH_%s=folder", strings.ToUpper(language.name)))
			continue
		}
		c, err := listCorpus(language.dir, strings.Fields(language.extensions)...)
		if err != nil {
			return err
		}
		r, err := b.newCheckout(ctx, c)
		if err != nil {
			return err
		}
		tags, in, err := r.besideCtags(ctx)
		if err != nil {
			return err
		}
		b.table.note("%s: %s files and %s, from %s", language.name, count(len(c.paths)), megabytes(c.bytes), c.dir)
		b.table.cpu(work, in.cold.cpu, tags.cpu, "ctags", 5)
	}
	return nil
}

// installBare indexes a new bare repository of some copies of a corpus.
func (b *bench) installBare(ctx context.Context, c *corpus, copies int) (*installation, error) {
	r, err := b.newRepository(ctx, true, c.copies(copies))
	if err != nil {
		return nil, err
	}
	return r.install(ctx)
}
