// Package replay takes an installation through a repository's day: it is
// registered, pushed to in every awkward way, and asked questions.
//
// installation.go alone knows how Tome is started. The story reaches it only as
// a git host and a user would, over HTTP.
package replay

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
)

// Main runs the replay and returns the exit status: 0 if every check passed, 1
// if one failed or the replay could not be run, and 2 for wrong usage.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("localrun", flag.ContinueOnError)
	flags.SetOutput(stderr)
	repo := flags.String("repo", "", "use a copy of the repository or folder at this `path`, not the sample")
	data := flags.String("testdata", "testdata", "the `folder` that holds events/ and repo/")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() > 0 {
		fmt.Fprintf(stderr, "localrun: unexpected argument %q; name a repository with -repo\n", flags.Arg(0))
		return 2
	}
	log := slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err := run(ctx, *repo, *data, transcript{stdout}, log); err != nil {
		fmt.Fprintln(stderr, "localrun:", err)
		return 1
	}
	return 0
}

func run(ctx context.Context, repo, data string, out transcript, log *slog.Logger) error {
	temp, err := os.MkdirTemp("", "tome-localrun-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)

	host, err := startHost(ctx, filepath.Join(temp, "git"))
	if err != nil {
		return err
	}
	defer host.close()
	var subj subject
	if repo == "" {
		subj, err = loadSample(ctx, host, filepath.Join(data, "repo"))
	} else {
		subj, err = copyOwn(ctx, host, repo)
	}
	if err != nil {
		return err
	}
	tome, err := startInstallation(ctx, filepath.Join(temp, "tome"), log)
	if err != nil {
		return fmt.Errorf("start Tome: %w", err)
	}
	defer tome.stop()

	s := &story{subject: subj, host: host, envoy: tome.envoy, events: filepath.Join(data, "events"), out: out}
	return s.tell(ctx)
}
