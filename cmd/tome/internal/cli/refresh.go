package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/render"
	"github.com/tome/tome/shared/client"
)

func (a *app) refreshCommand() *cobra.Command {
	return &cobra.Command{
		Use:        "refresh [DIR]",
		Short:      "Bring the memory of a repository or a folder up to date",
		SuggestFor: []string{"index", "init", "update"},
		Example: `  tome refresh
  tome refresh ~/src/shop --project shop
  tome refresh --verbose   # with every skipped file`,
		Args:              takes("[DIR]"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				a.dir = args[0]
			}
			return ask(cmd.Context(), a, refreshAndWait, client.RefreshRequest{Scope: a.scope()}, (*render.Page).Refresh)
		},
	}
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show what is indexed, and the work that is waiting or stuck",
		Example: `  tome status
  tome status --project github.com/acme/shop --json`,
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return ask(cmd.Context(), a, client.Tome.Status, client.StatusRequest{Scope: a.scope()}, (*render.Page).Status)
		},
	}
}

// refreshAndWait returns the outcome of a refresh, even one that was queued.
func refreshAndWait(tome client.Tome, ctx context.Context, req client.RefreshRequest) (client.Refresh, error) { //nolint:revive // shaped like a method of Tome
	started, err := tome.Refresh(ctx, req)
	if err != nil || !started.Queued {
		return started, err
	}
	scope := client.Scope{ProjectID: cmp.Or(started.ProjectID, req.ProjectID), Branch: started.Branch}
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		status, err := tome.Status(ctx, client.StatusRequest{Scope: scope})
		if err != nil {
			return client.Refresh{}, err
		}
		busy, err := refreshing(status.Jobs)
		if err != nil {
			return client.Refresh{}, err
		}
		if !busy {
			return headOf(status, cmp.Or(scope.Branch, status.Project.DefaultBranch))
		}
		select {
		case <-ctx.Done():
			return client.Refresh{}, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// refreshing reports whether a refresh is under way, or why it has failed.
func refreshing(jobs []client.Job) (busy bool, err error) {
	for _, job := range jobs {
		if job.Kind != "extract" && job.Kind != "synthesize" {
			continue
		}
		if job.State == client.JobParked || job.Error != "" {
			return false, fmt.Errorf("the %s job for %s failed: %s", job.Kind, job.Subject, cmp.Or(job.Error, "it is parked"))
		}
		busy = true
	}
	return busy, nil
}

func headOf(status client.Status, branch string) (client.Refresh, error) {
	for _, head := range status.Heads {
		if head.Branch == branch {
			return head.Refresh, nil
		}
	}
	return client.Refresh{}, fmt.Errorf("the refresh ended with nothing indexed for branch %q: check that it has been pushed", branch)
}
