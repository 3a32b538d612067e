package support

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	mimemessage "github.com/emersion/go-message"

	"github.com/tome/tome/shared/platform/helpdesk"
	"github.com/tome/tome/shared/text/lazy"
)

// historyStart is how a mail client introduces an earlier mail: a sentence, perhaps wrapped, or its header, which is the group.
// No standard says how, so the mail library cannot find it.
var historyStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:(?:On|Am|Le|El|在) ?.*\d.*(?:\n.*)??(?:wrote|schrieb.*|a écrit|escribió|写道) ?[:：]` +
		`|(?:-{2,} ?\pL[\pL ']* ?-{2,}\n+|_{5,}\n+)?(` + fieldPattern("From") + `(?:\n` + fieldPattern("Date", "To", "Cc", "Subject") + `){2,}))$`)
})

// ofMail is what tells such an introduction from a customer's "On line 3 I wrote:". That is an
// address, a time, a year or a second field.
var ofMail = lazy.Regexp(`@|\d:\d\d|20\d\d|[:：].*\n.*[:：]`)

// threadIn cuts a mail into the earlier ones that it quotes and its own words, the oldest first.
// An earlier one is the customer's if its introduction names them first, and otherwise staff's.
func threadIn(text string, from helpdesk.Contact) (thread []helpdesk.Message) {
	fromCustomer := true
	for range maxMailDepth {
		at := historyStart().FindStringSubmatchIndex(text)
		if at == nil || !isMarked(text[at[1]:]) && !ofMail().MatchString(text[at[0]:at[1]]) {
			break
		}
		between, earlier := unquote(text[at[1]:])
		own := strings.TrimSpace(text[:at[0]] + between)
		if own == "" || earlier == "" {
			break
		}
		thread = append(thread, helpdesk.Message{Text: own, FromCustomer: fromCustomer, Public: true})
		author := contactIn(text[at[0]:at[1]])
		if at[2] >= 0 {
			if m, _ := mimemessage.Read(strings.NewReader(tidyHeader(text[at[2]:at[3]]))); m != nil {
				author = senderOf(m.Header)
			}
		}
		fromCustomer = strings.EqualFold(author.Email, from.Email)
		if author.Email == "" {
			fromCustomer = from.Name != "" && strings.Contains(author.Name, from.Name)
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
