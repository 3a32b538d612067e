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
	var terms vocabulary
	numbers := make(map[*counter][]uint32, len(b.idle))
	for _, c := range b.idle {
		shared := make([]uint32, c.terms.len())
		for i := range shared {
			shared[i], _ = terms.number(c.terms.at(i))
		}
		numbers[c] = shared
	}
	places, starts := b.groupByTerm(numbers, terms.len())

	var dictionary dictionaryWriter
	var postings postingsWriter
	for _, term := range terms.sorted() {
		for _, place := range places[starts[term]:starts[term+1]] {
			c := cursor{data: b.records[place.doc].data, at: int(place.offset)}
			_, f, p, stripeCounts := readRecord(&c)
			p.doc = place.doc
			postings.add(f, p, stripeCounts)
		}
		dictionary.add(terms.at(int(term)), &postings)
	}
	return b.documents.segment(&dictionary)
}

// place is where a posting lies in the records.
type place struct{ doc, offset uint32 }

// groupByTerm is a counting sort of all postings. Those of term t are
// places[starts[t]:starts[t+1]], in order of document.
func (b *Builder) groupByTerm(numbers map[*counter][]uint32, terms int) (places []place, starts []uint32) {
	each := func(visit func(term uint32, at place)) {
		for doc, r := range b.records {
			shared := numbers[r.counter]
			for c := (cursor{data: r.data}); c.more(); {
				at := place{uint32(doc), uint32(c.at)}
				term, _, _, _ := readRecord(&c)
				visit(shared[term], at)
			}
		}
	}
	// While places fill, starts[t+1] moves from the start of t to its end.
	starts = make([]uint32, terms+2)
	each(func(term uint32, _ place) { starts[term+2]++ })
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	places = make([]place, starts[terms+1])
	each(func(term uint32, at place) {
		places[starts[term+1]] = at
		starts[term+1]++
	})
	return places, starts
}
