package judge

import (
	"slices"
	"strings"
)

// longText is the size from which a text is a record that says many things.
const longText = 320

// A statement is what a text says about how things are to be.
type statement struct {
	text     string
	record   bool // it is long, and says many things
	proposed bool // it is the assistant's, and the user has accepted it
	clauses  []clause
	core     []clause // those that state, without reasons and chatter
	mood     mood     // of the strongest clause
	cues     cue      // of the whole text, but for questions and suppositions

	all      set    // every term of the core
	topic    set    // those that are not values
	distinct set    // those of the topic that can tell two subjects apart
	affirmed set    // terms that are not denied
	denied   set    // terms that are negated or given up
	dropped  set    // terms that are given up
	values   []word // those that it affirms
	settings map[string]set

	subject   []word // what it is about
	qualified bool   // a phrase such as "for reports" is part of the subject
	verb      string // the stem of what follows the subject
}

// read analyses a text. One that is certain is known to be a memory, so some
// part of it is taken to state something, whatever its mood.
func read(text string, certain bool) statement {
	s := statement{text: text, clauses: clausesOf(text)}
	for _, c := range s.clauses {
		if s.mood = max(s.mood, c.mood); c.mood != unreal {
			s.cues |= c.cues
		}
	}
	size := 0
	for i, c := range s.clauses {
		// An item of a list has no verb of its own.
		listed := i > 0 && c.mood == chatter && c.cues&(gripe|past|self|points|team) == 0 && len(s.core) > 0 && s.core[len(s.core)-1].sentence == c.sentence &&
			len(termsIn(c.words)) > 0 && (len(c.words) <= 3 || c.words[0].is(negates))
		if c.cues&partial != 0 && !slices.ContainsFunc(c.words, word.isValue) && s.mood >= loose && i > 0 {
			continue
		}
		if c.mood >= loose || listed || s.frames(i) || certain && s.mood < loose {
			s.core = append(s.core, c)
			size += len(s.span(c.words))
		}
	}
	s.record = size > longText || certain && (len(text) > longText || len(text) > longText/3 && s.headed())
	s.gather()
	s.findSubject()
	return s
}

// part returns one clause as a statement of its own.
func (s *statement) part(c clause) *statement {
	p := &statement{text: s.text, clauses: s.clauses, core: []clause{c}, mood: c.mood, cues: s.cues, proposed: s.proposed}
	if p.gather(); len(p.settings) == 0 {
		p.settings = s.settings // "for staging, use X"
	}
	p.findSubject()
	return p
}

// frames reports whether a clause is the condition of one that states something.
func (s *statement) frames(i int) bool {
	c := s.clauses[i]
	return c.mood == chatter && c.conditions() && i+1 < len(s.clauses) && s.clauses[i+1].sentence == c.sentence && s.clauses[i+1].mood >= loose
}

// headed reports whether a heading with no verb comes before other sentences.
func (s *statement) headed() bool {
	return len(s.clauses) > 1 && s.clauses[0].mark == "." && s.clauses[0].cues&(light|modal|standing) == 0
}

func (s *statement) gather() {
	s.all, s.topic, s.distinct, s.affirmed, s.denied, s.dropped, s.settings = set{}, set{}, set{}, set{}, set{}, set{}, map[string]set{}
	for _, c := range s.core {
		for _, w := range c.words {
			s.all.add(w.terms...)
			if w.dropped {
				s.dropped.add(w.terms...)
			}
			if w.denied {
				s.denied.add(w.terms...)
			} else if s.affirmed.add(w.terms...); w.isValue() {
				s.values = append(s.values, w)
			}
			if w.setting != "" {
				if s.settings[w.setting] == nil {
					s.settings[w.setting] = set{}
				}
				s.settings[w.setting].add(w.key)
			}
			if !w.isValue() {
				role := w.is(owns) && slices.ContainsFunc(c.words, func(o word) bool { return o.has(owner) })
				if s.topic.add(w.terms...); !w.is(generic) && !role {
					s.distinct.add(w.terms...)
				}
			}
		}
	}
}

// findSubject takes the words before the verb or the value, and those that a
// phrase such as "for reports" adds.
func (s *statement) findSubject() {
	for _, c := range s.core {
		open, scoped, valued := len(s.subject) == 0, false, false
		for i, w := range c.words {
			content := len(w.terms) > 0
			// A name that comes before the verb is a subject too: "Redis keys expire".
			leads := w.isValue() && !w.isQuantity() && !w.denied && i+1 < len(c.words) && !c.words[i+1].isValue() &&
				(len(c.words[i+1].terms) > 0 || c.words[i+1].is(light)) && slices.ContainsFunc(c.words[i+1:min(i+8, len(c.words))], func(o word) bool {
				return o.isValue() && sameKind(o, w) == "" && !o.has(version)
			})
			inSubject := leads && open || scoped && !w.isQuantity() && (valued || i == 1) && !s.givesUp()
			switch {
			case w.has(owner), w.is(owns) && !w.isValue() && len(s.subject) == 0:
			case w.is(scopes):
				scoped = w.low == "for" || w.isHan() || valued || i == 0
				open = open && (scoped || len(s.subject) == 0)
			case w.isValue() && !inSubject:
				open, scoped, valued = false, false, true
			case scoped && content && !w.denied:
				s.subject, s.qualified = append(s.subject, w), true
			case open && len(s.subject) > 0 && (w.is(light|modal|negates|change|standing|drops|gone) || w.raw == ":" || w.raw == "：" || w.is(verb) && !nounAt(c.words, i)):
				open, scoped, s.verb = false, false, w.stem
			case open && len(s.subject) > 0 && w.leads() && cuesOf(c.words[i:min(i+8, len(c.words))])&(light|modal|verb) == 0:
				open, scoped = false, false
			case open && content && !w.dropped:
				s.subject = append(s.subject, w)
			case w.low != "the" && w.low != "our" && !w.is(modal):
				scoped = false
			}
		}
	}
}

// leads reports whether a word is a preposition that may introduce a choice.
func (w word) leads() bool {
	return slices.Contains([]string{"by", "with", "via", "through", "as", "to", "into", "from", "at", "under", "in", "on", "按", "放在"}, w.low)
}

func (s *statement) givesUp() bool { return len(s.dropped) > 0 }

// nounAt reports whether a word that may be a verb is followed by the real one.
func nounAt(words []word, i int) bool {
	return i+1 < len(words) && (words[i+1].is(light|modal|verb|generic) || words[i+1].raw == ":")
}

// named returns the terms of the subject that can tell it from another.
func (s *statement) named() set {
	terms := set{}
	for i, w := range s.subject {
		if !w.is(generic) && (i > 0 || !w.is(verb) || s.verb != "" || s.qualified) {
			terms.add(w.terms...)
		}
	}
	return terms
}

// choices returns the values that it affirms, but for those that are its subject.
func (s *statement) choices() []word {
	return slices.DeleteFunc(slices.Clone(s.values), func(v word) bool {
		return slices.ContainsFunc(s.subject, func(w word) bool { return w.start == v.start })
	})
}

// elliptical reports whether it gives a value without saying what of.
func (s *statement) elliptical() bool {
	rest := s.distinct.without(s.dropped)
	for _, v := range s.values {
		delete(rest, v.unit)
	}
	return len(rest) == 0 && len(s.values) > 0 && len(s.choices()) == len(s.values)
}

// words returns those of the core, and everyWord those of the whole text.
func (s *statement) words() []word     { return wordsIn(s.core) }
func (s *statement) everyWord() []word { return wordsIn(s.clauses) }

func wordsIn(clauses []clause) (words []word) {
	for _, c := range clauses {
		words = append(words, c.words...)
	}
	return words
}

func (s *statement) is(c cue) bool { return s.cues&c != 0 }

// changes reports whether it says that something is now different.
func (s *statement) changes() bool {
	return s.proposed || s.givesUp() || s.is(change|drops|gone|reverts|retracts)
}

func (s *statement) span(words []word) string { return s.text[words[0].start:words[len(words)-1].end] }

// wording returns the sentences that state something, with their reasons and
// without the chatter around them.
func (s *statement) wording() string {
	var parts []string
	for i := 0; i < len(s.core); {
		first := s.core[i]
		for i < len(s.core) && s.core[i].sentence == first.sentence {
			i++
		}
		words, last := first.opening(), s.core[i-1]
		if len(words) > 2 && words[0].is(asks) && words[1].low == "you" {
			words = words[2:]
		}
		start := words[0].start
		for _, c := range s.clauses {
			switch {
			case c.sentence == first.sentence && c.mood == reason && c.words[0].start < start:
				start = c.words[0].start
			case c.words[0].start > last.words[0].start && (c.sentence == first.sentence && (c.mood == chatter || c.mood >= reason) && len(termsIn(c.words)) > 0 || c.sentence == first.sentence+1 && c.mood == reason && c.words[0].start == s.after(last)):
				last = c
			}
		}
		if parts = append(parts, quoted(s.text, start, last.words[len(last.words)-1].end)); len(parts) == maxSentences {
			break
		}
	}
	return strings.Join(parts, ". ")
}

// maxSentences is how many sentences of one message a memory keeps.
const maxSentences = 8

// after returns where the clause that follows c starts.
func (s *statement) after(c clause) int {
	i, _ := slices.BinarySearchFunc(s.clauses, c.words[0].start, func(o clause, start int) int { return o.words[0].start - start })
	return s.clauses[min(i+1, len(s.clauses)-1)].words[0].start
}

// title returns a few words that say what it is about.
func (s *statement) title() string {
	words := s.subject
	for i := 0; len(words) == 0 && i < len(s.core); i++ {
		words = slices.DeleteFunc(slices.Clone(s.core[i].words), func(w word) bool { return len(w.terms) == 0 || w.isValue() })
	}
	if len(words) == 0 && len(s.values) > 0 {
		return strings.Fields(s.values[0].kinds[0])[0]
	} else if len(words) == 0 {
		return clip(s.text, 40)
	}
	title := ""
	for i, w := range words[:min(5, len(words))] {
		if i > 0 && (!w.isHan() || !words[i-1].isHan()) {
			title += " "
		}
		title += w.raw
	}
	return clip(title, 60)
}

func clip(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}
