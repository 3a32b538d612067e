package refresh

import (
	"context"
	"errors"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/code/overview"
	"github.com/tome/tome/shared/memory/project"
)

// publish finishes a draft and makes it the head, or returns [code.ErrMoved].
func (r *Refresher) publish(ctx context.Context, p project.Project, d *draft) (code.Head, error) {
	if err := r.compact(ctx, p, d); err != nil {
		return code.Head{}, err
	}
	if err := r.saveManifest(ctx, p, d); err != nil {
		return code.Head{}, err
	}
	var err error
	if d.head.Summary, err = r.summarize(ctx, p, d.Manifest); err != nil {
		return code.Head{}, err
	}
	return r.Code.Publish(ctx, p, d.head)
}

// saveManifest stores the draft's manifest, unless it is stored as it stands.
func (r *Refresher) saveManifest(ctx context.Context, p project.Project, d *draft) error {
	if d.head.Indexed() {
		return nil
	}
	data, err := d.EncodeAfter(d.earlier)
	if err == nil {
		d.head.Manifest, err = r.PutBlob(ctx, p, "manifest", data)
	}
	return err
}

func (r *Refresher) load(ctx context.Context, p project.Project, h code.Head) (*draft, error) {
	snap, err := r.Code.Open(ctx, p, h)
	if err != nil {
		return nil, err
	}
	m, err := snap.Manifest.Load()
	return &draft{head: h, Manifest: m, earlier: snap.Manifest}, err
}

func (r *Refresher) summarize(ctx context.Context, p project.Project, m *manifest.Manifest) (code.Summary, error) {
	files := manifest.GraphFiles(m.Files, m.Details)
	o := overview.Build(files, graph.New(files), m.Links())
	o.MadeBy = memory.Keyless
	return r.Code.PutSummary(ctx, p, o)
}

// Summarize builds the project's summary afresh from the snapshot at a place,
// which restarts its lifetime. It needs no source.
func (r *Refresher) Summarize(ctx context.Context, at memory.Place) error {
	h, err := r.Code.HeadAt(ctx, at)
	if err != nil {
		return err
	}
	d, err := r.load(ctx, at.Project, h)
	if err != nil {
		return h.Blame(err)
	}
	summary, err := r.summarize(ctx, at.Project, d.Manifest)
	if err != nil {
		return err
	}
	if _, err = r.Code.ReplaceSummary(ctx, at.Project, h, summary); errors.Is(err, code.ErrMoved) {
		return nil // the new snapshot came with a new summary
	}
	return err
}
