package judge

import (
	"slices"
	"strings"
)

// A known is a candidate, read.
type known struct {
	Memory
	statement
}

// A link is what a statement does to one memory.
type link struct {
	to       *known
	relation Relation
	reason   string
	fit      int  // how well their topics agree
	vague    bool // the statement does not say which memory it means
	whole    bool // the memory names all that the statement gives up
	was, now word // the value that changes, if one does
}

// A pair is a new statement beside an old one.
type pair struct {
	n        *statement
	o        *known
	shared   int // terms of their topics in common
	onlyNew  set // terms of each subject that the other lacks altogether
	onlyOld  set
	parallel bool // they say the same sort of thing of different subjects
}

func newPair(n *statement, o *known) pair {
	p := pair{n: n, o: o, onlyNew: n.named().without(o.all), onlyOld: o.named().without(n.all)}
	p.shared = n.topic.within(o.topic) + termsIn(n.subject).without(n.topic).within(o.all)
	// "The database" is no other subject than "Postgres".
	p.onlyNew, p.onlyOld = p.onlyNew.without(kindTerms(o.values)), p.onlyOld.without(kindTerms(n.values))
	p.parallel = p.contrasts() && (n.qualified && o.qualified || n.verb != "" && n.verb == o.verb || modifies(n, p.onlyNew, o.all) && modifies(&o.statement, p.onlyOld, n.all))
	// "Files are" names no subject that can be told apart, yet "chapters are" has another.
	if n.verb != "" && n.verb == o.verb && len(p.onlyNew) > 0 && len(o.subject) > 0 && termsIn(o.subject).within(n.all) == 0 && !n.changes() {
		p.parallel = true
	}
	return p
}

func (p pair) contrasts() bool { return len(p.onlyNew) > 0 && len(p.onlyOld) > 0 }

// modifies reports whether one of some terms qualifies a shared noun of the
// subject, as "audit" does in "audit logs".
func modifies(s *statement, terms, shared set) bool {
	seen := false
	for _, w := range s.subject {
		for _, t := range w.terms {
			if seen && shared[t] {
				return true
			}
			seen = seen || terms[t]
		}
	}
	return false
}

func kindTerms(values []word) set {
	terms := set{}
	for _, v := range values {
		if !v.isQuantity() && !v.has(name) && !v.has(place) && !v.has(owner) {
			for _, w := range wordsOf(strings.Join(v.kinds, " ")) {
				terms.add(w.terms...)
			}
		}
	}
	return terms
}

// relate says what a statement does to a memory, with relation New if nothing.
func relate(n *statement, o *known) link {
	if n.record || o.record {
		return relateRecords(n, o)
	}
	p := newPair(n, o)
	if p.restates() {
		return link{to: o, relation: Duplicate, reason: "it says the same"}
	}
	l := link{relation: New}
	if p.apart() {
		return l
	}
	for _, test := range []func() link{p.givenUp, p.rivals, p.reversed, p.excepted, p.sameSlot, p.sameFrame, p.reworded} {
		if found := test(); found.relation == Unsure && l.relation == New {
			l = found
		} else if found.relation != "" && found.relation != Unsure {
			l = found
			break
		}
	}
	l.to, l.fit = o, 2*p.shared-min(len(p.onlyOld), 1)
	if l.relation == Supersedes {
		if why := p.inPart(l); why != "" {
			l.relation, l.reason = Amends, l.reason+", "+why
		}
	}
	return l
}

// apart reports whether the two are for different settings or subjects.
func (p pair) apart() bool { return p.parallel || p.elsewhere() }

// elsewhere reports whether the two are for different settings.
func (p pair) elsewhere() bool {
	for sort, mine := range p.n.settings {
		if theirs := p.o.settings[sort]; len(theirs) > 0 && mine.within(theirs) == 0 {
			return true
		}
	}
	return false
}

func (p pair) restates() bool {
	n, o := p.n, p.o
	if len(n.all) == 0 || n.denied.within(o.denied) < len(n.denied) || n.affirmed.without(n.denied).within(o.denied.without(o.affirmed)) > 0 {
		return false
	}
	if len(n.denied) == 0 && len(o.denied) > 0 && len(o.core) == 1 || p.apart() || n.is(gone) != o.is(gone) || n.is(excepts) != o.is(excepts) || n.is(permits) != o.is(permits) {
		return false
	}
	for _, v := range n.values {
		if !slices.ContainsFunc(o.values, func(w word) bool { return w.key == v.key && sameKind(v, w) != "" }) {
			return false
		}
	}
	if mine, theirs := n.named(), o.named(); n.verb != "" && n.verb == o.verb && len(mine) > 0 && len(theirs) > 0 && mine.within(theirs) == 0 {
		return false // "A calls B" and "B calls A"
	}
	extra, missing := n.distinct.without(o.all).without(kindTerms(o.values)), o.distinct.without(n.all).without(kindTerms(n.values))
	if p.opposed() {
		return false
	} else if n.is(restates) {
		return 3*len(extra) <= n.all.within(o.all) && n.all.within(o.all) > 0
	}
	return len(extra) == 0 && len(missing) == 0 && len(n.values) == len(o.values) && len(n.topic.without(o.all)) <= 1 && n.all.within(o.all) > 0
}

// givenUp finds that the statement gives up, or denies, what the memory chose.
func (p pair) givenUp() link {
	n, o := p.n, p.o
	for _, was := range o.choices() {
		if !n.denied[was.key] || n.affirmed[was.key] || was.isQuantity() && p.shared == 0 && !n.elliptical() {
			continue
		}
		l := link{relation: Supersedes, reason: "it gives up " + was.raw, was: was, vague: p.shared == 0}
		if i := slices.IndexFunc(n.values, func(v word) bool { return sameKind(v, was) != "" || v.has(name) || was.has(name) }); i >= 0 {
			l.now = n.values[i]
		}
		// "Never put secrets in Redis" is a rule about Redis, and does not give it up.
		if about := n.distinct.without(o.all).without(kindTerms(o.values)); !n.dropped[was.key] && about.within(n.denied) > 0 && !n.changes() {
			continue
		} else if p.contrasts() && !n.dropped[was.key] {
			continue
		}
		return l
	}
	hits := n.dropped.within(o.affirmed.without(o.denied))
	specific := n.dropped.without(n.topic.without(n.distinct))
	if hits > 0 && specific.within(o.affirmed) > 0 && 2*specific.within(o.affirmed) >= len(specific) && n.dropped.within(o.denied) == 0 && !p.dropsOther() {
		return link{relation: Supersedes, reason: "it gives up what the older one asks for", vague: true, whole: specific.within(o.affirmed) == len(specific)}
	}
	// A ban is itself denied, and is lifted by name.
	if hits := n.dropped.within(o.all); hits > 0 && hits == len(n.dropped) && n.is(gone) && len(o.denied) > 0 && len(n.values) == 0 && !o.givesUp() {
		return link{relation: Supersedes, reason: "it lifts the older rule", vague: true}
	}
	return link{}
}

// dropsOther reports whether what is given up is a named thing that the memory does not name.
func (p pair) dropsOther() bool {
	return len(p.n.dropped.without(p.n.topic).without(p.o.all)) > 0
}

// reversed finds the same thing said with the other polarity.
func (p pair) reversed() link {
	covers := func(denier, affirmer *statement) bool {
		denied, affirmed := denier.denied.without(denier.affirmed), affirmer.affirmed.without(affirmer.denied)
		hits := denied.within(affirmed)
		if hits == 0 || denied.within(affirmer.denied) > 0 {
			return false
		} else if p.n.changes() || p.n.is(permits) {
			return 3*hits >= 2*len(denied) && !p.contrasts()
		}
		return hits == len(denied) && 3*affirmed.within(denier.all) >= 2*len(affirmed) && !p.contrasts()
	}
	if covers(p.n, &p.o.statement) || covers(&p.o.statement, p.n) && !p.o.givesUp() || covers(&p.o.statement, p.n) && len(p.o.values) == 0 {
		return link{relation: Supersedes, reason: "it says the opposite"}
	}
	return link{}
}

// excepted finds an exception to the memory, or a change to a part of it.
func (p pair) excepted() link {
	if (p.n.is(excepts) || p.n.is(partial) && (len(p.n.clauses) > 1 || len(p.n.values) > 0)) && p.n.distinct.within(p.o.all) > 0 {
		return link{relation: Amends, reason: "it changes a part, and the rest stands", vague: true}
	}
	return link{}
}

// reworded finds a change to a subject, where neither side has a value that can be compared.
func (p pair) reworded() link {
	n, o := p.n, p.o
	if len(n.core) == 0 {
		return link{}
	}
	specific := n.distinct.within(o.distinct)
	sameSubject := len(p.onlyNew) == 0 && len(p.onlyOld) == 0 && n.named().within(o.named()) > 0
	if n.is(adds) || len(n.values) > 0 && len(o.values) > 0 || len(n.denied) > 0 && len(o.denied) == 0 && !n.givesUp() && !n.is(retracts) {
		return link{}
	}
	switch {
	case (n.announces() || n.is(faint) && !n.is(modal)) && (sameSubject || specific > 1 && !p.contrasts() || n.core[0].conditions() && termsIn(n.core[0].words).within(o.all) > 1), n.is(change) && sameSubject && n.verb == o.verb, n.is(retracts) && specific > 0:
		return link{relation: Supersedes, reason: "it announces a change to the same subject", vague: true}
	case sameSubject && n.verb == o.verb && len(n.denied) == 0 && (n.is(change) || specific > 1 && !n.is(modal|standing)):
		return link{relation: Unsure, reason: "it says something else of the same subject"}
	}
	return link{}
}

// inPart says why some of the memory still stands, or "" if none does.
func (p pair) inPart(l link) string {
	n, o := p.n, p.o
	narrower := len(p.onlyNew) > 0 && len(p.onlyOld) == 0 && (n.qualified || modifies(n, p.onlyNew, o.all))
	for sort := range n.settings {
		if len(o.settings[sort]) == 0 && (sort == "environment" || sort == "platform" || sort == "plan") || len(o.settings[sort]) > len(n.settings[sort]) {
			return "in one setting only"
		}
	}
	only := slices.ContainsFunc(n.core, func(c clause) bool {
		return slices.ContainsFunc(c.words, func(w word) bool { return w.low == "only" || w.low == "只有" || w.low == "仅" })
	})
	switch {
	case n.is(partial) && (len(o.core) > 1 || len(o.choices()) != 1 || len(o.distinct) > 4 && !l.was.isValue() || o.lists()):
		return "and the rest stands"
	case n.is(excepts), narrower && (only || !n.changes() || o.is(standing|modal) && n.qualified), only && n.qualified && len(p.onlyNew) > 0:
		return "as an exception"
	case o.lists() && n.all.within(o.all)*2 < len(o.all):
		return "which is one part of it"
	case !l.was.isValue():
		return ""
	}
	untouched, valued := 0, 0
	for _, c := range o.core {
		terms := termsIn(c.words)
		if terms[l.was.key] || c.words[0].is(negates|joins) {
			continue
		}
		if i := slices.IndexFunc(c.words, func(v word) bool { return v.isValue() && !v.denied }); i < 0 {
			untouched++
		} else if v := c.words[i]; !n.all[v.key] && !slices.ContainsFunc(n.values, func(w word) bool { return w.start != l.now.start && sameKind(w, v) != "" }) {
			if untouched++; v.isQuantity() || l.was.isQuantity() {
				valued++
			}
		}
	}
	if untouched > 1 || valued > 0 {
		return "which is one part of it"
	}
	return ""
}

// lists reports whether a statement enumerates things: "a, b and c".
func (s *statement) lists() bool {
	for i, c := range s.clauses[min(1, len(s.clauses)):] {
		if s.clauses[i].mark == "、" || s.clauses[i].mark == "," && !s.clauses[i].conditions() && c.cues&(light|joins|self|because) == 0 && slices.ContainsFunc(c.words, func(w word) bool { return w.low == "and" }) {
			return true
		}
	}
	return false
}
