package support

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

const (
	maxPassages     = 5 // of one search
	maxPassageBytes = 6 << 10
)

// A passage is a section of the knowledge base, in plain text.
type passage struct {
	Source client.Source `json:"source"`
	Topic  string        `json:"topic,omitempty"`
	Text   string        `json:"text"`
	Place  int           `json:"place,omitempty"`   // in the draft that a sure passage leads to, from 1
	Saved  time.Time     `json:"saved_at,omitzero"` // tells the versions of its document apart
	// Chance is how likely it is to answer the query that found it, and Sure whether that is enough to quote it.
	Chance float64 `json:"chance,omitempty"`
	Sure   bool    `json:"sure,omitempty"`
}

func (p passage) is(other passage) bool { return p.Source.ID == other.Source.ID }

// markOf names a passage in a lesson, which has no word of its document. It is spelled so that redaction never takes it for a number.
func markOf(s client.Source) string { return "p" + record.IDOf(s.ID)[:8] }

func byPlace(a, b passage) int { return cmp.Compare(a.Place, b.Place) }

type searchArgs struct {
	Query string `json:"query"`
}

// search adds to the findings what the documents for customers have on a query.
func (q *investigation) search(ctx context.Context, query string) error {
	query = redact.Personal(query)
	found, err := read(ctx, q, client.ToolSearch, searchArgs{query}, func(ctx context.Context) ([]passage, error) { return q.passagesFor(ctx, query) })
	d := &q.found
	if d.Queries, d.latest = append(d.Queries, query), found; query == redact.Personal(d.problem()) {
		d.nearest = found
	}
	for _, p := range found {
		if !slices.ContainsFunc(d.Passages, func(had passage) bool { return had.Text == p.Text }) {
			d.Passages = append(d.Passages, p)
		}
	}
	return optional(err)
}

// passagesFor returns the likeliest answers to a query, and then the rest of what a draft would quote with the first,
// and any others that hosted models rank among the best.
func (q *investigation) passagesFor(ctx context.Context, query string) (found []passage, _ error) {
	saved, err := q.served(ctx)
	if err != nil {
		return nil, err
	}
	all, err := q.Searcher.ForCustomers(ctx, q.run.At, answer.Wanted(query))
	sections := answer.Sections(all)
	best := q.rank(ctx, query, sections)
	var excerpt []answer.Section
	if len(best) > 0 && best[0].Sure {
		excerpt = answer.Excerpt(best, sections)
	}
	best = best[:min(len(best), maxPassages)]
	for _, s := range sections {
		had := slices.ContainsFunc(best, func(c answer.Candidate) bool { return c.Is(s) })
		ranked := (q.Hosted.Embedder != nil || q.Hosted.Reranker != nil) && s.Rank > 0 && s.Rank <= maxPassages
		if (ranked || slices.ContainsFunc(excerpt, s.Is)) && !had && !answer.Unwanted(query, s.Topic) {
			best = append(best, answer.Candidate{Section: s})
		}
	}
	for _, c := range best {
		found = append(found, passage{
			Source: c.Source, Topic: c.Topic, Text: prose.Clip(c.Text, maxPassageBytes), Saved: saved[redact.Personal(c.Source.Path)],
			Chance: float64(int(c.Chance*100)) / 100, Sure: c.Sure, Place: slices.IndexFunc(excerpt, c.Is) + 1,
		})
	}
	return found, cmp.Or(err, ctx.Err())
}

// rank returns the sections that may answer a query, the likeliest first. The reason for denying a reply must name one.
func (q *investigation) rank(ctx context.Context, query string, sections []answer.Section) []answer.Candidate {
	if d := q.found; d.ReplyRefused != "" && query == d.advice() {
		return answer.Named(query, slices.DeleteFunc(slices.Clone(sections), func(s answer.Section) bool { return markOf(s.Source) == d.denied }))
	}
	best := answer.Candidates(query, sections, func(text string, others []string) []float64 {
		if compare := q.NewAssist().Comparer(ctx, text); compare != nil {
			return compare(others)
		}
		return nil
	})
	answer.Fitted().Judge(best)
	return best
}

// excerptOf returns those of a search's passages that a draft would quote, in its order.
func excerptOf(found []passage) []passage {
	excerpt := slices.DeleteFunc(slices.Clone(found), func(p passage) bool { return p.Place == 0 && !p.is(found[0]) })
	slices.SortFunc(excerpt, byPlace)
	return excerpt
}

// forStaff returns the passages nearest to the ticket, for the person who takes it over.
func (d findings) forStaff() (nearest []client.NearPassage) {
	const shown = 3
	for _, p := range d.nearest[:min(len(d.nearest), shown)] {
		nearest = append(nearest, client.NearPassage{Source: p.Source, Text: prose.Clip(p.Text, maxMessageBytes/4)})
	}
	return nearest
}

// served returns when each document for customers was saved, by its name as a run records it.
func (q *investigation) served(ctx context.Context) (map[string]time.Time, error) {
	all, err := q.Documents.At(ctx, q.run.At)
	saved := map[string]time.Time{}
	for _, d := range all {
		if d.Audience != client.ForStaff && !d.Stale {
			saved[redact.Personal(d.Name)] = d.SavedAt
		}
	}
	return saved, err
}

// passagesStand reports whether every passage is still served to customers as it was found.
func (q *investigation) passagesStand(ctx context.Context) (bool, error) {
	saved, err := q.served(ctx)
	return !slices.ContainsFunc(q.found.Passages, func(p passage) bool {
		at, ok := saved[redact.Personal(p.Source.Path)]
		return !ok || !p.Saved.IsZero() && !p.Saved.Equal(at)
	}), err
}
