package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/excerpt"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/packtext"
	"github.com/tome/tome/shared/text/prose"
)

// Clients cut a hook's context at about 10,000 characters.
const (
	openingBytes  = 6000
	overviewBytes = 2000 // of those
	maxListed     = 200  // memories of each type that are considered: more than can fit
)

// opening returns what a conversation starts with. It has the form of a pack, so that
// it is not taken for a new memory if it comes back in a prompt.
func opening(ctx context.Context, m Memory, memories []client.Memory) (string, error) {
	decisions, preferences := openingEntries(memories)
	overview, err := m.RecallProject(ctx, client.RecallProjectRequest{})
	if client.CodeOf(err) == client.CodeNotIndexed {
		err = nil
	}
	project := section("Files", overviewLines(overview), overviewBytes)
	room := openingBytes - len(project)
	preferred := section("Preferences", preferences, room/3)
	text := section("Decisions", decisions, room-len(preferred)) + preferred + project
	if text == "" {
		return "", err
	}
	return "# Tome pack\n" + text, err
}

func bullet(text string) string { return "- " + prose.OneLine(text) + "\n" }

// section returns a heading and the entries that fit in room bytes, or nothing. An
// entry is one or more bullets, which are kept or cut together.
func section(title string, entries []string, room int) string {
	heading, body, rest := "## "+title+"\n", "", ""
	if len(heading)+len(strings.Join(entries, "")) > room {
		rest = packtext.Cut + "\n"
	}
	for _, e := range entries {
		if len(heading)+len(body)+len(e)+len(rest) <= room {
			body += e
		}
	}
	if body+rest == "" {
		return ""
	}
	return heading + body + rest
}

func overviewLines(o client.Overview) (lines []string) {
	add := func(path, text string) {
		if text != "" {
			lines = append(lines, bullet(path+": "+excerpt.Clip(text, 240)+" [file]"))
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
	for _, c := range o.AllComponents() {
		add(c.Path+"/", c.Purpose)
	}
	return lines
}

// A group is memories that amend or may reverse one another, the newer first. It is
// given whole or not at all.
type group []client.Memory

// openingMemories returns the decisions and preferences, the most confirmed first. It leaves
// out the rules of the files that the client has loaded.
func openingMemories(ctx context.Context, m Memory, loaded string) (memories []client.Memory, _ error) {
	for _, t := range []client.MemoryType{client.Decision, client.Preference} {
		list, err := m.ListMemories(ctx, client.ListMemoriesRequest{Type: t, Opening: true, Loaded: loaded, Limit: maxListed})
		if err != nil {
			return nil, err
		}
		memories = append(memories, list.Memories...)
	}
	return memories, nil
}

// openingEntries returns the entries of a conversation's start. What the repository's
// files state comes last, since the agent can read that, and after it what is unreviewed.
func openingEntries(memories []client.Memory) (decisions, preferences []string) {
	groups := groupsOf(memories)
	for _, last := range []bool{false, true} {
		for _, g := range groups {
			switch {
			case (g.stated() || !g.reviewed()) != last:
			case g.has(client.Decision):
				decisions = append(decisions, g.entry())
			default:
				preferences = append(preferences, g.entry())
			}
		}
	}
	return decisions, preferences
}

// groupsOf gathers linked memories, each once and in the order given. A group takes
// the place of its first member, but what nobody has reviewed comes last, so that it crowds nothing out.
func groupsOf(memories []client.Memory) (groups []group) {
	links := map[string][]string{}
	for _, m := range memories {
		links[m.ID] = nil
	}
	for _, m := range memories {
		for _, id := range slices.Concat(m.ConflictsWith, m.Amends) {
			if _, listed := links[id]; listed {
				links[m.ID], links[id] = append(links[m.ID], id), append(links[id], m.ID)
			}
		}
	}
	place, given := map[string]int{}, map[string]bool{}
	for _, m := range memories {
		if _, placed := place[m.ID]; !placed {
			for ids := []string{m.ID}; len(ids) > 0; ids = ids[1:] {
				if _, placed := place[ids[0]]; !placed {
					place[ids[0]], ids = len(groups), append(ids, links[ids[0]]...)
				}
			}
			groups = append(groups, nil)
		}
		if !given[m.ID] {
			given[m.ID], groups[place[m.ID]] = true, append(groups[place[m.ID]], m)
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return lists.TrueFirst(a.reviewed(), b.reviewed()) })
	return groups
}

func (g group) reviewed() bool {
	return slices.ContainsFunc(g, func(m client.Memory) bool { return !m.Unreviewed })
}

func (g group) has(t client.MemoryType) bool {
	return slices.ContainsFunc(g, func(m client.Memory) bool { return m.Type == t })
}

// stated reports whether the repository's files state all of the group.
func (g group) stated() bool {
	return !slices.ContainsFunc(g, func(m client.Memory) bool { return !strings.HasPrefix(m.ID, "r") })
}

func (g group) entry() (lines string) {
	for _, m := range g {
		lines += bullet(m.Text + " [" + m.Tag() + "]")
	}
	return lines
}
