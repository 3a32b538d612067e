package support

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
)

// wording is what the fixed plan says in its own words.
type wording struct{ hello, helloTo, refunded, notRefunded, thanks, quoting, quotingTopic, more, closing string }

var blankLines = lazy.Regexp(`\n{3,}`)

var (
	english = wording{
		hello: "Hello,", helloTo: "Hello %s,",
		refunded: "We have refunded %s %s on order %s.", notRefunded: "We have looked into your request, and have not issued a refund.",
		thanks: "Thank you for writing to us.", quoting: "Here is what our help pages say:", quotingTopic: "Here is what our help pages say under “%s”:",
		more: "That page also has these parts: %s", closing: "If that does not settle it, just reply to this message.",
	}
	chinese = wording{
		hello: "您好：", helloTo: "%s，您好：",
		refunded: "订单 %[3]s 的 %[1]s %[2]s 已退款。", notRefunded: "我们已查看您的申请，此次未予退款。",
		thanks: "感谢您的来信。", quoting: "帮助文档中的说明如下：", quotingTopic: "帮助文档「%s」中的说明如下：",
		more: "该文档还有以下部分：%s", closing: "如果问题仍未解决，请直接回复本消息。",
	}
)

func (d findings) language() string { return cmp.Or(d.Person.Profile.Language, d.Ticket.Language) }

// wording goes by the ticket's own words, and by the person's language only if it has none.
func (d findings) wording() wording {
	said := d.Ticket.problem()
	if inChinese(said) || !strings.ContainsFunc(said, unicode.IsLetter) && strings.HasPrefix(strings.ToLower(d.language()), "zh") {
		return chinese
	}
	return english
}

// inChinese reports whether a third of a text's words are Chinese characters, with no Japanese among them.
func inChinese(text string) bool {
	all := words(text)
	han := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return !unicode.Is(unicode.Han, []rune(word)[0]) })
	return 3*len(han) > len(all) && !strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) })
}

func (d findings) letter(paragraphs ...string) string {
	greeting := d.wording().hello
	if name := cmp.Or(d.Person.Profile.Name, d.Ticket.Name); name != "" && !placeholder().MatchString(name) {
		greeting = fmt.Sprintf(d.wording().helloTo, name)
	}
	return prose.Join("\n\n", greeting, prose.Join("\n\n", paragraphs...))
}

func (d findings) refundSentence() string {
	return fmt.Sprintf(d.wording().refunded, d.Refunded.Amount, d.Refunded.Currency, d.Refunded.OrderID)
}

// partOf returns the passages of an excerpt that are quoted with p or not at all: the steps of its procedure, or else p.
func partOf(p passage, excerpt []passage) []passage {
	procedure := answer.Procedure(p.Topic)
	return slices.DeleteFunc(slices.Clone(excerpt), func(other passage) bool {
		return !other.is(p) && (procedure == "" || answer.Procedure(other.Topic) != procedure)
	})
}

// fitting returns what a draft quotes of a search's passages, and what does not fit. The likeliest always does.
func (d findings) fitting(found []passage) (quoted, left []passage) {
	const maxBytes = 4000
	excerpt := excerptOf(found)
	quoted = partOf(found[0], excerpt)
	for _, p := range excerpt {
		switch part := partOf(p, excerpt); {
		case slices.ContainsFunc(quoted, p.is), slices.ContainsFunc(part, func(p passage) bool { return d.objection(p) != "" }):
		case bytesOf(quoted)+bytesOf(part) > maxBytes:
			left = append(left, p)
		default:
			quoted = append(quoted, part...)
		}
	}
	slices.SortFunc(quoted, byPlace)
	return quoted, left
}

func bytesOf(passages []passage) (n int) {
	for _, p := range passages {
		n += len(p.Text)
	}
	return n
}

// subheading returns the headings of a passage that it does not share with the first of a draft.
func subheading(first, p passage) string {
	names, shared := strings.Split(p.Topic, " > "), strings.Split(first.Topic, " > ")
	for len(shared) > 0 && len(names) > 0 && names[0] == shared[0] && (len(names) > 1 || len(shared) == 1) {
		names, shared = names[1:], shared[1:]
	}
	return strings.Join(names, " – ")
}

// quoting returns the letter that quotes the likeliest of a search's passages with those that go with it, and what it cites.
func (d findings) quoting(found []passage) (draft string, cited []client.Source) {
	w, body := d.wording(), ""
	quoted, left := d.fitting(found)
	for _, p := range quoted {
		body, cited = prose.Join("\n\n", body, subheading(quoted[0], p), d.quote(p)), append(cited, p.Source)
	}
	if len(left) > 0 {
		body += "\n\n" + fmt.Sprintf(w.more, strings.Join(lists.Map(left, func(p passage) string { return subheading(quoted[0], p) }), "; "))
	}
	opening, lead := w.thanks, w.quoting
	if topic := shownTopic(quoted[0]); topic != "" {
		lead = fmt.Sprintf(w.quotingTopic, topic)
	}
	if d.RefundRefused != "" {
		opening = w.notRefunded
	}
	return d.letter(opening, lead, body, w.closing), cited
}

// shownTopic returns a passage's last two headings. A file's name means nothing to a customer.
func shownTopic(p passage) string {
	file := path.Base(p.Source.Path)
	names := strings.Split(p.Topic, " > ")
	if names[0] == strings.TrimSuffix(file, path.Ext(file)) && !inChinese(names[0]) {
		names = names[1:]
	}
	return strings.Join(names[max(0, len(names)-2):], " – ")
}

// quote returns a passage with its lines as they are, less the sentences that must not be sent.
// It is empty if staff have sent most of it before.
func (d findings) quote(p passage) string {
	told, repeated := phrase(words(strings.Join(d.Ticket.by(staff), " "))), 0
	var lines []string
	for line := range strings.SplitSeq(p.Text, "\n") {
		kept := line
		for _, s := range sentences(line) {
			if said := words(s); len(said) > 0 && strings.Contains(told, phrase(said)) {
				repeated += len(s)
			}
			if d.checkDraft(s) != nil {
				before, after, _ := strings.Cut(kept, s)
				kept = before + strings.TrimLeft(after, " ")
			}
		}
		if kept == line || len(words(kept)) > 1 {
			lines = append(lines, strings.TrimRight(kept, " "))
		}
	}
	text := strings.Trim(blankLines().ReplaceAllString(strings.Join(lines, "\n"), "\n\n"), "\n")
	if 2*repeated > len(text) {
		return ""
	}
	return text
}

// citation names a passage for staff.
func citation(s client.Source) string {
	text := prose.Join(", ", path.Base(cmp.Or(s.Path, s.ID)), s.Heading)
	if s.Page > 0 {
		text += fmt.Sprintf(", page %d", s.Page)
	}
	return text
}
