package cli

import (
	"context"
	"strings"
	"testing"

	"github.com/tome/tome/cmd/tome/internal/conn"
	"github.com/tome/tome/shared/client"
)

// A threeWrites makes a decision and two notes of every event, and finds one duplicate.
type threeWrites struct{ client.Tome }

func (threeWrites) Observe(context.Context, client.Event) (client.Observed, error) {
	note := client.FinalResult{Operation: client.Write, Memory: &client.Memory{Type: client.Note}}
	return client.Observed{
		FinalResult:  client.FinalResult{Operation: client.Write, Memory: &client.Memory{Type: client.Decision}},
		OtherResults: []client.FinalResult{note, note, {Operation: client.Duplicate, Memory: note.Memory}},
	}, nil
}

func TestObserveCountsNotesApart(t *testing.T) {
	const (
		event  = `{"session_id": "s", "event_id": "e", "sequence_no": 1, "actor": "user", "text": "Hello"}` + "\n"
		prompt = `{"type":"user","sessionId":"c","uuid":"u","message":{"content":"Hello"}}` + "\n"
	)
	for in, want := range map[string]string{
		event + event: "Read 2 events, which made 2 standing memories and 4 notes.\n",
		prompt:        "Read 1 event from the transcript, which made 1 standing memory and 2 notes.\n",
	} {
		var out strings.Builder
		a := &app{Process: Process{Stdout: &out, Stderr: &out}}
		if err := a.observe(t.Context(), conn.Local(threeWrites{}, "", func() {}), strings.NewReader(in)); err != nil || !strings.HasSuffix(out.String(), want) {
			t.Errorf("got %v and:\n%s\nwant it to end in %q", err, &out, want)
		}
	}
}
