package index

// Held returns which of the first [MaxTerms] terms are among the [Terms] of a
// text, as bits. It stems only the words that could be one of them.
func Held(text string, terms []string) (held uint64) {
	terms = terms[:min(len(terms), MaxTerms)]
	check := func(form []byte, _ bool) {
		for i, term := range terms {
			// A stem differs from the start of its word in two letters at most.
			if sure := max(1, len(term)-2); len(form) >= sure && string(form[:sure]) == term[:min(sure, len(term))] && string(stem(form)) == term {
				held |= 1 << i
			}
		}
	}
	gram := func(gram []byte) { check(gram, false) }
	var s splitter
	scan([]byte(text), func(word []byte) { s.split(word, check) }, func(run []byte) { grams(run, gram, gram) })
	return held
}
