package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/cli/usage"
	"github.com/tome/tome/cmd/tome/internal/conn"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/laptop"
)

func (a *app) shareCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "share ID...",
		Short: "Write memories to .tome/memory, for git to carry to your team",
		Long: `Write a file under .tome/memory for each memory, for you to commit. Whoever pulls it has the memory.
For one that is shared already, write what has become of it here: that it is retired, restored or confirmed.
Notes and one person's preferences are never shared.`,
		Example: `  tome memory list --unshared   # what is worth sharing
  tome memory share m2 m5`,
		Args: usage.TakesWords("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return changeShared(cmd.Context(), a, client.Tome.ShareMemories, client.ShareRequest{IDs: args}, (*render.Page).Shared)
		},
	}
}

func (a *app) unshareCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unshare ID",
		Short:   "Take a memory out of .tome/memory; whoever made it keeps it",
		Example: "  tome memory unshare m2",
		RunE: func(cmd *cobra.Command, args []string) error {
			return changeShared(cmd.Context(), a, client.Tome.UnshareMemory, client.MemoryRequest{ID: args[0]}, (*render.Page).Unshared)
		},
	}
}

// changeShared asks memory for a change to the shared files, and makes it in the checkout.
func changeShared[Request any](
	ctx context.Context, a *app, call conn.Method[Request, client.SharedFiles], req Request, show func(*render.Page, client.SharedFiles),
) error {
	dir, err := a.folder()
	if err != nil {
		return err
	}
	here, err := laptop.Here(ctx, dir)
	if err != nil {
		return err
	} else if err := here.CanShare(); err != nil {
		return err
	}
	change, err := send(ctx, a, call, req)
	if err == nil {
		change, err = here.Apply(ctx, change)
	}
	if err == nil {
		err = output(a, change, show)
	}
	if err == nil && len(change.Write) > 0 && here.Ignores(ctx, change.Write[0].Path) {
		a.complain("git ignores %s, so no commit would carry it; take that rule out of .gitignore, or use 'git add --force'", change.Write[0].Path)
		return exitError{status: exitFailure}
	}
	return err
}
