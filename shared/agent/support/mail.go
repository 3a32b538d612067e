package support

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/mail"
	"slices"
	"strings"
	"unicode/utf8"

	mimemessage "github.com/emersion/go-message"
	"golang.org/x/net/html/charset"

	"github.com/tome/tome/shared/platform/helpdesk"
	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/lazy"
)

const maxMailDepth = 8 // of parts within parts

// mailbox finds an address in what is no well-formed field.
var mailbox = lazy.Regexp(`(?:mailto:)?([^\s<>\[\]():;,"]+@[^\s<>\[\]():;,"]+)`)

// parseMail reads an email as it was delivered or pasted. Text that has neither a
// sender nor a subject is all message.
func parseMail(ctx context.Context, text string) (t helpdesk.Ticket) {
	source := tidyHeader(text)
	// With an unknown charset or encoding there is an error, and also a message.
	if m, _ := mimemessage.Read(strings.NewReader(source)); m != nil {
		t.Requester, t.Subject = senderOf(m.Header), m.Header.Get("Subject")
		if decoded, err := encodedWords().DecodeHeader(t.Subject); err == nil {
			t.Subject = decoded
		}
		if t.Subject != "" || t.Requester != (helpdesk.Contact{}) {
			body, err := textOf(ctx, m, 0)
			_, params, _ := m.Header.ContentType()
			if _, raw, _ := strings.Cut(source, "\n\n"); err != nil && (params["boundary"] == "" || !strings.Contains(raw, "--"+params["boundary"])) {
				body = strings.TrimSpace(raw) // whoever pasted it had decoded it
			}
			text = cmp.Or(body, t.Subject)
		}
	}
	t.Messages = threadIn(text, t.Requester)
	return t
}

func encodedWords() *mime.WordDecoder {
	return &mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
}

// senderOf prefers Reply-To, since a contact form sends every customer's mail from one
// address. One that names a recipient is a mailing list's.
func senderOf(h mimemessage.Header) helpdesk.Contact {
	from, reply := contactIn(h.Get("From")), contactIn(h.Get("Reply-To"))
	named := mailbox().FindAllString(h.Get("From")+" "+h.Get("To")+" "+h.Get("Cc"), -1)
	if slices.ContainsFunc(named, func(address string) bool { return strings.EqualFold(address, reply.Email) }) {
		reply = helpdesk.Contact{}
	}
	for _, c := range []helpdesk.Contact{reply, from, contactIn(h.Get("Sender")), contactIn(h.Get("Return-Path"))} {
		if c.Email != "" {
			return c
		}
	}
	return from
}

// contactIn finds an address even where a client has written it in a way of its own.
func contactIn(value string) helpdesk.Contact {
	if all, err := (&mail.AddressParser{WordDecoder: encodedWords()}).ParseList(value); err == nil && len(all) > 0 {
		return helpdesk.Contact{Name: all[0].Name, Email: all[0].Address}
	}
	if at := mailbox().FindStringSubmatchIndex(value); at != nil {
		return helpdesk.Contact{Name: strings.Trim(value[:at[0]], ` "<[(`), Email: value[at[2]:at[3]]}
	}
	return helpdesk.Contact{Name: value}
}

// textOf returns the words of a mail or of one of its parts, without attached files.
// With an error comes what could be read, since a mail that was cut short has its beginning.
func textOf(ctx context.Context, m *mimemessage.Entity, depth int) (string, error) {
	kind, params, _ := m.Header.ContentType()
	if disposition, _, _ := m.Header.ContentDisposition(); disposition == "attachment" || depth > maxMailDepth {
		return "", nil
	}
	if parts := m.MultipartReader(); parts != nil {
		var texts []string
		for {
			part, err := parts.NextPart()
			if part == nil {
				if err == io.EOF { //nolint:errorlint // one that wraps it means that a boundary is missing
					err = nil
				}
				return strings.Join(texts, "\n\n"), err
			}
			if text, _ := textOf(ctx, part, depth+1); text != "" && kind == "multipart/alternative" {
				return text, nil // the plainest
			} else if text != "" {
				texts = append(texts, text)
			}
		}
	}
	if kind != "" && !strings.HasPrefix(strings.ToLower(kind), "text/") {
		return "", nil
	}
	body, err := io.ReadAll(m.Body)
	return wordsOf(ctx, body, kind, params["charset"]), err
}

func wordsOf(ctx context.Context, body []byte, kind, encoding string) string {
	// Text beyond ASCII that is valid UTF-8 has been converted by whoever pasted it.
	if !utf8.Valid(body) || utf8.RuneCount(body) == len(body) {
		if known, _ := charset.Lookup(encoding); known != nil {
			body, _ = known.NewDecoder().Bytes(body) // it replaces what it cannot decode
		}
	}
	if kind != "text/html" {
		return strings.TrimSpace(strings.ReplaceAll(string(body), "\r\n", "\n"))
	}
	page, _ := doctext.Read(ctx, "mail.html", append([]byte("<html>"), body...), nil) // one that is refused has no words
	var texts []string
	for _, chunk := range page.Chunks {
		texts = append(texts, chunk.Text)
	}
	return strings.Join(texts, "\n\n")
}
