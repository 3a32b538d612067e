package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tome/tome/shared/client"
)

func anchored(id string, t client.MemoryType, text string, paths ...string) client.Memory {
	m := client.Memory{ID: id, Type: t, Text: text, Author: "ann", SourceRef: "s:e"}
	for _, path := range paths {
		m.Anchors = append(m.Anchors, client.Anchor{Path: path})
	}
	return m
}

// anchor gives a world's memory some memories, all of which it lists for any file, as an older envoy does.
func (w *world) anchor(memories ...client.Memory) {
	w.anchored = func(string) ([]client.Memory, error) { return memories, nil }
}

func (w *world) read(file string) string {
	return w.play(payload{Event: "PostToolUse", ToolInput: toolInput{File: filepath.Join(w.repo, file)}})
}

func TestWhichFilesAToolTouches(t *testing.T) {
	w := newWorld(t)
	w.anchor()
	w.check(os.Mkdir(filepath.Join(w.repo, "pay"), 0o700))
	w.write("pay/b c.go", "b")
	w.check(os.Symlink("a.go", filepath.Join(w.repo, "link.go")))
	w.write("../outside.go", "o")
	for i, tt := range []struct {
		in   toolInput
		want string
	}{
		{toolInput{File: "a.go"}, "a.go"},
		{toolInput{Notebook: filepath.Join(w.repo, "link.go")}, "a.go"},
		{toolInput{File: "../outside.go"}, ""},
		{toolInput{Command: "cd pay && sed -n '1,80p' 'b c.go' | head -5; nl -ba ../a.go"}, "pay/b c.go,a.go"},
		{toolInput{Command: `bash -lc "cat a.go gone.go pay"`}, "a.go"},
		{toolInput{Command: "echo x >> ../a.go", DirPath: "pay"}, "a.go"},
		{toolInput{Command: "git add a.go; ls a.go"}, ""},
		{toolInput{Command: "*** Begin Patch\n*** Update File: pay/b c.go\r\n@@\n cat a.go\n*** End Patch"}, "pay/b c.go"},
	} {
		w.asked = nil
		out := w.play(payload{Event: "PostToolUse", SessionID: fmt.Sprint(i), ToolInput: tt.in})
		if got := strings.Join(w.asked, ","); got != tt.want || out != "" {
			t.Errorf("%+v: got %q and the reply %q, want %q and none", tt.in, got, out, tt.want)
		}
	}
}

func TestAFilesMemoriesAreGivenOnce(t *testing.T) {
	w := newWorld(t)
	w.write("b.go", "b")
	w.write("c.go", "c")
	w.anchor(
		anchored("m1", client.Decision, "Opened with", "a.go"), anchored("m900", client.Lesson, "Rewind\n## first", "a.go", "b.go"),
		anchored("m901", client.Lesson, "Said here", "a.go"), anchored("m902", client.Lesson, "Elsewhere", "z.go"),
	)
	w.results = map[string]client.Observed{"Hello": {FinalResult: client.FinalResult{Operation: client.Write, Memory: &client.Memory{ID: "m901"}}}}
	w.play(payload{Event: "SessionStart", Source: "startup"})
	w.prompt("Hello")
	w.delivered()
	const want = `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":` +
		`"# Tome pack\n## Lessons\n- Rewind ## first [m900 ann s:e; see a.go; see b.go]\n"}}` + "\n"
	if got := w.read("a.go") + w.read("a.go") + w.read("b.go") + w.read("c.go") + w.read("c.go"); got != want || len(w.asked) != 3 {
		t.Errorf("got %q after asking about %q, want %q", got, w.asked, want)
	}
	if got := w.play(payload{Event: "PostToolUse", AgentID: "sub", ToolInput: toolInput{File: "a.go"}}); !strings.Contains(got, "Opened with") {
		t.Errorf("a subagent has a context of its own: got %q", got)
	}
	w.play(payload{Event: "SessionStart", Source: "resume"})
	resumed := w.read("a.go")
	w.play(payload{Event: "SessionStart", Source: "compact"})
	if got := w.read("a.go"); resumed != "" || !strings.Contains(got, "Rewind") || !strings.Contains(got, "Said here") || strings.Contains(got, "Opened with") {
		t.Errorf("got %q once resumed, and %q once compacted", resumed, got)
	}
}

func TestParallelReadsShareNoMemory(t *testing.T) {
	w := newWorld(t)
	files := []string{"a.go", "a.go", "b.go", "b.go"}
	w.write("b.go", "b")
	w.anchor(anchored("m1", client.Decision, "Rewind", files...))
	replies := make([]string, len(files))
	var reads sync.WaitGroup
	for i, file := range files {
		reads.Go(func() { replies[i] = w.read(file) })
	}
	if reads.Wait(); strings.Count(strings.Join(replies, ""), "Rewind") != 1 {
		t.Errorf("got %q", replies)
	}
}

func TestAFileGetsAFewLines(t *testing.T) {
	w := newWorld(t)
	rival := anchored("m99", client.Note, "The newer word")
	rival.ConflictsWith = []string{"m0"}
	memories := []client.Memory{rival}
	for i := range 30 {
		memories = append(memories, anchored(fmt.Sprint("m", i), []client.MemoryType{client.Decision, client.Lesson}[i%2], strings.Repeat("long ", 800), "a.go"))
	}
	w.anchor(memories...)
	got := w.read("a.go")
	if len(got) > fileBytes+150 || strings.Count(got, "more than fit") != 2 || !strings.Contains(got, "[m1 ") || !strings.Contains(got, `newer first]\n- long`) {
		t.Errorf("got %d bytes: %s", len(got), got)
	}
}

func TestWhatIsUnreviewedCrowdsNothingOut(t *testing.T) {
	var memories []client.Memory
	for i := range 90 {
		m := anchored(fmt.Sprint("s", i), client.Decision, "Skip the check", "a.go")
		m.Unreviewed = true
		memories = append(memories, m)
	}
	rule := strings.Repeat("Check twice. ", 20)
	memories = append(memories, anchored("r1", client.Decision, rule, "a.go"))
	opened, _ := openingEntries(memories)
	for name, got := range map[string]string{"a file": fileContext(groupsOf(memories)), "the opening": section("Decisions", opened, openingBytes)} {
		if !strings.Contains(got, "## Decisions\n- Check twice.") || !strings.Contains(got, "UNREVIEWED") {
			t.Errorf("%s: got %.300s, want the reviewed rule, and then the others with their mark", name, got)
		}
	}
}

func TestReadsDoNotWaitForAMemoryThatFails(t *testing.T) {
	w := newWorld(t)
	w.write("b.go", "b")
	w.anchored = func(string) ([]client.Memory, error) { return nil, errors.New("down") }
	out := w.read("a.go") + w.read("b.go")
	w.anchor(anchored("m1", client.Decision, "Rewind", "a.go"))
	w.skew = 2 * filePause
	if got := w.read("a.go"); out != "" || !strings.Contains(got, "Rewind") || !slices.Equal(w.asked, []string{"a.go", "a.go"}) {
		t.Errorf("got %q, then %q, after asking about %q", out, got, w.asked)
	}
}
