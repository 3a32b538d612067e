package service

import (
	"context"

	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/manifest"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/origin"
	"github.com/tome/tome/shared/refresh"
)

// Hosted is the [Site] of an envoy. It never creates a project for a name that
// it does not know, and never takes a local path from a caller.
type Hosted struct {
	App *app.App
}

// Project implements [Site].
func (h Hosted) Project(ctx context.Context, scope client.Scope) (memory.Project, error) {
	if scope.ProjectID == "" {
		return memory.Project{}, errNoProject
	}
	return h.App.Memory.Project(ctx, scope.ProjectID)
}

// Place implements [Site].
func (h Hosted) Place(ctx context.Context, scope client.Scope) (memory.Place, error) {
	if scope.ProjectID == "" {
		return memory.Place{}, errNoProject
	}
	p, err := h.App.Memory.RecentProject(ctx, scope.ProjectID)
	return placeIn(p, scope.Branch), err
}

// Open implements [Site].
func (h Hosted) Open(ctx context.Context, scope client.Scope) (memory.Place, error) {
	p, err := h.Project(ctx, scope)
	return placeIn(p, scope.Branch), err
}

func placeIn(p memory.Project, branch string) memory.Place {
	at := memory.Place{Project: p, Branch: branch}
	if branch != "" && (p.URL == "" || p.Follows(branch)) {
		at.Head = memory.BranchHead(branch)
	}
	return at
}

// Refresh implements [Site], by queueing the work. A branch that the project
// does not follow stands for the default one, as it does in a read.
func (h Hosted) Refresh(ctx context.Context, scope client.Scope, rebuild bool) (client.Refresh, error) {
	at, err := h.Open(ctx, scope)
	if err != nil {
		return client.Refresh{}, err
	}
	if _, err := h.App.Repo(ctx, at.Project); err != nil {
		return client.Refresh{}, err
	}
	branch, ok := at.Head.Branch()
	if !ok {
		branch = at.Project.DefaultBranch
	}
	head, err := h.App.Memory.Head(ctx, at.Project, memory.BranchHead(branch))
	if err != nil {
		return client.Refresh{}, err
	}
	report := head.Report(at.Project, manifest.Ledger{})
	report.Branch, report.Queued = branch, true
	return report, refresh.Ask(ctx, h.App.Jobs, at.Project, branch, rebuild)
}

// Repository implements [Site].
func (Hosted) Repository(_ context.Context, address string) (memory.Project, error) {
	remote, ok := origin.ParseRemote(address)
	if !ok {
		return memory.Project{}, client.Errorf(client.CodeInvalid, "that is not a repository's address; give one such as https://github.com/acme/shop.git")
	}
	if remote.HadPassword {
		return memory.Project{}, client.Errorf(client.CodeInvalid, "the address holds a password; leave it out and give it as the git token, which is stored encrypted")
	}
	return memory.Project{Name: remote.Name, URL: remote.URL}, nil
}
