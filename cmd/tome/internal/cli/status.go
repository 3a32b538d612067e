package cli

import (
	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/shared/client"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show what is indexed, and the work that is waiting or stuck",
		Example: `  tome status
  tome status --project github.com/acme/shop --json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer a.warnOfUnrecorded(cmd.Context())
			return ask(cmd.Context(), a, client.Tome.Status, client.StatusRequest{}, (*render.Page).Status)
		},
	}
}
