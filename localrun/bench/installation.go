package main

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/tome/tome/shared/client"
)

// An installation is a data folder, and the folder that commands run in.
type installation struct {
	bench     *bench
	home, dir string

	// These are set if it holds a repository's index.
	repo   *repository
	cold   cost           // of the first refresh
	report client.Refresh // of that refresh
}

// newInstallation returns an empty one, having built the command line if need be.
func (b *bench) newInstallation(ctx context.Context, dir string) (_ *installation, err error) {
	if b.tome == "" {
		b.tome, err = b.build(ctx, "cmd/tome")
	} else {
		b.tome, err = filepath.Abs(b.tome)
	}
	return &installation{bench: b, home: b.folder("home"), dir: dir}, err
}

// install indexes the repository in a new installation.
func (r *repository) install(ctx context.Context) (*installation, error) {
	in, err := r.newInstallation(ctx, r.dir)
	if err != nil {
		return nil, err
	}
	in.repo = r
	in.report, in.cold, err = in.refresh(ctx)
	return in, err
}

// command returns a run of the command line that prints JSON.
func (in *installation) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := in.bench.command(ctx, in.dir, in.bench.tome, append(args, "--json")...)
	cmd.Env = append(cmd.Env, "TOME_HOME="+in.home)
	return cmd
}

func (in *installation) refresh(ctx context.Context) (report client.Refresh, c cost, err error) {
	c, err = measureJSON(in.command(ctx, "refresh"), &report)
	return report, c, err
}
