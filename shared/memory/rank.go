package memory

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/index"
	"github.com/tome/tome/shared/outline"
)

// A file's score is a weighted sum of signals, each as a share of the best
// that any file reached, times a prior for the file's role.
type signal int

const (
	bodySignal signal = iota
	windowSignal
	pathSignal
	symbolSignal
	sizeSignal
	meaningSignal // only with a model
	signalCount
)

var signals = [signalCount]struct {
	name   string
	weight float64
}{
	bodySignal:    {"body", 1},
	windowSignal:  {"window", 0.8},
	pathSignal:    {"path", 0.5},
	symbolSignal:  {"symbols", 0.3},
	sizeSignal:    {"size", 0.5},
	meaningSignal: {"meaning", 1.5},
}

// windowed is how many of the best files have their windows scored. It does
// not depend on the limit, so a shorter list is the start of a longer one.
const windowed = client.MaxResults

// A hit is a file that holds some of a query's terms.
type hit struct {
	file    int
	prior   float64
	signals [signalCount]float64 // weighted
	score   float64
	window  index.Window
	terms   uint64 // the query's terms that it holds, as bits
}

// rank returns the best files for a query, or none if nothing is relevant.
// Ties break by path.
func (c *contents) rank(q *query) ([]hit, error) {
	body, err := match(c.bodies, q.terms)
	if err != nil {
		return nil, err
	}
	path, err := match(c.paths, q.terms)
	if err != nil {
		return nil, err
	}
	q.weigh(body)

	var hits []hit
	for i, f := range c.Manifest.Files {
		if terms := body.Terms[i] | path.Terms[i]; terms != 0 && !isWikiPage(f) {
			h := hit{file: i, terms: terms, prior: q.prior(f.Role)}
			h.signals[bodySignal] = float64(body.Body[i])
			h.signals[pathSignal] = float64(path.Names[i])
			h.signals[symbolSignal] = float64(body.Names[i])
			if f.Role == outline.Source {
				h.signals[sizeSignal] = math.Log1p(float64(f.Lines))
			}
			hits = append(hits, h)
		}
	}
	if !slices.ContainsFunc(hits, func(h hit) bool { return q.answeredBy(h.terms) || h.answers(q) }) {
		return nil, nil
	}
	addSignals(hits, bodySignal, pathSignal, symbolSignal, sizeSignal)
	hits = best(hits, windowed)
	for i := range hits {
		if hits[i].window, err = body.BestWindow(hits[i].file); err != nil {
			return nil, err
		}
		hits[i].signals[windowSignal] = float64(hits[i].window.Score)
	}
	addSignals(hits, windowSignal)
	return best(hits, windowed), nil
}

func match(corpus func() (*index.Corpus, error), terms []string) (*index.Match, error) {
	c, err := corpus()
	if err != nil {
		return nil, err
	}
	return c.Match(terms)
}

// addSignals turns raw values into weighted shares and adds them to the scores.
// A share never exceeds the file's prior, so a vendored file gains little from
// being the only one with a signal.
func addSignals(hits []hit, which ...signal) {
	for _, s := range which {
		top := 0.0
		for _, h := range hits {
			top = max(top, h.prior*h.signals[s])
		}
		if top == 0 {
			continue
		}
		for i := range hits {
			h := &hits[i]
			h.signals[s] = signals[s].weight * h.prior * min(1, h.signals[s]/top)
			h.score += h.signals[s]
		}
	}
}

// best returns the n hits with the highest scores, in order.
func best(hits []hit, n int) []hit {
	if len(hits) > n {
		scores := make([]float64, len(hits))
		for i := range hits {
			scores[i] = hits[i].score
		}
		slices.Sort(scores)
		floor := scores[len(scores)-n]
		hits = slices.DeleteFunc(hits, func(h hit) bool { return h.score < floor })
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.file, b.file)) })
	return hits[:min(n, len(hits))]
}

// answers is a stricter test than [query.answeredBy], for a reply that claims
// more than a list of results does: one word of several counts only if it is
// the telling one, or if the file or a symbol is named after it.
func (h hit) answers(q *query) bool {
	if bits.OnesCount64(h.terms) > 1 || q.coverage(h.terms) >= 0.5 {
		return q.answeredBy(h.terms)
	}
	return len(q.terms) <= 3 && h.signals[pathSignal] > 0 || len(q.terms) == 2 && h.signals[symbolSignal] > 0
}

func (h hit) explain() []client.Signal {
	var parts []client.Signal
	for s, value := range h.signals {
		if value > 0 {
			parts = append(parts, client.Signal{Name: signals[s].name, Value: round(value)})
		}
	}
	return parts
}

func round(score float64) float64 { return math.Round(score*1e4) / 1e4 }
