package support

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/platform/helpdesk"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

const (
	maxSubjectBytes = 200
	maxMessageBytes = 4 << 10
	maxThreadBytes  = 32 << 10
	maxMessages     = 300
)

// A thread is a ticket as a run records it: bounded, and without addresses.
type thread struct {
	Subject  string    `json:"subject"`
	Name     string    `json:"customer,omitempty"`
	Language string    `json:"language,omitempty"`
	Messages []message `json:"messages"`
	Files    int       `json:"files,omitempty"`
	// Version is spelled so that redaction never takes it for a phone number.
	Version string `json:"version,omitempty"`
}

// A message is by the customer, by staff, or an internal note.
type message struct {
	From speaker `json:"from"`
	Text string  `json:"text"`
}

type speaker string

const (
	customer speaker = "customer"
	staff    speaker = "staff"
	note     speaker = "internal_note"
)

// A reading is an attachment as text, or why it could not be read.
type reading struct {
	Name   string `json:"name"`
	Text   string `json:"text,omitempty"`
	Unread string `json:"unread,omitempty"`
}

func threadOf(t helpdesk.Ticket) thread { return boundedThread(t, maxThreadBytes) }

// boundedThread shortens the longest messages until the thread fits.
func boundedThread(t helpdesk.Ticket, budget int) thread {
	th := thread{
		Subject: clip(prose.OneLine(t.Subject), maxSubjectBytes), Name: clip(t.Requester.Name, maxSubjectBytes),
		Language: clip(t.Requester.Language, maxSubjectBytes), Version: "v" + hex.EncodeToString([]byte(t.Version)),
	}
	messages := t.Messages
	if n := len(messages); n > maxMessages {
		messages = slices.Concat(messages[:1], messages[n-maxMessages+1:])
	}
	limit := maxMessageBytes
	for size(messages, limit) > budget {
		limit = limit * 3 / 4
	}
	for _, m := range messages {
		from := staff
		if !m.Public {
			from = note
		} else if m.FromCustomer {
			from = customer
			th.Files += len(m.Attachments)
		}
		th.Messages = append(th.Messages, message{from, clip(m.Text, limit)})
	}
	return th
}

func size(messages []helpdesk.Message, limit int) (bytes int) {
	for _, m := range messages {
		bytes += min(len(m.Text), limit)
	}
	return bytes
}

// clip redacts before it cuts, since half a secret is not recognised.
func clip(text string, limit int) string {
	text = redact.String(strings.TrimSpace(text))
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

func (t thread) version() string {
	version, _ := hex.DecodeString(strings.TrimPrefix(t.Version, "v")) // a damaged one matches no ticket
	return string(version)
}

// by returns what one side wrote, the oldest first.
func (t thread) by(from speaker) (texts []string) {
	for _, m := range t.Messages {
		if m.From == from {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// problem is the subject and the customer's words, the latest first.
func (t thread) problem() string {
	said := t.by(customer)
	slices.Reverse(said)
	return clip(t.Subject+"\n"+strings.Join(said, "\n"), maxMessageBytes/2)
}

// latest is what the customer wrote last, or the subject if that is all.
func (t thread) latest() string {
	said := append([]string{""}, t.by(customer)...)
	return cmp.Or(said[len(said)-1], t.Subject)
}

// wroteBack reports whether the customer's last word follows a reply that put no question to them, and neither asks
// anything nor brings up a topic afresh. In whatever words, that is thanks or a report that the reply did not help.
func (t thread) wroteBack(topic string) bool {
	since := ""
	for i, m := range slices.Backward(t.Messages) {
		switch m.From {
		case customer:
			since += m.Text + "\n"
		case staff:
			fresh := answer.TermsOf(topic).Without(thread{Messages: t.Messages[:i]}.by(customer)...)
			return since != "" && !answer.Asks(since) && fresh.Shared(answer.TermsOf(since)) == 0 && !slices.ContainsFunc(sentences(m.Text), awaitsAnswer)
		}
	}
	return false
}

// private reports whether the ticket is only notes. The customer has then not seen its subject either.
func (t thread) private() bool { return len(t.by(note)) == len(t.Messages) }

// answered reports whether staff have had the last public word.
func (t thread) answered() bool {
	for _, m := range slices.Backward(t.Messages) {
		if m.From != note {
			return m.From == staff
		}
	}
	return false
}
