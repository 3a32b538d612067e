package main

import (
	"context"
	"fmt"
	"path/filepath"
)

// A bench is one run: its figures, and what its sections share.
type bench struct {
	options
	table   table
	scratch string
	folders int
	base    *baseline // nil until a section needs it
}

// folder returns a path in the scratch folder that has not been used.
func (b *bench) folder(purpose string) string {
	b.folders++
	return filepath.Join(b.scratch, fmt.Sprint(purpose, b.folders))
}

// A baseline is the corpus as a checkout, indexed.
type baseline struct {
	*installation
	corpus *corpus
}

// onBaseline gives a section the baseline, which the first such section makes.
func onBaseline(run func(*bench, context.Context, *baseline) error) func(*bench, context.Context) error {
	return func(b *bench, ctx context.Context) (err error) {
		if b.base == nil {
			if b.base, err = b.newBaseline(ctx); err != nil {
				return err
			}
		}
		return run(b, ctx, b.base)
	}
}

func (b *bench) newBaseline(ctx context.Context) (*baseline, error) {
	if b.source == "" {
		root, err := firstLine(ctx, "go", "env", "GOROOT")
		if err != nil {
			return nil, fmt.Errorf("find Go's source: %w", err)
		}
		b.source = filepath.Join(root, "src")
	}
	c, err := listCorpus(b.source)
	if err != nil {
		return nil, err
	}
	b.table.note("A repository of %s files and %s, from %s", count(len(c.paths)), megabytes(c.bytes), c.dir)
	r, err := b.newCheckout(ctx, c)
	if err != nil {
		return nil, err
	}
	in, err := r.install(ctx)
	return &baseline{in, c}, err
}
