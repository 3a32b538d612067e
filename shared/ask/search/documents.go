package search

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/index"
)

// FindPassages returns the passages of any document that best answer a question. Where
// there is code to answer it too, they must fit well.
func (s *Service) FindPassages(ctx context.Context, v *decision.View, a *memory.Assist, text string, cut rank.Threshold) ([]client.Result, error) {
	if len(v.Manifest.Files) > 0 {
		cut.MinFit = max(cut.MinFit, wellFitting)
	}
	hits, err := s.passages(ctx, v, a, client.ForStaff, text, cut.Limit)
	return cutResults(hits, cut), err
}

// passages ranks the passages that a reader may see: by words, and with a model also by
// meaning, and then reranked.
func (s *Service) passages(ctx context.Context, v *decision.View, a *memory.Assist, reader client.Audience, text string, n int) ([]*resultHit, error) {
	var worded []*resultHit
	err := s.Documents.ReadLibrary(ctx, v.Snapshot, v.Logged, reader, func(l *document.Library) error {
		hits, err := rankPassages(ctx, l, a, NewQuery(text), n)
		for _, h := range hits {
			r, err := passageAt(l, h.Item)
			if err != nil {
				return err
			}
			if _, number := l.Passage(h.Item); number == 1 { // a later one may begin inside a block of code
				r.Text = cmp.Or(doctext.WithoutMDX(r.Path, r.Text), r.Text)
			}
			r.Signals = h.Signals
			worded = append(worded, &resultHit{Item: r, Score: round(h.Score), Fit: h.Fit})
		}
		return err
	})
	return worded, err
}

func passageAt(l *document.Library, item int) (client.Result, error) {
	chunk, err := document.ChunkIn(l.Segments[l.Live[item].Segment], l.Live[item].Doc)
	d, number := l.Passage(item)
	return client.Result{Text: chunk.Text, Source: client.Source{
		Layer: client.LayerDocument, ID: fmt.Sprintf("%s#%d", d.Name, number), Path: d.Name, Page: chunk.Page, Heading: chunk.Heading,
	}}, err
}

// A passageHit is a passage, by its number in a library.
type passageHit = rank.Hit[int]

func rankPassages(ctx context.Context, l *document.Library, a *memory.Assist, q *Query, limit int) ([]*passageHit, error) {
	byWords, err := passagesByWords(l, q)
	if err != nil {
		return nil, err
	}
	byMeaning, err := passagesByMeaning(ctx, l, a, q, true)
	if err != nil {
		return nil, err
	}
	return rank.Layer[int]{
		Threshold: rank.Threshold{Limit: limit},
		Key:       strconv.Itoa,
		Tie:       cmp.Compare[int],
		Rerank:    reranker(ctx, a, q),
		Show: func(h *passageHit) (string, error) {
			chunk, err := document.ChunkIn(l.Segments[l.Live[h.Item].Segment], l.Live[h.Item].Doc)
			return document.Passage{Chunk: chunk}.Shown(), err
		},
	}.Rank(bestPassages(byWords, shortlisted, "keywords"), bestPassages(byMeaning, nearest, "meaning"))
}

// bestPassages returns the n best of one retriever's hits, with a score of 1 for the first.
func bestPassages(hits []*passageHit, n int, signal string) []*passageHit {
	hits = rank.Best(hits, n, cmp.Compare[int])
	for _, h := range slices.Backward(hits) { // so that the first is divided last
		h.Score = round(h.Score / hits[0].Score)
		h.Signals = []client.Signal{{Name: signal, Value: h.Score}}
	}
	return hits
}

func passagesByWords(l *document.Library, q *Query) (hits []*passageHit, _ error) {
	const (
		headingWeight = 0.3 // of a title and headings, beside the text that holds the headings too
		fewPassages   = 100
	)
	corpus, err := index.NewCorpus(l.Segments, l.Live)
	if err != nil {
		return nil, err
	}
	m, err := corpus.Match(q.terms)
	if err != nil {
		return nil, err
	}
	q.weigh(m)
	for item, terms := range m.Terms {
		// A few pages lack most of the words that people use, so there two
		// words, or one in a heading, are enough.
		enough := len(l.Live) <= fewPassages && (bits.OnesCount64(terms) > 1 || m.Names[item] > 0)
		if m.Body[item] > 0 && (enough || q.answeredBy(terms)) { // a match in the title alone does not count
			// Lacking a word that no passage holds counts less than lacking one that others do.
			fit := (q.Coverage(terms) + q.Coverage(terms)/q.Coverage(^q.absent)) / 2
			hits = append(hits, &passageHit{Item: item, Score: float64(m.Body[item] + headingWeight*m.Names[item]), Terms: terms, Fit: fit})
		}
	}
	return hits, nil
}

// passagesByMeaning scores the passages that have a vector: all of them, or those that are near enough to be results.
func passagesByMeaning(ctx context.Context, l *document.Library, a *memory.Assist, q *Query, onlyNear bool) (hits []*passageHit, _ error) {
	if !slices.ContainsFunc(l.Documents, func(d document.Stored) bool { return d.Embedded > 0 }) {
		return nil, nil
	}
	asked, embedder := a.Embed(ctx, q.Text)
	if asked == nil {
		return nil, nil
	}
	if embedder = embedder.Among(len(l.Live), q.Text); !onlyNear {
		embedder.Floor = 0
	}
	err := l.ScanVectors(embedder.Name, asked, func(item int, cosine float64) {
		if cosine > embedder.Floor {
			hits = append(hits, &passageHit{Item: item, Score: cosine - embedder.Floor, Near: true, Fit: cosine})
		}
	})
	return hits, err
}
