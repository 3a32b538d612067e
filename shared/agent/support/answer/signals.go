package answer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
)

// How many sections compete: the nearest in meaning, and then the best by words.
const (
	maxCandidates = 12
	byMeaning     = 8
)

// A Candidate is a section that may answer a ticket.
type Candidate struct {
	Section
	Context []Section // what is quoted with it, itself included
	Signals map[string]float64
	// Chance is how likely it is to be the answer, and Sure whether that is enough for a draft. [Weights.Judge] sets them.
	Chance float64
	Sure   bool
}

// A Comparer returns the local model's cosine of a text with each of some others, or nil if it cannot. With no model it is nil.
type Comparer func(text string, others []string) []float64

// Candidates returns the sections that compete to answer a ticket, with their signals.
func Candidates(ticket string, sections []Section, compare Comparer) []Candidate {
	asked := Wanted(ticket)
	all := withWordSignals(asked, sections)
	isOpposite := opposites(asked, sections)
	isUnwanted := func(s Section) bool { return isOpposite(s) || Unwanted(ticket, s.Topic) }
	all = slices.DeleteFunc(all, func(c Candidate) bool { return isUnwanted(c.Section) })
	isNear := func(c Candidate) bool { return c.Nearness > 0 && c.Nearness <= byMeaning }
	slices.SortStableFunc(all, func(a, b Candidate) int {
		return cmp.Or(lists.TrueFirst(isNear(a), isNear(b)), cmp.Compare(b.Signals["words"], a.Signals["words"]))
	})
	all = all[:min(len(all), maxCandidates)]
	ofTicket := map[string]float64{
		"attempt": number(len(deeds(straighten(ticket))) > 0 && inVain(straighten(ticket))), "whether": number(whether().MatchString(ticket)),
		"for_staff": number(forStaff().MatchString(ticket)), "library_size": math.Log(float64(min(len(sections), 100))),
	}
	for i, c := range all {
		maps.Copy(c.Signals, ofTicket)
		all[i].Context = slices.DeleteFunc(contextOf(c.Section, sections), isUnwanted)
		c.Signals["article_size"] = math.Log(float64(min(c.Of, 30)))
	}
	if len(all) == 0 || compare != nil && addMeaning(asked, all, compare) {
		return all
	}
	return slices.DeleteFunc(all, func(c Candidate) bool { return c.Signals["words"] == 0 })
}

// fillers are like any help article and answer nothing, so they show how near a ticket is to just any.
var fillers = []string{
	"Help > Your account\nYou can change this in the settings of the app.", "About us\nWe are a small company, and our product is used in many countries.",
	"帮助 > 账号\n你可以在应用的设置中修改。", "关于我们\n我们是一家小公司，产品在许多国家使用。",
}

// addMeaning reports whether there is a model to add those signals.
func addMeaning(ticket string, all []Candidate, compare Comparer) bool {
	texts := lists.Map(all, func(c Candidate) string { return c.Topic + "\n" + c.Text })
	cosines := compare(ticket, slices.Concat(texts, fillers))
	if cosines == nil {
		return false
	}
	// In a small library, the fillers stand in for the rivals that there would be.
	rivals := mean(slices.Concat(cosines[:len(all)], slices.Repeat([]float64{mean(cosines[len(all):])}, maxCandidates-len(all))))
	for i, c := range all {
		c.Signals["meaning"], c.Signals["rivals"] = cosines[i], rivals
	}
	return true
}

func withWordSignals(ticket string, sections []Section) (all []Candidate) {
	var texts, topics, articles []counts
	articleOf := map[string]int{}
	for _, s := range sections {
		texts, topics = append(texts, countsOf(s.Topic+"\n"+s.Text)), append(topics, countsOf(s.Topic))
		if _, ok := articleOf[s.Source.Path]; !ok {
			articleOf[s.Source.Path], articles = len(articles), append(articles, counts{})
		}
		for term, n := range texts[len(texts)-1] {
			articles[articleOf[s.Source.Path]][term] += n
		}
	}
	terms := slices.Sorted(maps.Keys(TermsOf(ticket)))
	inText, inTopic, inArticle := match(terms, texts), match(terms, topics), match(terms, articles)
	for i, s := range sections {
		article := inArticle[articleOf[s.Source.Path]]
		all = append(all, Candidate{Section: s, Signals: map[string]float64{
			"words": inText[i].score, "coverage": inText[i].coverage, "topic_words": inTopic[i].score, "topic_coverage": inTopic[i].coverage,
			"article_words": article.score, "article_coverage": article.coverage,
		}})
	}
	return all
}

// counts say how often a text has each term.
type counts map[string]float64

func countsOf(text string) counts {
	c := counts{}
	for _, term := range index.Terms(doctext.WithJoined(text)) {
		c[term]++
	}
	return c
}

func holders(texts []counts, term string) (n int) {
	for _, c := range texts {
		if c[term] > 0 {
			n++
		}
	}
	return n
}

// An overlap is what a text has of a ticket's terms.
type overlap struct {
	score    float64 // the logarithm of BM25, in units of one rare term
	coverage float64 // their share of the weight
}

func match(terms []string, texts []counts) []overlap {
	const (
		k1, b = 1.2, 0.75
		// A few texts cannot show that a word is common, so they count as part of this many more.
		unseen = 10
	)
	lengths := lists.Map(texts, func(c counts) (n float64) {
		for _, times := range c {
			n += times
		}
		return n
	})
	rarity := func(held int) float64 { return math.Log(float64(len(texts)+unseen+1) / (float64(held) + 0.5)) }
	overlaps, average, total := make([]overlap, len(texts)), mean(lengths), 0.0
	for _, term := range terms {
		weight := rarity(holders(texts, term)) / rarity(0)
		total += weight
		for i, c := range texts {
			if o, n := &overlaps[i], c[term]; n > 0 {
				o.score += weight * n * (k1 + 1) / (n + k1*(1-b+b*lengths[i]/average))
				o.coverage += weight
			}
		}
	}
	for i, o := range overlaps {
		overlaps[i].score, overlaps[i].coverage = math.Log1p(o.score), o.coverage/cmp.Or(total, 1)
	}
	return overlaps
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v / float64(len(values))
	}
	return sum
}

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
