package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"
)

// A repository is a git repository in the scratch folder.
type repository struct {
	*bench
	dir     string
	commits int
}

// newRepository commits the files to a new repository, which has no worktree if bare.
func (b *bench) newRepository(ctx context.Context, bare bool, files iter.Seq2[file, error]) (*repository, error) {
	r := &repository{bench: b, dir: b.folder("repository")}
	args := []string{"init", "--initial-branch=main", r.dir}
	if bare {
		args = append(args, "--bare")
	}
	if _, err := measure(b.command(ctx, b.scratch, "git", args...)); err != nil {
		return nil, err
	}
	return r, r.commit(ctx, files)
}

// newCheckout returns a repository of a corpus, with a worktree.
func (b *bench) newCheckout(ctx context.Context, c *corpus) (*repository, error) {
	r, err := b.newRepository(ctx, false, c.copies(1))
	if err != nil {
		return nil, err
	}
	if err := r.checkOut(ctx); err != nil {
		return nil, err
	}
	return r, r.settle(ctx)
}

// commit adds a commit to the branch. It leaves a worktree as it was.
func (r *repository) commit(ctx context.Context, files iter.Seq2[file, error]) error {
	cmd := r.command(ctx, r.dir, "git", "fast-import", "--quiet", "--depth=0")
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	stream := bufio.NewWriter(pipe)
	fmt.Fprintf(stream, "commit refs/heads/main\ncommitter Bench <bench@example.org> %d +0000\ndata <<END\nChange %d\nEND\n", time.Now().Unix(), r.commits)
	if r.commits++; r.commits > 1 {
		fmt.Fprintln(stream, "from refs/heads/main^0")
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for f, readErr := range files {
		if err = readErr; err != nil {
			break
		}
		fmt.Fprintf(stream, "M 100644 inline \"%s\"\ndata %d\n%s\n", quote.Replace(f.path), len(f.data), f.data)
	}
	if err = errors.Join(err, stream.Flush(), pipe.Close(), cmd.Wait()); err != nil {
		return failure(cmd, err)
	}
	return nil
}

// checkOut makes the worktree match the branch.
func (r *repository) checkOut(ctx context.Context) error {
	_, err := measure(r.command(ctx, r.dir, "git", "reset", "--hard"))
	return err
}

// settle waits, and then refreshes git's index. Until then git reads again every file
// that is no older than the index, as those just written are.
func (r *repository) settle(ctx context.Context) error {
	time.Sleep(time.Second)
	_, err := measure(r.command(ctx, r.dir, "git", "update-index", "--refresh", "--force-write-index"))
	return err
}
