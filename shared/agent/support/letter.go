package support

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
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

func (d findings) wording() wording {
	if strings.HasPrefix(strings.ToLower(d.language()), "zh") || inChinese(d.Ticket.problem()) {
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

// isLeadIn reports whether a section's text, if it has subsections, only leads up to them.
func isLeadIn(text string) bool {
	const short = 300 // bytes
	return len(text) < short || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// subsections returns those to quote after a passage, in their document's order, and the headings of those that do not fit.
// They are the likely answers, or all of them after a lead-in.
func (d findings) subsections(best passage, found []passage) (quoted []passage, left []string) {
	const (
		likely   = 0.1 // of the best one's chance
		maxBytes = 4000
	)
	size := len(best.Text)
	for _, p := range found { // the likeliest first
		under := p.Source.Path == best.Source.Path && strings.HasPrefix(p.Topic, best.Topic+" > ")
		switch {
		case !under || d.objection(p) != "" || p.Chance < likely*best.Chance && !isLeadIn(best.Text):
		case size+len(p.Text) > maxBytes:
			left = append(left, subheading(best, p))
		default:
			quoted, size = append(quoted, p), size+len(p.Text)
		}
	}
	slices.SortStableFunc(quoted, func(a, b passage) int { return cmp.Compare(a.Number, b.Number) })
	return quoted, left
}

func subheading(of, p passage) string {
	return strings.ReplaceAll(strings.TrimPrefix(p.Topic, of.Topic+" > "), " > ", " – ")
}

// quoting returns the letter that quotes a passage and its subsections, and what it cites.
func (d findings) quoting(best passage, found []passage) (draft string, cited []client.Source) {
	w, body, cited := d.wording(), d.quote(best), []client.Source{best.Source}
	quoted, left := d.subsections(best, found)
	for _, p := range quoted {
		body, cited = prose.Join("\n\n", body, subheading(best, p), d.quote(p)), append(cited, p.Source)
	}
	if len(left) > 0 {
		body += "\n\n" + fmt.Sprintf(w.more, strings.Join(left, "; "))
	}
	opening, lead := w.thanks, w.quoting
	if topic := shownTopic(best); topic != "" {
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
