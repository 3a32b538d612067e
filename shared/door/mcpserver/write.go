package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/tome/tome/shared/client"
)

type rememberArgs struct {
	Text       string            `json:"text,omitempty" jsonschema:"Stands alone, with the reason"`
	Confirm    string            `json:"confirm,omitempty" jsonschema:"A note's id, in place of text"`
	Type       client.MemoryType `json:"type,omitempty"`
	Anchors    []string          `json:"anchors,omitempty" jsonschema:"path or path#symbol"`
	Supersedes []string          `json:"supersedes,omitempty" jsonschema:"Memory ids"`
	inProject
}

func remember(ctx context.Context, tome client.Tome, scope client.Scope, args rememberArgs) (string, error) {
	if isEmpty(args.Text) && args.Confirm == "" {
		return "", client.Errorf(client.CodeInvalid, "give a text to remember, or a note's id as confirm")
	}
	req := client.RememberRequest{Scope: scope, Text: args.Text, Confirm: args.Confirm, Type: args.Type, Supersedes: args.Supersedes, ByAgent: true}
	for _, place := range args.Anchors {
		req.Anchors = append(req.Anchors, client.ParseAnchor(place))
	}
	observed, err := tome.Remember(ctx, req)
	if err != nil {
		return "", err
	}
	result := observed.FinalResult
	m := result.Memory
	if m == nil {
		return line("Nothing was stored: "+result.Reason, noteTokens), nil
	}
	did, advice := "Already known as "+m.ID, when(m.ByAgent, conflictNote(*m)) // a person's was only repeated
	superseding := labelled("superseding", strings.Join(result.SupersededMemoryIDs, ", "))
	switch {
	case args.Confirm != "":
		did, advice = joined(", ", m.ID+" now stands as a "+string(m.Type), superseding), conflictNote(*m)
		if len(args.Supersedes) == 0 && advice != "" {
			advice = fmt.Sprintf("It may reverse %s, which still holds. If the user meant that, confirm it again with supersedes.", conflictIDs(*m))
		}
	case result.Operation == client.Write:
		did = joined(", ", "Stored as "+m.ID+", an agent's", superseding)
	}
	r := reply{head: did + ". " + atCommit(m.Commit), note: joined(" ", advice, sharingNote(*m), observed.Notice)}
	r.list("Memory", shortMemoryLine(*m))
	r.list("Near memories, which still hold (if it replaces one, remember it again with supersedes)", each(observed.Near, shortMemoryLine)...)
	return r.within(recallBudget), nil
}

// sharingNote has the agent pass an offer on, since nothing is shared unasked.
func sharingNote(m client.Memory) string {
	offer := "tell the user that `tome memory share " + m.ID + "` gives it to the team."
	return when(m.Unshared == client.ReplacesHere, "It replaces a shared memory only locally; "+offer) +
		when(m.Unshared == client.WorthSharing, "It is not shared; "+offer)
}

func conflictIDs(m client.Memory) string { return clip(strings.Join(m.ConflictsWith, ", "), 40) }

func conflictNote(m client.Memory) string {
	if len(m.ConflictsWith) == 0 {
		return ""
	}
	return fmt.Sprintf("It did not replace %s, which still holds: the conflict is for a person to settle. "+
		"Tell the user, who can run `tome memory confirm %s --over %s`, or the reverse.", conflictIDs(m), m.ID, m.ConflictsWith[0])
}

type logTaskArgs struct {
	Name      string            `json:"name"`
	Status    client.TaskStatus `json:"status"`
	Summary   string            `json:"summary,omitempty"`
	Files     []string          `json:"files,omitempty" jsonschema:"Changed paths"`
	CompileID string            `json:"compile_id,omitempty"`
	inProject
}

func logTask(ctx context.Context, tome client.Tome, scope client.Scope, args logTaskArgs) (string, error) {
	t, err := tome.LogTask(ctx, client.TaskReport{
		Attempt: client.Attempt{Scope: scope, Name: args.Name, Summary: args.Summary, Files: args.Files, CompileID: args.CompileID},
		Status:  args.Status,
	})
	if err != nil {
		return "", err
	}
	r := reply{head: "Logged. " + atCommit(t.Commit)}
	r.list("Task", taskLine(t))
	return r.within(recallBudget), nil
}
