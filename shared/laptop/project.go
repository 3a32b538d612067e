package laptop

import (
	"cmp"
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/origin"
)

// lookup returns a project, with only its Name set if it does not exist.
func (s *site) lookup(ctx context.Context, name string) (memory.Project, error) {
	p, err := s.memory.Project(ctx, name)
	if client.CodeOf(err) == client.CodeUnknownProject {
		return memory.Project{Name: name}, nil
	}
	return p, err
}

// defaultProject returns a workdir's own project, which may not exist yet. For
// a folder inside one that is indexed, it moves the workdir up to that one.
func (s *site) defaultProject(ctx context.Context, w *workdir) (memory.Project, error) {
	if w.checkout == nil {
		for dir := range ancestors(w.root) {
			if p, err := s.lookup(ctx, origin.LocalName(dir)); err != nil || p.ID != "" {
				w.root = dir
				return p, err
			}
		}
	}
	p, err := s.lookup(ctx, w.pathName())
	switch byOrigin := w.originName(); {
	case err != nil, byOrigin == "", byOrigin == p.Alias:
		return p, err
	case p.ID != "" && p.Alias == "": // it was indexed before it had a remote
		return s.memory.AliasProject(ctx, p, byOrigin)
	default:
		return s.lookup(ctx, byOrigin)
	}
}

// find returns the project that a scope means, which may not exist yet, and the
// workdir that it is read from, which is nil if it has none.
func (s *site) find(ctx context.Context, scope client.Scope) (memory.Project, *workdir, error) {
	here, err := discover(ctx, s.dir)
	if err != nil {
		return memory.Project{}, nil, err
	}
	own, err := s.defaultProject(ctx, here)
	if err != nil || scope.ProjectID == "" {
		return own, here, err
	}
	p, err := s.lookup(ctx, scope.ProjectID)
	switch {
	case err != nil:
		return p, nil, err
	case p.Name == own.Name, p.Path == here.home():
		return p, here, nil
	case p.Path == "" || p.URL != "":
		return p, nil, nil
	}
	if _, gone := realFolder(p.Path); gone == nil {
		tied, err := discover(ctx, p.Path)
		return p, tied, err
	}
	return p, nil, nil // its folder is gone, and its memory can still be read
}

// tie creates the project if need be, and records the workdir as its source.
func (s *site) tie(ctx context.Context, p memory.Project, w *workdir) (memory.Project, error) {
	defaultBranch := p.DefaultBranch
	if w.checkout != nil && p.URL == "" {
		w.checkout.Usual = p.DefaultBranch
		branches, err := w.checkout.Branches(ctx)
		if err != nil {
			return p, err
		}
		defaultBranch = cmp.Or(branches.Default, defaultBranch)
	}
	if p.ID != "" && p.Path == w.home() && p.DefaultBranch == defaultBranch {
		return p, nil
	}
	return s.memory.SaveProject(ctx, p.Name, func(p *memory.Project) error {
		p.Path, p.DefaultBranch = w.home(), defaultBranch
		return nil
	})
}
