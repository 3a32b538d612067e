package refresh

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/text/decisionfile"
	"github.com/tome/tome/shared/text/ignore"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/memoryfile"
)

// A purge takes what is excluded out of all that a project stores. A card that no path has
// may be an earlier version of an excluded file, so all of those go too.
type purge struct {
	*Refresher
	by         Target // whose refresh called for it
	exclusions code.Exclusions

	needed   map[blob.Ref][]int    // the cards of each segment that some head keeps, in order
	replaced map[blob.Ref]blob.Ref // by a segment of those alone
	excluded code.Excluded
	stated   []string // the ids of the records that some head keeps
}

// purge may be repeated, and is until the project's exclusions record it as done.
func (r *Refresher) purge(ctx context.Context, by Target, e code.Exclusions) error {
	for {
		p := &purge{
			Refresher: r, by: by, exclusions: e, needed: map[blob.Ref][]int{}, replaced: map[blob.Ref]blob.Ref{},
			excluded: code.Excluded{Kept: map[string]bool{}, Records: map[string]bool{}},
		}
		err := p.run(ctx)
		if err == nil {
			_, err = r.Code.EditExclusions(ctx, by.Project, func(now *code.Exclusions) bool {
				now.Done = max(now.Done, e.Due)
				return true
			})
		}
		if !errors.Is(err, code.ErrMoved) {
			return err
		}
	}
}

func (p *purge) run(ctx context.Context) error {
	project := p.by.Project
	// These are listed first. Every head then moves on, so no draft that names one can be published.
	blobs, err := p.Code.SnapshotBlobs(ctx, project)
	if err != nil {
		return err
	}
	heads, err := p.Code.Heads(ctx, project)
	if err != nil {
		return err
	}
	if err := p.each(ctx, heads, p.survey); err != nil {
		return err
	}
	// The snapshots go last, since they tell what the files stated.
	for _, id := range p.stated {
		delete(p.excluded.Records, id)
	}
	if err := p.DropExcluded(ctx, project, p.excluded); err != nil {
		return err
	}
	if err := p.each(ctx, heads, p.rewrite); err != nil {
		return err
	}
	return p.Code.DeleteUnused(ctx, project, blobs)
}

// each takes a step for the narrowed snapshot of each head, with one in memory at a time.
func (p *purge) each(ctx context.Context, heads []code.Head, step func(context.Context, *draft) error) error {
	for _, h := range heads {
		d, err := p.narrowed(ctx, h)
		if err == nil {
			err = step(ctx, d)
		}
		if memory.IsDamage(err) { // nobody can tell what it holds, and a refresh makes it again
			err = cmp.Or(p.Code.Unpublish(ctx, p.by.Project, h), code.ErrMoved)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// narrowed returns a head's snapshot without what is excluded from it. It has no summary
// if it has lost a file, and no tree if it is another head that a refresh should see to.
func (p *purge) narrowed(ctx context.Context, h code.Head) (*draft, error) {
	m, err := p.Code.Manifest(ctx, h)
	if err != nil {
		return nil, err
	}
	t := Target{Project: p.by.Project, Head: h.Name, Branch: h.Branch}
	if h.Name == p.by.Head {
		t = p.by
	}
	excluded, err := ignore.UnionOf(append(t.borrows(p.exclusions), m.Rules)...)
	if err != nil {
		return nil, err
	}
	if h.Name == p.by.Head {
		p.excluded.Paths = excluded
	}
	for _, r := range m.Records {
		if excluded.Has(r.Path) {
			p.excluded.Records[r.ID] = true
		}
	}
	d, kept := &draft{head: h, Manifest: m}, 0
	for i, f := range m.Files {
		if !excluded.Has(f.Path) {
			m.Files[kept], m.Details[kept] = f, m.Details[i]
			kept++
		} else if shared := m.Details[i].Shared(); shared != nil {
			p.excluded.Records[memoryfile.IDOf(f.Path, shared)] = true
		}
	}
	skipped := func(s manifest.Skip) bool { return excluded.Has(s.Path) }
	if !t.obeys(h, p.exclusions) {
		d.head.Tree, d.head.Borrowed = "", digestOf(t.borrows(p.exclusions), h.Rules)
	}
	m.Skipped, m.Warnings, m.Retired = slices.DeleteFunc(m.Skipped, skipped), slices.DeleteFunc(m.Warnings, skipped), nil
	m.Records = slices.DeleteFunc(m.Records, func(r decisionfile.Record) bool { return excluded.Has(r.Path) })
	m.Past.Moves = slices.DeleteFunc(m.Past.Moves, func(m manifest.Move) bool { return excluded.Has(m.From) || excluded.Has(m.To) })
	m.Past.Edits = slices.DeleteFunc(m.Past.Edits, func(e manifest.Edit) bool { return excluded.Has(e.Path) })
	if len(m.Past.Commits) > 0 && (len(m.Rules) > 0 || len(t.borrows(p.exclusions)) > 0) {
		entries, err := logFilter(excluded.Has).refilter(m.Past.Commits, m.Log)
		if err == nil {
			m.Log, err = m.Log.With(m.Past.Commits, entries)
		}
		if err != nil {
			return nil, err
		}
		if m.Log.Basis != d.logBasis() { // the next refresh reads the commits again, under the rules that hold then
			m.Log.Basis = ""
		}
	}
	if kept < len(m.Files) {
		m.Files, m.Details = m.Files[:kept], m.Details[:kept]
		dropDeadLinks(m)
		d.head.Files, d.head.Extracted, d.head.Summary = kept, 0, code.Summary{}
		d.resolve(decisionfile.Step{Before: m.Records, Now: p.Now()})
	}
	return d, nil
}

// survey notes what a snapshot keeps.
func (p *purge) survey(_ context.Context, d *draft) error {
	for _, part := range d.parts() {
		docs := p.needed[part.Ref]
		for _, card := range part.cards {
			docs = append(docs, card.Doc)
		}
		slices.Sort(docs)
		p.needed[part.Ref] = slices.Compact(docs)
	}
	for _, detail := range d.Details {
		p.excluded.Kept[detail.Hash] = true
	}
	for _, r := range d.Records {
		p.stated = append(p.stated, r.ID)
	}
	return nil
}

// rewrite publishes a snapshot on segments that hold no card but those that a head keeps.
func (p *purge) rewrite(ctx context.Context, d *draft) (err error) {
	project, parts := p.by.Project, d.parts()
	for i, part := range parts {
		for _, card := range part.cards {
			card.Doc, _ = slices.BinarySearch(p.needed[part.Ref], card.Doc)
		}
		if parts[i].Ref, err = p.segment(ctx, part.Ref); err != nil {
			return err
		}
	}
	d.keep(parts)
	d.head.Manifest, d.head.Unpurged = blob.Ref{}, false
	if err := p.saveManifest(ctx, project, d); err != nil {
		return err
	}
	if d.head.Summary.Name == "" {
		if d.head.Summary, err = p.summarize(ctx, project, d.Manifest); err != nil {
			return err
		}
	}
	return p.Code.Republish(ctx, project, d.head)
}

// segment returns what takes the place of a segment, for all the heads that share it.
func (p *purge) segment(ctx context.Context, ref blob.Ref) (blob.Ref, error) {
	if done, ok := p.replaced[ref]; ok {
		return done, nil
	}
	segment, err := p.Code.OpenSegment(ctx, ref)
	if err != nil || segment.Len() == len(p.needed[ref]) {
		return ref, err
	}
	data, err := index.Merge([]index.Part{{Segment: segment, Docs: p.needed[ref]}})
	if err == nil {
		p.replaced[ref], err = p.PutBlob(ctx, p.by.Project, "segment", data)
	}
	return p.replaced[ref], err
}
