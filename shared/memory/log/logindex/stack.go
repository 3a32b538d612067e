package logindex

import (
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tome/tome/shared/platform/cache"
)

const (
	// cachedPrefixes is how many prefixes a stack keeps the statistics of.
	cachedPrefixes = 64
	// A cached term takes about this much beside its postings, and this much more for each tier.
	termOverhead, termTierOverhead = 200, 32 * fields
)

// A stack is the tiers of a checkpoint, the lowest first.
type stack struct {
	tiers []*Tier
	seq   int64

	stats *lru.Cache[string, *prefixStats] // by prefix
	terms *sync.Map                        // occurrences by prefix and term, for as long as the tiers' pages have room
}

func newStack(tiers []*Tier) *stack {
	s := &stack{stats: cache.New[*prefixStats](cachedPrefixes), terms: new(sync.Map)}
	for _, t := range tiers {
		if t.from != s.seq {
			break
		}
		s.tiers, s.seq = append(s.tiers, t), t.seq
	}
	return s
}

// find returns the highest document that has a key, and whether it is an item.
func (s *stack) find(key string) (at place, live bool, err error) {
	for i, t := range slices.Backward(s.tiers) {
		doc, found, err := t.keys.find(key)
		if err != nil {
			return at, false, err
		} else if found {
			sum, err := t.sum(span{doc, doc + 1})
			return place{i, doc}, sum.items > 0, err
		}
	}
	return at, false, nil
}

// hiddenBy returns the one item that a change to a key would hide, or none.
func (s *stack) hiddenBy(key string) ([]hiddenItem, error) {
	at, live, err := s.find(key)
	if err != nil || !live {
		return nil, err
	}
	sum, err := s.tiers[at.layer].sum(span{at.doc, at.doc + 1})
	return []hiddenItem{{at, sum.terms}}, err
}

// A prefixStats says where the items under one prefix are, and what BM25 needs to know of them.
type prefixStats struct {
	totals         // of those that are not hidden
	docs   []span  // by layer
	hidden [][]int // by layer, in order
}

// hide takes items out of the statistics, if they are under the prefix.
func (ps *prefixStats) hide(items []hiddenItem) {
	for _, h := range items {
		if h.layer < len(ps.docs) && ps.docs[h.layer].has(h.doc) {
			ps.hidden[h.layer] = append(ps.hidden[h.layer], h.doc)
			ps.remove(h.terms)
		}
	}
	for _, docs := range ps.hidden {
		slices.Sort(docs)
	}
}

func (s *stack) prefixStats(prefix string) (*prefixStats, error) {
	if ps, ok := s.stats.Get(prefix); ok {
		return ps, nil
	}
	ps := &prefixStats{hidden: make([][]int, len(s.tiers))}
	var hidden []hiddenItem
	for _, t := range s.tiers {
		docs, err := t.span(prefix)
		if err != nil {
			return nil, err
		}
		if ps.docs = append(ps.docs, docs); docs.start >= docs.end {
			continue
		}
		sum, err := t.sum(docs)
		if err != nil {
			return nil, err
		}
		hides, err := t.hides()
		if err != nil {
			return nil, err
		}
		ps.add(sum.items, sum.terms)
		hidden = append(hidden, hides...)
	}
	ps.hide(hidden)
	s.stats.Add(prefix, ps)
	return ps, nil
}

// occurrences are those of a term under a prefix.
type occurrences struct {
	lists   [][fields]postings // by tier
	holders [fields]int        // that are not hidden
}

func (s *stack) occurrences(prefix string, ps *prefixStats, term string) (*occurrences, error) {
	terms, key := s.terms, prefix+"\x00"+term // so that what drops a term does not hold the tiers
	if o, ok := terms.Load(key); ok {
		return o.(*occurrences), nil
	}
	o := &occurrences{lists: make([][fields]postings, len(s.tiers))}
	size := termOverhead + termTierOverhead*len(s.tiers) + len(key)
	for i, t := range s.tiers {
		if ps.docs[i].start >= ps.docs[i].end {
			continue
		}
		lists, err := t.postings(term, ps.docs[i])
		if err != nil {
			return nil, err
		}
		for f, p := range lists {
			size += postingSize * cap(p.list)
			o.lists[i][f] = p
			o.holders[f] += p.len() - p.among(ps.hidden[i])
		}
	}
	if len(s.tiers) > 0 {
		if _, loaded := terms.LoadOrStore(key, o); !loaded {
			s.tiers[0].pages.Keep(size, func() { terms.Delete(key) })
		}
	}
	return o, nil
}
