package support

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

// This file turns a mail as a client shows it back into a mail's source, which is all that a mail library reads.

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
)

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

// fieldNames are the names of fields as mail clients show them in other languages. Italian's "A" and
// "Data" are left to the body, since an English line may start so.
var fieldNames = map[string]string{
	"From":    "发件人 寄件者 差出人 送信者 Von De Da Van От",
	"To":      "收件人 收件者 宛先 An À Para Aan Кому",
	"Cc":      "抄送 副本 Копия",
	"Subject": "主题 主旨 件名 Betreff Objet Asunto Assunto Oggetto Onderwerp Тема",
	"Date":    "Sent 日期 发送时间 寄件日期 日付 送信日時 Datum Gesendet Envoyé Fecha Enviado Inviato Verzonden Дата Отправлено",
}

func englishField(name string) string {
	for english, names := range fieldNames {
		if slices.Contains(strings.Fields(names), name) {
			return english
		}
	}
	return name
}

// fieldPattern matches a line that is one of some fields, in any language.
func fieldPattern(fields ...string) string {
	names := fields
	for _, english := range fields {
		names = slices.Concat(names, strings.Fields(fieldNames[english]))
	}
	return `(?:` + strings.Join(names, "|") + `) ?[:：].*`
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
