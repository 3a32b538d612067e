package logindex

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/tome/tome/shared/text/index"
)

// All asks a search for every hit.
const All = math.MaxInt

// A Hit is an item that a search found.
type Hit struct {
	Key   string
	Score float64
	Terms uint64 // the terms that it holds, as bits
}

// Search ranks the items under a prefix by BM25, with the statistics of those
// items alone, and returns the best n. Of two that tie, the later key is first.
func (s *Index) Search(prefix string, terms []string, n int) ([]Hit, error) {
	if len(terms) == 0 || n < 1 {
		return nil, nil
	}
	sc, err := s.scope(prefix)
	if err != nil {
		return nil, err
	}
	clauses, err := sc.clauses(terms[:min(len(terms), index.MaxTerms)])
	if err != nil {
		return nil, err
	}
	best := newTopK(sc, n)
	for i := range sc.layers {
		best.rank(i, clauses)
	}
	return best.hits()
}

// Ranked is [Index.Search] for a reader who stops when it has enough, which it
// expects to be within n hits. It stops after an error.
func (s *Index) Ranked(prefix string, terms []string, n int) iter.Seq2[Hit, error] {
	return func(yield func(Hit, error) bool) {
		for done, n := 0, max(n, 1); ; done, n = n, 8*n {
			hits, err := s.Search(prefix, terms, n)
			if err != nil {
				yield(Hit{}, err)
				return
			}
			for _, h := range hits[min(done, len(hits)):] {
				if !yield(h, nil) {
					return
				}
			}
			if len(hits) < n {
				return
			}
		}
	}
}

// A scope is the items of an index under one prefix.
type scope struct {
	prefixStats // of all layers, but of the hidden items it has only those that the tail hides

	prefix  string
	layers  []layer
	stack   *stack
	base    *prefixStats
	changes []*words // by document of the tail, from the first in the scope; nil for a deletion
}

func (s *Index) scope(prefix string) (*scope, error) {
	base, err := s.base.prefixStats(prefix)
	if err != nil {
		return nil, err
	}
	docs, _ := s.tail.span(prefix)
	sc := &scope{prefix: prefix, layers: s.layers(), stack: s.base, base: base}
	sc.totals, sc.docs, sc.hidden = base.totals, append(slices.Clone(base.docs), docs), make([][]int, len(sc.layers))
	var tokenizer index.Tokenizer
	var hidden []hiddenItem
	for _, key := range s.tail.keys()[docs.start:docs.end] {
		c := s.tail.changed[key]
		w, err := c.analyse(s.base, &tokenizer)
		if err != nil {
			return nil, err
		}
		if hidden = append(hidden, w.hides...); c.Data != nil {
			sc.add(1, w.terms)
		} else {
			w = nil
		}
		sc.changes = append(sc.changes, w)
	}
	sc.hide(hidden)
	return sc, nil
}

func (sc *scope) hides(at place) bool {
	_, hidden := slices.BinarySearch(sc.hidden[at.layer], at.doc)
	if !hidden && at.layer < len(sc.base.hidden) {
		_, hidden = slices.BinarySearch(sc.base.hidden[at.layer], at.doc)
	}
	return hidden
}

// A clause is one term in one field.
type clause struct {
	term    uint64 // as a bit
	holders int
	weight  index.Weight
	lists   []postings // by layer
}

// clauses returns those that any item meets, the rarest first. Scores are summed
// in that order, which is the same however the items are spread over layers.
func (sc *scope) clauses(terms []string) ([]clause, error) {
	var all []clause
	for t, term := range terms {
		o, err := sc.stack.occurrences(sc.prefix, sc.base, term)
		if err != nil {
			return nil, err
		}
		for f, fresh := range sc.inTail(term) {
			c := clause{term: 1 << t, holders: o.holders[f] + fresh.len(), lists: make([]postings, 0, len(sc.layers))}
			for i, lists := range o.lists {
				c.lists = append(c.lists, lists[f])
				c.holders -= lists[f].among(sc.hidden[i])
			}
			if c.holders > 0 {
				c.lists, c.weight = append(c.lists, fresh), index.NewWeight(c.holders, sc.items, uint64(sc.terms[f]))
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b clause) int { return cmp.Compare(a.holders, b.holders) })
	return all, nil
}

func (sc *scope) inTail(term string) (lists [fields]postings) {
	first := sc.docs[len(sc.docs)-1].start
	for i, w := range sc.changes {
		if w == nil {
			continue
		}
		for f, count := range w.counts[term] {
			if count > 0 {
				lists[f].add(first+i, count, w.terms[f])
			}
		}
	}
	return lists
}
