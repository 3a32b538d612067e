// Package transcript turns the transcripts of Claude Code, Codex and Qwen Code into events:
// what the user asked, the reply that ended each turn, and the results of tests.
//
// An event depends only on the lines up to the one that yields it. So a
// transcript that has grown yields the events that it did before, with the same
// ids and numbers, and then the new ones.
package transcript

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tome/tome/cmd/tome/internal/files/jsonl"
	"github.com/tome/tome/shared/client"
)

const maxEdited = 4

// A record is a line of any of the formats.
type record struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	claudeRecord
	qwenRecord
	Payload *codexPayload `json:"payload"`
}

// Recognize reports whether a line belongs to a transcript. No event does.
func Recognize(raw jsonl.Raw) bool {
	line := jsonl.Decode[struct {
		Type, SessionID, LeafUUID, MessageID string
		Payload, Actor                       json.RawMessage
	}](raw.Abridged())
	v := line.Value
	return line.Err == nil && v.Actor == nil && v.Type != "" && (v.SessionID+v.LeafUUID+v.MessageID != "" || v.Payload != nil)
}

// A Reader takes the lines of a transcript in order, or of several in turn.
type Reader struct {
	root   string
	qwen   map[string]*qwen
	claude map[string]*session // by id: a resumed transcript starts with lines of the one before
	codex  *codex
	last   *session
}

// NewReader returns a Reader that has seen no line. Edited files are named from root, if they are in it.
func NewReader(root string) *Reader {
	return &Reader{root: root, claude: map[string]*session{}, qwen: map[string]*qwen{}}
}

// Read returns the events that a line completes. After an error, which is about
// that line alone, the next line may follow.
func (r *Reader) Read(raw jsonl.Raw) ([]client.Event, error) {
	line := jsonl.Decode[record](raw.Abridged())
	// The formats use a field's name for other things in records of no interest.
	if _, drift := errors.AsType[*json.UnmarshalTypeError](line.Err); line.Err != nil && !drift {
		return nil, fmt.Errorf("passed over, as it is cut off, damaged or too long: %w", line.Err)
	}
	switch rec := line.Value; {
	case rec.Payload != nil:
		if rec.Type == "session_meta" && !r.codex.descendsFrom(rec.Payload) {
			r.codex = newCodex(rec.Payload, r.root)
		}
		if r.codex == nil {
			return nil, errors.New("passed over, as no session_meta line has named its session")
		}
		r.last = r.codex.session
		r.codex.read(rec)
	case rec.SessionID != "" && (rec.Provenance != "" || rec.Message.Parts != nil || r.qwen[rec.SessionID] != nil):
		if r.qwen[rec.SessionID] == nil {
			r.qwen[rec.SessionID] = &qwen{session: newSession("qwen", rec.SessionID, r.root)}
		}
		r.last = r.qwen[rec.SessionID].session
		r.qwen[rec.SessionID].read(rec)
	case rec.SessionID != "":
		if r.claude[rec.SessionID] == nil {
			r.claude[rec.SessionID] = newSession("claude", rec.SessionID, r.root)
		}
		r.last = r.claude[rec.SessionID]
		readClaude(r.last, rec)
	default:
		return nil, nil
	}
	events := r.last.ready
	r.last.ready = nil
	return events, nil
}

// Unfinished reports whether the lines so far end in a reply that is held back,
// because a tool call may yet follow it.
func (r *Reader) Unfinished() bool { return r.last != nil && r.last.held.text != "" }
