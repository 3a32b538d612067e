package transcript

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
	"github.com/tome/tome/shared/client"
)

// An utterance is something said, before it has its place in a session.
type utterance struct {
	key  string // the transcript's own id for it, if it has one
	at   string
	text string
}

// A session numbers the events of one conversation.
type session struct {
	id       string
	root     string // of the repository that it is imported into
	count    int64
	seen     map[string]bool   // the keys of its events
	commands map[string]string // that are still running, by the id of their call
	held     utterance         // the reply that is final if the turn ends now
	failing  []string          // the run whose tests failed last, until they pass
	edited   []string          // the first files that were changed since
	ready    []client.Event
}

func newSession(agent, id, root string) *session {
	return &session{id: "transcript-" + agent + "-" + id, root: root, seen: map[string]bool{}, commands: map[string]string{}}
}

func (s *session) prompt(r utterance) {
	if r.text != "" && !s.seen[r.key] {
		s.endTurn()
		s.emit(client.User, client.Message, r)
	}
}

// reply takes what the assistant says, and holds it back unless it is final.
func (s *session) reply(r utterance, final bool) {
	if r.text = strings.TrimSpace(r.text); r.text != "" && !s.seen[r.key] {
		s.held = r
	}
	if final {
		s.endTurn()
	}
}

// call takes any tool call, with its command if it runs one.
func (s *session) call(id, command string) {
	s.dropReply()
	if command != "" {
		s.commands[id] = command
	}
}

// result takes what a call printed, which is an event if the call ran tests.
func (s *session) result(r utterance, failed bool) {
	command, running := s.commands[r.key]
	if !running {
		return
	}
	delete(s.commands, r.key)
	run, ok := hook.ReadTestRun(command, r.text, failed)
	switch {
	case !ok || s.seen[r.key]:
		return
	case run.Failed:
		s.failing, s.edited = run.Run, nil
	case s.failing != nil && !run.Settles(s.failing, s.edited):
		s.seen[r.key] = true
		return
	default:
		s.failing = nil
	}
	r.text, s.edited = run.Text(s.edited), nil
	s.emit(client.Tool, client.TestResult, r)
}

// edit takes a file that the agent changes while it works in dir.
func (s *session) edit(dir, file string) {
	if file != "" && !path.IsAbs(file) {
		file = path.Join(dir, file)
	}
	if fromRoot, ok := strings.CutPrefix(file, s.root+"/"); ok && s.root != "" {
		file = fromRoot
	} else {
		file = strings.TrimPrefix(file, dir+"/")
	}
	if s.failing != nil && file != "" && len(s.edited) < maxEdited && !slices.Contains(s.edited, file) {
		s.edited = append(s.edited, file)
	}
}

func (s *session) endTurn() {
	s.emit(client.Assistant, client.Message, s.held)
	s.dropReply()
}

func (s *session) dropReply() { s.held = utterance{} }

func (s *session) emit(actor client.Actor, kind client.EventKind, r utterance) {
	if r.text == "" || s.seen[r.key] {
		return
	}
	s.count++
	if r.key != "" {
		s.seen[r.key] = true
	}
	if _, err := time.Parse(time.RFC3339, r.at); err != nil {
		r.at = ""
	}
	if len(r.text) > client.MaxEventBytes {
		r.text = strings.ToValidUTF8(r.text[:client.MaxEventBytes], "")
	}
	// A digest, since a key may be long, or random enough to pass for a secret.
	id := sha256.Sum256([]byte(cmp.Or(r.key, "#"+strconv.FormatInt(s.count, 10))))
	s.ready = append(s.ready, client.Event{
		SessionID: s.id, EventID: fmt.Sprintf("%x", id[:6]), SequenceNo: s.count,
		Actor: actor, Kind: kind, ObservedAt: r.at, Text: r.text,
	})
}
