package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/text/lists"
)

const (
	// noteDepth is how many matches are scored, by words and by meaning.
	noteDepth = 24
	// A note bears on a goal by its words if their overlap passes minOverlap, which
	// rises for each tenfold of notes, as more of them then match by chance.
	minOverlap  = 0.1
	overlapRise = 0.1
	// A note that is likely to be a rule bears on many goals, so its cosine may be lower
	// by ruleLeeway. The leeway shrinks to nothing at a hundred notes.
	ruleLeeway = 0.1
	// recentNotes is how many of the latest are also found by the task that they were said
	// for. That counts for less than their own words.
	recentNotes = 32
	taskWeight  = 0.1
	// A note ages as newer ones are made, since the work has moved on. Its age is the tenfolds of
	// newer notes times ageWeight, or times more if its worth is below plainWorth, up to maxAge.
	ageWeight  = 1.5
	plainWorth = 0.7
	maxAge     = 2.5
	// What a unit of age takes from the fit to a task, and from a cosine.
	taskRise   = 0.3
	cosineRise = 0.04
)

// NotesFor returns the reader's notes that bear on a goal, the best first. Where one
// has been replaced, what holds in its place does.
func NotesFor(ctx context.Context, v *decision.View, a *memory.Assist, q *Query) ([]string, error) {
	keys, err := v.Index.Keys(decision.NotesOf(v.Reader.Name))
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	s := &noteScorer{View: v, keys: keys, goal: judge.NewGoal(q.Text)}
	hits, err := rank.Layer[string]{
		Threshold: rank.Threshold{Limit: rank.All},
		Key:       func(id string) string { return id },
		Tie:       func(a, b string) int { return cmp.Compare(decision.Sortable(b), decision.Sortable(a)) },
	}.Rank(s.byWords(q), s.byTask(), s.byMeaning(ctx, a, q))
	if err := cmp.Or(s.err, err); err != nil {
		return nil, err
	}
	var ids []string
	for _, h := range hits {
		heirs, err := v.ActiveSuccessors(&decision.Stored{ID: h.Item})
		if err != nil {
			return nil, err
		}
		ids = lists.With(ids, heirs...)
	}
	return ids, nil
}

// A noteHit is a note's id, scored by how far the note passes the least match.
type noteHit = rank.Hit[string]

// A noteScorer retrieves a reader's notes for one goal.
type noteScorer struct {
	*decision.View
	keys []string // of the notes, the oldest first
	goal judge.Goal
	err  error // of the first read that failed
}

// tenfolds counts the factors of ten by which a number of notes exceeds ten.
func tenfolds(notes int) float64 { return math.Log10(float64(max(notes, 10)) / 10) }

// load returns a note and its age. If it fails, it sets s.err and returns an empty note.
func (s *noteScorer) load(key string) (_ *decision.Stored, age float64) {
	m, err := decision.Load(s.Index, decision.IDIn(key))
	if s.err = cmp.Or(s.err, err); err != nil {
		return &decision.Stored{}, 0
	} else if m.Note == nil || m.Note.Repeats > 0 {
		return m, 0
	}
	weight := ageWeight
	if m.Note.Worth > 0 {
		weight += 2 * max(0, plainWorth-float64(m.Note.Worth))
	}
	older, _ := slices.BinarySearch(s.keys, key)
	return m, min(maxAge, weight*tenfolds(len(s.keys)-older))
}

func (s *noteScorer) byWords(q *Query) (hits []*noteHit) {
	matches, err := s.Index.Search(decision.NotesOf(s.Reader.Name), q.terms, noteDepth)
	s.err = cmp.Or(s.err, err)
	for _, h := range matches {
		m, age := s.load(h.Key)
		if over := s.goal.Overlap(m.Text) - minOverlap - overlapRise*(tenfolds(len(s.keys))+age); over > 0 {
			hits = append(hits, &noteHit{Item: m.ID, Score: over})
		}
	}
	return hits
}

// byTask scores the latest notes whose task the goal continues.
func (s *noteScorer) byTask() (hits []*noteHit) {
	for _, key := range s.keys[max(0, len(s.keys)-recentNotes):] {
		if m, age := s.load(key); m.Note != nil {
			if over := s.goal.TakesOver(m.Text, m.Note.Task) - taskRise*age; over > 0 {
				hits = append(hits, &noteHit{Item: m.ID, Score: taskWeight * over})
			}
		}
	}
	return hits
}

func (s *noteScorer) byMeaning(ctx context.Context, a *memory.Assist, q *Query) (hits []*noteHit) {
	asked, embedder := a.Embed(ctx, q.Text)
	if asked == nil {
		return nil
	}
	embedder = embedder.Among(len(s.keys), q.Text)
	leeway, seen := ruleLeeway*max(0, 1-tenfolds(len(s.keys))), 0
	for h, err := range s.Index.Nearest(decision.NotesOf(s.Reader.Name), embedder.Name, asked) {
		if seen, s.err = seen+1, cmp.Or(s.err, err); s.err != nil || h.Score <= embedder.Floor-leeway || seen > noteDepth {
			break
		}
		m, age := s.load(h.Key)
		if cosine := h.Score - cosineRise*age; cosine > embedder.Floor || m.Note != nil && m.Note.MayLast && cosine > embedder.Floor-leeway {
			hits = append(hits, &noteHit{Item: m.ID, Score: embedder.Strength(cosine + leeway)})
		}
	}
	return hits
}
