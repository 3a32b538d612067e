package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/agents/transcript"
	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/conn"
	"github.com/tome/tome/cmd/tome/internal/files/jsonl"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/source/gitsource"
)

func (a *app) observeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "observe [FILE]",
		Short: "Read a session's events, and remember what they decide",
		Long: `Read a session's events as JSON Lines, from FILE or standard input, and remember what they decide.
An event has session_id, event_id, sequence_no (from 1), actor (user, assistant or tool) and text.
Sending an event again changes nothing, so a file can be mended and sent again whole.

A transcript of Claude Code, Codex or Qwen Code is recognised, and its prompts, final replies and
test results are read as events. Importing it again, or after it has grown, adds only what is new.`,
		Example: `  tome observe session.jsonl
  tome observe ~/.codex/sessions/2026/03/14/rollout-2026-03-14T09-30-00-0199.jsonl
  echo '{"session_id":"s1","event_id":"e1","sequence_no":1,"actor":"user","text":"Use Postgres for orders."}' | tome observe --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withLines(cmd.Context(), args, "events", a.observe)
		},
	}
}

// observe prints each event's result as it is done. An error in one event is
// reported and skipped. An error that would repeat for the next event ends the run.
func (a *app) observe(ctx context.Context, c *conn.Conn, in io.Reader) error {
	o := observation{app: a, connection: c, fewer: map[string]int64{}}
	err := jsonl.ReadRaw(ctx, in, client.MaxEventJSONBytes, func(raw jsonl.Raw) error {
		if o.transcript == nil && !o.plain && transcript.Recognize(raw) {
			o.transcript = transcript.NewReader(a.checkoutRoot(ctx))
			o.events, o.refused = 0, 0 // its first lines were damaged, and have been reported
		}
		if o.transcript != nil {
			return o.importLine(ctx, raw)
		}
		line := jsonl.Decode[client.Event](raw)
		o.plain = o.plain || line.Err == nil
		return o.send(ctx, line)
	})
	if err == nil && o.transcript != nil {
		o.summarize()
	} else if err == nil && !a.json && o.events > 1 {
		_, err = fmt.Fprintf(o.Stdout, "Read %s%s.\n", english.Plural(o.events, "event", ""), o.made())
	}
	if err == nil && o.refused > 0 {
		err = fmt.Errorf("%d of %s refused; mend the input and send it again, since a repeat changes nothing", o.refused,
			english.Plural(o.events, "event", ""))
	}
	return err
}

// checkoutRoot returns the top of the working folder's checkout, or "" if there is none.
func (a *app) checkoutRoot(ctx context.Context) string {
	dir, _ := a.folder()
	if checkout, err := gitsource.Discover(ctx, dir); err == nil {
		return checkout.Root
	}
	return ""
}

// An observation is one run of observe.
type observation struct {
	*app
	connection *conn.Conn
	plain      bool               // the input is known to be events
	transcript *transcript.Reader // set once it is known to be a transcript
	fewer      map[string]int64   // by session: how far its stored events fall short of the transcript's numbers

	events, refused int
	standing, notes int // that the events made
	taken           int // events of a transcript that conflict with an earlier import
}

// importLine reports a line that it cannot read, which is no failure: nobody can
// mend a transcript, and the last line of a live one may be half written.
func (o *observation) importLine(ctx context.Context, raw jsonl.Raw) error {
	events, err := o.transcript.Read(raw)
	if err != nil {
		o.complain("line %d: %v", raw.Number, err)
	}
	for _, event := range events {
		if err := o.send(ctx, jsonl.Line[client.Event]{Number: raw.Number, Value: event}); err != nil {
			return err
		}
	}
	return nil
}

func (o *observation) send(ctx context.Context, line jsonl.Line[client.Event]) error {
	fatal := []client.ErrorCode{client.CodeUnauthorized, client.CodeUnavailable, client.CodeRateLimited, client.CodeInternal}
	o.events++
	err := line.Err
	if err == nil {
		var result client.Observed
		line.Value.ProjectID = cmp.Or(o.project, line.Value.ProjectID)
		result, err = o.deliver(ctx, line.Value)
		o.connection.HideProgress()
		switch code := client.CodeOf(err); {
		case err == nil:
			o.count(result)
			return output(o.app, result, (*render.Page).Observed)
		case slices.Contains(fatal, code):
			return fmt.Errorf("stopped at line %d: %w", line.Number, err)
		case code == client.CodeEventConflict && o.transcript != nil:
			o.taken++
			return nil
		default:
			err = fmt.Errorf("%w (%s)", err, code)
		}
	}
	o.refused++
	o.complain("line %d: %v", line.Number, err)
	return nil
}

// deliver sends an event. An earlier release may have found fewer events in a transcript, and
// then what is new follows the last of those.
func (o *observation) deliver(ctx context.Context, e client.Event) (client.Observed, error) {
	for e.SequenceNo -= o.fewer[e.SessionID]; ; e.SequenceNo-- {
		result, err := o.connection.Observe(ctx, e)
		if o.transcript == nil || client.CodeOf(err) != client.CodeSequenceGap {
			return result, err
		}
		o.fewer[e.SessionID]++
	}
}

func (o *observation) count(observed client.Observed) {
	for _, r := range append(observed.OtherResults, observed.FinalResult) {
		switch {
		case r.Operation != client.Write || r.Memory == nil:
		case r.Memory.Type == client.Note:
			o.notes++
		default:
			o.standing++
		}
	}
}

func (o *observation) made() string {
	return fmt.Sprintf(", which made %s and %s", english.Plural(o.standing, "standing memory", ""), english.Plural(o.notes, "note", ""))
}

func (o *observation) summarize() {
	fmt.Fprintf(o.Stderr, "Read %s from the transcript%s.\n", english.Plural(o.events, "event", ""), o.made())
	if o.taken > 0 {
		fmt.Fprintf(o.Stderr, "Passed over %d: an earlier import has their places, with events that have expired or that differ.\n", o.taken)
	}
	if o.transcript.Unfinished() {
		fmt.Fprintln(o.Stderr, "Its last reply is left for a later import, since nothing shows yet that the turn has ended.")
	}
}
