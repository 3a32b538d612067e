package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/manifest"
	"github.com/tome/tome/shared/internal/wikipage"
	"github.com/tome/tome/shared/outline"
)

func isWikiPage(f manifest.File) bool { return f.Role == outline.Wiki }

// findPages returns the best passage of each wiki page in the snapshot that
// covers at least a share of a topic, scored from 0 to 1.
func (v *View) findPages(topic string, share float64, limit int) ([]client.Result, error) {
	if !slices.ContainsFunc(v.Manifest.Files, isWikiPage) {
		return nil, nil
	}
	q := newQuery(topic)
	body, err := match(v.bodies, q.terms)
	if err != nil {
		return nil, err
	}
	q.weigh(body)
	var hits []hit
	for i, f := range v.Manifest.Files {
		if isWikiPage(f) && q.answeredBy(body.Terms[i]) {
			hits = append(hits, hit{file: i, score: float64(body.Body[i] + body.Names[i])})
		}
	}
	hits = best(hits, windowed)
	var results []client.Result
	for _, h := range hits {
		card, err := v.Card(h.file)
		if err != nil {
			return nil, err
		}
		holds, err := v.stillHold(card.Page.Memories)
		if err != nil {
			return nil, err
		}
		passage, terms := bestPassage(q, card)
		if !holds || !q.answeredBy(terms) || q.coverage(terms) < share {
			continue
		}
		source := v.source(v.Manifest.Files[h.file].Path, passage.Line, passage.Line)
		source.Layer, source.Heading = client.LayerDocument, passage.Heading
		results = append(results, client.Result{Source: source, Text: passage.Text, Score: 0.8*q.coverage(terms) + 0.2*h.score/hits[0].score})
	}
	slices.SortStableFunc(results, func(a, b client.Result) int { return cmp.Compare(b.Score, a.Score) })
	return results[:min(limit, len(results))], nil
}

// stillHold reports whether each memory that a page quotes is active, and is the
// one that the page means: another store may have given its id to another text.
func (v *View) stillHold(digests map[string]string) (bool, error) {
	for id, digest := range digests {
		if m, err := v.active(id); m == nil || wikipage.Digest(m.Text) != digest {
			return false, err
		}
	}
	return true, nil
}

// bestPassage returns the first passage that holds most of a query, and the terms
// that it holds with its heading and the page's title.
func bestPassage(q *query, card manifest.Card) (chosen wikipage.Passage, terms uint64) {
	top := 0.0
	for _, p := range card.Page.Passages {
		own := q.held(p.Text)
		all := own | q.held(card.Purpose+" "+p.Heading)
		if fit := q.coverage(all) + 0.2*q.coverage(own); fit > top {
			chosen, terms, top = p, all, fit
		}
	}
	return chosen, terms
}

// pages scores a committed wiki's pages against the best result so far. They
// describe the code, so beside it a few are enough, and they never lead.
func (s *searcher) pages(context.Context) ([]client.Result, error) {
	scale, share, limit := 1.0, 0.0, s.limit
	if len(s.results) > 0 {
		scale = s.results[0].Score
	}
	if len(s.results) > 0 && s.req.Layer == "" {
		scale, share, limit = 0.7*scale, 0.5, min(limit/4, 2)
	}
	results, err := s.view.findPages(s.req.Query, share, limit)
	for i := range results {
		results[i].Score = round(scale * results[i].Score)
	}
	return results, err
}

// answerFromPages adds to a reply what a committed wiki says on the very topic.
func (v *View) answerFromPages(r *reply, topic string) error {
	results, err := v.findPages(topic, 0.6, 2)
	if len(results) > 0 {
		r.say("The wiki says:")
	}
	for _, found := range results {
		r.say("- %s: %s", found.Citation(), clip(found.Text, 400))
		r.cite(found.Source)
	}
	return err
}
