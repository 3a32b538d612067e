package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/index"
	"github.com/tome/tome/shared/internal/shelf"
)

const (
	// turnDepth is how many turns are read to rank them by their speakers.
	turnDepth = 200
	// namedSpeaker multiplies the score of a turn whose speaker the query names.
	namedSpeaker = 1.8
)

// A turnMatch is a turn and how well it answers a query.
type turnMatch struct {
	client.Turn
	key   string
	score float64
}

// rankTurns returns the n of a person's turns that best answer a query. A name in
// the query asks for what that speaker said, more than for where others use the name.
func rankTurns(sum *shelf.Shelf, k PersonKey, query string, n int) ([]turnMatch, error) {
	terms := newQuery(query).terms
	found, err := matchTurns(sum, k, terms, max(n, turnDepth))
	if err != nil {
		return nil, err
	}
	named, topic := map[string]bool{}, slices.Clone(terms)
	for _, m := range found {
		if _, seen := named[m.Speaker]; !seen {
			name := index.QueryTerms(m.Speaker)
			named[m.Speaker] = slices.ContainsFunc(name, func(term string) bool { return slices.Contains(terms, term) })
			topic = slices.DeleteFunc(topic, func(term string) bool { return slices.Contains(name, term) })
		}
	}
	if len(topic) < len(terms) {
		onTopic, err := matchTurns(sum, k, topic, max(n, turnDepth))
		if err != nil {
			return nil, err
		} else if len(onTopic) > 0 {
			found = onTopic
		}
	}
	for i, m := range found {
		if named[m.Speaker] {
			found[i].score *= namedSpeaker
		}
	}
	slices.SortStableFunc(found, func(a, b turnMatch) int { return cmp.Compare(b.score, a.score) })
	return found[:min(n, len(found))], nil
}

// matchTurns scores turns by BM25. A reply seldom repeats the words of what it
// answers, so each turn shares its score with those around it in its conversation.
func matchTurns(sum *shelf.Shelf, k PersonKey, terms []string, n int) ([]turnMatch, error) {
	hits, err := sum.Search(k.turns(), terms, shelf.All)
	if err != nil || len(hits) == 0 {
		return nil, err
	}
	conversationOf := func(key string) string { return turnNameIn(key)[:conversationDigits] }
	conversations := map[string][]string{}
	all, err := sum.Keys(k.turns())
	if err != nil {
		return nil, err
	}
	for _, key := range all {
		conversations[conversationOf(key)] = append(conversations[conversationOf(key)], key)
	}
	shares := [...]float64{0.3, 0.3, 1, 0.6, 0.3} // from two turns before to two after
	scores := map[string]float64{}
	for _, h := range hits {
		keys := conversations[conversationOf(h.Key)]
		at, _ := slices.BinarySearch(keys, h.Key)
		for i, share := range shares {
			if near := at + i - len(shares)/2; near >= 0 && near < len(keys) {
				scores[keys[near]] += share * h.Score
			}
		}
	}
	keys := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(b, a)) })
	found := make([]turnMatch, min(n, len(keys)))
	for i := range found {
		found[i] = turnMatch{key: keys[i], score: scores[keys[i]]}
		if found[i].Turn, _, err = shelf.Value[client.Turn](sum, keys[i]); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// turns searches the conversations of the request's user, and of nobody else.
// The best of them ties with the best result so far.
func (s *searcher) turns(context.Context) ([]client.Result, error) {
	userID := strings.TrimSpace(s.req.UserID)
	if userID == "" {
		if s.req.Layer == client.LayerConversation {
			return nil, client.Errorf(client.CodeInvalid, "conversations are searched for one person; name them with user_id or --user")
		}
		return nil, nil
	}
	p, err := s.view.person(userID)
	if p == nil || err != nil {
		return nil, err
	}
	found, err := rankTurns(s.view.logged, p.Key, s.req.Query, s.limit)
	scale := 1.0
	if len(s.results) > 0 {
		scale = s.results[0].Score
	}
	var results []client.Result
	for _, m := range found {
		results = append(results, client.Result{
			Source: client.Source{Layer: client.LayerConversation, ID: m.ID}, Score: round(scale * m.score / found[0].score),
			Text: joinText(": ", m.Speaker, shortened(m.Turn).Text) + " [" + joinText("; ", m.ConversationID, m.At.Format(time.DateOnly)) + "]",
		})
	}
	return results, err
}
