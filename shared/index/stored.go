package index

import (
	"bytes"
	"sort"
	"sync/atomic"

	"github.com/tome/tome/shared/index/container"
)

// storedBlockSize weighs compression against the cost of fetching one document.
const storedBlockSize = 12 << 10

// storedBlock is the stored bytes of a run of documents.
type storedBlock struct {
	first      uint32
	raw        []byte
	compressed []byte // set once the block is full, in place of raw
}

func (b *storedBlock) compress() {
	b.raw, b.compressed = nil, bytes.Clone(container.Compress(b.raw))
}

// storedWriter groups stored bytes into blocks.
type storedWriter struct {
	blocks []*storedBlock
	open   *storedBlock
}

// add returns the block that doc filled, if it did. The caller must compress
// it, and need hold no lock to do so.
func (w *storedWriter) add(doc int, data []byte) (full *storedBlock) {
	if w.open == nil {
		w.open = &storedBlock{first: uint32(doc), raw: make([]byte, 0, storedBlockSize*5/4)}
		w.blocks = append(w.blocks, w.open)
	}
	w.open.raw = appendSized(w.open.raw, data)
	if len(w.open.raw) >= storedBlockSize {
		full, w.open = w.open, nil
	}
	return full
}

func (w *storedWriter) writeTo(out *container.Writer) {
	var blocks list
	var starts u32s
	for _, b := range w.blocks {
		starts = starts.add(b.first)
		if b == w.open {
			blocks.add(container.Compress(b.raw))
		} else {
			blocks.add(b.compressed)
		}
	}
	out.Add(sectionStarts, starts)
	blocks.writeTo(out, sectionStored)
}

// storedReader keeps the last block that it read, so that reading documents
// in order decompresses each block once.
type storedReader struct {
	starts u32s
	blocks *pagedList
	last   atomic.Pointer[storedBlock]
}

func openStored(f *container.File) (*storedReader, error) {
	var r storedReader
	var err error
	if r.starts, err = f.Bytes(sectionStarts); err != nil {
		return nil, err
	}
	if r.blocks, err = openList(f, sectionStored); err != nil {
		return nil, err
	}
	if r.starts.len() != r.blocks.ends.len() {
		return nil, corrupt(sectionStarts)
	}
	return &r, nil
}

func (r *storedReader) read(doc uint32) ([]byte, error) {
	i := sort.Search(r.starts.len(), func(i int) bool { return r.starts.at(i) > doc }) - 1
	if i < 0 {
		return nil, corrupt(sectionStarts)
	}
	block := r.last.Load()
	if block == nil || block.first != r.starts.at(i) {
		compressed, err := r.blocks.read(i, nil)
		if err != nil {
			return nil, err
		}
		block = &storedBlock{first: r.starts.at(i)}
		if block.raw, err = container.Decompress(compressed); err != nil {
			return nil, err
		}
		r.last.Store(block)
	}
	c := cursor{data: block.raw}
	for skip := doc - block.first; skip > 0 && c.more(); skip-- {
		c.sized()
	}
	data := bytes.Clone(c.sized())
	return data, c.err(sectionStored)
}
