package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/conn"
	"github.com/tome/tome/shared/client"
)

func (a *app) memoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "memory",
		Short:      "List and manage decisions, preferences, lessons and notes",
		SuggestFor: []string{"memories", "decisions", "notes"},
		Example: `  tome memory list
  tome memory history m2
  tome memory retire m2 --reason "the queue is gone"`,
	}
	cmd.AddCommand(
		a.memoryListCommand(), a.confirmCommand(), a.promoteCommand(), a.rejudgeCommand(), a.eventsCommand(), a.shareCommand(), a.unshareCommand(),
		lookupCommand(a, "show", "Show a memory, its source and what has been done to it", client.Tome.ShowMemory, (*render.Page).Memory),
		lookupCommand(a, "history", "Show a memory with what it replaced and what replaced it", client.Tome.MemoryHistory, (*render.Page).History),
		a.changeCommand(client.Retire, "Say that a memory no longer holds"),
		a.changeCommand(client.Restore, "Undo a memory's retirement or supersession"),
		a.changeCommand(client.Forget, "Erase a memory's text everywhere; this cannot be undone"),
	)
	return cmd
}

func (a *app) memoryListCommand() *cobra.Command {
	var req client.ListMemoriesRequest
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the memories that hold, the newest first",
		Example: `  tome memory list --type decision
  tome memory list --type note   # no other listing has notes
  tome memory list --review
  tome memory list --as-of v1.2.0`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			req.AsOf = a.resolve(cmd.Context(), req.AsOf)
			return ask(cmd.Context(), a, client.Tome.ListMemories, req, func(p *render.Page, list client.Memories) { p.Memories(list, req) })
		},
	}
	cmd.Flags().BoolVar(&req.All, "all", false, "add those that are superseded, retired, expired or of other branches")
	cmd.Flags().BoolVar(&req.Review, "review", false, "list only those that need review or are in conflict")
	cmd.Flags().BoolVar(&req.Unshared, "unshared", false, "list only what is worth sharing, and what has changed only locally")
	cmd.Flags().IntVarP(&req.Limit, "limit", "n", 0, "list at most `N` (default 1000)")
	typeFlag(cmd, &req.Type, "list only this `TYPE`")
	asOfFlag(cmd, &req.AsOf)
	return cmd
}

func lookupCommand[Result any](
	a *app, name, short string, call conn.Method[client.MemoryRequest, Result], show func(*render.Page, Result),
) *cobra.Command {
	return &cobra.Command{
		Use:     name + " ID",
		Short:   short,
		Example: "  tome memory " + name + " m2",
		RunE: func(cmd *cobra.Command, args []string) error {
			return ask(cmd.Context(), a, call, client.MemoryRequest{ID: args[0]}, show)
		},
	}
}

func (a *app) changeCommand(action client.Action, short string) *cobra.Command {
	req := client.ChangeMemoryRequest{Action: action}
	cmd := &cobra.Command{
		Use:     string(action) + " ID",
		Short:   short,
		Example: "  tome memory " + string(action) + " m2",
		RunE: func(cmd *cobra.Command, args []string) error {
			req.ID = args[0]
			change := client.Tome.ChangeMemory
			if action == client.Forget {
				change = a.forget
			}
			return ask(cmd.Context(), a, change, req, func(p *render.Page, m client.Memory) { p.Changed(m, action) })
		},
	}
	cmd.Flags().StringVar(&req.Reason, "reason", "", "record `WHY` in its history")
	return cmd
}

// forget also cleans what this machine's hooks have queued for an envoy, which cannot reach it.
//
//nolint:revive // it has the shape of a method of client.Tome
func (a *app) forget(tome client.Tome, ctx context.Context, req client.ChangeMemoryRequest) (client.Memory, error) {
	before, err := tome.ShowMemory(ctx, client.MemoryRequest{Scope: req.Scope, ID: req.ID})
	if err != nil {
		return before, err
	}
	m, err := tome.ChangeMemory(ctx, req)
	if err != nil {
		return m, err
	}
	hooks, err := a.hookRunner(true)
	if err != nil || hooks.Envoy == "" {
		return m, err
	}
	return m, hooks.Forget(ctx, a.dir, before.Text)
}

func (a *app) confirmCommand() *cobra.Command {
	req := client.ChangeMemoryRequest{Action: client.Confirm}
	cmd := &cobra.Command{
		Use:   "confirm ID",
		Short: "Make a note stand, or say that a memory holds despite changed code or a conflict",
		Example: `  tome memory confirm m2
  tome memory confirm m7 --over m2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.ID = args[0]
			var before client.Memory // the result does not tell whether it was a note
			confirm := func(tome client.Tome, ctx context.Context, req client.ChangeMemoryRequest) (_ client.Memory, err error) {
				if before, err = tome.ShowMemory(ctx, client.MemoryRequest{Scope: req.Scope, ID: req.ID}); err != nil {
					return before, err
				}
				return tome.ChangeMemory(ctx, req)
			}
			return ask(cmd.Context(), a, confirm, req, func(p *render.Page, m client.Memory) { p.Confirmed(m, before.Type, req.Over) })
		},
	}
	cmd.Flags().StringVar(&req.Reason, "reason", "", "record `WHY` in its history")
	cmd.Flags().StringVar(&req.Over, "over", "", "let it supersede the memory with this `ID`")
	return cmd
}

func (a *app) rejudgeCommand() *cobra.Command {
	var req client.RejudgeRequest
	cmd := &cobra.Command{
		Use:   "rejudge",
		Short: "Judge again what an earlier version took from conversations",
		Long: `Judge again what an earlier version took from your conversations, or for an admin from everyone's.
What today's judge would not let stand becomes a note, and what it wrongly retired holds again.
What was told with 'tome remember', or has been confirmed, stays as it is. Nothing is erased.`,
		Example: `  tome memory rejudge --dry-run
  tome memory rejudge
  tome memory rejudge --undo`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return ask(cmd.Context(), a, client.Tome.Rejudge, req, func(p *render.Page, r client.Rejudged) { p.Rejudged(r, req) })
		},
	}
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "say what would change, and change nothing")
	cmd.Flags().BoolVar(&req.Undo, "undo", false, "take back what rejudging did, except to memories that were acted on since")
	return cmd
}

func (a *app) promoteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "promote [BRANCH|ID]",
		Short: "Make a branch's decisions, or one of them, hold everywhere",
		Example: `  tome memory promote   # the branch that is checked out
  tome memory promote feature/queue
  tome memory promote m7`,
		RunE: func(cmd *cobra.Command, args []string) error {
			req := client.PromoteRequest{Target: strings.Join(args, "")}
			return ask(cmd.Context(), a, client.Tome.Promote, req, (*render.Page).Promoted)
		},
	}
}

func (a *app) eventsCommand() *cobra.Command {
	var req client.ListEventsRequest
	cmd := &cobra.Command{
		Use:   "events [QUERY]",
		Short: "List or search your raw events, whether or not what they say still holds",
		Example: `  tome memory events --session s1
  tome memory events retry limit
  tome memory events --author alice   # for an admin`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Query = strings.Join(args, " ")
			return ask(cmd.Context(), a, client.Tome.ListEvents, req, (*render.Page).Events)
		},
	}
	cmd.Flags().StringVar(&req.SessionID, "session", "", "keep to the session with this `ID`")
	cmd.Flags().StringVar(&req.Author, "author", "", "read the events of `NAME`, which only an admin may")
	cmd.Flags().IntVarP(&req.Limit, "limit", "n", client.MaxResults, "show the last or best `N`")
	return cmd
}
