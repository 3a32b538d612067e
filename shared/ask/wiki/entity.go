package wiki

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/wikipage"
)

const (
	entitiesPerSource   = 8
	statementsPerSource = 6
)

// An entity is a person, a product or a term that sources speak of by name.
type entity struct {
	name       string
	page       string
	statements []statement // in the order of their sources
}

var properName = sync.OnceValue(func() *regexp.Regexp {
	const word = `\p{Lu}[\pL\d_]*[\pL\d](?:[.-]\p{Lu}[\pL\d]*)*`
	capitalized := strings.ReplaceAll(word+"(?: "+word+"){0,3}", `\pL`, `\p{Lu}\p{Ll}`)
	return regexp.MustCompile("`([\\pL_][\\w.]{2,60})`|[「《“]([^」》”\\s]{2,12})[」》”]|\\b(" + capitalized + ")")
})

// findEntities returns, by name, what each source names most, provided that two
// sentences speak of it in all.
func findEntities(sources []*source) []*entity {
	found := map[string]*entity{}
	for _, s := range sources {
		taken := 0
		for _, name := range s.candidates() {
			if taken == entitiesPerSource {
				break
			}
			key := strings.ToLower(name)
			if found[key] == nil {
				e := &entity{name: name}
				for _, from := range sources {
					e.statements = append(e.statements, from.about(name)...)
				}
				if len(e.statements) < 2 {
					continue
				}
				found[key] = e
			}
			taken++
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *entity) int { return strings.Compare(a.name, b.name) })
}

// candidates returns the names that a source uses, the most used first. A word that
// it also writes in lower case is no name.
func (s *source) candidates() []string {
	const most = 60
	uses, words := map[string]int{}, map[string]int{}
	for _, st := range s.sentences {
		for word := range strings.FieldsSeq(st.text) {
			words[strings.Trim(word, `.,;:()"`)]++
		}
		for _, name := range names(st.text) {
			uses[name]++
		}
		// Chinese has no capitals, but a heading that the text repeats is a term.
		if r, _ := utf8.DecodeRuneInString(st.heading); unicode.Is(unicode.Han, r) && len(st.heading) > 3 && strings.Contains(st.text, st.heading) {
			uses[st.heading]++
		}
	}
	maps.DeleteFunc(uses, func(name string, n int) bool {
		lower := strings.ToLower(name)
		return lower != name && 2*words[lower] >= n || len(index.QueryTerms(name)) == 0 ||
			slices.Contains([]string{"true", "false", "none", "null", "redacted"}, lower)
	})
	ranked := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], strings.Compare(a, b)) })
	return ranked[:min(most, len(ranked))]
}

// names returns what a sentence has in capitals, in backticks or in Chinese
// quotation marks.
func names(sentence string) (found []string) {
	for _, m := range properName().FindAllStringSubmatchIndex(sentence, -1) {
		name := strings.Trim(sentence[m[0]:m[1]], "`「」《》“”")
		if m[6] < 0 {
			if isIdentifier(name) || m[2] < 0 {
				found = append(found, name)
			}
			continue
		}
		// Any word may open a sentence. It is taken for a name if a verb such as
		// "is" or "stores" follows, or more capitals do.
		if opener, rest, _ := strings.Cut(name, " "); m[0] == 0 && !isIdentifier(opener[1:]) {
			next, _, _ := strings.Cut(strings.TrimPrefix(sentence[m[1]:], " "), " ")
			if isFunctionWord(opener) || rest == "" && !strings.HasSuffix(next, "s") {
				name = rest
			}
		}
		if isAlert := strings.HasSuffix(sentence[:m[0]], "[!"); len(name) > 2 && !isAlert { // as in [!IMPORTANT]
			found = append(found, name)
		}
	}
	return found
}

func isIdentifier(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsUpper(r) || r == '_' || r == '.' })
}

func isFunctionWord(word string) bool {
	const words = " the this that these those there here it its an in on at of to by for from with as if when while since after before once " +
		"all any each every some most many both our your their we you they he she and but or so not no use using see note what which how why "
	return strings.Contains(words, " "+strings.ToLower(word)+" ")
}

// about returns the sentences that say most of a name: those that come to it soonest.
func (s *source) about(name string) []statement {
	var said []statement
	for _, st := range s.sentences {
		if mention(st.text, name) >= 0 && !slices.ContainsFunc(said, func(o statement) bool { return o.text == st.text }) {
			said = append(said, st)
		}
	}
	delay := func(st statement) int {
		if !st.isWhole() {
			return len(st.text) + 1000
		}
		return mention(st.text, name) / 12
	}
	slices.SortStableFunc(said, func(a, b statement) int { return delay(a) - delay(b) })
	return said[:min(len(said), statementsPerSource)]
}

// mention returns where a text first has a name as a word of its own, or -1.
func mention(text, name string) int {
	inWord := func(r rune, _ int) bool {
		return unicode.IsLower(r) || unicode.IsUpper(r) || unicode.IsDigit(r) || r == '_'
	}
	for at := 0; ; at += len(name) {
		i := strings.Index(text[at:], name)
		if i < 0 {
			return -1
		}
		if at += i; !inWord(utf8.DecodeLastRuneInString(text[:at])) && !inWord(utf8.DecodeRuneInString(text[at+len(name):])) {
			return at
		}
	}
}

func (e *entity) sources() []*source {
	return slices.Compact(lists.Map(e.statements, func(st statement) *source { return st.of }))
}

func (e *entity) draft() draft {
	d := draft{path: e.page, topic: "What " + e.name + " is", Matter: wikipage.Matter{
		Kind: wikipage.Entity, Title: e.name, Subject: strings.ToLower(e.name), RestsOn: map[string]string{},
		Description: "in " + prose.Count(len(e.sources()), "source"),
	}}
	var lines []string
	for _, st := range e.statements {
		cite := st.evidence()
		maps.Copy(d.RestsOn, cite.restsOn)
		d.evidence, lines = append(d.evidence, cite), append(lines, text(st.text)+" ("+link(e.page, text(cite.name), cite.target)+")")
	}
	d.body = section("What the sources say", bullets(lines))
	return d
}
