package logindex

import (
	"cmp"
	"io"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/tome/tome/shared/platform/cache"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/index/container"
	"github.com/tome/tome/shared/text/vector"
)

// A tier is an index segment with more sections. Its documents are in order of key. Each has an
// item's text as its body and its title as its names, and stores its data, title and text as
// sized strings. Numbers are little-endian, and u32 unless marked.
const (
	sectionEntries = "entries" // two u64: the log's last entry below the tier, and in it
	sectionTotals  = "totals"  // before each document and after the last: items, and terms in each field
	sectionFields  = "fields"  // by document, a u16 for each field: its terms
	sectionHidden  = "hidden"  // for each item below that a document hides: its tier and document, and its terms in each field

	// The segment's own, which a tier reads a page at a time.
	sectionKeys, sectionKeyEnds = "keys", "keys.ends"
)

const (
	// storedBlockSize is small, since a search reads hundreds of items that lie apart.
	storedBlockSize = 2 << 10
	totalsSize      = 4 * (1 + fields)
	hiddenSize      = 4 * (2 + fields)
	// itemOverhead is about what a cached item takes beside its own bytes.
	itemOverhead = 256
)

// A Tier is what a run of a log's entries changed. It is safe for concurrent use.
type Tier struct {
	from, seq int64

	file           *container.File
	segment        *index.Segment
	table          vector.Table
	keys           list
	totals, fields *section

	pages *cache.Pages
	items *sync.Map // by document, for as long as pages has room
}

// OpenTier reads a tier in place, so r must stay readable. A tier of an earlier format lacks
// some section, and so counts as damaged and is made again from the log.
func OpenTier(r io.ReaderAt, size int64, pages *cache.Pages) (*Tier, error) {
	file, err := container.Open(r, size)
	if err != nil {
		return nil, err
	}
	entries, err := file.Bytes(sectionEntries)
	if err != nil || len(entries) != 16 {
		return nil, cmp.Or(err, container.Damaged(sectionEntries))
	}
	t := &Tier{from: int64(le.Uint64(entries)), seq: int64(le.Uint64(entries[8:])), file: file, pages: pages, items: new(sync.Map)}
	for name, s := range map[string]**section{
		sectionKeys: &t.keys.data, sectionKeyEnds: &t.keys.ends, sectionTotals: &t.totals, sectionFields: &t.fields,
	} {
		r, err := file.Section(name)
		if err != nil {
			return nil, err
		}
		*s = &section{r, make([]cache.Slot, r.Size()/pageSize+1), pages}
	}
	if t.segment, err = index.OpenIn(file); err != nil {
		return nil, err
	}
	t.table, err = t.segment.Vectors()
	return t, err
}

func (t *Tier) vectors() vector.Table { return t.table }

func (t *Tier) span(prefix string) (s span, err error) {
	if s.start, _, err = t.keys.find(prefix); err == nil {
		s.end, _, err = t.keys.find(pastPrefix(prefix))
	}
	return s, err
}

func (t *Tier) key(doc int) (string, bool, error) {
	key, err := t.keys.peek(doc)
	if err != nil {
		return "", false, err
	}
	sum, err := t.sum(span{doc, doc + 1})
	return string(key), sum.items > 0, err
}

// sum returns the totals of some documents.
func (t *Tier) sum(docs span) (sum totals, err error) {
	before, err := t.totals.peek(span{docs.start * totalsSize, (docs.start + 1) * totalsSize})
	if err != nil {
		return sum, err
	}
	after, err := t.totals.peek(span{docs.end * totalsSize, (docs.end + 1) * totalsSize})
	if err != nil {
		return sum, err
	}
	gain := func(i int) int { return int(le.Uint32(after[4*i:]) - le.Uint32(before[4*i:])) }
	return totals{gain(0), [fields]int{gain(1), gain(2)}}, nil
}

func (t *Tier) item(doc int, key string) (Item, error) {
	items := t.items // so that what drops an item does not hold the tier
	if item, ok := items.Load(doc); ok {
		return item.(Item), nil
	}
	item, size := Item{Key: strings.Clone(key)}, itemOverhead+len(key)
	err := t.segment.Peek(doc, func(stored []byte) error {
		c := container.Cursor[[]byte]{Data: stored}
		item.Data, item.Title, item.Text = append([]byte(nil), c.Sized()...), string(c.Sized()), string(c.Sized())
		size += len(stored)
		return c.Finish("item")
	})
	if err == nil {
		item.Vector, item.Embedder, err = t.table.Get(doc)
	}
	if err != nil {
		return Item{}, err
	}
	if _, loaded := items.LoadOrStore(doc, item); !loaded {
		t.pages.Keep(size+len(item.Vector), func() { items.Delete(doc) })
	}
	return item, nil
}

// postings returns those of a term in each field, among some documents.
func (t *Tier) postings(term string, docs span) (lists [fields]postings, err error) {
	const rowSize, perPage = 2 * fields, pageSize / (2 * fields)
	err = t.segment.Postings(term, func(stored [fields][]index.Posting) (err error) {
		for f, all := range stored {
			first := func(doc int) int { return sort.Search(len(all), func(i int) bool { return int(all[i].Doc) >= doc }) }
			within := all[first(docs.start):first(max(docs.start, docs.end))]
			// Unlike make, this gives the capacity that the list really takes.
			lists[f].list = slices.Grow([]posting(nil), len(within))
			var page span // the documents whose lengths are in rows
			var rows []byte
			for _, p := range within {
				doc := int(p.Doc)
				if !page.has(doc) {
					page = span{doc, min(docs.end, (doc/perPage+1)*perPage)}
					if rows, err = t.fields.peek(span{page.start * rowSize, page.end * rowSize}); err != nil {
						return err
					}
				}
				lists[f].add(doc, int(p.Count), int(le.Uint16(rows[(doc-page.start)*rowSize+2*f:])))
			}
		}
		return nil
	})
	return lists, err
}

// hides returns the items of lower tiers that this one replaces or deletes.
func (t *Tier) hides() ([]hiddenItem, error) {
	data, err := t.file.Bytes(sectionHidden)
	all := make([]hiddenItem, len(data)/hiddenSize)
	for i := range all {
		number := func(n int) int { return int(le.Uint32(data[i*hiddenSize+4*n:])) }
		all[i] = hiddenItem{place{number(0), number(1)}, [fields]int{number(2), number(3)}}
	}
	return all, err
}
