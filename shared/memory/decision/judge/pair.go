package judge

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A phrase is a text, ready to be compared with another.
type phrase struct {
	tokens     []token
	stems      map[string]bool // of its tokens; Chinese also gives each pair of characters
	meanVector meanVector
}

func (t *Words) phrase(text string) *phrase {
	p := t.stemmed(text)
	p.meanVector = meanVectorOf(p.tokens, true)
	return p
}

// stemmed returns a phrase without its vector.
func (t *Words) stemmed(text string) *phrase {
	p := &phrase{tokens: t.tokenize(text)}
	p.stems = make(map[string]bool, len(p.tokens))
	for i, tok := range p.tokens {
		for _, stem := range p.stemsAt(i) {
			p.stems[stem] = true
		}
		p.stems[tok.stem] = true
	}
	return p
}

// stemsAt returns other stems by which a token may match: the parts of an
// identifier, and the pairs of characters in and around a Chinese word.
func (p *phrase) stemsAt(i int) (stems []string) {
	t := p.tokens[i]
	if t.shape == identifier {
		return slices.DeleteFunc(strings.FieldsFunc(t.low, func(r rune) bool { return !isAlnum(r) }), func(part string) bool { return len(part) < 3 })
	} else if !unspaced(firstRune(t.low)) {
		return nil
	}
	letters := []rune(t.low)
	if i+1 < len(p.tokens) && unspaced(firstRune(p.tokens[i+1].low)) {
		letters = append(letters, firstRune(p.tokens[i+1].low))
	}
	for j := 1; j < len(letters); j++ {
		stems = append(stems, string(letters[j-1:j+1]))
	}
	return stems
}

// synonymSimilarity is the least cosine at which one word may stand for another.
const synonymSimilarity = 0.55

// A side is one phrase of a pair, set against the other.
type side struct {
	*phrase
	marks []string // for each token: a common word itself, or else how it matches
	own   []token  // those that the other lacks

	overlap
	near  float32 // the weight of the words that the other has a synonym for
	least float32 // the similarity to the other of its most foreign word
}

// An overlap is how many of a phrase's words another has.
type overlap struct {
	total, shared           float32 // the weight of all its words, and of those that the other has
	rarest                  float32 // the weight of the rarest shared word
	sharedCount, ownContent int
}

func (o *overlap) add(t token, shared bool) {
	if o.total += t.weight(); shared {
		o.shared, o.rarest, o.sharedCount = o.shared+t.weight(), max(o.rarest, t.weight()), o.sharedCount+1
	} else {
		o.ownContent++
	}
}

func (o overlap) coverage() float32 { return o.shared / max(o.total, 0.01) }

// overlapWith is the part of [phrase.against] that needs no vectors.
func (p *phrase) overlapWith(other *phrase) (o overlap) {
	for i, t := range p.tokens {
		if namesWork(t) {
			o.add(t, p.shares(i, other))
		}
	}
	return o
}

// shares reports whether another phrase has the token at i.
func (p *phrase) shares(i int, other *phrase) bool {
	t := p.tokens[i]
	return other.stems[t.stem] || t.shape == plain && slices.ContainsFunc(p.stemsAt(i), func(stem string) bool { return other.stems[stem] }) ||
		t.kind != 0 && slices.ContainsFunc(other.tokens, t.variantOf)
}

func (p *phrase) against(other *phrase) side {
	s := side{phrase: p, least: 1, marks: make([]string, 0, len(p.tokens))}
	for i, t := range p.tokens {
		shared, best := p.shares(i, other), float32(1)
		if !shared {
			s.own, best = append(s.own, t), nearest(t, other.tokens)
		}
		sign := t.outline()
		switch {
		case !t.content():
		case shared && t.shape == number:
			sign = "=#"
		case shared:
			sign = "="
		case t.kind != 0 && slices.ContainsFunc(other.tokens, func(o token) bool { return o.kind == t.kind }):
			sign = "/"
		case t.kind != 0 && t.rarity >= rareRarity:
			sign = "K"
		case best >= synonymSimilarity && t.rarity >= rareRarity:
			sign = "~"
		}
		s.marks = append(s.marks, sign)
		if namesWork(t) {
			s.add(t, shared)
			s.near, s.least = s.near+best*t.weight(), min(s.least, best)
		}
	}
	return s
}

// variantOf reports whether two words name one thing, as Postgres and PostgreSQL do.
func (t token) variantOf(o token) bool {
	return t.kind == o.kind && min(len(t.low), len(o.low)) > 4 && t.low[0] < utf8.RuneSelf &&
		(strings.HasPrefix(t.low, o.low) || strings.HasPrefix(o.low, t.low))
}

// nearest returns the similarity of a token to the most alike of some others.
func nearest(t token, others []token) (best float32) {
	for _, o := range others {
		if o.content() {
			best = max(best, similarity(t.word, o.word))
		}
	}
	return best
}

// hasAlternative reports whether the other side has an alternative to one of its tokens.
func (s side) hasAlternative(t token) bool {
	return s.marks[slices.IndexFunc(s.tokens, func(o token) bool { return o.start == t.start })] == "/"
}

func (s side) numbers() []float32 {
	count := func(tokens []token, is func(token) bool) float32 {
		n := 0
		for _, t := range tokens {
			if is(t) {
				n++
			}
		}
		return logScale(n)
	}
	isNumber := func(t token) bool { return t.shape == number }
	first := slices.IndexFunc(s.tokens, token.content)
	return []float32{
		s.coverage(), s.near / max(s.total, 0.01), s.rarest, s.least, logScale(s.sharedCount), logScale(s.ownContent), logScale(len(s.tokens)),
		count(s.tokens, isNumber), count(s.own, isNumber),
		count(s.own, func(t token) bool { return t.shape == identifier }),
		count(s.own, func(t token) bool { return t.shape == plain && t.vector == nil }),
		flag(slices.Contains(s.marks, "/")), count(s.own, func(t token) bool { return t.content() && t.shape != number && !s.hasAlternative(t) }),
		count(s.own, func(t token) bool { return t.kind != 0 && !s.hasAlternative(t) }),
		flag(s.ownContent == 0), flag(first >= 0 && s.marks[first] == "="),
	}
}

func logScale(n int) float32 { return float32(math.Log1p(float64(n))) / 2 }

func flag(on bool) float32 {
	if on {
		return 1
	}
	return 0
}

// Pair describes a newer statement beside an older one.
func (t *Words) Pair(older, newer string) Features {
	return pairFeatures(t.phrase(older), t.phrase(newer))
}

// pairFeatures describe what a newer statement has in common with an older one,
// and where the two differ.
func pairFeatures(older, newer *phrase) Features {
	var f Features
	o, n := older.against(newer), newer.against(older)
	f.addRuns("newer", n.marks, 1, 3)
	f.addRuns("older", o.marks, 1, 2)
	var rivals, sameUnit float32
	for _, a := range n.own {
		f.add("added", a.outline())
	}
	for _, b := range o.own {
		f.add("dropped", b.outline())
		if b.content() {
			rivals = max(rivals, nearest(b, n.own))
		}
		for _, a := range n.own {
			if a.shape == number && b.shape == number && a.quantity.kind == b.quantity.kind {
				sameUnit = max(sameUnit, 0.5+flag(a.quantity.kind != "")/2)
			}
		}
	}
	// Common words, across the two: "never" against "always".
	for _, a := range common(n.own) {
		for _, b := range common(o.tokens) {
			f.add("across", a, b)
		}
	}
	for _, b := range common(o.own) {
		f.add("lost", b, n.coverageBucket())
	}
	for _, a := range common(n.own) {
		f.add("gained", a, o.coverageBucket())
		f.add("beside", a, n.coverageBucket())
	}
	start, end := sameEnds(older.tokens, newer.tokens)
	f.add("swap", middle(o.marks, start, end), middle(n.marks, start, end))
	shorter := float32(max(1, min(len(older.tokens), len(newer.tokens))))
	cues := meanVectorOf(slices.DeleteFunc(slices.Clone(n.own), func(t token) bool { return t.rarity >= rareRarity }), false)
	ownOlder, ownNewer := meanVectorOf(o.own, true), meanVectorOf(n.own, true)
	f.Numbers = slices.Concat(cues[:], o.numbers(), n.numbers(), []float32{
		older.meanVector.dot(&newer.meanVector), ownOlder.dot(&ownNewer), rivals, sameUnit, sameSlot(o, n),
		float32(start) / shorter, float32(end) / shorter, flag(older.chinese() != newer.chinese()),
	})
	return f.finish()
}

// common returns the first few of some tokens that are common words.
func common(tokens []token) (words []string) {
	for _, t := range tokens {
		if t.shape == plain && !t.content() && len(words) < 6 {
			words = append(words, t.low)
		}
	}
	return words
}

// coverageBucket is a digit from 0 to 3 for how much of a side the other has.
func (s side) coverageBucket() string { return string(rune('0' + int(s.coverage()*3))) }

// sameEnds counts the tokens that two texts begin and end with alike.
func sameEnds(a, b []token) (start, end int) {
	most := min(len(a), len(b))
	for start < most && a[start].stem == b[start].stem {
		start++
	}
	for start+end < most && a[len(a)-1-end].stem == b[len(b)-1-end].stem {
		end++
	}
	return start, end
}

// middle returns the marks between a text's ends, if they are few.
func middle(marks []string, start, end int) string {
	if marks = marks[start : len(marks)-end]; len(marks) > 2 {
		return "…"
	}
	return strings.Join(marks, " ")
}

// sameSlot says how surely each side has a word of its own in the same place: after
// the same word, and before the same word.
func sameSlot(o, n side) (best float32) {
	stem := func(s side, i int) string {
		if i < 0 || i >= len(s.tokens) || s.tokens[i].shape == mark {
			return ""
		}
		return s.tokens[i].stem
	}
	own := func(s side, i int) bool { return s.tokens[i].content() && s.marks[i][0] != '=' }
	for i := range o.tokens {
		for j := range n.tokens {
			if own(o, i) && own(n, j) && (o.tokens[i].shape == number) == (n.tokens[j].shape == number) {
				before := stem(o, i-1) != "" && stem(o, i-1) == stem(n, j-1)
				best = max(best, 0.6*flag(before)+0.4*flag(stem(o, i+1) == stem(n, j+1)))
			}
		}
	}
	return best
}

func (p *phrase) chinese() bool {
	return slices.ContainsFunc(p.tokens, func(t token) bool { return unspaced(firstRune(t.low)) })
}
