package judge

import (
	"fmt"
	"slices"
)

// rivals finds another value of the same kind for the same subject.
func (p pair) rivals() link {
	n, o := p.n, p.o
	var thin link
	for _, now := range n.choices() {
		for _, was := range o.choices() {
			kind := sameKind(now, was)
			if kind == "" && now.has(number) && was.has(number) && (o.all[now.unit] || n.all[was.unit]) && p.shared > 1 {
				kind = number
			}
			counted := slices.ContainsFunc(o.values, func(v word) bool { return v.unit != "" && v.unit == now.unit })
			if kind == "" || kind == name || counted && was.unit == "" || o.affirmed[now.key] || n.affirmed[was.key] {
				continue
			}
			l := link{relation: Supersedes, reason: fmt.Sprintf("%s takes the place of %s for the same subject", now.raw, was.raw), was: was, now: now}
			switch p.strength(now, kind) {
			case Supersedes:
				l.vague = p.shared == 0 || n.elliptical()
				return l
			case Unsure:
				thin = link{relation: Unsure, reason: fmt.Sprintf("%s may take the place of %s", now.raw, was.raw)}
			}
		}
	}
	return thin
}

// strength says whether the subjects agree well enough for one value to replace another.
func (p pair) strength(now word, kind string) Relation {
	n, o := p.n, p.o
	specific := n.distinct.within(o.distinct) + n.named().without(n.topic).within(o.all)
	mine, theirs := n.distinct.without(o.all), o.distinct.without(n.all)
	switch {
	case n.is(adds) && !n.changes():
		return New
	case kind == owner:
		if specific > 0 && (len(mine) == 0 || len(theirs) == 0 || n.changes() && specific > 1 && !p.contrasts()) {
			return Supersedes
		}
		return New
	case now.isQuantity() || kind == place:
		switch {
		case p.opposed():
			return New
		case p.shared == 0 && (kind != version || n.all.within(o.all) == 0), kind == version && n.all.without(n.topic).within(o.all) == 0 && len(n.values) > 1:
			return New
		case p.contrasts() && (!n.changes() || specific == 0), specific == 0 && len(mine) > 0 && len(theirs) > 0:
			return unsureIf(specific > 1)
		case specific == 0 && len(p.onlyOld) > 0 && !n.changes():
			return Unsure
		case len(mine) > 0 && len(theirs) > 0 && !n.changes() && p.shared < 2 && (kind == place || kind == number || kind == duration):
			return Unsure
		}
		return Supersedes
	case p.contrasts():
		if n.changes() && specific > 0 || specific > 1 {
			return Supersedes
		}
		return unsureIf(n.changes() && p.shared > 0)
	case specific > 0, len(n.named().without(kindTerms(o.values))) == 0 && (n.changes() || len(p.onlyOld) == 0 || p.shared > 0):
		return Supersedes
	case len(p.onlyOld) == 0 && (n.changes() || len(p.onlyNew) == 0 || p.shared > 0 || n.qualified || kindTerms([]word{now}).within(n.topic) > 0):
		return Supersedes
	}
	return unsureIf(len(p.onlyNew) == 0)
}

// opposed reports whether the two measure different things about their subject.
func (p pair) opposed() bool {
	only := func(s *statement, a, b string) bool { return s.topic[a] && !s.topic[b] }
	return slices.ContainsFunc([][2]string{{"minimum", "maximum"}, {"timeout", "delay"}, {"lifetim", "delay"}}, func(m [2]string) bool {
		return only(p.n, m[0], m[1]) && only(&p.o.statement, m[1], m[0]) || only(p.n, m[1], m[0]) && only(&p.o.statement, m[0], m[1])
	})
}

func unsureIf(thin bool) Relation {
	if thin {
		return Unsure
	}
	return New
}

// sameSlot finds a name that the lexicon lacks, in the place of another.
func (p pair) sameSlot() link {
	n, o := p.n, p.o
	fresh := func(s *statement, other set) []word {
		return slices.DeleteFunc(s.choices(), func(v word) bool { return v.isQuantity() || other[v.key] })
	}
	nows, wases := fresh(n, o.all), fresh(&o.statement, n.affirmed)
	specific := n.distinct.within(o.distinct)
	if len(nows) == 0 || len(wases) == 0 || specific == 0 || n.is(adds) || p.contrasts() && (specific < 2 || !n.changes()) {
		return link{}
	}
	now, was := nows[0], wases[0]
	unknown := func(v word) bool { return v.has(name) || v.has(place) }
	l := link{relation: Supersedes, reason: fmt.Sprintf("%s is in the place of %s for the same subject", now.raw, was.raw), was: was, now: now}
	mine, theirs := n.distinct.without(o.all), o.distinct.without(n.all)
	switch lead := n.leadTo(now); {
	case !unknown(now) && !unknown(was):
		if n.changes() && lead == o.leadTo(was) && len(mine) == 0 && len(theirs) == 0 && lead != "use" || slices.ContainsFunc(n.core, func(c clause) bool {
			return slices.ContainsFunc(c.words, func(w word) bool { return w.low == "instead" })
		}) {
			return l
		}
		return link{}
	case n.changes() && (specific > 1 || len(mine) == 0 || len(theirs) == 0):
		return l
	case lead != o.leadTo(was):
		return link{}
	case specific > 1 && len(mine)+len(theirs) <= specific, len(mine)+len(theirs) == 0 && (lead != "use" || kindTerms([]word{was, now}).within(n.topic) > 0):
		return l
	}
	l.relation, l.reason = Unsure, fmt.Sprintf("%s may take the place of %s", now.raw, was.raw)
	return l
}

// sameFrame finds two statements that are the same up to a preposition, and
// end differently: "sort by date", "sort by relevance".
func (p pair) sameFrame() link {
	ending := func(s *statement, other set) (lead string, words []word) {
		if len(s.core) == 0 || len(s.denied) > 0 || slices.ContainsFunc(s.values, word.isQuantity) {
			return "", nil
		}
		for _, w := range s.core[0].words {
			fresh := len(w.terms) > 0 && !other[w.terms[0]]
			switch {
			case fresh && (lead == "" || slices.ContainsFunc(s.subject, func(o word) bool { return o.start == w.start })):
				return "", nil
			case fresh:
				words = append(words, w)
			case len(words) == 0 && w.leads():
				lead = w.low
			case len(words) == 0 && len(w.terms) > 0:
				lead = ""
			}
		}
		return lead, words
	}
	lead, now := ending(p.n, p.o.all)
	oldLead, was := ending(&p.o.statement, p.n.all)
	if len(now) == 0 || len(was) == 0 || lead != oldLead || p.n.is(adds) || p.n.distinct.within(p.o.distinct) < 2 || now[0].isValue() && was[0].isValue() {
		return link{}
	}
	return link{relation: Supersedes, reason: fmt.Sprintf("%q is in the place of %q", p.n.span(now), p.o.span(was))}
}

// leadTo returns the stem of the word that introduces a value.
func (s *statement) leadTo(v word) string {
	lead := ""
	for _, c := range s.core {
		for _, w := range c.words {
			if w.start == v.start {
				return lead
			} else if !slices.Contains([]string{"the", "a", "an", "our", "now"}, w.low) {
				lead = w.stem
			}
		}
	}
	return lead
}
