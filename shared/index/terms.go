package index

import (
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Terms returns every term of text in order, as a Builder indexes it.
//
// A word gives its lower-case English stem. An identifier gives its whole self
// and then its parts, so ParseCookie and parse_cookie both give "parsecooki",
// "pars" and "cooki". Chinese, Japanese and Korean give each character and each
// pair of neighbours. Digests, base64 and long numbers give nothing.
func Terms(text string) []string {
	var t tokenizer
	numbers := t.tokenize([]byte(text))
	terms := make([]string, len(numbers))
	for i, n := range numbers {
		terms[i] = string(t.terms.at(int(n)))
	}
	return terms
}

// tokenizer turns text into numbered terms. It splits each distinct word once
// and stems each distinct part once. Its zero value is ready to use.
type tokenizer struct {
	terms vocabulary

	words     vocabulary
	wordEnds  []uint32 // by word, where its terms end in wordTerms
	wordTerms []uint32
	recent    []recentWord // made once there is enough text to repay it

	parts     vocabulary
	partTerms []uint32 // by part

	splitter splitter
	out      []uint32
}

// tokenize returns numbers in t.terms. They are overwritten by the next call.
func (t *tokenizer) tokenize(text []byte) []uint32 {
	t.out = t.out[:0]
	scan(text, t.addWord, t.addCJK)
	return t.out
}

func (t *tokenizer) addWord(word []byte) {
	var start, end uint32
	if len(word) <= maxKeyed && t.recent != nil {
		key := keyOf(word)
		r := &t.recent[key.hash()]
		if r.key != key {
			r.key = key
			r.start, r.end = t.lookUp(word)
		}
		start, end = r.start, r.end
	} else if len(word) <= maxWord {
		start, end = t.lookUp(word)
	}
	for i := start; i < end; i++ { // faster than a copy, as most words have one term
		t.out = append(t.out, t.wordTerms[i])
	}
}

// lookUp returns where the terms of word are in t.wordTerms.
func (t *tokenizer) lookUp(word []byte) (start, end uint32) {
	n, added := t.words.number(word)
	if added {
		t.splitter.split(word, t.addForm)
		t.wordEnds = append(reserve(t.wordEnds, 1), uint32(len(t.wordTerms)))
		if n == recentAfter {
			t.recent = make([]recentWord, 1<<recentBits)
		}
	}
	if n > 0 {
		start = t.wordEnds[n-1]
	}
	return start, t.wordEnds[n]
}

func (t *tokenizer) addForm(form []byte, whole bool) {
	t.wordTerms = append(reserve(t.wordTerms, 1), t.termOf(form, whole))
}

func (t *tokenizer) termOf(form []byte, whole bool) uint32 {
	if whole || !stemmable(form) { // seldom seen again, or quick anyway
		term, _ := t.terms.number(stem(form))
		return term
	}
	n, added := t.parts.number(form)
	if added {
		term, _ := t.terms.number(stem(form))
		t.partTerms = append(t.partTerms, term)
	}
	return t.partTerms[n]
}

func (t *tokenizer) addCJK(run []byte) {
	add := func(gram []byte) {
		term, _ := t.terms.number(gram)
		t.out = append(t.out, term)
	}
	grams(run, add, add)
}

// stemmable reports whether a lower-case form could be an English word with a suffix.
func stemmable(form []byte) bool {
	const shortest, longest = 3, 24
	if len(form) < shortest || len(form) > longest || !mayHaveSuffix(form) {
		return false
	}
	for _, b := range form {
		if b < 'a' || b > 'z' {
			return false
		}
	}
	return true
}

// mayHaveSuffix reports whether a form ends as one of the stemmer's suffixes
// does. The stemmer would leave any other as it is.
func mayHaveSuffix(form []byte) bool {
	switch end := form[len(form)-2:]; string(end) {
	case "ed", "ng", "al", "ul", "ll", "ci", "gi", "li", "ti", "er", "or", "on", "sm", "ic", "nt":
		return true
	default:
		return end[1] == 's' || end[1] == 'e' || end[1] == 'y'
	}
}

func stem(form []byte) []byte {
	if !stemmable(form) {
		return form
	}
	env := snowballstem.NewEnv(string(form))
	english.Stem(env)
	return []byte(env.Current())
}
