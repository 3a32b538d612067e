package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/excerpt"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

const (
	maxFiles        = 8    // of one tool call, that memory is asked about
	maxAnchored     = 40   // memories of one file that are considered
	fileBytes       = 1600 // of what one tool call is given
	fileMemoryBytes = 500  // of one memory's text, in that
	// filePause is how long reads go without, after memory has failed to answer for one.
	filePause = time.Minute
)

// aboutFiles returns the memories that are anchored to an event's files, and that the agent
// has not had. Memory is asked about a file once, and a later read writes nothing.
func (r *Runner) aboutFiles(ctx context.Context, e event, here place) (text string, _ error) {
	paths := here.paths(e)
	if len(paths) == 0 {
		return "", nil
	}
	key := conversationKey(e.client, e.session, here.Target)
	seen, err := r.Queue.Get(ctx, key)
	if err != nil || r.Queue.Now().Before(seen.Paused) {
		return "", err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return seen.HasFile(e.agent, path) })
	if paths = paths[:min(len(paths), maxFiles)]; len(paths) == 0 {
		return "", nil
	}
	memories, askErr := ask(ctx, r, here, func(ctx context.Context, m Memory) ([]client.Memory, error) { return anchoredTo(ctx, m, paths) })
	// Tools run in parallel, so what is new is settled under the conversation's lock.
	err = r.Queue.Update(ctx, key, func(c *queue.Conversation) {
		if c.Name == "" {
			here.attach(c, e.session)
			c.Active = r.Queue.Now()
		}
		if askErr != nil {
			c.Paused = r.Queue.Now().Add(filePause)
			return
		}
		text = fileContext(slices.DeleteFunc(groupsOf(memories), func(g group) bool {
			return !slices.ContainsFunc(g, func(m client.Memory) bool { return !c.HasMemory(e.agent, m.ID) })
		}))
		c.Give(e.agent, paths, idsIn(text, memories))
	})
	return text, errors.Join(askErr, err)
}

// paths returns those of an event's files that are in the place, as memory names them.
func (p place) paths(e event) (paths []string) {
	root, _ := filepath.EvalSymlinks(p.Dir)
	for _, file := range e.files {
		name, _ := filepath.Abs(from(e.dir, file))
		name, _ = filepath.EvalSymlinks(name)
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if rel, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(rel) {
			paths = lists.With(paths, filepath.ToSlash(rel))
		}
	}
	return paths
}

func anchoredTo(ctx context.Context, m Memory, paths []string) (memories []client.Memory, _ error) {
	for _, path := range paths {
		list, err := m.ListMemories(ctx, client.ListMemoriesRequest{Path: path, Limit: maxAnchored})
		if err != nil && client.CodeOf(err) != client.CodeNotIndexed {
			return nil, err
		}
		about := func(m client.Memory) bool {
			return slices.ContainsFunc(m.Anchors, func(a client.Anchor) bool { return a.Path == path })
		}
		for _, g := range groupsOf(list.Memories) {
			if slices.ContainsFunc(g, about) { // an older envoy lists them all
				memories = append(memories, g...)
			}
		}
	}
	return memories, nil
}

// fileContext has the form of a pack, as the opening does. Each line names its file.
func fileContext(groups []group) string {
	var decisions, lessons []string
	for _, g := range groups {
		for i := range g {
			g[i].Text = excerpt.Clip(g[i].Text, fileMemoryBytes)
		}
		if g.has(client.Lesson) {
			lessons = append(lessons, g.entry())
		} else {
			decisions = append(decisions, g.entry())
		}
	}
	if len(groups) == 0 {
		return ""
	}
	decided := section("Decisions", decisions, fileBytes-len(section("Lessons", lessons, fileBytes/2)))
	return "# Tome pack\n" + decided + section("Lessons", lessons, fileBytes-len(decided))
}
