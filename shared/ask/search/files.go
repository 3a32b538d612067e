package search

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tome/tome/shared/ask/locate"
	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/prose"
)

// What a hosted model adds to a file's score, where its words give the best 1.
const (
	fileMeaningWeight = 0.5
	fileRerankWeight  = 1
)

// closeGap is how far below the best a file may score and still be part of an answer. At that it is a tenth as likely.
const closeGap = 2.3

type fileHit = rank.Hit[*locate.File]

func byPath(a, b *locate.File) int { return a.Index - b.Index }

// A fileSearch is the files that fit one query's words.
type fileSearch struct {
	*locate.Ranking
	view  *decision.View
	query *Query
	goal  *locate.Goal
	hits  []*fileHit // none if no file is about the query
	best  float64    // the score that the ranking gave the first
}

// Comparer returns what compares files with a question by the local model. It is nil for a task or a report, for
// which that gains little. What is hosted only adds to it, since files may have no vectors and a server may fail.
func Comparer(ctx context.Context, a *memory.Assist, q *Query, goal *locate.Goal) locate.Comparer {
	if q.Quick || !goal.IsQuestion() {
		return nil
	}
	return a.Comparer(ctx, q.Text)
}

func (s *Service) searchFiles(ctx context.Context, v *decision.View, a *memory.Assist, q *Query) (*fileSearch, error) {
	goal := q.Goal()
	r, err := locate.Rank(v.Snapshot, goal, cmp.Or(s.Weights, locate.Fitted()), Comparer(ctx, a, q, goal))
	if err != nil {
		return nil, err
	}
	q.weigh(r.Body)
	fs := &fileSearch{Ranking: r, view: v, query: q, goal: goal, best: 1}
	if slices.ContainsFunc(r.Files, func(f *locate.File) bool { return q.answeredBy(f.Terms) || q.answeredByFile(f) }) {
		fs.best = r.Files[0].Score
		for _, f := range r.Files {
			fs.hits = append(fs.hits, &fileHit{Item: f, Score: f.Score / fs.best, Terms: f.Terms})
		}
	}
	return fs, nil
}

// FindFiles returns the best files for a query, each with its best symbol: by words, and with a
// model also by meaning.
func (s *Service) FindFiles(ctx context.Context, v *decision.View, a *memory.Assist, q *Query, limit int) ([]client.Result, error) {
	fs, err := s.searchFiles(ctx, v, a, q)
	if err != nil {
		return nil, err
	}
	defer fs.Release()
	hits, err := fs.rank(ctx, a, limit)
	if err != nil {
		return nil, err
	}
	return fs.results(hits)
}

func (fs *fileSearch) rank(ctx context.Context, a *memory.Assist, limit int) ([]*fileHit, error) {
	byMeaning, err := fs.byMeaning(ctx, a)
	if err != nil {
		return nil, err
	}
	return rank.Layer[*locate.File]{
		Threshold: rank.Threshold{Limit: limit},
		Key:       func(f *locate.File) string { return fs.view.Manifest.Files[f.Index].Path },
		Tie:       byPath,
		Rerank:    reranker(ctx, a, fs.query),
		Show: func(h *fileHit) (string, error) {
			r, err := fs.results([]*fileHit{h})
			if err != nil {
				return "", err
			}
			shown, err := ForModel(fs.view.Snapshot, r[0])
			return prose.Join("\n", r[0].Path, shown), err
		},
		RerankWeight: func(f *locate.File) float64 { return fileRerankWeight * f.Prior },
	}.Rank(fs.hits, byMeaning)
}

// ClosestFiles returns the files that answer a query, with no call to a hosted model. It is stricter
// than [Service.FindFiles], because an answer claims more than a list of results does.
func (s *Service) ClosestFiles(ctx context.Context, v *decision.View, a *memory.Assist, q *Query, cut rank.Threshold) ([]client.Result, error) {
	fs, err := s.searchFiles(ctx, v, a, q)
	if err != nil {
		return nil, err
	}
	defer fs.Release()
	hits := slices.DeleteFunc(fs.hits, func(h *fileHit) bool { return !q.answeredByFile(h.Item) })
	hits = rank.Cut(hits, cut, byPath)
	if far := slices.IndexFunc(hits, func(h *fileHit) bool { return h.Item.Score < hits[0].Item.Score-closeGap }); far >= 0 {
		hits = hits[:far]
	}
	return fs.results(hits)
}

// answeredByFile is a stricter test than [Query.answeredBy]: one word of several counts only
// if it carries half the query's weight, or if the file or a symbol is named after it.
func (q *Query) answeredByFile(f *locate.File) bool {
	if bits.OnesCount64(f.Terms) > 1 || q.Coverage(f.Terms) >= 0.5 {
		return q.answeredBy(f.Terms)
	}
	return len(q.terms) <= 3 && f.InPath() || len(q.terms) == 2 && f.InSymbols()
}

// byMeaning returns the files whose vectors are nearest to the query's.
func (fs *fileSearch) byMeaning(ctx context.Context, a *memory.Assist) ([]*fileHit, error) {
	snap := fs.view.Snapshot
	if snap.Notes.Empty() || a.Hosted.Embedder == nil { // the local model embeds no files
		return nil, nil
	}
	asked, embedder := a.Embed(ctx, fs.query.Text)
	if asked == nil {
		return nil, nil
	}
	details, err := snap.Details()
	if err != nil {
		return nil, err
	}
	var hits []*fileHit
	for m, err := range snap.NearestFiles(embedder.Name, asked) {
		score := m.Cosine - embedder.Floor
		if err != nil {
			return nil, err
		} else if score <= 0 || len(hits) >= nearest && score < hits[nearest-1].Score { // paths settle a tie for the last place
			break
		}
		if prior := fs.goal.Prior(snap.Manifest.Files[m.ID].Role); prior > 0 && !details[m.ID].Brief.Wiki {
			hits = append(hits, &fileHit{Item: &locate.File{Index: m.ID, Prior: prior}, Score: score, Near: true})
		}
	}
	hits = rank.Best(hits, nearest, byPath)
	top := 0.0
	for _, h := range hits {
		top = max(top, h.Item.Prior*h.Score)
	}
	for _, h := range hits {
		h.Score = fileMeaningWeight * h.Item.Prior * min(1, h.Score/top)
		h.Signals = []client.Signal{{Name: "meaning", Value: h.Score}}
	}
	return hits, nil
}

// ForModel returns what a model may be shown of a file's result. That is nothing for a
// file that it has refused, which would make it refuse the whole call.
func ForModel(snap *code.Snapshot, r client.Result) (string, error) {
	file, _ := snap.Manifest.Find(r.Path)
	if note, err := snap.Note(file); err != nil || note.Refused != "" {
		return "", err
	}
	purpose, err := snap.Purpose(file)
	return prose.Join("\n", purpose, r.Text), err
}

// results words each file as its best symbol.
func (fs *fileSearch) results(hits []*fileHit) ([]client.Result, error) {
	results := make([]client.Result, len(hits))
	for i, h := range hits {
		symbols, err := fs.Symbols([]*locate.File{h.Item})
		if err != nil {
			return nil, err
		}
		if results[i], err = fs.result(symbols[0]); err != nil {
			return nil, err
		}
		results[i].Score, results[i].Signals = h.Score, append(fs.explain(h.Item), h.Signals...)
	}
	return results, nil
}

// explain lists the parts of the score that the ranking gave a file.
func (fs *fileSearch) explain(f *locate.File) (parts []client.Signal) {
	for s := range locate.FileSignals {
		if part := fs.Part(f, s); part > 0 {
			parts = append(parts, client.Signal{Name: s.String(), Value: part / fs.best})
		}
	}
	if part := fs.MeaningPart(f); part > 0 {
		parts = append(parts, client.Signal{Name: "meaning", Value: part / fs.best})
	}
	if f.Answers > 0 {
		parts = append(parts, client.Signal{Name: "section", Value: f.Answers / fs.best})
	}
	return parts
}

func (fs *fileSearch) result(s *locate.Symbol) (r client.Result, err error) {
	r.Source = fs.view.Cite(fs.view.Manifest.Files[s.File.Index].Path, s.Line, s.EndLine)
	r.Symbol = s.FullName()
	if r.Text = prose.Join(" — ", prose.Clip(cmp.Or(s.Signature, s.Name), 120), s.Doc); s.Name == "" {
		if r.Text, err = fs.opening(s); err != nil {
			return r, err
		}
	}
	err = hideEnded(fs.view, &r)
	return r, err
}

// opening says what is in lines that belong to no symbol: their first words, or else the file's purpose.
func (fs *fileSearch) opening(s *locate.Symbol) (string, error) {
	card, err := fs.view.Card(s.File.Index)
	q := fs.query
	text, top := card.Purpose, q.Coverage(q.held(card.Purpose))
	for i := (s.Line - 1) / index.StripeLines; i*index.StripeLines < s.EndLine && i < len(card.Excerpts); i++ {
		if fit := q.Coverage(q.held(card.Excerpts[i])); fit > top || text == "" {
			text, top = card.Excerpts[i], fit
		}
	}
	return text, err
}

// hideEnded replaces the text of a file that states something which no longer holds, or may
// not, so that a reversed decision cannot come back as a file's text.
func hideEnded(v *decision.View, r *client.Result) error {
	records, err := v.Records()
	if err != nil {
		return err
	}
	var stated []string
	for _, record := range records {
		if record.Path == r.Path && record.Dropped.IsZero() {
			stated = append(stated, record.ID)
		}
	}
	held, err := v.Holding(stated)
	if err != nil {
		return err
	}
	if ended := slices.DeleteFunc(stated, func(id string) bool { return slices.Contains(held, id) }); len(ended) > 0 {
		r.History, r.Text = len(held) == 0, fmt.Sprintf("It states what does not hold: see `tome memory history %s`.", ended[0])
		return nil
	}
	for _, id := range held {
		if group, err := v.Group(id); err != nil {
			return err
		} else if newest := group[0]; !decision.FromFile(newest.ID) && len(newest.ConflictsWith) > 0 {
			r.Text = fmt.Sprintf("It states what may have been reversed: see `tome memory show %s`.", newest.ID)
		}
	}
	return nil
}
