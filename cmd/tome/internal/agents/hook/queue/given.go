package queue

import (
	"maps"
	"slices"

	"github.com/tome/tome/shared/text/lists"
)

const (
	maxGiven  = 2000 // files, and memories, of one agent. Past that the oldest may be given again
	maxAgents = 32
)

// Given is what is in one agent's context.
type Given struct {
	Files    []string `json:"files,omitempty"`    // that memory has been asked about, as digests
	Memories []string `json:"memories,omitempty"` // their ids
}

func fileDigest(path string) string { return Key(path)[:12] }

// HasFile reports whether an agent has had what is known of a file.
func (c *Conversation) HasFile(agent, path string) bool {
	return c.Given[agent] != nil && slices.Contains(c.Given[agent].Files, fileDigest(path))
}

// HasMemory reports whether an agent has had a memory.
func (c *Conversation) HasMemory(agent, id string) bool {
	return c.Given[agent] != nil && slices.Contains(c.Given[agent].Memories, id)
}

// Give notes that an agent has had what is known of some files, and some memories.
func (c *Conversation) Give(agent string, paths, ids []string) {
	if len(paths)+len(ids) == 0 {
		return
	}
	if c.Given == nil {
		c.Given = map[string]*Given{}
	}
	if c.Given[agent] == nil {
		if len(c.Given) >= maxAgents {
			c.DropSubagents()
		}
		c.Given[agent] = &Given{}
	}
	g := c.Given[agent]
	g.Files = lists.Last(lists.With(g.Files, lists.Map(paths, fileDigest)...), maxGiven)
	g.Memories = lists.Last(lists.With(g.Memories, ids...), maxGiven)
}

// DropSubagents forgets what subagents have been given.
func (c *Conversation) DropSubagents() {
	maps.DeleteFunc(c.Given, func(agent string, _ *Given) bool { return agent != "" })
}
