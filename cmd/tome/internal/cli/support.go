package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/cli/usage"
	"github.com/tome/tome/cmd/tome/internal/conn"
	"github.com/tome/tome/shared/client"
	tomeapp "github.com/tome/tome/shared/door/app"
)

func (a *app) supportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "support", Short: "Have the support agent work a ticket", Example: "  tome support investigate 4711"}
	cmd.AddCommand(a.investigateCommand())
	return cmd
}

func (a *app) investigateCommand() *cobra.Command {
	var req client.InvestigateRequest
	var attach []string
	var speak string
	cmd := &cobra.Command{
		Use:   "investigate TICKET",
		Short: "Diagnose a ticket, and draft a reply or a refund for approval",
		Long: "Diagnose a ticket, and draft a reply or a refund for approval.\n" +
			"TICKET is a helpdesk's id or URL, or a text, email or JSON file, which ends in a draft.",
		Example: `  tome support investigate 4711
  tome support investigate ticket.txt --user ada --attach screen.png`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := nameTicket(&req, args[0]); err != nil {
				return err
			}
			for _, file := range attach {
				content, err := readUpload(file)
				if err != nil {
					return fmt.Errorf("%s: %w", file, err)
				}
				req.Attachments = append(req.Attachments, client.Attached{Name: filepath.Base(file), Content: content})
			}
			return a.connect(cmd.Context(), func(c *conn.Conn) error { return a.investigate(cmd.Context(), c, req, speak) })
		},
	}
	cmd.Flags().StringVar(&req.UserID, "user", "", "take the customer for the person with this `ID` (default: by their address)")
	cmd.Flags().StringArrayVar(&attach, "attach", nil, "have the model read an image or a voice note in `FILE`; may be repeated")
	cmd.Flags().StringVar(&speak, "speak", "", "have the model speak the summary into `OUT.wav`, in the customer's language")
	return cmd
}

// nameTicket takes a number or a URL for the helpdesk's, and all else for a file.
func nameTicket(req *client.InvestigateRequest, ticket string) error {
	if strings.Trim(ticket, "#0123456789") == "" || strings.Contains(ticket, "://") {
		req.Ticket = strings.TrimPrefix(ticket, "#")
		return nil
	}
	data, err := readUpload(ticket)
	if err == nil {
		data, err = decodeTicket(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", ticket, err)
	}
	if req.TicketText = strings.TrimSpace(string(data)); req.TicketText == "" {
		return fmt.Errorf("%s is empty", ticket)
	}
	return nil
}

func (a *app) investigate(ctx context.Context, c *conn.Conn, req client.InvestigateRequest, speak string) error {
	if speak != "" {
		if ok, err := a.hasModel(ctx, c); err != nil {
			return err
		} else if !ok {
			return client.Errorf(client.CodeNoModel, "--speak needs a model; set QWEN_API_KEY, or leave the flag out")
		}
	}
	found, err := c.Investigate(ctx, req)
	if err != nil {
		return err
	}
	found = client.InvestigationOf(c.FollowRun(ctx, found.Run))
	if found.Proposal == nil && found.Status == client.RunFailed {
		return fmt.Errorf("run %s failed: %s", found.ID, found.Summary)
	}
	if speak != "" {
		if err := speakSummary(ctx, c, found, speak); err != nil {
			return fmt.Errorf("%w; 'tome run show %s' shows what the agent found", err, found.ID)
		}
	}
	c.HideProgress()
	return output(a, found, (*render.Page).Investigation)
}

// A supportEdit is what an approver's flags change in a step of the support agent.
type supportEdit struct{ text, inAdditionTo string }

// apply returns the arguments to approve, given those of --args. None leaves the step as it is.
func (e supportEdit) apply(r client.Run, step client.Step, args json.RawMessage) (json.RawMessage, error) {
	is := func(tool string) bool { return r.Agent == client.SupportAgent && step.Tool == tool }
	switch {
	case e.text != "" && !is(client.ToolReply):
		return nil, fmt.Errorf("%s waits on %s, which is not a draft of the support agent; edit it with --args", r.ID, step.Tool)
	case e.inAdditionTo != "" && !is(client.ToolRefund):
		return nil, fmt.Errorf("%s waits on %s, which is not a refund of the support agent", r.ID, step.Tool)
	case e.text != "":
		return json.Marshal(client.ReplyArgs{Text: e.text})
	case e.inAdditionTo == "":
		return args, nil
	case len(args) == 0:
		args = step.Args
	}
	var refund client.RefundArgs
	if json.Unmarshal(args, &refund) != nil {
		return nil, usage.Errorf("give --args with order_id, amount and currency, each as a string")
	}
	refund.InAdditionTo = e.inAdditionTo
	return json.Marshal(refund)
}

// hasFailed reports whether a step that Tome took has failed, though it may be tried again.
func hasFailed(step client.Step) bool {
	var result struct{ Failed bool }
	_ = json.Unmarshal(step.Result, &result) // it may have none
	return step.State == client.StepFailed || step.State == client.StepUnknown || result.Failed
}

// hasModel reports whether one is configured where the connection leads.
func (a *app) hasModel(ctx context.Context, c *conn.Conn) (bool, error) {
	if !c.IsRemote() { // the status of a checkout that is not indexed yet does not say
		settings, err := tomeapp.ReadSettings(a.getenv)
		return err == nil && settings.Qwen != nil, err
	}
	status, err := c.Status(ctx, client.StatusRequest{})
	return status.Enrichment != nil, err
}

func speakSummary(ctx context.Context, c *conn.Conn, found client.Investigation, file string) error {
	if found.Proposal == nil {
		return errors.New("the run has no summary to speak yet")
	}
	summary := cmp.Or(found.Summary, found.Proposal.Diagnosis)
	speech, err := c.Speak(ctx, client.SpeakRequest{Text: summary, Language: found.Proposal.Language})
	if err != nil {
		return err
	}
	return os.WriteFile(file, speech.WAV, 0o600)
}
