package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/tome/tome/shared/client"
)

type rememberArgs struct {
	Text       string            `json:"text" jsonschema:"Stands alone, with the reason"`
	Type       client.MemoryType `json:"type,omitempty"`
	Anchors    []string          `json:"anchors,omitempty" jsonschema:"path or path#symbol"`
	Supersedes []string          `json:"supersedes,omitempty" jsonschema:"Memory ids"`
	inProject
}

func remember(ctx context.Context, tome client.Tome, scope client.Scope, args rememberArgs) (string, error) {
	req := client.RememberRequest{Scope: scope, Text: args.Text, Type: args.Type, Supersedes: args.Supersedes, ByAgent: true}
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
	did := "Already known as " + m.ID
	if result.Operation == client.Write {
		did = joined(", ", "Stored as "+m.ID+", an agent's", labelled("superseding", strings.Join(result.SupersededMemoryIDs, ", ")))
	}
	r := reply{head: did + ". " + atCommit(m.Commit), note: joined(" ", conflictNote(*m), observed.Notice)}
	shown := *m
	shown.Text = abridge(m.Text)
	r.list("Memory", memoryLine(shown))
	return r.within(recallBudget), nil
}

func conflictNote(m client.Memory) string {
	if len(m.ConflictsWith) == 0 || !m.ByAgent { // a person's, which the agent only repeated
		return ""
	}
	return fmt.Sprintf("It did not replace %s, which still holds: the conflict is for a person to settle. "+
		"Tell the user, who can run `tome memory confirm %s --over %s`, or the reverse.", clip(strings.Join(m.ConflictsWith, ", "), 40), m.ID, m.ConflictsWith[0])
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
