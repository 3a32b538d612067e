package laptop

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/door/service"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/refresh"
	"github.com/tome/tome/shared/memory/decision/merge"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/origin"
	"github.com/tome/tome/shared/platform/source"
)

// site is the [service.Site] of a laptop.
type site struct {
	hosted    service.Hosted // for a project that has no workdir
	memory    *app.Services
	refresher *refresh.Refresher
	dir       string
	userHome  string
}

func (s *site) Project(ctx context.Context, scope client.Scope) (project.Project, error) {
	p, w, err := s.find(ctx, scope)
	if err == nil && p.ID == "" && w == nil {
		return s.hosted.Project(ctx, scope)
	}
	return p, err
}

func (s *site) Place(ctx context.Context, scope client.Scope) (memory.Place, error) {
	return s.place(ctx, scope, false)
}

func (s *site) Open(ctx context.Context, scope client.Scope) (memory.Place, error) {
	return s.place(ctx, scope, true)
}

func (s *site) place(ctx context.Context, scope client.Scope, create bool) (memory.Place, error) {
	p, w, err := s.find(ctx, scope)
	if err != nil {
		return memory.Place{}, err
	}
	if p.ID != "" {
		s.reclaim(ctx, p)
	}
	if w == nil {
		if create && p.ID == "" {
			if p, err = s.memory.Projects.Save(ctx, p.Name, func(*project.Project) error { return nil }); err != nil {
				return memory.Place{}, err
			}
		}
		scope.ProjectID = p.Name
		return s.placeOfRemote(ctx, scope)
	}
	if w.checkout == nil && p.ID == "" && (w.root == filepath.Dir(w.root) || w.root == filepath.Clean(s.userHome)) {
		return memory.Place{}, client.Errorf(client.CodeRepository,
			"%s is not a repository; run this inside one, or name a project with --project", w.root)
	}
	var writeBranch string
	if create {
		writeBranch = w.branchOf(scope)
	}
	at, err := s.refreshIfStale(ctx, p, w, writeBranch)
	if err != nil {
		return at, err
	}
	if w.checkout != nil {
		at.Trunk = w.checkout.Trunk
	}
	if w.elsewhere(scope.Branch) {
		at.Head = memory.BranchHead(scope.Branch)
	}
	return s.withPosition(ctx, at, w, scope, create)
}

// refreshIfStale makes memory match a workdir. One that is still empty can hold
// decisions all the same. writeBranch is the branch that is about to be written to, or "".
func (s *site) refreshIfStale(ctx context.Context, p project.Project, w *workdir, writeBranch string) (memory.Place, error) {
	if w.checkout != nil {
		w.checkout.CacheDir = s.hosted.App.Settings.GitCacheDir()
	}
	views, err := w.views(ctx, p)
	if errors.Is(err, refresh.ErrEmpty) {
		p, err = s.bind(ctx, p, w)
		return memory.Place{Project: p}, err
	} else if err != nil {
		return memory.Place{}, err
	}
	// The last view is what is read, so if it is current the others can wait.
	last := views[len(views)-1]
	at := memory.Place{Project: p, Head: last.Head, Tree: w.tree(last)}
	if p.ID != "" {
		last.Project, last.Checkout = p, true
		settled, err := s.refresher.Settled(ctx, last.Target, last.treeID)
		if err != nil {
			return memory.Place{}, err
		}
		if settled {
			return at, s.promoteMerged(ctx, p, w, views, writeBranch)
		}
	}
	at.Project, _, err = s.sync(ctx, p, w, views, writeBranch, false)
	return at, err
}

// placeOfRemote fetches only if nothing is indexed, so a read works offline.
func (s *site) placeOfRemote(ctx context.Context, scope client.Scope) (memory.Place, error) {
	at, err := s.hosted.Open(ctx, scope)
	if err != nil || at.Project.URL == "" {
		return at, err
	}
	if _, err = s.memory.Code.HeadAt(ctx, at); errors.Is(err, code.ErrNotIndexed) {
		_, err = s.fetch(ctx, at.Project, scope.Branch, false)
	}
	return at, err
}

func (s *site) Refresh(ctx context.Context, scope client.Scope, rebuild bool) (client.Refresh, error) {
	p, w, err := s.find(ctx, scope)
	if err != nil {
		return client.Refresh{}, err
	}
	if scope.ProjectID != "" && scope.Branch == "" && p.URL == "" && !rebuild {
		if w, err = s.claim(ctx, w); err != nil {
			return client.Refresh{}, err
		}
	}
	if w == nil || scope.Branch != "" && p.ID != "" {
		return s.fetch(ctx, p, scope.Branch, rebuild)
	}
	views, err := w.views(ctx, p)
	if err != nil {
		return client.Refresh{}, err
	}
	p, report, err := s.sync(ctx, p, w, views, "", rebuild)
	if err == nil {
		err = errors.Join(s.upgradeHeads(ctx, p), s.memory.Eraser.RedactAgain(ctx, p))
	}
	return report, err
}

// claim returns the workdir that an explicit refresh binds a project to: the
// caller's, unless that has no git and the project has one already.
func (s *site) claim(ctx context.Context, bound *workdir) (*workdir, error) {
	here, err := discover(ctx, s.dir)
	if bound != nil && (err != nil || here.checkout == nil) {
		return bound, err
	}
	return here, err
}

// sync brings each view of a workdir up to date, and reports on the first.
func (s *site) sync(
	ctx context.Context, p project.Project, w *workdir, views []view, writeBranch string, rebuild bool,
) (project.Project, client.Refresh, error) {
	var first client.Refresh
	p, err := s.bind(ctx, p, w)
	if err == nil && !rebuild {
		err = s.promoteMerged(ctx, p, w, views, writeBranch)
	}
	for i := 0; err == nil && i < len(views); i++ {
		target := views[i].Target
		target.Project, target.Rebuild, target.Checkout = p, rebuild, i == len(views)-1
		var report client.Refresh
		if report, err = s.refresher.Sync(ctx, target, views[i].open); i == 0 {
			first = report
		}
	}
	if err == nil && views[len(views)-1].working == nil {
		err = s.dropChanges(ctx, p, w)
	}
	return p, first, err
}

// dropChanges drops what was indexed of a workdir's uncommitted changes, now that it has none.
func (s *site) dropChanges(ctx context.Context, p project.Project, w *workdir) error {
	h, err := s.memory.Code.Head(ctx, p, memory.ChangesHead(w.root))
	if err != nil || !h.Indexed() || h.Unpurged {
		return err
	}
	if err = s.memory.Code.Unpublish(ctx, p, h); errors.Is(err, code.ErrMoved) {
		return nil // another process has seen new changes
	} else if err != nil {
		return err
	}
	return s.memory.Code.Release(ctx, p, h)
}

// fetch refreshes a branch from the project's repository.
func (s *site) fetch(ctx context.Context, p project.Project, branch string, rebuild bool) (client.Refresh, error) {
	repo, err := s.hosted.App.Repo(ctx, p)
	if err != nil {
		return client.Refresh{}, err
	}
	if !rebuild { // the merge check may need the head that is damaged
		if err := s.checkMerges(ctx, merge.Check{Project: p, Repo: repo}); err != nil {
			return client.Refresh{}, err
		}
	}
	branch = cmp.Or(branch, p.DefaultBranch)
	target := refresh.Target{Project: p, Head: memory.BranchHead(branch), Branch: branch, Rebuild: rebuild}
	report, err := s.refresher.Sync(ctx, target, func(ctx context.Context) (refresh.Tree, error) {
		return refresh.Committed(repo.Open(ctx, branch))
	})
	if errors.Is(err, source.ErrNoBranch) {
		err = client.Errorf(client.CodeNotFound, "the repository of %s has no branch %q", p.Name, branch)
	}
	return report, err
}

// Repository also takes the path of a local repository.
func (s *site) Repository(ctx context.Context, address string) (project.Project, error) {
	if remote, ok := origin.ParseRemote(address); ok {
		repo, err := s.hosted.Repository(ctx, address)
		if err != nil {
			return repo, err
		}
		p, err := s.byAddress(ctx, remote)
		if here, failure := discover(ctx, s.dir); err == nil && failure == nil && here.origin() == remote {
			p, err = s.byOrigin(ctx, here)
		}
		repo.Name = p.Name
		return repo, err
	}
	dir, err := realFolder(localPath(s.dir, address))
	if err != nil && filepath.IsAbs(address) {
		return project.Project{}, err
	} else if err != nil {
		return s.hosted.Repository(ctx, address)
	}
	w, err := discover(ctx, dir)
	if err != nil {
		return project.Project{}, err
	}
	p, err := s.defaultProject(ctx, w)
	return project.Project{Name: p.Name, Path: w.home(), Checkout: w.id()}, err
}
