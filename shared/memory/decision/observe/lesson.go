package observe

import (
	"context"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/judge"
)

// AfterEdits follows the command that heads a pass of tests, and is followed by the files that
// were edited since they failed, parted by commas. The lesson is anchored to those.
const AfterEdits = " # after edits to "

// editedIn returns anchors to the files that a pass names, as far as the place's code has them.
func (o *Observer) editedIn(ctx context.Context, at memory.Place, e event) ([]client.Anchor, error) {
	command, _, _ := strings.Cut(e.Text, "\n")
	_, list, ok := strings.Cut(command, AfterEdits)
	if !ok || e.Kind != client.TestResult {
		return nil, nil
	}
	paths := strings.Split(list, ", ")
	if strings.HasSuffix(list, "…") { // the last was cut short
		paths = paths[:len(paths)-1]
	}
	return o.Decisions.Anchorable(ctx, e.placeIn(at), paths)
}

// taughtBefore makes a lesson a duplicate of the one that its conversation drew from the same
// failure in another session. A conversation that hooks recorded may be imported too, and
// the two sessions seldom tell of the remedy in the same words.
func (p *part) taughtBefore(v *decision.View, j *judge.Verdict) error {
	failure, _, _ := strings.Cut(p.probe.Text, ", this made it pass: ")
	for _, c := range p.Candidates {
		if c.Type != client.Lesson {
			continue
		}
		old, err := decision.Load(v.Index, c.ID)
		if err != nil {
			return err
		}
		if old != nil && strings.HasPrefix(old.Text, failure) && old.Session != p.origin.Session &&
			decision.Conversation(old.Author, old.Session) == decision.Conversation(v.Reader.Name, p.origin.Session) {
			*j = judge.Verdict{Relation: judge.Duplicate, Type: client.Lesson, Targets: []string{c.ID}, Reason: "this conversation has taught it already"}
			break
		}
	}
	return nil
}
