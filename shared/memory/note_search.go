package memory

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/tome/tome/shared/judge"
)

const (
	// weighedNotes is how many matches are weighed, by words and by meaning.
	weighedNotes = 24
	// A note bears on a goal by its words if their overlap passes leastOverlap, which
	// rises for each tenfold of notes, as more of them then match by chance.
	leastOverlap = 0.1
	overlapRise  = 0.1
	// A note that may well be a rule bears on more goals than one task's does, so it needs
	// a cosine that is less by ruleLeeway. That too ends as notes grow many.
	ruleLeeway = 0.1
	// recentNotes is how many of the latest are also found by the task that they were said
	// for. That counts for less than their own words.
	recentNotes = 32
	taskWeight  = 0.1
)

// notesFor returns the reader's notes that bear on a goal, the best first. Where one
// has been replaced, what holds in its place does.
func (v *View) notesFor(ctx context.Context, a *assist, q *query) ([]string, error) {
	scores, err := v.scoreNotes(ctx, a, q)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, id := range slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(sortable(b), sortable(a)))
	}) {
		heirs, err := v.heirs(&stored{ID: id})
		if err != nil {
			return nil, err
		}
		ids = with(ids, heirs...)
	}
	return ids, nil
}

// scoreNotes says by how much each note passes the least match, by words and by meaning.
func (v *View) scoreNotes(ctx context.Context, a *assist, q *query) (map[string]float64, error) {
	prefix, scores := notesOf(v.reader.Name), map[string]float64{}
	notes, err := v.shelf.Count(prefix)
	if err != nil || notes == 0 {
		return nil, err
	}
	hits, err := v.shelf.Search(prefix, q.terms, weighedNotes)
	if err != nil {
		return nil, err
	}
	tenfolds := math.Log10(float64(max(notes, 10)) / 10)
	least := leastOverlap + overlapRise*tenfolds
	for _, h := range hits {
		m, err := load(v.shelf, idIn(h.Key))
		if err != nil {
			return nil, err
		}
		if overlap := judge.Overlap(m.Text, q.text); overlap > least {
			scores[m.ID] = overlap - least
		}
	}
	if err := v.scoreTasks(q.text, scores); err != nil {
		return nil, err
	}
	asked, embedder := a.embed(ctx, q.text)
	if asked == nil {
		return scores, nil
	}
	embedder = embedder.Among(notes, q.text)
	leeway, seen := ruleLeeway*max(0, 1-tenfolds), 0
	for h, err := range v.shelf.Nearest(prefix, embedder.Name, asked, weighedNotes) {
		if seen++; err != nil || h.Score <= embedder.Floor-leeway || seen > weighedNotes {
			return scores, err
		}
		m, err := load(v.shelf, idIn(h.Key))
		if err != nil {
			return nil, err
		}
		if h.Score > embedder.Floor || m.Note != nil && m.Note.MayLast {
			scores[m.ID] += embedder.Strength(h.Score + leeway)
		}
	}
	return scores, nil
}

// scoreTasks adds to the scores of the reader's latest notes, where a goal takes their task over.
func (v *View) scoreTasks(text string, scores map[string]float64) error {
	keys, err := v.shelf.Keys(notesOf(v.reader.Name))
	if err != nil {
		return err
	}
	goal := judge.NewGoal(text)
	for _, key := range keys[max(0, len(keys)-recentNotes):] {
		m, err := load(v.shelf, idIn(key))
		if err != nil {
			return err
		}
		if m.Note == nil {
			continue
		}
		if fit := goal.TakesOver(m.Text, m.Note.Task); fit > 0 {
			scores[m.ID] += taskWeight * fit
		}
	}
	return nil
}
