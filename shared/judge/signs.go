package judge

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

const (
	convincing = 8 // the weight of signs at which a statement replaces a memory
	clearLead  = 3 // by which one memory's signs overrule another's
)

// A sign is evidence, too weak to act on alone, that a statement replaces a memory.
type sign struct {
	weight int
	holds  bool
	says   string
}

// likeliest returns the memory that the signs, taken together, show a statement
// to replace. There is none if they are few, or point to two memories alike.
func (h *hearing) likeliest(n *statement) (best link) {
	second := 0
	for _, o := range h.active {
		if l := h.weigh(n, o); l.fit > best.fit {
			best, second = l, best.fit
		} else {
			second = max(second, l.fit)
		}
	}
	if best.fit < convincing || best.fit == second {
		return link{}
	}
	if why := newPair(n, best.to).inPart(best); why != "" {
		best.relation, best.reason = Amends, best.reason+", "+why
	}
	return best
}

// confirmed checks links that rest on wording alone, with no value to compare,
// and gives up those that the signs show to be about another memory.
func (h *hearing) confirmed(n *statement, links []link) []link {
	best := h.likeliest(n)
	if best.to == nil || links[0].relation == Duplicate {
		return links
	}
	links = slices.DeleteFunc(links, func(l link) bool {
		return !l.was.isValue() && h.weigh(n, l.to).fit+clearLead <= best.fit
	})
	if len(links) == 0 {
		return []link{best}
	}
	return links
}

// weigh adds up the signs for one memory.
func (h *hearing) weigh(n *statement, o *known) link {
	p := newPair(n, o)
	if o.record || o.rambles() || n.rambles() && h.Told || o.Type == client.Lesson || p.apart() || p.opposed() {
		return link{}
	}
	l := link{to: o, relation: Supersedes}
	l.was, l.now = p.exchange()
	var found []string
	for _, s := range h.signs(p, l) {
		if s.holds {
			l.fit += s.weight
		}
		if s.holds && s.weight > 1 {
			found = append(found, s.says)
		}
	}
	l.reason = strings.Join(found, ", ")
	return l
}

// signs lists the evidence. The weights were fitted to model-labelled
// conversations, then rounded and made more cautious.
func (h *hearing) signs(p pair, l link) []sign {
	n, o := p.n, p.o
	theirs, chosen := roots(o.words(), specific), roots(o.choices(), anyWord)
	mine := roots(n.words(), specific)
	shared := mine.within(theirs)
	around := roots(n.everyWord(), anyWord).within(roots(slices.Concat(o.everyWord(), wordsOf(o.Keywords)), anyWord))
	since := h.since(o)
	talk := roots(since, anyWord)
	given := roots(n.everyWord(), isDenied)
	subject := roots(o.subject, specific)
	reframed := mine.within(subject) > 0 && mine.within(theirs.without(subject)) > 0 && len(o.values) == 0
	contrary := shared > 0 && p.contrary()
	against := given.within(theirs)
	untouched := len(o.choices()) > 0 && !l.was.isValue() && !contrary && roots(n.everyWord(), anyWord).within(chosen) == 0
	kind := ""
	if l.was.isValue() {
		kind = sameKind(l.now, l.was)
	}
	rivals := kind != "" && kind != name && !l.was.isQuantity()
	cited := l.was.isValue() && !l.was.has(number) && termsIn(n.everyWord())[l.was.key] && !n.affirmed[l.was.key]
	return []sign{
		// They are about one thing.
		{3, shared > 0, "it is on the same topic"},
		{1, shared > 1, "they have much in common"},
		{2, around > shared, "the words around them agree"},
		{2, roots(n.subject, specific).within(subject) > 0, "it has the same subject"},
		{1, len(p.onlyNew) == 0, "it has no subject of its own"},
		{1, talk.within(theirs) > 0, "the talk is about the older one"},
		{2, talk.within(theirs) > 1 || talk.within(chosen) > 0, "the talk dwells on the older one"},
		{-4, len(n.distinct) > 0 && shared == 0 && talk.within(theirs) == 0 && (around == 0 || l.was.isQuantity()) && !rivals && !cited, "nothing connects them"},
		{-3, n.qualified && len(p.onlyNew) > 0, "it is for something else"},
		{-1, p.contrasts(), "their subjects differ"},
		{-3, p.contrasts() && !n.announces() && !n.is(settles) && talk.within(theirs.without(mine)) == 0, "each may have its own way"},

		// One takes the other's place.
		{2, n.announces(), "it announces a change"},
		{2, n.is(reverts | retracts | settles), "it settles something"},
		{4, against > 0 && 2*against >= len(given) && !untouched && given.within(roots(o.words(), isDenied)) == 0, "it turns against the older one"},
		{2, n.proposed && shared > 0 && len(since) > 0, "it was proposed as a remedy"},
		{4, contrary, "it says the contrary"},
		{1, reframed, "it does the same thing another way"},
		{3, l.was.isValue(), "it gives another value"},
		{3, cited, "it names the value that it leaves"},
		{4, rivals, "the two are alternatives"},
		{3, kind != "" && l.was.isQuantity() && (plausible(n, l) > 0 || kind == schedule || kind == "day"), "the amounts are alike"},
		{1, len(o.Replaced) > 0 || o.announces(), "the older one was itself a change"},

		// Both can hold.
		{-4, n.is(adds | restates), "it adds or repeats"},
		{-3, n.affirmed.without(n.topic).within(o.all) > 0 && !l.was.isValue(), "it keeps the older choice"},
		{-2, n.is(negates|modal|standing) && !n.announces() && !contrary, "it lays down a rule"},
		{-2, o.is(negates|modal|standing) && !l.was.isValue() && !contrary, "the older one is a rule"},
		{-1, len(o.denied) > 0 && len(n.denied) == 0 && !l.was.isValue(), "the older one is a ban"},
		{-2, untouched, "it leaves the older choice alone"},
		{-2, untouched && talk.within(chosen) == 0, "nobody has questioned the older choice"},
		{-3, o.TurnsAgo > 0 && len(since) == 0 && !n.is(retracts), "they were said together"},
		{-2, len(h.Earlier) == 0, "nothing led to it"},
		{-3, !n.announces() && !l.was.isValue() && !contrary && !reframed, "nothing is exchanged"},
	}
}

// rambles reports whether a text has so many words that some agree with any other's.
func (s *statement) rambles() bool {
	return len(s.text) > longText/3 && len(s.clauses) > 0 && s.clauses[len(s.clauses)-1].sentence > 0
}

// since returns the words of the last few turns that came after a memory was
// made and acknowledged.
func (h *hearing) since(o *known) (words []word) {
	turns := min(talkTurns, len(h.Earlier))
	if o.TurnsAgo > 0 {
		turns = min(turns, max(0, o.TurnsAgo-2))
	}
	for _, t := range h.talk[:turns] {
		words = append(words, t...)
	}
	return words
}

// exchange returns a value of each that could stand in for the other.
func (p pair) exchange() (was, now word) {
	for _, fits := range []func(now, was word) bool{
		func(now, was word) bool { return sameKind(now, was) != "" },
		func(now, was word) bool {
			return !now.isQuantity() && !was.isQuantity() && (now.has(name) || was.has(name))
		},
		func(now, was word) bool {
			return p.n.changes() && (now.has("day") && was.has(schedule) || now.has(schedule) && was.has("day"))
		},
		// "Postgres for search" fills the slot that a search engine held.
		func(now, was word) bool {
			return !now.isQuantity() && !was.isQuantity() && kindTerms([]word{was}).within(p.n.distinct) > 0 && len(p.n.distinct.without(p.o.all)) < 2
		},
	} {
		for _, now := range p.n.values {
			for _, was := range p.o.values {
				if fits(now, was) && !p.o.affirmed[now.key] && (!p.n.affirmed[was.key] || p.n.announces()) {
					return was, now
				}
			}
		}
	}
	return word{}, word{}
}

// contrary reports whether the two take opposite ways, or set different defaults.
func (p pair) contrary() bool {
	poles := func(s *statement) (found []int) {
		for _, w := range s.words() {
			if w.pole != 0 && (!w.denied || w.is(negates)) {
				found = append(found, w.pole)
			}
		}
		return found
	}
	defaults := func(s *statement) bool {
		return slices.ContainsFunc(s.words(), func(w word) bool {
			return w.low == "by default" || w.low == "default" && w.start <= len("the ") || w.low == "默认"
		})
	}
	mine, theirs := poles(p.n), poles(&p.o.statement)
	return defaults(p.n) && defaults(&p.o.statement) && !p.contrasts() || slices.ContainsFunc(mine, func(pole int) bool {
		return slices.Contains(theirs, -pole) && !slices.Contains(theirs, pole)
	})
}

// announces reports whether it says that one thing takes another's place. "From
// now on" does not: it may begin a rule as well as replace one.
func (s *statement) announces() bool {
	return s.proposed || slices.ContainsFunc(s.clauses, func(c clause) bool {
		return c.mood != unreal && slices.ContainsFunc(c.words, word.alters)
	})
}

func (w word) alters() bool { return w.is(change|retracts|reverts|drops|gone) && !w.is(standing|faint) }
