package memory

import (
	"context"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tome/tome/shared/index"
	"github.com/tome/tome/shared/internal/shelf"
)

// A library is some documents that are served, opened as one corpus.
type library struct {
	documents []StoredDocument
	segments  []*index.Segment // the bundles, and then those of loose
	loose     []StoredDocument // that no bundle holds
	starts    []index.Ref      // by document
	live      []index.Ref      // by item
	owners    []int            // by item, its document
}

func servedOn(sum *shelf.Shelf) ([]StoredDocument, error) {
	all, err := documentsOn(sum)
	return slices.DeleteFunc(all, func(d StoredDocument) bool { return d.Segment.Name == "" }), err
}

// currentBundles returns a view's bundles, having first made those that are due: after
// an import, a repair or a crash. If that fails the documents are read one by one.
func (s *Service) currentBundles(ctx context.Context, v *View) ([]bundle, error) {
	served, err := servedOn(v.logged)
	if err != nil {
		return nil, err
	}
	bundles, err := s.bundlesOn(ctx, v.logged)
	if err != nil || !planBundling(served, bundles).due() || s.rebundle(ctx, v.Project) != nil {
		return bundles, err
	}
	sum, err := s.shelf(ctx, v.Project)
	if err != nil {
		return nil, err
	}
	return s.bundlesOn(ctx, sum)
}

func (l *library) open(ctx context.Context, s *Service, v *View) error {
	bundles, err := s.currentBundles(ctx, v)
	if err != nil {
		return err
	}
	bundled := map[string]index.Ref{}
	for i, b := range bundles {
		l.segments = append(l.segments, b.segment)
		for _, m := range b.members {
			bundled[m.Blob] = index.Ref{Segment: i, Doc: m.First}
		}
	}
	for i, d := range l.documents {
		start, ok := bundled[path.Base(d.Segment.Name)]
		if !ok {
			start.Segment = len(l.segments)
			l.segments, l.loose = append(l.segments, nil), append(l.loose, d)
		}
		l.starts = append(l.starts, start)
		for chunk := range d.Chunks {
			l.live, l.owners = append(l.live, index.Ref{Segment: start.Segment, Doc: start.Doc + chunk}), append(l.owners, i)
		}
	}
	var opening errgroup.Group
	opening.SetLimit(maxLoose)
	for i, d := range l.loose {
		opening.Go(func() (err error) {
			l.segments[len(bundles)+i], err = s.openSegment(ctx, s.documents, d.Segment)
			return err
		})
	}
	return opening.Wait()
}

// passage returns an item's document, and its number there from 1.
func (l *library) passage(item int) (StoredDocument, int) {
	owner := l.owners[item]
	return l.documents[owner], l.live[item].Doc - l.starts[owner].Doc + 1
}
