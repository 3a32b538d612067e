package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

var (
	optionMark = pattern(`(?im)(?:^\s*[-*•]\s+|(?:^|[\s:：;；，。])(?:\(?(?:option |方案 ?)?[1-4a-d][).:：、](?:\s+|\b|$)|方案[一二三四][:：，、是]?))`)
	optionPick = pattern(`(?i)\b(first|second|third|fourth|former|latter|last)\b|\b(?:option|number|with|do|take) #?([1-4b-d]|a$|a\b[,.!])|^#?([1-4a-d])\b[.,!]?(?: please| it is|$)|(?:第|方案 ?)([一二三四1-4a-d])|(前者|后者)`)
	orPattern  = pattern(`(?i),? or |，?或者|，?还是`)
)

// accepted returns the content of the assistant's proposal, if the user's turn
// accepts one.
func (h *hearing) accepted(reply *statement) string {
	offer := h.offer()
	if offer == "" || len(reply.clauses) == 0 || slices.ContainsFunc(reply.clauses, doubts) {
		return ""
	}
	// The agreement may come after an exclamation, and before a remark.
	at := slices.IndexFunc(reply.clauses, func(c clause) bool { return c.cues&agrees != 0 && unshared(c.words, offer) <= 1 })
	if reply.is(refuses) || reply.is(negates|retracts) && (at < 0 || cuesOf(wordsIn(reply.clauses[:at+1]))&(negates|retracts) != 0) {
		return ""
	}
	if choice := chosen(offer, reply); choice != "" {
		return choice
	}
	if at < 0 || at > 1 && len(reply.text) > 60 || slices.ContainsFunc(reply.clauses[at:], func(c clause) bool { return c.mood < loose && c.words[0].low == "but" }) {
		return ""
	}
	firm := slices.ContainsFunc(reply.everyWord(), func(w word) bool { return w.is(agrees) && !w.is(filler) })
	content := proposal(offer)
	if content == "" && (firm || strings.HasSuffix(offer, "?")) {
		content = remedy(offer)
	}
	// A reply that states something else is no mere acceptance.
	other := slices.ContainsFunc(reply.values, func(v word) bool {
		return !strings.Contains(strings.ToLower(offer), v.low) && !termsIn(wordsOf(content))[v.key]
	})
	if own := unshared(reply.words(), content); reply.mood >= loose && other || reply.mood == rule && (own > 2 && !firm || own > 0 && reply.is(standing|modal|negates|excepts)) {
		return ""
	}
	return content
}

// unshared counts the words with content that a text lacks.
func unshared(words []word, text string) (n int) {
	theirs := termsIn(wordsOf(text))
	for _, w := range words {
		if len(w.terms) > 0 && !theirs[w.terms[0]] {
			n++
		}
	}
	return n
}

// remedy returns what an assistant's turn proposes without saying so: "Caddy
// would renew them by itself".
func remedy(offer string) string {
	clauses := clausesOf(offer)
	for _, c := range slices.Backward(clauses) {
		if c.cues&past == 0 && c.cues&(hedge|permits) != 0 && !c.volunteers() && len(termsIn(c.words)) > 1 {
			return offer[c.opening()[0].start:c.words[len(c.words)-1].end]
		}
	}
	// "Caddy renews them by itself. I can switch if you like."
	if n := len(clauses); n > 1 && clauses[n-1].cues&proposes != 0 && clauses[n-1].cues&change != 0 {
		for _, c := range slices.Backward(clauses[:n-1]) {
			if first := c.opening()[0]; first.isValue() && !first.isQuantity() && c.cues&(gripe|past) == 0 {
				return "Use " + first.raw
			}
		}
	}
	return ""
}

// offer returns the assistant's last turn or, if that only answered a question
// about a proposal, the turn with the proposal.
func (h *hearing) offer() string {
	last := ""
	for _, t := range slices.Backward(h.Earlier) {
		text := prose(t.Text)
		switch {
		case t.Actor == client.Tool:
		case t.Actor == client.Assistant && proposal(text) != "":
			return text
		case t.Actor == client.Assistant && offersWork(text):
			return cmp.Or(last, text)
		case t.Actor == client.Assistant:
			last = cmp.Or(last, text)
		case last == "" || !strings.ContainsAny(text, "?？") && read(text, false).mood != unreal:
			return last
		}
	}
	return last
}

// doubts reports whether a clause holds back the agreement of the reply that it is in.
func doubts(c clause) bool {
	return c.mood == unreal && (c.sentence == 0 || c.cues&hedge != 0) || slices.ContainsFunc(c.words, func(w word) bool {
		return w.is(oneOff) && !w.is(agrees) && w.low != "for me" && w.low != "this one"
	})
}

// proposal returns what an assistant's turn proposes, without "I suggest".
func proposal(offer string) string {
	clauses := clausesOf(offer)
	for i, c := range clauses {
		at := slices.IndexFunc(c.words, func(w word) bool { return w.is(proposes) })
		if at < 0 || c.volunteers() {
			continue
		}
		words := c.words[at+1:]
		for len(words) > 0 && (words[0].isMark() || words[0].is(proposes) || slices.Contains([]string{"that", "we", "to", "also", "suggest", "recommend", "把"}, words[0].low)) {
			words = words[1:]
		}
		if len(words) == 0 && c.mark == "," && i+1 < len(clauses) {
			words = clauses[i+1].words
		}
		if len(termsIn(words)) == 0 {
			continue
		}
		end, lead := words[len(words)-1].end, ""
		for _, next := range clauses[i+1:] {
			if next.sentence != c.sentence || next.cues&(wonders|proposes) != 0 {
				break
			}
			end = next.words[len(next.words)-1].end
		}
		if i > 0 && clauses[i-1].sentence == c.sentence && clauses[i-1].words[0].is(scopes) && !slices.ContainsFunc(clauses[i-1].words, word.isQuantity) {
			lead = offer[clauses[i-1].words[0].start:clauses[i-1].words[len(clauses[i-1].words)-1].end] + ", "
		}
		return lead + strings.TrimRight(quoted(offer, words[0].start, end), "吗么")
	}
	return ""
}

// chosen returns the one of several options that a reply picks by place or by name.
func chosen(offer string, reply *statement) string {
	options := optionMark().Split(offer, 6)
	lead := options[0]
	if options = options[1:]; len(options) < 2 {
		if options, lead = orPattern().Split(proposal(offer), 4), ""; len(options) < 2 {
			return ""
		}
	}
	pick := -1
	if m := optionPick().FindStringSubmatch(strings.ToLower(clip(reply.text, longText))); m != nil && len(reply.text) < 80 {
		said := strings.Trim(strings.Join(m[1:], ""), ",.!")
		for i, names := range []string{"first former 1 a 一 前者", "second 2 b 二", "third 3 c 三", "fourth 4 d 四", "last latter 后者"} {
			if slices.Contains(strings.Fields(names), said) {
				pick = min(i, len(options)-1)
			}
		}
	} else if reply.elliptical() {
		pick = slices.IndexFunc(options, func(o string) bool { return termsIn(wordsOf(o))[reply.values[0].key] })
	}
	if pick < 0 {
		return ""
	}
	option := strings.TrimSpace(options[pick])
	for _, c := range clausesOf(option) {
		if endsSentence(c.mark) {
			option = quoted(option, 0, c.words[len(c.words)-1].end)
			break
		}
	}
	option = strings.TrimRight(strings.TrimSuffix(option, " or"), ",;，； ")
	if words := wordsOf(option); isWork(words) && !slices.ContainsFunc(words, word.chooses) && slices.ContainsFunc(words, word.isFile) {
		return ""
	}
	if intro := read(lead, true); len(intro.distinct) > 0 && intro.qualified {
		return intro.about() + ": " + option
	}
	return option
}

// about returns the phrase that follows the last "for".
func (s *statement) about() string {
	for _, c := range slices.Backward(s.clauses) {
		if i := slices.IndexFunc(c.words, func(w word) bool { return w.is(scopes) }); i >= 0 && i+1 < len(c.words) {
			return strings.TrimRight(s.span(c.words[i+1:]), ":：")
		}
	}
	return s.title()
}
