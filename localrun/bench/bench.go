package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/tome/tome/shared/client"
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

// An installation is a data folder that holds one repository's index.
type installation struct {
	repo   *repository
	home   string
	cold   cost           // of its first refresh
	report client.Refresh // of that refresh
}

// install indexes the repository in a new data folder.
func (r *repository) install(ctx context.Context) (in *installation, err error) {
	if r.tome == "" {
		r.tome, err = r.build(ctx, "cmd/tome")
	} else {
		r.tome, err = filepath.Abs(r.tome)
	}
	if err != nil {
		return nil, err
	}
	in = &installation{repo: r, home: r.folder("home")}
	in.report, in.cold, err = in.refresh(ctx)
	return in, err
}

// command returns a run of the command line that prints JSON.
func (in *installation) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := in.repo.command(ctx, in.repo.dir, in.repo.tome, append(args, "--json")...)
	cmd.Env = append(cmd.Env, "TOME_HOME="+in.home)
	return cmd
}

func (in *installation) refresh(ctx context.Context) (report client.Refresh, c cost, err error) {
	c, err = measureJSON(in.command(ctx, "refresh"), &report)
	return report, c, err
}
