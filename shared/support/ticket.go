package support

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"net/mail"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/helpdesk"
	"github.com/tome/tome/shared/plaintext"
	"github.com/tome/tome/shared/redact"
)

const (
	maxTicketBytes  = 1 << 20 // of one that is given as text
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
		Subject: clip(strings.Join(strings.Fields(t.Subject), " "), maxSubjectBytes), Name: clip(t.Requester.Name, maxSubjectBytes),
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

// answered reports whether staff have had the last public word.
func (t thread) answered() bool {
	for _, m := range slices.Backward(t.Messages) {
		if m.From != note {
			return m.From == staff
		}
	}
	return false
}

// parseTicket reads a ticket that a person saved: JSON, or a customer's message
// under optional From and Subject lines.
func parseTicket(given string) (t helpdesk.Ticket, err error) {
	if len(given) > maxTicketBytes {
		return t, client.Errorf(client.CodeTooLarge, "a ticket has at most %d KiB", maxTicketBytes>>10)
	}
	data, err := plaintext.Decode([]byte(given))
	if err != nil {
		return t, invalid("the ticket is not text: %v", err)
	}
	if text := unwrapJSON(strings.TrimSpace(string(data))); !strings.HasPrefix(text, "{") {
		t = parseText(text)
	} else if t, err = parseJSON(text); err != nil {
		return t, invalid("the ticket's JSON cannot be read: %v", err)
	}
	i := slices.IndexFunc(t.Messages, func(m helpdesk.Message) bool { return m.FromCustomer && m.Public && strings.TrimSpace(m.Text) != "" })
	if i < 0 {
		return t, invalid("the ticket holds no message from the customer; in JSON, give a description, or messages with text and from_customer")
	}
	first, _, _ := strings.Cut(strings.TrimSpace(t.Messages[i].Text), "\n")
	t.Subject = cmp.Or(strings.TrimSpace(t.Subject), first)
	return t, nil
}

// unwrapJSON takes a ticket out of a code fence, or from under a comment. Read as
// text, its internal notes would pass for the customer's words.
func unwrapJSON(text string) string {
	inner := strings.TrimSuffix(text, "```")
	for strings.HasPrefix(inner, "```") || strings.HasPrefix(inner, "//") {
		_, inner, _ = strings.Cut(inner, "\n")
		inner = strings.TrimSpace(inner)
	}
	if t, err := parseJSON(inner); err == nil && len(t.Messages) > 0 {
		return inner
	}
	return text
}

func parseText(text string) (t helpdesk.Ticket) {
	for {
		line, rest, _ := strings.Cut(text, "\n")
		switch name, value, _ := strings.Cut(line, ":"); strings.ToLower(name) {
		case "subject":
			t.Subject = value
		case "from":
			t.Requester.Name = strings.TrimSpace(value)
			if from, err := mail.ParseAddress(value); err == nil {
				t.Requester = helpdesk.Contact{Name: from.Name, Email: from.Address}
			}
		default:
			t.Messages = []helpdesk.Message{{Text: cmp.Or(text, t.Subject), FromCustomer: true, Public: true}}
			return t
		}
		text = strings.TrimSpace(rest)
	}
}

// parseJSON takes a message of staff for a note unless it is marked public.
func parseJSON(text string) (helpdesk.Ticket, error) {
	var file struct {
		Subject     string           `json:"subject"`
		Description string           `json:"description"`
		Requester   helpdesk.Contact `json:"requester"`
		Messages    []struct {
			Text         string `json:"text"`
			FromCustomer bool   `json:"from_customer"`
			Public       bool   `json:"public"`
		} `json:"messages"`
	}
	err := json.Unmarshal([]byte(text), &file)
	t := helpdesk.Ticket{Subject: file.Subject, Requester: file.Requester}
	if file.Description != "" {
		t.Messages = []helpdesk.Message{{Text: file.Description, FromCustomer: true, Public: true}}
	}
	for _, m := range file.Messages {
		t.Messages = append(t.Messages, helpdesk.Message{Text: m.Text, FromCustomer: m.FromCustomer, Public: m.Public || m.FromCustomer})
	}
	return t, err
}
