package answer

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"sync"
)

//go:embed weights.json
var fittedJSON []byte

// Fitted returns the weights that `make train-support` wrote.
var Fitted = sync.OnceValue(func() (w Weights) {
	if err := json.Unmarshal(fittedJSON, &w); err != nil {
		panic("weights.json: " + err.Error())
	}
	return w
})

// Weights are a model for words alone, and one for words and meaning.
type Weights struct {
	Words   Model `json:"words"`
	Meaning Model `json:"meaning"`
}

// A Model takes two steps. A softmax over the signals, weighed by Rank, gives each candidate its share. A logistic
// function of the first one's signals and the share of those that go with it, weighed by Answers, then gives the chance that they have the answer.
type Model struct {
	Rank      map[string]float64 `json:"rank"`
	Answers   map[string]float64 `json:"answers"`
	Threshold float64            `json:"threshold"`
}

// Judge sorts candidates, the likeliest first, and gives each its chance. Only the first can be sure.
func (w Weights) Judge(candidates []Candidate) {
	if len(candidates) == 0 {
		return
	}
	m := w.Words
	if _, ok := candidates[0].Signals["meaning"]; ok {
		m = w.Meaning
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(dot(m.Rank, b.Signals), dot(m.Rank, a.Signals)) })
	first, total := &candidates[0], 0.0
	for i, c := range candidates {
		candidates[i].Chance = math.Exp(dot(m.Rank, c.Signals) - dot(m.Rank, first.Signals))
		total += candidates[i].Chance
	}
	alike, share := likelyOnes(candidates), 0.0
	for _, c := range candidates {
		if slices.ContainsFunc(first.Context, c.Is) || slices.ContainsFunc(alike, func(other Candidate) bool { return other.Is(c.Section) }) {
			share += c.Chance / total
		}
	}
	// The last hundredths of the share say the most.
	chance := 1 / (1 + math.Exp(-dot(m.Answers, first.Signals)+m.Answers["share"]*math.Log(1.02-share)-m.Answers["bias"]))
	for i := range candidates {
		candidates[i].Chance *= chance
	}
	first.Sure = chance >= m.Threshold
}

func dot(weights, signals map[string]float64) (sum float64) {
	for _, name := range slices.Sorted(maps.Keys(signals)) { // in one order, so that a tie is always one
		sum += weights[name] * signals[name]
	}
	return sum
}
