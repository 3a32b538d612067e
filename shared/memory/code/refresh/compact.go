package refresh

import (
	"cmp"
	"context"
	"slices"

	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/text/index"
)

const (
	// maxSegments bounds a snapshot's segments that are not full.
	maxSegments = 10
	// fullSegment is the size past which a segment is not merged with others,
	// which bounds the memory of a merge.
	fullSegment = 32 << 20
)

// A part is one of a draft's segments, and the cards in it that are needed.
type part struct {
	blob.Ref
	cards []*index.Ref // the draft's own, so that they can be renumbered
}

// parts returns the segments that a draft needs.
func (d *draft) parts() []part {
	parts := make([]part, len(d.head.Segments))
	for i, ref := range d.head.Segments {
		parts[i].Ref = ref
	}
	note := func(card *index.Ref) { parts[card.Segment].cards = append(parts[card.Segment].cards, card) }
	for i := range d.Files {
		note(&d.Files[i].Card)
	}
	for i := range d.Retired {
		note(&d.Retired[i].Card)
	}
	return slices.DeleteFunc(parts, func(p part) bool { return len(p.cards) == 0 })
}

// keep makes parts the draft's segments.
func (d *draft) keep(parts []part) {
	segments := make([]blob.Ref, len(parts))
	for i, part := range parts {
		segments[i] = part.Ref
		for _, card := range part.cards {
			card.Segment = i
		}
	}
	if !slices.Equal(segments, d.head.Segments) {
		d.head.Segments, d.head.Manifest = segments, blob.Ref{}
	}
}

// compact drops the segments that a draft does not need, rewrites those that
// are mostly dead, and merges small ones until few are left. It needs no source.
func (r *Refresher) compact(ctx context.Context, p project.Project, d *draft) error {
	parts := d.parts()
	for i := range parts {
		segment, err := r.Code.OpenSegment(ctx, parts[i].Ref)
		if err == nil && 2*len(parts[i].cards) < segment.Len() {
			parts[i], err = r.merge(ctx, p, parts[i:i+1])
		}
		if err != nil {
			return err
		}
	}
	for {
		group, rest := smallest(parts)
		if group == nil {
			break
		}
		merged, err := r.merge(ctx, p, group)
		if err != nil {
			return err
		}
		parts = append(rest, merged)
	}
	d.keep(parts)
	return nil
}

// smallest picks the parts to merge next, or none if there are few enough. It
// takes the two smallest, and each next one that is no larger than twice all
// those before it, so a card is rewritten only now and then.
func smallest(parts []part) (group, rest []part) {
	parts = slices.SortedStableFunc(slices.Values(parts), func(a, b part) int { return cmp.Compare(a.Size, b.Size) })
	if len(parts) <= maxSegments || parts[maxSegments].Size >= fullSegment {
		return nil, nil
	}
	n, size := 2, parts[0].Size+parts[1].Size
	for ; n < len(parts) && parts[n].Size <= 2*size && size+parts[n].Size <= fullSegment; n++ {
		size += parts[n].Size
	}
	return parts[:n], parts[n:]
}

// merge stores the needed cards of a group as one segment, and renumbers them.
func (r *Refresher) merge(ctx context.Context, p project.Project, group []part) (part, error) {
	var (
		merged part
		inputs []index.Part
		next   int
	)
	for _, from := range group {
		segment, err := r.Code.OpenSegment(ctx, from.Ref)
		if err != nil {
			return part{}, err
		}
		var docs []int
		slices.SortFunc(from.cards, func(a, b *index.Ref) int { return cmp.Compare(a.Doc, b.Doc) })
		for _, card := range from.cards {
			if len(docs) == 0 || docs[len(docs)-1] != card.Doc {
				docs = append(docs, card.Doc)
			}
			card.Doc = next + len(docs) - 1
		}
		next += len(docs)
		inputs = append(inputs, index.Part{Segment: segment, Docs: docs})
		merged.cards = append(merged.cards, from.cards...)
	}
	data, err := index.Merge(inputs)
	if err == nil {
		merged.Ref, err = r.PutBlob(ctx, p, "segment", data)
	}
	return merged, err
}
