package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/cli/usage"
	"github.com/tome/tome/shared/ask/impact"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/source/gitsource"
	"github.com/tome/tome/shared/text/outline/treesitter"
	"github.com/tome/tome/shared/text/prose"
)

func (a *app) impactCommand() *cobra.Command {
	var req client.ImpactRequest
	var revision string
	cmd := &cobra.Command{
		Use:   "impact [PATH[#SYMBOL]...]",
		Short: "List what a change may affect, the tests to run and the decisions on it",
		Long: `List what a change may affect, the tests to run and the decisions on it.
With no arguments, the change is all that differs from the default branch, committed or not.`,
		SuggestFor: []string{"affected", "dependents"},
		Example: `  tome impact
  tome impact pay/retry.go#Retry store/
  tome impact --diff origin/main --markdown   # a pull request's comment`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch {
			case slices.ContainsFunc(args, func(arg string) bool { return strings.TrimSpace(arg) == "" }):
				return usage.Errorf("PATH is empty")
			case cmd.Flags().Changed("diff") && strings.TrimSpace(revision) == "":
				return usage.Errorf("--diff is empty")
			case req.Depth < 1 || req.Depth > impact.MaxDepth:
				return usage.Errorf("--depth must be from 1 to %d", impact.MaxDepth)
			case req.Shared && a.json:
				return usage.Errorf("give --markdown or --json, not both")
			}
			if req.Limit, err = a.listLimit(cmd, req.Limit); err != nil {
				return err
			}
			req.Targets = args
			return a.impact(cmd.Context(), req, revision)
		},
	}
	cmd.Flags().StringVar(&revision, "diff", "", "take the working tree's changes since its merge base with `REV`")
	cmd.Flags().BoolVar(&req.Shared, "markdown", false, "print a comment for a pull request, without your preferences and notes")
	cmd.Flags().IntVar(&req.Depth, "depth", impact.DefaultDepth, "look up to `N` uses away")
	cmd.Flags().IntVarP(&req.Limit, "limit", "n", 0, "show at most `N` entries of each list (default 50, or 200 with --json)")
	return cmd
}

func (a *app) impact(ctx context.Context, req client.ImpactRequest, revision string) (err error) {
	var d diff
	if revision != "" || len(req.Targets) == 0 {
		if d, err = a.diffSince(ctx, revision); err != nil {
			return err
		}
	}
	req.Changes = d.changes
	found, err := send(ctx, a, client.Tome.FindImpact, req)
	if err != nil {
		return err
	}
	if d.excluded > 0 {
		found.NotKnown = append(found.NotKnown, "the diff also has "+prose.Count(d.excluded, "file")+" that .tomeignore excludes")
	}
	if found.Base = d.base; !req.Shared {
		return output(a, found, (*render.Page).Impact)
	}
	_, err = io.WriteString(a.Stdout, impact.Markdown(found))
	return err
}

// A diff is how the working tree differs from a commit.
type diff struct {
	base     string
	changes  []client.ChangedFile
	excluded int // files that differ, and are not among the changes
}

// diffSince compares the working tree with its merge base with a revision, or else with the default branch.
func (a *app) diffSince(ctx context.Context, revision string) (d diff, _ error) {
	dir, err := a.folder()
	if err != nil {
		return d, err
	}
	checkout, err := gitsource.Discover(ctx, dir)
	if errors.Is(err, gitsource.ErrNotRepository) {
		return d, usage.Errorf("there is no diff outside a git repository; name a file or a symbol")
	} else if err != nil {
		return d, err
	}
	if d.base, err = baseOf(ctx, checkout, revision); err != nil {
		return d, err
	}
	working, err := checkout.Changes(ctx)
	if err != nil {
		return d, err
	}
	d.changes, d.excluded, err = impact.Diff(ctx, checkout.At(d.base), working.Tree(), treesitter.New())
	return d, err
}

// baseOf returns the commit to compare with. A checkout that CI made often lacks it.
func baseOf(ctx context.Context, checkout *gitsource.Checkout, revision string) (string, error) {
	const fetchAll = "fetch the history of all branches, which in actions/checkout is `fetch-depth: 0`"
	if revision != "" {
		base, err := checkout.MergeBase(ctx, revision)
		if errors.Is(err, gitsource.ErrNoBase) && checkout.Shallow() {
			err = fmt.Errorf("%w. In a shallow clone, "+fetchAll, err)
		}
		return base, err
	}
	if checkout.On() == "" {
		branches, err := checkout.Branches(ctx)
		if err != nil {
			return "", err
		} else if branches.Tips[branches.Default] == "" && branches.Upstream == "" {
			return "", fmt.Errorf("%w: HEAD is detached, and this clone has no default branch; give --diff REV, or "+fetchAll, gitsource.ErrNoBase)
		}
	}
	return checkout.BranchPoint(ctx)
}
