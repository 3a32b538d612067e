package document

import (
	"bytes"
	"context"
	"encoding/json"
	"strconv"

	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/vector"
)

// A Passage is a chunk of a document, with its vector if it has one.
type Passage struct {
	doctext.Chunk
	Vector vector.Vector
}

// Shown returns what a model is shown of the passage.
func (p Passage) Shown() string { return prose.Join("\n", p.Heading, p.Text) }

// PutPassages stores a document's passages as a segment, with their vectors by an embedder.
// The segment has an entry for each passage and then an empty one: see [vectorsIn].
func (s *Service) PutPassages(ctx context.Context, p project.Project, title, embedder string, passages []Passage) (blob.Ref, error) {
	b := index.NewBuilder()
	for i, passage := range passages {
		stored, err := json.Marshal(passage.Chunk)
		if err != nil {
			return blob.Ref{}, err
		}
		body := []byte(doctext.WithJoined(passage.Shown()))
		d := index.Document{Key: strconv.Itoa(i), Body: body, Names: prose.Join(" ", title, passage.Heading), Stored: stored}
		if passage.Vector != nil {
			d.Vector, d.Embedder = passage.Vector, embedder
		}
		b.Add(d)
	}
	b.Add(index.Document{Key: "vectors"})
	return s.PutBlob(ctx, p, "document", b.Bytes())
}

// readSegment returns a segment that holds no file open.
func (s *Service) readSegment(ctx context.Context, ref blob.Ref) (*index.Segment, error) {
	data, err := s.ReadBlob(ctx, ref)
	if err != nil {
		return nil, err
	}
	return index.Open(bytes.NewReader(data), int64(len(data)))
}

// Passages returns those of the version of a document that is served.
func (s *Service) Passages(ctx context.Context, d Stored) ([]Passage, error) {
	segment, err := s.readSegment(ctx, d.Segment)
	if err != nil {
		return nil, err
	}
	vectors, err := vectorsIn(segment, 0, d)
	if err != nil {
		return nil, err
	}
	passages := make([]Passage, d.Chunks)
	for i := range passages {
		if passages[i].Chunk, err = ChunkIn(segment, i); err != nil {
			return nil, err
		}
		if passages[i].Vector, _, err = vectors.Get(i); err != nil {
			return nil, err
		}
	}
	return passages, nil
}

// ChunkIn returns the passage at an entry of a segment.
func ChunkIn(segment *index.Segment, i int) (chunk doctext.Chunk, err error) {
	data, err := segment.Stored(i)
	if err == nil {
		err = json.Unmarshal(data, &chunk)
	}
	return chunk, err
}

// vectorsIn returns a table with the vectors of the document that starts at an entry of a
// segment. That is the segment's own, unless the document is of the earlier format, in which
// the entry after its passages holds their vectors end to end, zero where one has none.
func vectorsIn(segment *index.Segment, first int, d Stored) (vector.Table, error) {
	table, err := segment.Vectors()
	if err != nil || table.Has(d.Embedder, first, first+d.Chunks) {
		return table, err
	}
	data, err := segment.Stored(first + d.Chunks)
	if err != nil || len(data) == 0 {
		return table, err
	}
	var earlier vector.Writer
	for i := range d.Chunks {
		size := len(data) / d.Chunks
		if v := data[i*size:][:size]; bytes.Count(v, []byte{0}) < size {
			earlier.Add(first+i, v, d.Embedder)
		}
	}
	return earlier.Table(), nil
}
