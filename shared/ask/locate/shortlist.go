package locate

import (
	"math"
	"sync"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/outline"
)

// shortlisted is how many files get all their signals. It does not depend on a search's limit, so a
// shorter list is the start of a longer one.
const shortlisted = client.MaxResults

// A fileStat is what the shortlist needs of every file, kept small enough to scan.
type fileStat struct {
	size float32 // on a logarithmic scale
	role outline.Role
}

// A changelog has the words of every bug that was ever fixed, and a history of chats has those of every
// prompt. So they are ranked as data.
var changelog = lazy.Regexp(`(?i)(?:^|/)(?:change(?:s|_?logs?)|history|news|release[-_]?(?:notes|s)|whats_?new)(?:[-_./]|$)`)

type statsCache struct {
	once  sync.Once
	stats []fileStat
}

func fileStats(snap *code.Snapshot) []fileStat {
	c := code.Attached[statsCache](snap)
	c.once.Do(func() {
		c.stats = make([]fileStat, len(snap.Manifest.Files))
		for i, f := range snap.Manifest.Files {
			c.stats[i] = fileStat{float32(math.Log(float64(1 + f.Lines))), f.Role}
			if f.Role == outline.Doc && changelog().MatchString(f.Path) {
				c.stats[i].role = outline.Data
			}
		}
	})
	return c.stats
}

// A column is one signal of every file, and its weight in the shortlist. Those weights are not
// fitted: they have only to keep the right file among 200.
type column struct {
	signal FileSignal
	weight float32
	values []float32
}

func (r *Ranking) columns() [3]column {
	body, symbols, path := r.Body.Body, r.Body.Names, r.paths.Names
	if r.goal.long > 0 { // otherwise all terms weigh the same
		body, symbols = r.Body.Weighted(r.goal.weights)
		_, path = r.paths.Weighted(r.goal.weights)
	}
	return [...]column{{bodySignal, 1, body}, {symbolsSignal, 0.4, symbols}, {pathSignal, 0.7, path}}
}

// shortlist sets r.Files to the best files by the signals that need no further reads, and those that the goal mentions.
func (r *Ranking) shortlist() {
	const sizeWeight = 0.08
	stats, columns := fileStats(r.snap), r.columns()
	var priors [outline.Memory + 1]float32
	for role := range priors {
		priors[role] = float32(r.goal.Prior(outline.Role(role)))
	}
	var files []int32 // that hold a term
	for i, stat := range stats {
		if r.Body.Body[i]+r.Body.Names[i]+r.paths.Names[i] > 0 && !stat.role.IsTomes() {
			files = append(files, int32(i))
		}
	}
	scores := make([]float32, len(files))
	for i, file := range files {
		scores[i] = sizeWeight * stats[file].size
	}
	for _, c := range columns {
		var top float32
		for _, file := range files {
			top = max(top, priors[stats[file].role]*c.values[file])
		}
		for i := 0; top > 0 && i < len(files); i++ {
			scores[i] += c.weight * min(1, c.values[files[i]]/top)
		}
	}
	for i, file := range files {
		scores[i] *= priors[stats[file].role]
	}
	floor := nthHighest(scores, shortlisted)
	slab := make([]File, 0, min(len(files), shortlisted)+len(r.places))
	for i, file := range files {
		if r.places[int(file)] == nil && (scores[i] < floor || scores[i] == floor && len(slab) >= shortlisted) {
			continue
		}
		f := File{Index: int(file), Prior: float64(priors[stats[file].role]), Terms: r.Body.Terms[file] | r.paths.Terms[file]}
		for _, c := range columns {
			f.Signals[c.signal] = float64(c.values[file])
		}
		if f.Prior >= 1 { // a long test or changelog is no likelier than a short one
			f.Signals[sizeSignal] = float64(stats[file].size)
		}
		slab = append(slab, f)
	}
	for i := range slab {
		r.Files = append(r.Files, &slab[i])
	}
}

// nthHighest returns the n'th highest of scores that are not negative, or 0 if there are fewer.
func nthHighest(scores []float32, n int) float32 {
	var bits uint32 // such floats order as their bits do
	for bit := uint32(1) << 30; bit >= 1<<12; bit >>= 1 {
		floor, above := math.Float32frombits(bits|bit), 0
		for _, score := range scores {
			if score >= floor {
				above++
			}
		}
		if above >= n {
			bits |= bit
		}
	}
	return math.Float32frombits(bits)
}
