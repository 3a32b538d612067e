package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/shared/client"
)

// A world is a repository, a queue, and a memory that numbers as an envoy does.
// Its hooks only note their jobs.
type world struct {
	*Runner
	t    *testing.T
	repo string

	mu      sync.Mutex
	skew    time.Duration
	jobs    []Job
	targets []queue.Target
	last    map[string]int64
	events  []client.Event
	tasks   []client.TaskReport
	refuse  func(client.Event) error
	answer  func() // runs when the agent is waiting
	indexed int

	asked    []string // the files that memories were listed for
	anchored func(path string) ([]client.Memory, error)
	results  map[string]client.Observed // by the event's text
	memories map[string]client.Memory
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, repo: t.TempDir(), last: map[string]int64{}, answer: func() {}}
	w.Runner = &Runner{
		Queue: queue.Queue{Dir: filepath.Join(t.TempDir(), "hooks"), Now: func() time.Time { return time.Now().Add(w.skew) }},
		Connect: func(_ context.Context, to queue.Target, use func(Memory) error) error {
			w.note(func() { w.targets = append(w.targets, to) })
			return use(w)
		},
		Detach: func(job Job, _ string) error {
			w.note(func() { w.jobs = append(w.jobs, job) })
			return nil
		},
	}
	w.git("init", "-q", "-b", "main")
	w.write("a.go", "a")
	w.commit()
	return w
}

func (w *world) note(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) git(args ...string) {
	w.t.Helper()
	cmd := exec.Command("git", append([]string{"-C", w.repo, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Env = append(withoutRepository(os.Environ()), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		w.t.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func (w *world) commit() { w.git("add", "-A"); w.git("commit", "-qm", "Change") }

func (w *world) write(name, text string) {
	w.check(os.WriteFile(filepath.Join(w.repo, name), []byte(text), 0o600))
}

// play fires one of Claude Code's hooks, and returns its output.
func (w *world) play(p payload) string { return w.playAs("claude", p) }

func (w *world) playAs(clientName string, p payload) string {
	if p.SessionID == "" {
		p.SessionID = "s"
	}
	p.Dir = w.repo
	data, _ := json.Marshal(p)
	var out bytes.Buffer
	w.Agent(w.t.Context(), clientName, bytes.NewReader(data), &out)
	return out.String()
}

func (w *world) prompt(text string) string {
	return w.play(payload{Event: "UserPromptSubmit", Prompt: text})
}

func (w *world) stop(reply string) { w.play(payload{Event: "Stop", LastReply: reply}) }

func (w *world) test(command string, passes bool) {
	p := payload{Event: "PostToolUse", ToolInput: toolInput{Command: command}}
	if !passes {
		p.Event, p.Error = "PostToolUseFailure", "FAIL"
	}
	w.play(p)
}

// delivered flushes, and returns the texts that have arrived.
func (w *world) delivered() (texts []string) {
	w.t.Helper()
	w.check(w.Flush(w.t.Context()))
	for _, e := range w.events {
		texts = append(texts, e.Text)
	}
	return texts
}

func (w *world) status() queue.Status {
	w.t.Helper()
	status, err := w.Queue.Status(w.t.Context())
	w.check(err)
	return status
}

func (w *world) Observe(_ context.Context, e client.Event) (_ client.Observed, err error) {
	w.note(func() {
		for _, seen := range w.events {
			if seen == e {
				return
			}
		}
		if e.SequenceNo != w.last[e.SessionID]+1 {
			err = client.Errorf(client.CodeSequenceGap, "a gap")
			return
		}
		if w.refuse != nil {
			err = w.refuse(e)
		}
		if err == nil || client.CodeOf(err) == client.CodeInternal { // that is, the reply was lost
			w.last[e.SessionID]++
			w.events = append(w.events, e)
		}
	})
	return w.results[e.Text], err
}

func (w *world) ListEvents(_ context.Context, req client.ListEventsRequest) (list client.Events, _ error) {
	w.note(func() {
		for _, e := range w.events {
			if e.SessionID == req.SessionID {
				list.Events = append(list.Events, client.RawEvent{EventID: e.EventID, Text: e.Text})
			}
		}
	})
	return list, nil
}

func (w *world) ShowMemory(_ context.Context, req client.MemoryRequest) (client.Memory, error) {
	m, ok := w.memories[req.ID]
	if !ok {
		return m, client.Errorf(client.CodeNotFound, "no such memory")
	}
	return m, nil
}

func (w *world) LogTask(_ context.Context, report client.TaskReport) (client.Task, error) {
	w.note(func() { w.tasks = append(w.tasks, report) })
	return client.Task{}, nil
}

func (w *world) Compile(_ context.Context, req client.CompileRequest) (client.Compiled, error) {
	if w.answer(); !req.Temporary {
		w.t.Error("a pack would be kept for ever")
	}
	if strings.Contains(req.Goal, "weather") {
		return client.Compiled{Text: "nothing known"}, nil
	}
	return client.Compiled{CompileID: queue.Key("a") + queue.Key("b") + queue.Key("c")[:16], Text: "pack for " + req.Goal, Pack: client.Pack{Files: make([]client.PackedFile, 1)}}, nil
}

func (w *world) ListMemories(_ context.Context, req client.ListMemoriesRequest) (list client.Memories, _ error) {
	if req.Path != "" {
		w.note(func() { w.asked = append(w.asked, req.Path) })
		memories, err := w.anchored(req.Path)
		return client.Memories{Memories: memories}, err
	}
	if !req.Opening {
		w.t.Error("memories were not asked for in their opening order")
	}
	for i := range req.Limit {
		if req.Type == client.Preference {
			i += req.Limit
		}
		list.Memories = append(list.Memories, client.Memory{ID: fmt.Sprint("m", i+1), Type: req.Type, Author: "ann", SourceRef: "s:e", Text: "A " + string(req.Type) + " of some length, as such things go,\nand on two lines", Scope: client.MemoryScope{Branch: "f"}})
	}
	return list, nil
}

func (w *world) RecallProject(context.Context, client.RecallProjectRequest) (client.Overview, error) {
	return client.Overview{Purpose: "Sells books", PurposeSource: "README.md"}, nil
}

func (w *world) Refresh(_ context.Context, req client.RefreshRequest) (client.Refresh, error) {
	if !req.NoModel {
		w.t.Error("a refresh may call the model")
	}
	w.note(func() { w.indexed++ })
	return client.Refresh{}, nil
}
