package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/person"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

const (
	// nearTurns is how many turns get a score for their meaning.
	nearTurns = 100
	// turnDepth is how many turns are read to rank them by more than their texts.
	turnDepth = 200

	// These multiply a turn's score.
	namedSpeaker = 1.8 // the query names who said it
	namedDate    = 1.5 // the query names its month and its year or day; twice for both
	opening      = 1.4 // it is one of the two that open a conversation, where people say what is new
)

// A keyedTurn is a turn and its key in the log's index.
type keyedTurn struct {
	*client.Turn // nil until it is loaded
	key          string
}

type turnHit = rank.Hit[keyedTurn]

// findTurns returns the n of a person's turns that best answer a query, by its words
// and by its meaning in equal parts. A name in the query asks for what that speaker
// said, more than for where others use the name.
func findTurns(ctx context.Context, logged *logindex.Index, a *memory.Assist, k person.Key, query string, n int) ([]*turnHit, error) {
	conversations, err := person.ConversationsOf(logged, k)
	if err != nil {
		return nil, err
	}
	terms, depth := NewQuery(query).terms, max(n, turnDepth)
	hits, err := logged.Search(k.TurnPrefix(), terms, logindex.All)
	if err != nil {
		return nil, err
	}
	near, err := nearestTurns(ctx, logged, a, k, query)
	if err != nil {
		return nil, err
	}
	found, err := bestTurns(logged, conversations, depth, hits, near)
	if err != nil {
		return nil, err
	}
	speakers, topic := map[string]bool{}, slices.Clone(terms)
	for _, h := range found {
		if !speakers[h.Item.Speaker] {
			speakers[h.Item.Speaker] = true
			name := index.QueryTerms(h.Item.Speaker)
			topic = slices.DeleteFunc(topic, func(term string) bool { return slices.Contains(name, term) })
		}
	}
	if len(topic) < len(terms) {
		if hits, err = logged.Search(k.TurnPrefix(), topic, logindex.All); err == nil && len(hits) > 0 {
			found, err = bestTurns(logged, conversations, depth, hits, near)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, h := range found {
		h.Score *= h.Item.prior(terms, conversations[person.ConversationIn(h.Item.key)])
	}
	return rank.Best(found, n, nil), nil
}

// prior says how likely the turn is to be what a query is after, whatever it says.
// conversation is the keys of the turns that it is among.
func (m keyedTurn) prior(terms, conversation []string) float64 {
	named := func(name string) bool {
		return slices.ContainsFunc(index.QueryTerms(name), func(term string) bool { return slices.Contains(terms, term) })
	}
	// A short turn is mostly a courtesy, and a very long one is a paste.
	const usualBytes = 150
	weight := math.Pow(min(max(float64(len(m.Text))/usualBytes, 0.4), 3), 0.3)
	if named(m.Speaker) {
		weight *= namedSpeaker
	}
	if named(m.At.Format("January")) {
		for _, part := range []string{"2", "2006"} {
			if named(m.At.Format(part)) {
				weight *= namedDate
			}
		}
	}
	if slices.Contains(conversation[:min(2, len(conversation))], m.key) {
		weight *= opening
	}
	return weight
}

// bestTurns fuses the matches by words and by meaning, and loads the first n turns.
func bestTurns(logged *logindex.Index, conversations map[string][]string, n int, byWords, byMeaning []logindex.Hit) ([]*turnHit, error) {
	hits, err := rank.Layer[keyedTurn]{
		Threshold: rank.Threshold{Limit: n},
		Key:       func(t keyedTurn) string { return t.key },
		Tie:       func(a, b keyedTurn) int { return cmp.Compare(b.key, a.key) },
	}.Rank(withNeighbours(conversations, byWords), withNeighbours(conversations, byMeaning))
	for _, h := range hits {
		turn, _, err := logindex.Value[client.Turn](logged, h.Item.key)
		if err != nil {
			return nil, err
		}
		h.Item.Turn = &turn
	}
	return hits, err
}

// withNeighbours passes some of each turn's score to those around it in its conversation,
// since a reply seldom repeats what it answers. The best turn then scores 1.
func withNeighbours(conversations map[string][]string, matches []logindex.Hit) (hits []*turnHit) {
	shares := [...]float64{0.3, 0.3, 1, 0.6, 0.3} // from two turns before to two after
	scores, best := map[string]float64{}, 0.0
	for _, h := range matches {
		keys := conversations[person.ConversationIn(h.Key)]
		at, _ := slices.BinarySearch(keys, h.Key)
		for i, share := range shares {
			if near := at + i - len(shares)/2; near >= 0 && near < len(keys) {
				scores[keys[near]] += share * h.Score
				best = max(best, scores[keys[near]])
			}
		}
	}
	for key, score := range scores {
		hits = append(hits, &turnHit{Item: keyedTurn{key: key}, Score: score / best})
	}
	return hits
}

func describeTurn(t client.Turn) string {
	return prose.Join(": ", t.Speaker, person.Shortened(t).Text) + " [" + prose.Join("; ", t.ConversationID, t.At.Format(time.DateOnly)) + "]"
}

// nearestTurns scores the turns that are nearest to a query by how far each is above
// the first that is left out. Turns have the local model's vectors alone, so that
// storing a conversation sends it nowhere.
func nearestTurns(ctx context.Context, logged *logindex.Index, a *memory.Assist, k person.Key, query string) ([]logindex.Hit, error) {
	turns, err := logged.Count(k.TurnPrefix())
	if err != nil || turns == 0 || strings.TrimSpace(query) == "" {
		return nil, err
	}
	local, err := a.Core.LocalEmbedder()
	if local.Name == "" {
		a.Damage = err
		return nil, nil
	}
	asked, err := local.Vectors(ctx, []string{redact.String(query)})
	if err != nil {
		a.Damage = err
		return nil, ctx.Err()
	}
	var near []logindex.Hit
	base := local.Among(turns, query).Floor
	for h, err := range logged.Nearest(k.TurnPrefix(), local.Name, asked[0]) {
		if err != nil {
			return nil, err
		} else if h.Score <= base || len(near) == nearTurns {
			base = max(base, h.Score)
			break
		}
		near = append(near, h)
	}
	// If all tie, as copies of one text do, none is above the first left out.
	if len(near) > 0 && near[0].Score == base {
		return near, nil
	}
	for i := range near {
		near[i].Score -= base
	}
	return near, nil
}
