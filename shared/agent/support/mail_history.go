package support

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/platform/helpdesk"
	"github.com/tome/tome/shared/text/lazy"
)

// historyStart is how a mail client introduces an earlier mail: a sentence, perhaps wrapped, or its header.
var historyStart = lazy.Regexp(`(?m)^(?:(?:On|Am|Le|El|在) ?.*\d.*(?:\n.*)??(?:wrote|schrieb.*|a écrit|escribió|写道) ?[:：]` +
	`|(?:-{2,} ?(?:Original Message|原始邮件) ?-{2,}\n+|_{5,}\n+)?(?:From|Von|De|发件人) ?[:：].+` +
	`(?:\n(?:Sent|Date|To|Cc|Subject|Gesendet|An|Betreff|Envoyé|À|Objet|发送时间|收件人|抄送|主题) ?[:：].*){2,})$`)

// ofMail is what tells such an introduction from a customer's "On line 3 I wrote:". That is an
// address, a time, a year or a second field.
var ofMail = lazy.Regexp(`@|\d:\d\d|20\d\d|[:：].*\n.*[:：]`)

// threadIn cuts a mail into the earlier ones that it quotes and its own words, the oldest first.
// An earlier one is the customer's if its introduction names them first, and otherwise staff's.
func threadIn(text string, from helpdesk.Contact) (thread []helpdesk.Message) {
	fromCustomer := true
	for range maxMailDepth {
		at := historyStart().FindStringIndex(text)
		if at == nil || !isMarked(text[at[1]:]) && !ofMail().MatchString(text[at[0]:at[1]]) {
			break
		}
		between, earlier := unquote(text[at[1]:])
		own := strings.TrimSpace(text[:at[0]] + between)
		if own == "" || earlier == "" {
			break
		}
		thread = append(thread, helpdesk.Message{Text: own, FromCustomer: fromCustomer, Public: true})
		author, _, _ := strings.Cut(text[at[0]:at[1]], "\nTo:")
		if address := mailbox().FindStringSubmatch(author); address != nil {
			fromCustomer = strings.EqualFold(address[1], from.Email)
		} else {
			fromCustomer = from.Name != "" && strings.Contains(author, from.Name)
		}
		text = earlier
	}
	thread = append(thread, helpdesk.Message{Text: text, FromCustomer: fromCustomer, Public: true})
	slices.Reverse(thread)
	return thread
}

func isMarked(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), ">") }

// unquote parts quoted lines from those written between and below them. If none is marked, all are quoted.
func unquote(text string) (between, quoted string) {
	if !isMarked(text) {
		return "", strings.TrimSpace(text)
	}
	var plain, marked strings.Builder
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, ">"); ok {
			marked.WriteString(strings.TrimPrefix(rest, " "))
		} else {
			plain.WriteString(line)
		}
	}
	return strings.TrimSpace(plain.String()), strings.TrimSpace(marked.String())
}
