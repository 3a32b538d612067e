package judge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tome/tome/shared/index"
)

// A sense is what the dictionary knows of a word or phrase.
type sense struct {
	cues     cue
	idea     string   // the term that it shares with its synonyms
	kinds    []string // the kinds of alternative that it is one of
	key      string   // which one
	ordinary bool     // it is also an ordinary word
	pole     int      // its line among the opposites, from 1, and negative after the bar
	setting  string   // the sort of setting that it names; key says which
}

func (s *sense) add(o sense) {
	s.cues |= o.cues
	s.kinds = slices.Concat(s.kinds, o.kinds)
	if s.idea == "" {
		s.idea = o.idea
	}
	s.pole = cmp.Or(s.pole, o.pole)
	if s.key == "" {
		s.key, s.ordinary, s.setting = o.key, o.ordinary, o.setting
	}
}

// A word is a word, a known phrase, a quantity or a mark of punctuation.
type word struct {
	sense
	raw, low, stem string
	start, end     int
	terms          []string // its content
	unit           string   // what a quantity counts
	denied         bool     // it is negated or given up
	dropped        bool     // it is given up, and so was in use
}

func (w word) is(c cue) bool { return w.cues&c != 0 }
func (w word) isValue() bool { return len(w.kinds) > 0 }
func (w word) isHan() bool   { return unicode.Is(unicode.Han, firstRune(w.raw)) }
func (w word) isMark() bool  { return utf8.RuneCountInString(w.raw) == 1 && !isAlnum(firstRune(w.raw)) }

func isAlnum(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// pattern returns a regular expression that is compiled when first used.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	atomPattern = pattern(`\p{Han}|[.#@$/~]?[\p{Latin}\p{Cyrillic}\p{Greek}µ\p{Hangul}\p{Hiragana}\p{Katakana}\d_]+(?:(?:[-./:'’@=]+|,\d{3})[\p{Latin}\d_]*)*[+#%]*|[^\s"“”'‘’*` + "`]|\n")
	hyphenated  = pattern(`^\p{L}+(-\p{L}+)+$|^\d+-\p{L}{3,}$`)
)

// atoms cuts text into words, single Chinese characters and marks.
func atoms(text string) []word {
	var out []word
	add := func(start, end int) {
		w := word{raw: text[start:end], start: start, end: end}
		w.low = strings.ReplaceAll(strings.ToLower(w.raw), "’", "'")
		if w.stem = strings.TrimSuffix(w.low, "'s"); len(w.stem) > 2 && !strings.ContainsFunc(w.stem, func(r rune) bool { return r < 'a' || r > 'z' }) {
			if terms := index.Terms(w.stem); len(terms) > 0 {
				w.stem = terms[0]
			}
		}
		out = append(out, w)
	}
	for _, at := range atomPattern().FindAllStringIndex(text, -1) {
		start, raw := at[0], text[at[0]:at[1]]
		body := strings.TrimRight(raw, "-.:'’@=")
		if strings.Contains(body, "-") && hyphenated().MatchString(body) && !localePattern().MatchString(body) {
			for part := range strings.SplitSeq(body, "-") {
				add(start, start+len(part))
				start += len(part) + 1
			}
		} else if body != "" {
			add(start, start+len(body))
		}
		if end := at[0] + len(body); end < at[1] && strings.ContainsRune(".:-", rune(text[end])) {
			add(end, end+1)
		}
	}
	return out
}

// A dictionary holds phrases as written and, for those that inflect, by stem.
type dictionary struct {
	written, stemmed map[string]sense
	prefixes         map[string]bool // by stem: what a longer phrase begins with
}

func (d dictionary) define(phrase string, s sense) {
	phrase = strings.TrimSpace(phrase)
	var low, stem string
	for _, a := range atoms(phrase) {
		d.prefixes[stem] = true
		low, stem = low+" "+a.low, stem+" "+a.stem
	}
	table, key := d.written, low
	if strings.HasSuffix(phrase, "*") {
		table, key = d.stemmed, stem
	}
	known := table[key]
	known.add(s)
	table[key] = known
}

func (d dictionary) defineKinds(lines string, senseOf func(kind string) sense) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		kind, members, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for member := range strings.SplitSeq(members, ",") {
			names := strings.Split(member, "=")
			for _, name := range names {
				s := senseOf(kind)
				s.key = strings.Trim(names[0], "^*")
				name, s.ordinary = strings.CutPrefix(name, "^")
				d.define(name, s)
			}
		}
	}
}

var lexicon = sync.OnceValue(func() dictionary {
	d := dictionary{map[string]sense{}, map[string]sense{}, map[string]bool{}}
	inFull := strings.NewReplacer("let's", "let us", "i'm ", "i am ", "we're ", "we are ", "we'll ", "we will ", "i'd ", "i would ", "don't ", "do not ", "isn't ", "is not ", "didn't ", "did not ")
	for c, list := range cueLists() {
		for phrase := range strings.SplitSeq(list, ",") {
			d.define(phrase, sense{cues: c})
			d.define(inFull.Replace(phrase), sense{cues: c})
		}
	}
	d.defineKinds(alternatives, func(kind string) sense { return sense{kinds: []string{kind}} })
	d.defineKinds(settings, func(kind string) sense { return sense{setting: kind} })
	for line := range strings.Lines(strings.TrimSpace(synonyms)) {
		names := strings.Split(line, ",")
		for _, name := range names {
			d.define(name, sense{idea: atoms(names[0])[0].stem})
		}
	}
	for i, line := range strings.Split(strings.TrimSpace(opposites), "\n") {
		for side, names := range strings.Split(line, "|") {
			for name := range strings.SplitSeq(names, ",") {
				d.define(name, sense{pole: (i + 1) * (1 - 2*side)})
			}
		}
	}
	for name := range strings.SplitSeq(compounds, ",") {
		d.define(name, sense{idea: strings.TrimSpace(name)})
	}
	return d
})

// longest returns the longest known phrase that the atoms begin with, and how
// many of them it takes.
func (d dictionary) longest(atoms []word) (found sense, n int) {
	var low, stem string
	for i, a := range atoms {
		low, stem = low+" "+a.low, stem+" "+a.stem
		s, written := d.written[low]
		inflected, stemmed := d.stemmed[stem]
		if written || stemmed {
			s.add(inflected)
			found, n = s, i+1
		}
		if !d.prefixes[stem] {
			break
		}
	}
	return found, n
}

// wordsOf reads text as words, each with its cues, its value and its terms.
func wordsOf(text string) []word {
	var words []word
	unknownHan := false // the last word is a run of characters that the dictionary lacks
	for rest := atoms(text); len(rest) > 0; {
		s, n := lexicon().longest(rest)
		w := rest[0]
		if q, unit, size := quantity(rest, words); size > 0 && size >= n {
			s, n, w.unit = q, size, unit
		}
		if n == 0 && w.isHan() && unknownHan && words[len(words)-1].end == w.start {
			last := &words[len(words)-1]
			last.end, rest = w.end, rest[1:]
			last.raw = text[last.start:last.end]
			last.low = last.raw
			continue
		}
		unknownHan = n == 0 && w.isHan()
		if w.sense = s; n > 1 {
			w.end = rest[n-1].end
			w.raw = text[w.start:w.end]
			w.low = strings.ToLower(w.raw)
			w.stem = w.low
		}
		words, rest = append(words, w), rest[max(n, 1):]
	}
	title := titleLength(words)
	for i := range words {
		classify(words, i, i < title)
		words[i].terms = termsOf(words[i])
	}
	return words
}

func termsOf(w word) []string {
	switch {
	case w.key != "":
		return []string{w.key}
	case w.idea != "":
		return []string{w.idea}
	case w.is(^contentful) || w.isMark():
		return nil
	case !w.isHan():
		return []string{w.stem}
	}
	runes := []rune(w.raw)
	if len(runes) == 1 {
		return []string{w.raw}
	}
	pairs := make([]string, len(runes)-1)
	for i := range pairs {
		pairs[i] = string(runes[i : i+2])
	}
	return pairs
}

// cuesOf returns all that some words signal.
func cuesOf(words []word) (all cue) {
	for _, w := range words {
		all |= w.cues
	}
	return all
}

// A set holds terms.
type set map[string]bool

func (s set) add(terms ...string) {
	for _, t := range terms {
		s[t] = true
	}
}

// within counts the terms that o has too.
func (s set) within(o set) (n int) {
	for t := range s {
		if o[t] {
			n++
		}
	}
	return n
}

func (s set) without(o set) set {
	rest := set{}
	for t := range s {
		if !o[t] {
			rest[t] = true
		}
	}
	return rest
}

func termsIn(words []word) set {
	s := set{}
	for _, w := range words {
		s.add(w.terms...)
	}
	return s
}
