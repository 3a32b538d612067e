package judge

import (
	"slices"
	"strings"
)

// weigh finds a clause's mood from its own words.
func (c clause) weigh() mood {
	words := c.opening()
	first, has := words[0], func(cues cue) bool { return c.cues&cues != 0 }
	terms := len(termsIn(words))
	valued := slices.ContainsFunc(words, word.isValue)
	named := slices.ContainsFunc(words, func(w word) bool { return w.isValue() && !w.isQuantity() && !w.has(name) && !w.has(place) })
	// "Would" and "could" also soften a rule.
	supposes := slices.ContainsFunc(c.words, func(w word) bool {
		return w.is(hedge) && (!has(personal|standing) || !strings.HasSuffix(w.low, "ould"))
	})
	inverted := first.is(asks) && len(words) > 1 && words[1].low != "to" && !has(standing) && (!first.is(light|modal) || words[1].is(self|team|points|function) && !words[1].is(scopes))
	switch {
	case has(wonders) && !has(standing), inverted, supposes, has(hearsay) && !has(standing):
		return unreal
	case first.is(because) && !has(settles|change|drops):
		return reason
	case has(oneOff) && !has(standing|settles) && (first.is(chore|negates|oneOff) || has(self|points|change) || !named && !valued || !c.forNow()):
		return errand
	case terms == 0 && has(reverts):
		return loose
	case terms == 0:
		return chatter
	case c.sets() && !has(standing):
		return errand
	case c.observes():
		return chatter
	case c.housekeeps() && !has(standing|settles|modal):
		return errand
	case has(personal), has(learned) && terms > 1:
		return rule
	}

	score := 0
	count := func(holds bool, weight int) {
		if holds {
			score += weight
		}
	}
	general := c.orders() && c.generalises()
	order := c.orders() && !general
	count(general, 1)
	remarks := c.laments() || c.reports()
	narrates := (c.recalls() || c.narrates()) && !has(settles)
	count(has(standing), 4)
	count(has(settles), 3)
	count(has(modal), 2)
	count(has(drops|gone|reverts) || has(change) && valued, 2)
	count(has(excepts|restates|permits), 1)
	count(first.is(negates) || first.is(light) && !first.is(chore), 1)
	count(has(light|verb) || slices.ContainsFunc(words, func(w word) bool { return w.raw == ":" || w.raw == "：" || w.raw == "=" }) || terms == 2 && strings.HasSuffix(first.low, "'s"), 1)
	count(valued, 1)
	count(named, 1)
	count(terms >= 3, 1)
	count(narrates, -4)
	count(c.complains(), -3)
	count(remarks, -4)
	count(slices.ContainsFunc(words[:min(3, len(words))], func(w word) bool { return w.is(self) }), -2)
	count(slices.ContainsFunc(words[:min(3, len(words))], func(w word) bool { return w.is(points) }) && !named, -2)
	count(order && slices.ContainsFunc(words, func(w word) bool { return w.low == "before" || w.low == "after" }) && has(modal), 5)
	count(order && !has(points|self) && slices.ContainsFunc(words, func(w word) bool { return w.low == "when" || w.low == "whenever" }) && terms > 2, 3)
	count(first.low == "it", -3)
	count(first.low == "i" || first.low == "i'll" || first.low == "i'm", -1)
	count(order && !valued && slices.ContainsFunc(words, func(w word) bool { return w.low == "for" }) && slices.ContainsFunc(words, func(w word) bool { return w.low == "the" }), -2)
	count(order && !first.is(verb|light), -2)
	count(order && len(words) > 1 && (words[1].is(points|self) || slices.Contains([]string{"the", "it", "a", "an", "them"}, words[1].low)), -2)
	// Bare figures, or words of which none is known, say nothing by themselves.
	bare := first.isQuantity() && terms <= 2 && c.cues == 0
	unknown := !slices.ContainsFunc(c.words, func(w word) bool { return w.cues != 0 || w.idea != "" || w.key != "" || w.pole != 0 || w.isHan() })
	switch {
	case remarks && !slices.ContainsFunc(words, word.alters):
		return chatter
	case bare, unknown && terms > 1:
		return loose
	case score >= 2 && (terms > 1 || score > 2 || named || has(drops|gone|negates|standing) || valued && has(verb)):
		return rule
	case score == 1 && terms > 1 && !order && !narrates && !c.complains() && !has(self|points):
		return rule
	case has(change|drops|gone|reverts|excepts) && score >= -1 && (!narrates || score > 0), valued && !narrates && !has(gripe|self) && (!order || first.is(light|verb) && !has(points)):
		return loose
	case order && first.is(negates|permits|reverts) && first.low != "skip":
		return loose
	case order:
		return errand
	}
	return chatter
}

// sets reports whether a clause sets a task by "let's" or "we need to".
func (c clause) sets() bool {
	words := c.opening()
	i := slices.IndexFunc(words, func(w word) bool { return !w.is(team | modal | function) })
	if i == 2 && words[0].low == "need" && words[1].low == "to" {
		return !words[i].is(light | change)
	}
	return i > 0 && words[0].is(team) && words[0].low != "our" && (words[0].low != "we" || words[i-1].low == "to") &&
		words[i].is(chore) && !words[i].is(light|verb|change|reverts|drops|negates) && c.cues&modal == cuesOf(words[:i])&modal
}

// conditions reports whether a clause only says when or where the next one holds.
func (c clause) conditions() bool {
	first := c.opening()[0]
	return c.cues&(past|gripe|self|points|oneOff) == 0 && !slices.ContainsFunc(c.words, func(w word) bool { return strings.HasPrefix(w.low, "you") }) &&
		len(termsIn(c.words)) > 0 && (first.is(scopes) || slices.Contains([]string{"if", "when", "whenever", "如果"}, first.low))
}

// orders reports whether a clause begins with a verb that sets a task, and not
// with a noun that is spelt like one: "export jobs expire".
func (c clause) orders() bool {
	words := c.opening()
	if words[0].low == "把" || c.commands() {
		return true
	} else if !words[0].is(chore) || len(words) == 1 || words[1].is(function|points|self) {
		return words[0].is(chore)
	}
	for i, w := range words[1:] {
		if w.is(light|modal) && !w.is(function) || w.raw == ":" || i > 0 && w.is(verb) && strings.HasSuffix(words[i].low, "s") {
			return false
		}
	}
	return true
}

// commands reports whether a clause is an order by its shape, whatever its verb:
// "reseed the sandbox", "get me the figures".
func (c clause) commands() bool {
	words := c.opening()
	if len(words) < 3 || c.cues&past != 0 {
		return false
	}
	first, object := words[0], words[1].low
	if object == "me" || object == "how" || object == "my" {
		return !first.is(self | team | function | negates)
	}
	if c.cues&adds != 0 || slices.ContainsFunc(words, func(w word) bool { return w.isQuantity() && !w.has(number) }) {
		return false // it sets a measure, or adds to a rule
	}
	unknown := first.cues&^generic == 0 && !first.isValue() && !commonEnding().MatchString(first.low)
	return unknown && slices.Contains([]string{"the", "it", "this", "that", "these", "those"}, object) && cuesOf(words[2:])&(light|modal|standing) == 0
}

// forNow reports whether a clause's only limit is one that a provisional
// decision has too: "sessions live in memory for now".
func (c clause) forNow() bool {
	return !c.opening()[0].is(light|verb) && !slices.ContainsFunc(c.words, func(w word) bool {
		return w.is(oneOff) && !slices.Contains([]string{"for now", "for the moment", "先", "暂时"}, w.low)
	})
}

// recalls reports whether a word of the past is a clause's own verb or time, and
// not an adjective ("failed jobs") or part of a rule ("must match what was paid").
func (c clause) recalls() bool {
	words := c.opening()
	for i, w := range words {
		if i > 1 && slices.Contains([]string{"who", "whoever", "which", "whichever", "whatever"}, w.low) {
			return false
		}
		adjective := strings.HasSuffix(w.low, "ed") && i+1 < len(words) && len(words[i+1].terms) > 0 && (i == 0 || words[i-1].is(function|scopes|modal|verb) || words[i-1].isQuantity())
		if passive := i > 0 && slices.Contains([]string{"is", "are", "be", "get", "gets"}, words[i-1].low); w.is(past) && !adjective && !passive {
			return cuesOf(words[:i])&(standing|modal) == 0 || words[0].is(self)
		}
	}
	return false
}

// narrates reports whether a clause is in the simple past or the progressive.
func (c clause) narrates() bool {
	if last := c.words[len(c.words)-1]; last.low == "了" {
		return c.cues&(change|drops|gone|negates|standing|reverts|settles) == 0
	}
	if words := c.opening(); len(words) > 1 && c.cues&(modal|standing|drops|negates) == 0 {
		doing := strings.HasSuffix(words[0].low, "ing") && words[1].is(function|points) && !words[0].is(change) && !slices.ContainsFunc(words[1:], func(w word) bool { return w.is(light) || w.isValue() })
		counting := len(words) > 2 && words[0].low == "we" && words[1].low == "have" && words[2].isQuantity()
		if doing || counting {
			return true
		}
	}
	passive := false
	for i, w := range c.words {
		plain := !w.isValue() && !w.is(change|drops|settles|reverts|gone|light|function|restates|partial)
		switch {
		case plain && !passive && strings.HasSuffix(w.low, "ed") && !strings.HasSuffix(w.low, "eed") && i > 0 && c.words[i-1].end+1 == w.start && c.pastAt(i):
			return true
		case w.low == "using" && i > 0 && c.words[i-1].low == "is":
			return true
		case plain && i > 0 && strings.HasSuffix(w.low, "ing") && slices.Contains([]string{"is", "are", "i'm", "keep", "keeps", "been", "they're", "it's"}, c.words[i-1].low):
			return true
		}
		passive = passive || w.is(light|modal|standing|negates|verb|scopes) && i > 0 && c.words[i-1].low != "the" || w.raw == ":"
	}
	return false
}

// pastAt tells "the job crashed" from "passwords hashed with bcrypt" and "use signed URLs".
func (c clause) pastAt(i int) bool {
	before := c.words[i-1]
	if before.is(self | team) {
		return true
	}
	if i == 1 && c.orders() || i > 1 && cuesOf(c.words[:i])&modal != 0 {
		return false // "delete unused keys", "all errors wrapped"
	}
	if i+1 < len(c.words) && c.words[i+1].is(light) || strings.HasSuffix(before.low, "s") && before.low != "has" && i+1 == len(c.words) && i > 1 {
		return false // "top rated comes first", "guests' mics start muted"
	}
	return !c.words[i].is(verb) && !strings.HasSuffix(before.low, "ly") && !before.is(light|verb|modal|negates|standing|drops) && (!before.is(function) || before.low == "just" || before.low == "it")
}

// generalises reports whether an order is about a whole class of things ("leave
// drafts out of the feed"), where a task is about a particular one.
func (c clause) generalises() bool {
	words := c.opening()
	has := func(lows string) bool {
		return slices.ContainsFunc(words[1:], func(w word) bool { return slices.Contains(strings.Fields(lows), w.low) })
	}
	// "Show X under Y" lays out a screen, where "show X" asks to see it.
	lays := slices.Contains([]string{"show", "display", "hide"}, words[0].low) && has("under above below beside beneath while when until unless first")
	if c.cues&(self|points) == 0 && (lays || words[0].low == "add" && has("every each")) {
		return true
	}
	if c.cues&(self|points) != 0 || slices.Contains([]string{"add", "fix", "write", "list", "show", "find", "check", "update", "create", "run"}, words[0].low) {
		return false
	}
	if i := slices.IndexFunc(words, word.isQuantity); i > 1 && slices.Contains([]string{"after", "every", "within"}, words[i-1].low) {
		return true
	}
	for i, w := range words[1:] {
		switch {
		case slices.Contains([]string{"all", "every", "any", "each", "anything"}, w.low) && i == 0:
			return len(termsIn(words[1:])) > 1
		case len(w.terms) == 0 && !w.is(refers):
			return false
		case strings.HasSuffix(w.low, "s") && !strings.HasSuffix(w.low, "ss") && !w.isValue():
			return len(termsIn(words[i+2:])) > 0
		}
	}
	return false
}

// complains reports whether a clause grumbles, and does not just name something
// bad in a rule about it: "broken links fail the build".
func (c clause) complains() bool {
	words := c.opening()
	for i, w := range words {
		adjective := i == 0 && len(words) > 3 && strings.HasSuffix(words[1].low, "s") && len(words[1].terms) > 0 && (!words[2].is(light) || strings.HasSuffix(words[3].low, "ed") && words[3].is(verb))
		ruled := cuesOf(words[:i])&(modal|settles) != 0 && cuesOf(words[:i])&(self|team|light) == 0 && words[i-1].is(scopes|function) && !words[i-1].isHan()
		if w.is(gripe) && !adjective && !ruled && (c.cues&settles == 0 || c.cues&team != 0) {
			return true
		}
	}
	return false
}
