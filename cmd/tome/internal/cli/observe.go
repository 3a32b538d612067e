package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/jsonl"
	"github.com/tome/tome/cmd/tome/internal/render"
	"github.com/tome/tome/shared/client"
)

func (a *app) observeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "observe [FILE]",
		Short: "Read a session's events, and remember what they decide",
		Long: `Read a session's events as JSON Lines, from FILE or standard input, and remember what they decide.
An event has session_id, event_id, sequence_no (from 1), actor (user, assistant or tool) and text.
Sending an event again changes nothing, so a file can be mended and sent again whole.`,
		Example: `  tome observe session.jsonl
  echo '{"session_id":"s1","event_id":"e1","sequence_no":1,"actor":"user","text":"Use Postgres for orders."}' | tome observe --json`,
		Args: takes("[FILE]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withLines(cmd.Context(), args, "events", a.observe)
		},
	}
}

// withLines connects, and gives use the file that args name, or else standard input.
func (a *app) withLines(ctx context.Context, args []string, things string, use func(context.Context, *connection, io.Reader) error) error {
	in := a.Stdin
	if len(args) > 0 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	} else if _, typed := terminal(in); typed {
		fmt.Fprintf(a.Stderr, "Reading %s from the terminal, one JSON object on each line. Ctrl-D ends them.\n", things)
	}
	return a.connect(ctx, func(c *connection) error { return use(ctx, c, in) })
}

// observe prints each event's result as it is done. A fault of one event is
// reported and passed over; one that the next would meet too ends the run.
func (a *app) observe(ctx context.Context, c *connection, in io.Reader) error {
	fatal := []client.ErrorCode{client.CodeUnauthorized, client.CodeUnavailable, client.CodeRateLimited, client.CodeInternal}
	var lines, refused int
	err := jsonl.Read(ctx, in, client.MaxEventJSONBytes, func(line jsonl.Line[client.Event]) error {
		lines++
		err := line.Err
		if err == nil {
			var result client.Observed
			line.Value.ProjectID = cmp.Or(a.project, line.Value.ProjectID)
			result, err = sendOver(ctx, c, client.Tome.Observe, line.Value)
			c.hideProgress()
			if err == nil {
				return output(a, result, (*render.Page).Observed)
			}
			if slices.Contains(fatal, client.CodeOf(err)) {
				return fmt.Errorf("stopped at line %d: %w", line.Number, err)
			}
			err = fmt.Errorf("%w (%s)", err, client.CodeOf(err))
		}
		refused++
		fmt.Fprintf(a.Stderr, "tome: line %d: %s\n", line.Number, render.Clean(err.Error()))
		return nil
	})
	if err == nil && refused > 0 {
		err = fmt.Errorf("%d of %s refused; mend the input and send it again, since a repeat changes nothing", refused, english.Plural(lines, "event", ""))
	}
	return err
}
