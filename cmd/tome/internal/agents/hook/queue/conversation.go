package queue

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/worktree"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

const (
	maxQueueBytes = 2 << 20 // of one conversation's items
	maxStamps     = 8
	// IdleTimeout is the silence after which a turn that never stopped is taken to be over.
	IdleTimeout = 30 * time.Minute
)

// A Target is a memory, and the folder that it is seen from.
type Target struct {
	Envoy   string `json:"envoy,omitempty"`   // as it names itself; empty for this machine
	Project string `json:"project,omitempty"` // empty for the folder's own
	Dir     string `json:"dir"`
}

// A Conversation is all that hooks keep of one, for one target. It is one file,
// so that its items and their numbering change together.
type Conversation struct {
	Key    string    `json:"-"`    // names its file
	Name   string    `json:"name"` // the client's
	Target Target    `json:"target"`
	Own    string    `json:"own,omitempty"` // the project that the folder implied
	Active time.Time `json:"active"`
	// Checkout is the id of the repository that was in the folder.
	Checkout string `json:"checkout,omitempty"`

	// Events are numbered as they leave, so that a lost one leaves no gap.
	Session string `json:"session,omitempty"`
	Sent    int64  `json:"sent"`
	Pending []Item `json:"pending,omitempty"`
	// Held are passes that followed a failure. They wait for the turn's reply,
	// which says what the fix was, since the judge looks only at earlier events.
	Held []Item `json:"held,omitempty"`

	// Prompt is the last event that could name a task. It has a session once it is
	// delivered. Its text is then in memory alone, where forgetting reaches it.
	Prompt client.EventRef `json:"prompt,omitzero"`
	// OldGoal is that text, as an earlier version kept it. It is dropped at the next write.
	OldGoal string `json:"goal,omitempty"`

	PackTries int      `json:"pack_tries,omitempty"`
	Unmatched []string `json:"unmatched,omitempty"` // the ids of prompts that nothing bore on
	CompileID string   `json:"compile_id,omitempty"`
	Turn      *Turn    `json:"turn,omitempty"`
	Failure   *Failure `json:"failure,omitempty"`

	// Questions are the ids of memories that the next prompt's context asks about.
	Questions []string `json:"doubts,omitempty"`

	// Unopened says that the conversation has started, and its opening waits for a prompt.
	Unopened bool `json:"unopened,omitempty"`
	// Given is what the agent has had, under "", and each subagent under its id.
	Given map[string]*Given `json:"given,omitempty"`
	// Paused is until when memory is not asked about files, since it failed to answer.
	Paused time.Time `json:"paused,omitzero"`
	// Stamps tell the last occurrences apart.
	Stamps []string `json:"stamps,omitempty"`
}

// A Turn lasts from a prompt to the agent's stop.
type Turn struct {
	Before *worktree.Snapshot `json:"before,omitempty"`
	Reply  string             `json:"reply,omitempty"`
	Tests  *TestRun           `json:"tests,omitempty"`  // the last run
	Tested *worktree.Snapshot `json:"tested,omitempty"` // what it ran on
}

// A TestRun is a shell command that ran tests, and its outcome.
type TestRun struct {
	Command string   `json:"command"`
	Run     []string `json:"run"` // the part of it that runs the tests
	Failed  bool     `json:"failed"`
}

// A Failure is a run of tests that no pass has yet followed.
type Failure struct {
	Run  []string           `json:"run"`
	Tree *worktree.Snapshot `json:"tree,omitempty"`
}

// An Item is an event or a task, waiting to be delivered.
type Item struct {
	ID    string             `json:"id"`
	At    time.Time          `json:"at"`
	Event *client.Event      `json:"event,omitempty"`
	Task  *client.TaskReport `json:"task,omitempty"`
}

// NewID returns a random id for an item.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

func (it Item) size() int {
	const overhead = 300
	if it.Task != nil {
		return overhead + len(it.Task.Goal) + len(it.Task.Summary) + len(strings.Join(it.Task.Files, `","`))
	}
	return overhead + len(it.Event.Text) + len(it.Event.History)
}

func (c *Conversation) items() []Item { return slices.Concat(c.Pending, c.Held) }

// Waiting reports whether anything has yet to be delivered.
func (c *Conversation) Waiting() bool { return len(c.Pending)+len(c.Held) > 0 }

// Release moves the held items to the end of the pending ones.
func (c *Conversation) Release() { c.Pending, c.Held = append(c.Pending, c.Held...), nil }

// Repeats notes an occurrence by its stamp, and reports whether it has been noted before.
func (c *Conversation) Repeats(stamp string) bool {
	if stamp == "" || slices.Contains(c.Stamps, stamp) {
		return stamp != ""
	}
	c.Stamps = lists.Last(append(c.Stamps, stamp), maxStamps)
	return false
}

// Renumber starts a new session. Besides making the numbers right again, that
// keeps a "yes" from accepting an older proposal than the one that was lost.
func (c *Conversation) Renumber() { c.Session, c.Sent = c.Name+"-"+NewID()[:6], 0 }

// trim keeps the conversation within its bounds, and returns an error if that drops items.
func (c *Conversation) trim(now time.Time) error {
	if now.Sub(c.Active) > IdleTimeout {
		c.Release()
	}
	size, keep := 0, 0
	for _, it := range slices.Backward(c.Pending) {
		if size += it.size(); size > maxQueueBytes || now.Sub(it.At) > maxAge {
			break
		}
		keep++
	}
	dropped := len(c.Pending) - keep
	if dropped == 0 {
		return nil
	}
	c.Pending = c.Pending[dropped:]
	c.Renumber()
	return fmt.Errorf("dropped the oldest %d of conversation %s, whose queue was too long or too old", dropped, c.Name)
}

// Delivered gives the references to an event the session that it went to.
func (c *Conversation) Delivered(event client.EventRef) {
	if c.Prompt.EventID == event.EventID {
		c.Prompt = event
	}
	for _, it := range c.Pending {
		if it.Task != nil && it.Task.Prompt != nil && it.Task.Prompt.EventID == event.EventID {
			*it.Task.Prompt = event
		}
	}
}
