package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

// Clients cut a hook's context at about 10,000 characters or 2,500 tokens.
const (
	packTokens    = 1500
	briefBytes    = 6000
	overviewBytes = 2000 // of those
	listed        = 100  // memories of each type that are weighed
)

// pack compiles a conversation's pack, and notes it for the conversation's tasks.
func (r *Runner) pack(ctx context.Context, m Memory, key, goal string) (string, error) {
	compiled, err := m.Compile(ctx, client.CompileRequest{Goal: goal, BudgetTokens: packTokens})
	if err != nil {
		return "", err
	}
	err = r.Spool.update(ctx, key, func(c *conversation) { c.CompileID = compiled.CompileID })
	if len(compiled.Pack.Memories)+len(compiled.Pack.Files) == 0 {
		return "", err
	}
	return compiled.Text, err
}

// brief is what a conversation starts with. It has the form of a pack, so that it
// too is no memory if it comes back in a prompt.
func brief(ctx context.Context, m Memory) (string, error) {
	preferences, err := m.ListMemories(ctx, client.ListMemoriesRequest{Type: client.Preference, Limit: listed})
	if err != nil {
		return "", err
	}
	decisions, err := m.ListMemories(ctx, client.ListMemoriesRequest{Type: client.Decision, Limit: listed})
	if err != nil {
		return "", err
	}
	overview, err := m.RecallProject(ctx, client.RecallProjectRequest{})
	if client.CodeOf(err) == client.CodeNotIndexed {
		err = nil
	}
	project := section("Files", overviewLines(overview), overviewBytes)
	room := briefBytes - len(project)
	ways := section("Preferences", memoryLines(preferences.Memories), room/3)
	text := section("Decisions", memoryLines(decisions.Memories), room-len(ways)) + ways + project
	if text == "" {
		return "", err
	}
	return "# Tome pack\n" + text, err
}

// section returns a heading and the lines that fit in room bytes, or nothing.
func section(title string, lines []string, room int) string {
	heading, body := "## "+title+"\n", ""
	for _, line := range lines {
		if line = "- " + strings.Join(strings.Fields(line), " ") + "\n"; len(heading)+len(body)+len(line) <= room {
			body += line
		}
	}
	if body == "" {
		return ""
	}
	return heading + body
}

// memoryLines puts last what the repository's files state, which the agent can read.
func memoryLines(memories []client.Memory) []string {
	var said, stated []string
	for _, m := range memories {
		if line := m.Text + " [" + m.Tag() + "]"; strings.HasPrefix(m.ID, "r") {
			stated = append(stated, line)
		} else {
			said = append(said, line)
		}
	}
	return slices.Concat(said, stated)
}

func overviewLines(o client.Overview) (lines []string) {
	add := func(path, text string) {
		if text != "" {
			lines = append(lines, path+": "+clip(text, 240)+" [file]")
		}
	}
	add(cmp.Or(o.PurposeSource, "./"), o.Purpose)
	seen := map[string]bool{}
	for _, c := range o.Commands {
		if !seen[c.Kind] {
			seen[c.Kind] = true
			add(c.Source, strings.TrimSuffix(fmt.Sprintf("%s with `%s` in %s", c.Kind, c.Run, c.Dir), " in "))
		}
	}
	for _, c := range o.Conventions[:min(3, len(o.Conventions))] {
		if len(c.Evidence) > 0 {
			add(c.Evidence[0], c.Text)
		}
	}
	for _, c := range o.Components {
		add(c.Path+"/", c.Purpose)
	}
	return lines
}
