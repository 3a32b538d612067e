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

var (
	// banner is what a mailbox file, or a client that forwards, puts above a header.
	banner = lazy.Regexp(`(?i)\A(?:From \S+ \w{3} \w{3} .*|-{2,}.*-{2,}|Begin forwarded message:)\s*\n`)
	// field takes a name that a client has made bold, or has put a space after.
	field = lazy.Regexp(`^\*{0,2}(\pL[\pL\d_-]*) ?[:：]\*{0,2}(.*)`)
	// margin is what stands before each line of a mail that is quoted.
	margin = lazy.Regexp(`\A[> ]*`)
	// shownField is one that a mail client shows, and rawField one that only a mail's source has.
	shownField = lazy.Regexp(`(?i)^(?:from|sender|reply-to|to|cc|bcc|date|sent|subject|importance|x-.*)$`)
	rawField   = lazy.Regexp(`(?im)^(?:return-path|received|delivered-to|message-id|mime-version|content-type):`)
	mailbox    = lazy.Regexp(`(?:mailto:)?([^\s<>\[\]():;,"]+@[^\s<>\[\]():;,"]+)`)
)

// parseMail reads an email as it was delivered or pasted. Text that has neither a
// sender nor a subject is all message.
func parseMail(ctx context.Context, text string) (t helpdesk.Ticket) {
	source := tidyHeader(text)
	// With an unknown charset or encoding there is an error, and also a message.
	if m, _ := mimemessage.Read(strings.NewReader(source)); m != nil {
		words := &mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
		t.Requester, t.Subject = senderOf(m.Header, words), m.Header.Get("Subject")
		if decoded, err := words.DecodeHeader(t.Subject); err == nil {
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

// tidyLines drops what copying adds to lines: spaces at their ends and a margin.
func tidyLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\u00a0", " "), "\n")
	before := margin().FindString(lines[0])
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.TrimPrefix(line, before), " \t\r")
		if lines[i] == strings.TrimRight(before, " \t") {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

// englishField translates the name of a field as a mail client shows it. Italian's "A" and
// "Data" are left to the body, since an English line may start so.
func englishField(name string) string {
	for english, names := range map[string]string{
		"From":    "发件人 寄件者 差出人 送信者 Von De Da Van От",
		"To":      "收件人 收件者 宛先 An À Para Aan Кому",
		"Cc":      "抄送 副本 Копия",
		"Subject": "主题 主旨 件名 Betreff Objet Asunto Assunto Oggetto Onderwerp Тема",
		"Date":    "日期 发送时间 寄件日期 日付 送信日時 Datum Gesendet Envoyé Fecha Enviado Inviato Verzonden Дата Отправлено",
	} {
		if slices.Contains(strings.Fields(names), name) {
			return english
		}
	}
	return name
}

// tidyHeader gives pasted text the header that a mail library wants: fields with English
// names, and then one blank line. In what is not a mail's source, a line that only looks
// like a field, such as "Order: A-7", moves to the body.
func tidyHeader(text string) string {
	text = strings.TrimSpace(banner().ReplaceAllString(tidyLines(text), ""))
	block, _, _ := strings.Cut(text, "\n\n")
	raw, lines := rawField().MatchString(block), strings.Split(text, "\n")
	var header, kept []string
	var from, subject, afterBlank bool
	for ; len(lines) > 0; lines = lines[1:] {
		line, m := lines[0], field().FindStringSubmatch(lines[0])
		if line == "" && !raw {
			afterBlank = true
			continue
		} else if m == nil {
			if line == "" || len(header) == 0 || afterBlank || line[0] != ' ' && line[0] != '\t' {
				break
			}
			header = append(header, line) // it is folded
			continue
		}
		name := englishField(m[1])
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

// senderOf prefers Reply-To, since a contact form sends every customer's mail from one
// address. One that names a recipient is a mailing list's.
func senderOf(h mimemessage.Header, words *mime.WordDecoder) helpdesk.Contact {
	from, reply := contactIn(h.Get("From"), words), contactIn(h.Get("Reply-To"), words)
	named := mailbox().FindAllString(h.Get("From")+" "+h.Get("To")+" "+h.Get("Cc"), -1)
	if slices.ContainsFunc(named, func(address string) bool { return strings.EqualFold(address, reply.Email) }) {
		reply = helpdesk.Contact{}
	}
	for _, c := range []helpdesk.Contact{reply, from, contactIn(h.Get("Sender"), words), contactIn(h.Get("Return-Path"), words)} {
		if c.Email != "" {
			return c
		}
	}
	return from
}

// contactIn finds an address even where a client has written it in a way of its own.
func contactIn(value string, words *mime.WordDecoder) helpdesk.Contact {
	if all, err := (&mail.AddressParser{WordDecoder: words}).ParseList(value); err == nil && len(all) > 0 {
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
