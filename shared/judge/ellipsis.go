package judge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tome/tome/shared/client"
)

// nearTurns is how far back "it" and "that" reach.
const nearTurns = 6

// resolve finds the memory that a bare value, or a bare exception, is about:
// the one that the talk is about, or else the newest that fits.
func (h *hearing) resolve(n *statement) (best link) {
	for _, o := range h.active {
		shared := n.everyTerm().without(n.all.without(n.topic)).within(o.all)
		l := link{to: o, relation: Supersedes, fit: 2*shared + min(2, h.context.within(o.distinct))}
		near := o.TurnsAgo > 0 && o.TurnsAgo <= nearTurns
		if near && o.TurnsAgo <= 2 {
			l.fit += 2
		}
		l.was, l.now = slot(n, o, near && n.changes())
		if !l.was.isValue() || o.record || len(n.dropped) > 0 && n.dropped.within(o.all) == 0 || newPair(n, o).opposed() || newPair(n, o).elsewhere() {
			continue
		}
		// "The timeout is 5s" says what it measures, and the memory must measure that.
		if len(n.topic) > 0 && l.now.isQuantity() && (l.now.unit == "" || l.now.unit != l.was.unit) &&
			(shared == 0 && (!n.changes() || n.topic["timeout"]) || !n.changes() && !near && len(o.named()) > 0) {
			continue
		}
		// In the midst of other talk, a bare number is about that talk.
		if l.now.has(number) && !near && l.fit == 0 && !h.Told && slices.ContainsFunc(h.Earlier, func(t Turn) bool { return t.Actor == h.Actor && read(clip(t.Text, longText), false).mood == errand }) {
			continue
		}
		// A bare answer is about the question.
		if h.asked() && !n.changes() && termsIn(h.talk[0]).within(o.all) == 0 {
			continue
		}
		// "Use Redis" does not take the place of whatever else has a cache.
		if !l.now.isQuantity() && n.mood == rule && !n.changes() && len(o.named().without(kindTerms(n.values))) > 0 && !near && l.fit == 0 {
			continue
		}
		if l.fit += plausible(n, l); n.denied[l.was.key] {
			l.fit += 4
		}
		if l.now.unit != "" && l.now.unit == l.was.unit || !l.now.has(number) {
			l.fit++
		}
		if best.to == nil || l.fit > best.fit {
			best = l
		}
	}
	switch {
	case best.to == nil:
	case best.was.key == best.now.key:
		best.relation, best.reason = Duplicate, "it gives the same value"
	default:
		best.reason = fmt.Sprintf("it changes %s to %s", best.was.raw, best.now.raw)
		if why := newPair(n, best.to).inPart(best); why != "" {
			best.relation, best.reason = Amends, best.reason+", "+why
		}
	}
	return best
}

// bareValue returns the statement if it gives a value without saying what of, or
// else a clause that is its only value and nothing more: "fine, 200, you win".
func (s *statement) bareValue() *statement {
	if s.elliptical() {
		return s
	}
	for i, c := range s.core {
		if part := s.part(c); len(s.values) == 1 && !s.is(past) && part.elliptical() && len(part.topic) == 0 && !slices.ContainsFunc(s.core[:i], func(c clause) bool { return c.mood == rule && c.cues&settles == 0 }) {
			return part
		}
	}
	return nil
}

// asked reports whether the turn before was the assistant's question of fact.
func (h *hearing) asked() bool {
	if len(h.talk) == 0 || h.Earlier[len(h.Earlier)-1].Actor != client.Assistant {
		return false
	}
	cues := cuesOf(h.talk[0])
	return cues&past != 0 && cues&(proposes|modal) == 0 && strings.HasSuffix(h.Earlier[len(h.Earlier)-1].Text, "?")
}

// plausible scores a change of quantity: up if the two are of like size, and
// down if it goes the other way than the statement says.
func plausible(n *statement, l link) int {
	amount := func(w word) float64 {
		text := w.key
		if digits := w.raw[:len(w.raw)-len(strings.TrimLeft(w.raw, "0123456789."))]; l.now.has(number) && !w.has(number) && digits != "" {
			text = digits // a bare number takes the other's unit
		}
		value, _ := strconv.ParseFloat(text, 64)
		return value
	}
	switch was, now := amount(l.was), amount(l.now); {
	case was <= 0 || now <= 0:
		return 0
	case n.is(lowers) && !n.is(raises) && now > was, n.is(raises) && !n.is(lowers) && now < was:
		return -2
	case max(was, now) <= 10*min(was, now):
		return 1
	}
	return 0
}

// slot returns the value of a memory that a statement's value can stand in for.
// If anyName is set, a name that the lexicon lacks fits any other name.
func slot(n *statement, o *known, anyName bool) (was, now word) {
	for _, fits := range []func(now, was word) bool{
		func(now, was word) bool { return n.denied[was.key] && now.isQuantity() == was.isQuantity() },
		func(now, was word) bool {
			return now.kinds[0] == was.kinds[0] && sameKind(now, was) != "" && (anyName || !now.has(name))
		},
		func(now, was word) bool { return sameKind(now, was) != "" && !now.has(name) },
		func(now, was word) bool {
			return anyName && !now.isQuantity() && !was.isQuantity() && (now.has(name) || was.has(name))
		},
	} {
		for _, now := range slices.Backward(n.values) {
			if o.affirmed[now.key] && len(n.values) > 1 {
				continue
			}
			if i := slices.IndexFunc(o.choices(), func(was word) bool { return fits(now, was) }); i >= 0 {
				return o.choices()[i], now
			}
		}
	}
	return word{}, word{}
}

// substitute returns the memory's own words with the new value for the old, and
// the new reason for the old one.
func substitute(n *statement, l link) string {
	o, value := l.to, l.now.raw
	if unit := strings.TrimLeft(l.was.raw, "0123456789.,"); l.now.has(number) && strings.Trim(value, "0123456789.,") == "" && unit != l.was.raw {
		value += unit
	} else if _, unit, ok := strings.Cut(l.was.raw, " "); ok && l.now.has(number) && !strings.Contains(value, " ") {
		value += " " + unit
	}
	first, last := o.core[0], o.core[0]
	for _, c := range o.core {
		if c.words[0].start <= l.was.start {
			last = c
		}
	}
	start, end := min(first.opening()[0].start, l.was.start), last.words[len(last.words)-1].end
	text := o.text[start:l.was.start] + value + o.text[l.was.end:end]
	if start > 0 && strings.Count(text, "`")%2 == 1 && o.text[start-1] == '`' {
		text = "`" + text
	} else if strings.Count(text, "`")%2 == 1 {
		text += "`"
	}
	for _, c := range n.clauses {
		if c.mood == reason {
			text += ", " + n.span(c.words)
		}
	}
	return text
}

// revert finds what "go back to what we had" undoes, and what it brings back.
func (h *hearing) revert(n *statement) (l link, restored *known) {
	for _, o := range h.active {
		if len(o.Replaced) == 0 || newPair(n, o).apart() {
			continue
		}
		for _, old := range h.history {
			if !h.descends(o, old) {
				continue
			}
			fit := n.all.within(o.all) + n.all.within(old.all)
			// A value that neither has is a new choice, and other words are another subject.
			if slices.ContainsFunc(n.values, func(v word) bool { return !o.all[v.key] && !old.all[v.key] }) || fit == 0 && len(n.distinct) > 0 {
				continue
			}
			if slices.Contains(o.Replaced, old.ID) {
				fit++
			}
			if fit = 2*fit + 4*n.affirmed.without(n.topic).within(old.all) + min(1, h.context.within(o.all)); l.to == nil || fit > l.fit {
				l, restored = link{to: o, relation: Supersedes, reason: "it goes back to " + old.ID, fit: fit}, old
			}
		}
	}
	return l, restored
}

// descends reports whether a memory replaced an old one, or what replaced that.
func (h *hearing) descends(o, old *known) bool {
	return slices.Contains(o.Replaced, old.ID) || slices.ContainsFunc(h.history, func(between *known) bool {
		return slices.Contains(o.Replaced, between.ID) && slices.Contains(between.Replaced, old.ID)
	})
}

// discussed finds what a change with no subject of its own replaces ("forget
// that, do it in Foo"): the one memory that the talk just before is about.
func (h *hearing) discussed(n *statement) (l link) {
	named := func(v word) bool { return !v.isQuantity() && !v.has(place) }
	if len(n.distinct) > 2 || n.is(adds|points) && !n.is(retracts) || !n.is(retracts|reverts|change) || !slices.ContainsFunc(n.values, named) {
		return l
	}
	tied := false
	for _, o := range h.active {
		fit := h.context.within(o.distinct) + 2*n.everyTerm().within(o.all)
		if o.record || !slices.ContainsFunc(o.choices(), named) || !n.is(retracts|reverts) && !h.weigh(n, o).was.isValue() || n.affirmed.without(n.topic).within(o.all) > 0 || newPair(n, o).apart() || len(newPair(n, o).onlyNew) > 0 && !n.is(retracts) {
			continue
		}
		if fit > l.fit {
			l, tied = link{to: o, relation: Supersedes, reason: "it changes what the talk is about", fit: fit}, false
		} else if fit == l.fit {
			tied = true
		}
	}
	if tied {
		return link{}
	}
	return l
}

// extended finds the list that "X too" or "add X to that" lengthens.
func (h *hearing) extended(n *statement) (list *known) {
	if len(n.clauses) == 0 || n.mood == rule || slices.ContainsFunc(n.clauses, func(c clause) bool { return c.mood == unreal }) || n.is(oneOff|gripe|past|self|negates) {
		return nil
	}
	words := n.clauses[0].opening()
	item := termsIn(n.everyWord()).without(set{"add": true, "list": true})
	appends := words[0].low == "add" && (n.is(points|adds) || n.everyTerm()["list"])
	if len(item) == 0 || len(item) > 2 || !appends && (!n.is(adds) || words[0].is(chore)) {
		return nil
	}
	best := -1
	for _, o := range h.active {
		if fit := item.within(o.all) + roots(h.since(o), anyWord).within(roots(o.words(), anyWord)); o.lists() && !o.record && fit > best {
			list, best = o, fit
		}
	}
	return list
}

// justSaid returns the memory that was made in the last few turns, if any.
func (h *hearing) justSaid(turns int) *known {
	for _, o := range h.active {
		if o.TurnsAgo > 0 && o.TurnsAgo <= turns || h.Told && len(h.Earlier) == 0 {
			return o
		}
	}
	return nil
}

var replacedPattern = pattern(`(?i)(,? (instead of|rather than|in place of)|, not| from|，?而不是|从) ?(the )?$`)

// withoutReplaced takes "instead of X" or "from X" out of a text.
func withoutReplaced(text string, was word) string {
	for _, w := range wordsOf(text) {
		if w.key != was.key || was.key == "" {
			continue
		}
		rest := text[w.end:]
		if at := replacedPattern().FindStringIndex(text[:w.start]); at != nil && (rest == "" || !isAlnum(firstRune(strings.TrimSpace(rest))) || strings.HasPrefix(rest, " to ") || strings.HasPrefix(rest, " for ")) {
			return text[:at[0]] + rest
		}
	}
	return text
}
