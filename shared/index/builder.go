package index

import (
	"bytes"
	"sync"
)

// Document is one thing to be found.
type Document struct {
	Key    string // distinct within a segment
	Body   []byte // cut into windows at "\n"
	Names  string // a second, short field, scored apart from Body
	Stored []byte // not searched, and returned as it is; less than 255 MiB
}

// Builder collects documents for one segment.
type Builder struct {
	mu        sync.Mutex
	idle      []*counter // as many as there have been calls to Add at once
	records   []record   // by document
	documents documentsWriter
}

// record is the postings of one document, in the term numbers of a counter.
type record struct {
	counter *counter
	data    []byte
}

// NewBuilder returns an empty Builder.
func NewBuilder() *Builder { return &Builder{} }

// Add indexes a document and keeps no reference to it. Calls may run at once;
// documents are numbered in the order in which the calls finish counting.
func (b *Builder) Add(d Document) {
	c := b.takeCounter()
	stats := c.count(d)
	r := record{c, bytes.Clone(c.record)}

	b.mu.Lock()
	b.records = append(b.records, r)
	full := b.documents.add(d.Key, stats, c.lengths, d.Stored)
	b.idle = append(b.idle, c)
	b.mu.Unlock()

	if full != nil {
		full.compress()
	}
}

func (b *Builder) takeCounter() *counter {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.idle) == 0 {
		return new(counter)
	}
	c := b.idle[len(b.idle)-1]
	b.idle = b.idle[:len(b.idle)-1]
	return c
}

// Len returns the number of documents added so far.
func (b *Builder) Len() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.records)
}

// Bytes returns the segment, once every call to Add has returned. The same
// documents in the same order always give the same bytes.
func (b *Builder) Bytes() []byte {
	terms, numbers := b.joinVocabularies()
	order := terms.sorted()
	grouped, ends := b.groupByTerm(order, numbers)

	var dictionary dictionaryWriter
	var postings postingsWriter
	c := cursor{data: grouped}
	for _, term := range order {
		for c.at < ends[term] {
			doc, f, p, stripeCounts := readRecord(&c)
			p.doc = doc
			postings.add(f, p, stripeCounts)
		}
		dictionary.add(terms.at(int(term)), &postings)
	}
	return b.documents.segment(&dictionary)
}

// joinVocabularies returns the terms of all counters, and for each counter the
// numbers that its terms have among them.
func (b *Builder) joinVocabularies() (*vocabulary, map[*counter][]uint32) {
	terms := new(vocabulary)
	numbers := make(map[*counter][]uint32, len(b.idle))
	for _, c := range b.idle {
		joined := make([]uint32, c.terms.len())
		if terms.len() == 0 {
			terms = c.terms.clone()
			for i := range joined {
				joined[i] = uint32(i)
			}
		} else {
			for i := range joined {
				joined[i], _ = terms.number(c.terms.at(i))
			}
		}
		numbers[c] = joined
	}
	return terms, numbers
}

// groupByTerm is a counting sort of all postings, by the given order of terms
// and then by document. It returns them as one record, in which each has the
// number of its document for that of its term. Those of term t end at ends[t].
// Scattering them costs far less than fetching each from its own record would.
func (b *Builder) groupByTerm(order []uint32, numbers map[*counter][]uint32) (grouped []byte, ends []int) {
	ends = make([]int, len(order))
	for c, joined := range numbers {
		for term, use := range c.uses {
			ends[joined[term]] += int(use.bytes)
		}
	}
	total := 0
	for _, term := range order {
		ends[term], total = total, total+ends[term]
	}
	grouped = make([]byte, total)
	for doc, r := range b.records {
		joined := numbers[r.counter]
		for c := (cursor{data: r.data}); c.more(); {
			start := c.at
			term, f, _, _ := readRecord(&c)
			end := &ends[joined[term]]
			entry := append(appendRecordKey(grouped[*end:*end], uint32(doc), f), r.data[start+recordKeySize:c.at]...)
			*end += len(entry)
		}
	}
	return grouped, ends
}
