package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/agents/setup"
	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/cli/usage"
	"github.com/tome/tome/shared/platform/model/local"
)

func (a *app) setupCommand(m local.Model) *cobra.Command {
	var noModel bool
	o := setup.Options{Getenv: a.getenv, LookPath: exec.LookPath}
	cmd := &cobra.Command{
		Use:   "setup [CLIENT...]",
		Short: "Connect coding agents and git, so that memory builds by itself",
		Long: `Give coding agents Tome's MCP server and hooks, and have git refresh memory after a commit, merge or checkout.
A CLIENT is claude (Claude Code), cursor, codex, qwen (Qwen Code), gemini (Gemini CLI), opencode or git.
With none, it is git and the agents that are found on this machine or in this repository.

The rest of each file stays as it is, and no token is written. --project and --local are carried
into the commands that the clients run.

It then downloads the local model, unless TOME_LOCAL_MODEL is set. Tome also works without it.`,
		Example: `  tome setup --dry-run
  tome setup claude git --no-model
  tome setup codex --global
  tome setup --remove`,
		SuggestFor: []string{"install", "init"},
		ValidArgs:  setup.Clients(),
		Args:       cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			for _, arg := range args {
				name, err := usage.Choose("client", arg, setup.Clients())
				if err != nil {
					return err
				}
				o.Clients = append(o.Clients, name)
			}
			if cmd.Flags().Changed("project") {
				o.Flags = append(o.Flags, "--project", a.project)
			}
			if a.local {
				o.Flags = append(o.Flags, "--local")
			}
			if o.Dir, err = a.folder(); err != nil {
				return err
			}
			if o.Executable, err = os.Executable(); err != nil {
				return err
			}
			report, err := setup.Run(cmd.Context(), o)
			if err != nil {
				return err
			}
			folder, off := local.Chosen(a.getenv)
			pull := !noModel && !o.Remove && !off && folder == ""
			if pull && o.DryRun && !m.Status(a.getenv).Ready {
				report.Notes = append(report.Notes,
					fmt.Sprintf("The local model would be downloaded: %s. --no-model skips it.", humanize.Bytes(uint64(m.Bytes()))))
			}
			if err := output(a, report, (*render.Page).Setup); err != nil || !pull || o.DryRun {
				return err
			}
			return a.setUpModel(cmd.Context(), m)
		},
	}
	cmd.Flags().BoolVar(&o.Global, "global", false, "change your own configuration, for every repository")
	cmd.Flags().BoolVar(&o.Remove, "remove", false, "take Tome's entries out again")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "show what would change, and change nothing")
	cmd.Flags().BoolVar(&noModel, "no-model", false, "do not download the local model")
	return cmd
}

// setUpModel fails only if it is interrupted, since the clients work without the model.
func (a *app) setUpModel(ctx context.Context, m local.Model) error {
	err := a.pullModel(ctx, m, " --no-model skips it.")
	if err != nil && ctx.Err() == nil {
		a.complain("warning: the local model is not ready: %v. Tome works without it, and 'tome model pull' tries again.", err)
		return nil
	}
	return err
}
