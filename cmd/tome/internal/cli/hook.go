package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/hook"
	"github.com/tome/tome/cmd/tome/internal/render"
	settings "github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/client"
)

// background stands in the client's place in "tome hook background CHORE DIR", which
// is how a hook starts its detached process.
const background = "background"

func (a *app) hookCommand() *cobra.Command {
	var wait bool
	cmd := &cobra.Command{
		Use:   "hook CLIENT",
		Short: "Handle an event from an agent's hooks, or from git's",
		Long: `Handle an event from claude, codex, cursor or qwen, whose payload is on standard input, or from git.
'tome setup' has them run this. It always exits with 0, and 'tome hook status' shows what went wrong.`,
		Example: `  echo '{"hook_event_name": "SessionStart", "session_id": "s1"}' | tome hook claude --wait
  tome hook git      # refresh in the background
  tome hook status`,
		Args:              cobra.ArbitraryArgs, // git passes its own
		ValidArgsFunction: cobra.FixedCompletions([]string{"claude", "codex", "cursor", "qwen", "git"}, cobra.ShellCompDirectiveNoFileComp),
	}
	// To a client an exit status of 2 means "block", so the command makes nothing of
	// its faults but a line in the log. Its subcommands are for people.
	cmd.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		if c != cmd {
			return err
		}
		a.spool().Report("usage", err)
		return nil
	})
	cmd.PersistentPreRunE = func(c *cobra.Command, args []string) error {
		if c != cmd {
			return a.prepare(c, args)
		}
		return nil
	}
	cmd.Run = func(_ *cobra.Command, args []string) {
		if len(args) == 0 {
			fmt.Fprint(a.Stderr, cmd.UsageString())
			return
		}
		prepareErr := a.prepare(cmd, args)
		runner, runnerErr := a.hookRunner(wait)
		switch name := strings.ToLower(args[0]); {
		case prepareErr != nil || runnerErr != nil:
			a.spool().Report("settings", cmp.Or(prepareErr, runnerErr))
		case name == "git":
			runner.Git(cmd.Context())
		case name == background && len(args) == 3:
			runner.Work(cmd.Context(), hook.Chore(args[1]), args[2])
		default:
			runner.Agent(cmd.Context(), name, a.Stdin, a.Stdout)
		}
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "do all the work before returning, however long it takes")
	cmd.AddCommand(a.hookStatusCommand(), a.hookFlushCommand())
	return cmd
}

func (a *app) hookStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show what hooks have queued, and what went wrong in them",
		Example: "  tome hook status\n  tome hook status --json",
		Args:    takes(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.showHookStatus(cmd.Context(), true) },
	}
}

func (a *app) hookFlushCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "flush",
		Short:   "Deliver what hooks have queued, now",
		Example: "  tome hook flush",
		Args:    takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			runner, err := a.hookRunner(true)
			if err != nil {
				return err
			}
			if err := runner.Flush(cmd.Context()); err != nil {
				return err
			}
			return a.showHookStatus(cmd.Context(), false)
		},
	}
}

func (a *app) showHookStatus(ctx context.Context, withLog bool) error {
	status, err := a.spool().Status(ctx)
	if err != nil || a.json {
		return errors.Join(err, client.WriteJSON(a.Stdout, status))
	}
	const minute = "2006-01-02 15:04 UTC"
	lines := []string{"No agent's hook has run lately."}
	if !status.LastHook.IsZero() {
		lines[0] = "An agent's hook last ran at " + status.LastHook.Format(minute) + "."
	}
	if status.Queued == 0 {
		lines = append(lines, "Nothing is queued.")
	}
	for _, b := range status.Backlogs {
		lines = append(lines, fmt.Sprintf("%d queued for %s on %s, since %s.", b.Queued, b.Project, cmp.Or(b.Envoy, "this machine"), b.Oldest.Format(minute)))
	}
	if withLog && len(status.Problems) > 0 {
		lines = append(lines, "", "Problems")
		for _, p := range status.Problems {
			lines = append(lines, fmt.Sprintf("  %s  %s: %s (%s)", p.At.Format(minute), p.Where, p.Error, english.Plural(p.Times, "time", "")))
		}
	}
	_, err = fmt.Fprintln(a.Stdout, render.Clean(strings.Join(lines, "\n")))
	return err
}

// spool has no folder if the user has no home.
func (a *app) spool() hook.Spool {
	spool := hook.Spool{Now: time.Now}
	if s, _ := settings.ReadSettings(a.getenv); s.Home != "" { // a wrong setting is reported when memory is opened
		spool.Dir, _ = filepath.Abs(filepath.Join(s.Home, "hooks"))
	}
	return spool
}

func (a *app) hookRunner(wait bool) (*hook.Runner, error) {
	envoy, err := a.envoy()
	if err != nil {
		return nil, err
	}
	runner := &hook.Runner{Spool: a.spool(), Project: a.project, UserHome: cmp.Or(a.getenv("HOME"), a.getenv("USERPROFILE"))}
	if envoy != nil {
		runner.Envoy = envoy.String()
	}
	runner.Connect = func(ctx context.Context, to hook.Target, use func(hook.Memory) error) error {
		quiet := *a
		quiet.Stderr, quiet.dir, quiet.project, quiet.local = io.Discard, to.Dir, to.Project, to.Envoy == ""
		return quiet.connect(ctx, func(c *connection) error { return use(hookMemory{c}) })
	}
	if !wait {
		runner.Detach = a.detach
	}
	return runner, nil
}

// detach gives the background process this one's settings.
func (a *app) detach(chore hook.Chore, dir string) error {
	args := []string{"hook", background, string(chore), dir, fmt.Sprint("--local=", a.local), "--env-file=" + a.envFile}
	if a.project != "" {
		args = append(args, "--project="+a.project)
	}
	return hook.Spawn(args...)
}

// hookMemory is a connection as a [hook.Memory].
type hookMemory struct{ *connection }

func (m hookMemory) Observe(ctx context.Context, req client.Event) (client.Observed, error) {
	return sendOver(ctx, m.connection, client.Tome.Observe, req)
}

func (m hookMemory) LogTask(ctx context.Context, req client.TaskReport) (client.Task, error) {
	return sendOver(ctx, m.connection, client.Tome.LogTask, req)
}

func (m hookMemory) RecallProject(ctx context.Context, req client.RecallProjectRequest) (client.Overview, error) {
	return sendOver(ctx, m.connection, client.Tome.RecallProject, req)
}

func (m hookMemory) ListMemories(ctx context.Context, req client.ListMemoriesRequest) (client.Memories, error) {
	return sendOver(ctx, m.connection, client.Tome.ListMemories, req)
}

func (m hookMemory) Compile(ctx context.Context, req client.CompileRequest) (client.Compiled, error) {
	return sendOver(ctx, m.connection, client.Tome.Compile, req)
}

func (m hookMemory) Refresh(ctx context.Context, req client.RefreshRequest) (client.Refresh, error) {
	return sendOver(ctx, m.connection, client.Tome.Refresh, req)
}
