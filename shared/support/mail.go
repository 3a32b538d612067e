package support

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/tome/tome/shared/helpdesk"
	"github.com/tome/tome/shared/internal/document"
)

const maxMailDepth = 8 // of parts within parts

var (
	// banner is what a mailbox file, or a client that forwards, puts above a header.
	banner = lazy(`(?i)\A(?:From \S+ \w{3} \w{3} .*|-{2,}.*-{2,}|Begin forwarded message:)\s*\n`)
	field  = lazy(`^([A-Za-z][\w-]*|发件人|收件人|抄送|主题|日期|发送时间)[:：](.*)`)
	// shownField is one that a mail client shows, and rawField one that only a mail's source has.
	shownField = lazy(`(?i)^(?:from|sender|reply-to|to|cc|bcc|date|sent|subject|importance|x-.*)$`)
	rawField   = lazy(`(?im)^(?:return-path|received|delivered-to|message-id|mime-version|content-type):`)
	mailbox    = lazy(`(?:mailto:)?([^\s<>\[\]():;,"]+@[^\s<>\[\]():;,"]+)`)
)

// parseMail reads an email as it was delivered or pasted. Text that has neither a
// sender nor a subject is all message.
func parseMail(ctx context.Context, text string) (t helpdesk.Ticket) {
	if m, err := mail.ReadMessage(strings.NewReader(tidyHeader(text))); err == nil {
		words := &mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
		t.Requester, t.Subject = senderOf(m.Header, words), m.Header.Get("Subject")
		if decoded, err := words.DecodeHeader(t.Subject); err == nil {
			t.Subject = decoded
		}
		if t.Subject != "" || t.Requester != (helpdesk.Contact{}) {
			body, _ := io.ReadAll(m.Body) // it is in memory
			text = cmp.Or(textOf(ctx, m.Header, body, 0), t.Subject)
		}
	}
	t.Messages = []helpdesk.Message{{Text: text, FromCustomer: true, Public: true}}
	return t
}

// tidyHeader gives pasted text the header that package mail wants: fields with English
// names, and then one blank line. In what is not a mail's source, a line that only looks
// like a field, such as "Order: A-7", moves to the body.
func tidyHeader(text string) string {
	english := map[string]string{"发件人": "From", "收件人": "To", "抄送": "Cc", "主题": "Subject", "日期": "Date", "发送时间": "Date"}
	text = strings.TrimSpace(banner().ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), ""))
	block, _, _ := strings.Cut(text, "\n\n")
	raw, lines := rawField().MatchString(block), strings.Split(text, "\n")
	var header, kept []string
	var from, subject, afterBlank bool
	for ; len(lines) > 0; lines = lines[1:] {
		line, m := lines[0], field().FindStringSubmatch(lines[0])
		if strings.TrimSpace(line) == "" && !raw {
			afterBlank = true
			continue
		} else if m == nil {
			if line == "" || len(header) == 0 || afterBlank || line[0] != ' ' && line[0] != '\t' {
				break
			}
			header = append(header, line) // it is folded
			continue
		}
		name := cmp.Or(english[m[1]], m[1])
		isFrom, isSubject := strings.EqualFold(name, "from"), strings.EqualFold(name, "subject")
		if afterBlank && (!isFrom || from) && (!isSubject || subject) {
			break
		}
		if from, subject, afterBlank = from || isFrom, subject || isSubject, false; raw || shownField().MatchString(name) {
			header = append(header, name+":"+m[2])
		} else {
			kept = append(kept, line)
		}
	}
	return strings.Join(slices.Concat(header, []string{""}, kept, lines), "\n") + "\n"
}

// senderOf finds an address even where a client has written it in a way of its own.
func senderOf(h mail.Header, words *mime.WordDecoder) helpdesk.Contact {
	for _, name := range []string{"From", "Reply-To", "Sender", "Return-Path"} {
		value := h.Get(name)
		if all, err := (&mail.AddressParser{WordDecoder: words}).ParseList(value); err == nil && len(all) > 0 {
			return helpdesk.Contact{Name: all[0].Name, Email: all[0].Address}
		}
		if at := mailbox().FindStringSubmatchIndex(value); at != nil {
			return helpdesk.Contact{Name: strings.Trim(value[:at[0]], ` "<[(`), Email: value[at[2]:at[3]]}
		}
	}
	return helpdesk.Contact{Name: h.Get("From")}
}

// textOf returns the words of a mail or of one of its parts, without attached files.
// What cannot be decoded is taken as it stands.
func textOf(ctx context.Context, h mail.Header, body []byte, depth int) string {
	kind, params, _ := mime.ParseMediaType(h.Get("Content-Type"))
	decode := func(r io.Reader, err error) {
		if err != nil {
			return
		}
		if decoded, err := io.ReadAll(r); err == nil {
			body = decoded
		}
	}
	switch source := bytes.NewReader(body); strings.ToLower(h.Get("Content-Transfer-Encoding")) {
	case "base64":
		decode(base64.NewDecoder(base64.StdEncoding, source), nil)
	case "quoted-printable":
		decode(quotedprintable.NewReader(source), nil)
	}
	switch {
	case strings.HasPrefix(strings.ToLower(h.Get("Content-Disposition")), "attachment"), depth > maxMailDepth:
		return ""
	case strings.HasPrefix(kind, "multipart/"):
		if texts := partsOf(ctx, body, params["boundary"], depth); len(texts) > 0 && kind == "multipart/alternative" {
			return texts[0] // the plainest
		} else if len(texts) > 0 || strings.Contains(string(body), "--"+params["boundary"]) {
			return strings.Join(texts, "\n\n")
		}
	case kind != "" && !strings.HasPrefix(kind, "text/"):
		return ""
	}
	// Text beyond ASCII that is valid UTF-8 has been converted by whoever pasted it.
	if !utf8.Valid(body) || utf8.RuneCount(body) == len(body) {
		decode(charset.NewReaderLabel(params["charset"], bytes.NewReader(body)))
	}
	if kind != "text/html" {
		return strings.TrimSpace(string(body))
	}
	page, _ := document.Read(ctx, "mail.html", append([]byte("<html>"), body...), nil) // one that is refused has no words
	var texts []string
	for _, chunk := range page.Chunks {
		texts = append(texts, chunk.Text)
	}
	return strings.Join(texts, "\n\n")
}

// partsOf returns the text of each part that has any.
func partsOf(ctx context.Context, body []byte, boundary string, depth int) (texts []string) {
	for parts := multipart.NewReader(bytes.NewReader(body), boundary); ; {
		part, err := parts.NextRawPart()
		if err != nil {
			return texts
		}
		data, _ := io.ReadAll(part) // a mail that was cut short still has its beginning
		if text := textOf(ctx, mail.Header(part.Header), data, depth+1); text != "" {
			texts = append(texts, text)
		}
	}
}
