package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/cmd/tome/internal/cli/render"
)

func (a *app) hookCommand() *cobra.Command {
	var wait bool
	cmd := &cobra.Command{
		Use:   "hook CLIENT",
		Short: "Handle an event from an agent's hooks, or from git's",
		Long: `Handle an event from an agent, whose payload is on standard input, or from git.
A CLIENT is claude, cursor, codex, qwen, gemini, opencode or git.
'tome setup' has them run this. It always exits with 0, and 'tome hook status' shows what went wrong.`,
		Example: `  echo '{"hook_event_name": "SessionStart", "session_id": "s1"}' | tome hook claude --wait
  tome hook git      # refresh in the background
  tome hook status`,
		Args:              cobra.ArbitraryArgs, // git passes its own
		ValidArgsFunction: cobra.FixedCompletions(append(hook.Clients(), "git"), cobra.ShellCompDirectiveNoFileComp),
	}
	// To a client an exit status of 2 means "block", so the command only logs
	// its failures. Its subcommands are for people.
	cmd.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		if c != cmd {
			return err
		}
		a.hookQueue().Report("usage", err)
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
			a.hookQueue().Report("settings", cmp.Or(prepareErr, runnerErr))
		case name == "git":
			runner.Git(cmd.Context())
		case name == background && len(args) == 3:
			runner.Work(cmd.Context(), hook.Job(args[1]), args[2])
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
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.showQueue(cmd.Context(), (*render.Page).HookStatus)
		},
	}
}

func (a *app) hookFlushCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "flush",
		Short:   "Deliver what hooks have queued, now",
		Example: "  tome hook flush",
		RunE: func(cmd *cobra.Command, _ []string) error {
			runner, err := a.hookRunner(true)
			if err != nil {
				return err
			}
			if err := runner.Flush(cmd.Context()); err != nil {
				return err
			}
			return a.showQueue(cmd.Context(), (*render.Page).HookQueue)
		},
	}
}

// showQueue prints as much as could be read, even if it then fails.
func (a *app) showQueue(ctx context.Context, show func(*render.Page, queue.Status)) error {
	status, err := a.hookQueue().Status(ctx)
	return errors.Join(err, output(a, status, show))
}
