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

func (b *bench) baseline(ctx context.Context) (*baseline, error) {
	if b.base != nil {
		return b.base, nil
	}
	if b.source == "" {
		root, err := answer(ctx, "go", "env", "GOROOT")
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
	r, err := b.newRepository(ctx, false, c.copies(1))
	if err != nil {
		return nil, err
	}
	if err := r.checkOut(ctx); err != nil {
		return nil, err
	}
	if err := r.settle(ctx); err != nil {
		return nil, err
	}
	in, err := r.install(ctx)
	b.base = &baseline{in, c}
	return b.base, err
}
