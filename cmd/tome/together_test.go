package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tome/tome/localrun/mock/dashscope"
	"github.com/tome/tome/shared/client"
)

// together starts the commands at once, and wants each to succeed.
func (d desk) together(commands []*exec.Cmd) {
	d.t.Helper()
	for _, cmd := range commands {
		d.must(cmd.Start())
	}
	for _, cmd := range commands {
		if err := cmd.Wait(); err != nil {
			d.t.Errorf("%v: %v", cmd.Args, err)
		}
	}
}

// observing returns a command that sends what a user said, as a session's events.
func (d desk) observing(session string, texts ...string) *exec.Cmd {
	var events strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&events, `{"session_id":%q,"event_id":%d,"sequence_no":%[2]d,"actor":"user","text":%q}`+"\n", session, i+1, text)
	}
	cmd := d.command("observe")
	cmd.Stdin = strings.NewReader(events.String())
	return cmd
}

func (d desk) withModel(mock http.Handler) desk {
	server := httptest.NewServer(mock)
	d.t.Cleanup(server.Close)
	d.env = append(slices.Clone(d.env), "QWEN_BASE_URL="+server.URL+dashscope.BasePath)
	return d
}

func (d desk) memories() []client.Memory {
	var listed client.Memories
	d.run(&listed, "memory", "list", "--all")
	return slices.DeleteFunc(listed.Memories, func(m client.Memory) bool { return !strings.HasPrefix(m.ID, "m") })
}

func TestSixteenProcessesWriteToANewStoreWhileItIsIndexed(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	for i := range 200 {
		d.repo.Write(fmt.Sprintf("p%d/a.go", i), fmt.Sprintf("package p\n\nfunc F%d() {}\n", i))
	}
	d.repo.Commit("Add packages")
	commands := []*exec.Cmd{d.command("refresh")}
	var texts []string
	for name := range strings.FieldsSeq("billing search uploads invoices refunds coupons ledger shipping catalog reviews alerts exports reports backups sessions avatars") {
		texts = append(texts, "Keep "+name+" in its own package")
		commands = append(commands, d.command("remember", texts[len(texts)-1]))
	}
	d.together(commands)
	stored := d.memories()
	for _, text := range texts {
		if !slices.ContainsFunc(stored, func(m client.Memory) bool { return m.Text == text }) {
			t.Errorf("%q was acknowledged, and is not among %d memories", text, len(stored))
		}
	}
	var refreshed client.Refresh
	if d.run(&refreshed, "refresh"); refreshed.Extracted != 0 || refreshed.Files <= 200 {
		t.Errorf("got %+v, want every file indexed already", refreshed)
	}
}

func TestTenProcessesSendOneEvent(t *testing.T) {
	t.Parallel()
	d, mock := newDesk(t), dashscope.New(dashscope.Config{})
	d.run(new(client.Refresh), "refresh")
	var commands []*exec.Cmd
	for modelled := d.withModel(mock); len(commands) < 10; {
		commands = append(commands, modelled.observing("s", "Retry uploads 3 times"))
	}
	d.together(commands)
	if got, calls := d.memories(), mock.Stats().Chats; len(got) != 1 || calls != 1 {
		t.Errorf("got %+v after %d model calls, want one of each", got, calls)
	}
}

func TestStatusShowsWhatAModelLeftUndone(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	d := newDesk(t)
	d.run(new(client.Refresh), "refresh")
	modelled := d.withModel(dashscope.New(dashscope.Config{Refuse: func(string) *dashscope.Refusal {
		if mended.Load() {
			return nil
		}
		return &dashscope.Refusal{Status: http.StatusTooManyRequests, Code: "insufficient_quota", Message: "You exceeded your current quota."}
	}}))
	waits := func() bool {
		var status client.Status
		modelled.run(&status, "status")
		return slices.ContainsFunc(status.Jobs, func(j client.Job) bool { return j.Kind == "judge" })
	}
	d.must(modelled.observing("s", "Retry uploads 3 times").Run())
	if !waits() {
		t.Error("status does not show the judgment that waits")
	}
	mended.Store(true)
	modelled.run(new(client.Refresh), "refresh")
	if got := d.memories(); waits() || len(got) != 1 || !strings.HasPrefix(got[0].MadeBy, "qwen") {
		t.Errorf("got %+v, want one memory that the model has judged, and no job", got)
	}
}

func TestObserveWaitsOutTheRateLimit(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.run(new(client.Refresh), "refresh")
	d.env = append(d.env, "TOME_RATE_LIMIT=60")
	remote := d.remote()
	d.must(remote.observing("s", append(slices.Repeat([]string{"ok"}, 63), "From now on, we must always retry failed charges 3 times")...).Run())
	if got := d.memories(); len(got) != 1 {
		t.Errorf("got %+v, want the last event's decision", got)
	}
}
