package conn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tome/tome/shared/ask/excerpt"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/laptop"
	"github.com/tome/tome/shared/platform/origin"
)

// checkoutTTL is how long a stream of requests goes without asking git again.
const checkoutTTL = time.Second

// A remote is an envoy as it is seen from a working folder.
type remote struct {
	*client.HTTP
	folder   func() (string, error)
	bindings laptop.Bindings

	checkouts map[string]checkout // by the project that a request names
	checkedAt time.Time
}

// A checkout is the working folder's repository, with the project and history that requests carry.
type checkout struct {
	laptop.Checkout
	project, history string
	registered       bool // the envoy is known to have the project
}

func (r *remote) RecallFile(ctx context.Context, req client.RecallFileRequest) (client.File, error) {
	dir, err := r.folder()
	if err != nil {
		return client.File{}, err
	}
	req.Path = laptop.RepositoryPath(dir, req.Path)
	file, err := r.HTTP.RecallFile(ctx, req)
	if file.Blob != "" {
		excerpt.AddToFile(ctx, r.tree(ctx), req, &file)
	}
	return file, err
}

// send takes from the checkout what a laptop would: the project, the
// branch, and the commit that the caller expects an answer to rest on.
func (r *remote) send(ctx context.Context, scope *client.Scope, reply any, call func(client.Tome) error) (err error) {
	if time.Since(r.checkedAt) > checkoutTTL {
		r.checkouts, r.checkedAt = map[string]checkout{}, time.Now()
	}
	here, known := r.checkouts[scope.ProjectID]
	if !known {
		if here, err = r.checkoutOf(ctx, scope.ProjectID); err != nil {
			return err
		}
		r.checkouts[scope.ProjectID] = here
	}
	guessed := scope.ProjectID == "" && here.project != ""
	scope.ProjectID = cmp.Or(scope.ProjectID, here.project)
	if scope.History == "" && cmp.Or(scope.Branch, here.Branch) == here.Branch {
		scope.Branch, scope.History = here.Branch, here.history
	}

	err = call(r)
	if code := client.CodeOf(err); guessed && (code == client.CodeUnknownProject || code == client.CodeForbidden) {
		// The repository may have been registered again, under another name.
		switch listErr := r.identify(ctx, &here); {
		case listErr != nil, here.registered && here.project == scope.ProjectID:
		case here.registered:
			scope.ProjectID, r.checkouts[""] = here.project, here
			err = call(r)
		default:
			err = fmt.Errorf("%w\nThat name comes from this checkout, and was asked of %v; --project gives another", err, r.HTTP)
		}
	}
	if basis := embedded[client.Basis](reply); basis != nil && basis.Commit != here.Head {
		basis.Head = here.Head
	}
	return err
}

// checkoutOf returns the working folder's checkout, unless a project is named
// and the envoy knows the checkout as another one. A fork, which the envoy does
// not know, so counts as a checkout of the project that is named in it.
func (r *remote) checkoutOf(ctx context.Context, project string) (here checkout, err error) {
	dir, err := r.folder()
	if err != nil {
		return here, err
	}
	if here.Checkout, err = laptop.Here(ctx, dir); err != nil || here.ID == "" {
		return here, err
	}
	binding := r.bindings.Of(r.String(), here.ID)
	switch here.project = cmp.Or(binding.Project, here.Project); {
	case project == "" && !binding.Matches(here.Origin):
		if err := r.identify(ctx, &here); err != nil {
			return here, err
		}
	case project != "" && project != here.project:
		all, err := r.ListProjects(ctx, client.ListProjectsRequest{})
		if names, _ := namesOf(here.Checkout, all.Projects); err != nil || len(names) > 0 && !slices.Contains(names, project) {
			return checkout{}, err
		}
	}
	here.history, err = here.History(ctx)
	return here, err
}

// identify finds a checkout's project: the one that is registered for its origin, or else
// the one that it had before it moved or its origin changed.
func (r *remote) identify(ctx context.Context, here *checkout) error {
	all, err := r.ListProjects(ctx, client.ListProjectsRequest{})
	if err != nil {
		return err
	}
	names, guess := namesOf(here.Checkout, all.Projects)
	before := r.bindings.Of(r.String(), here.ID).Project
	switch here.registered = true; {
	case slices.Contains(names, before):
		here.project = before
	case slices.Contains(names, guess):
		here.project = guess
	case len(names) == 1:
		here.project = names[0]
	case slices.ContainsFunc(all.Projects, func(p client.Project) bool { return p.ProjectID == before }):
		here.project = before
	default:
		here.project, here.registered = guess, false
		return nil
	}
	r.bindings.Keep(r.String(), here.Checkout, here.project)
	return nil
}

// namesOf returns the names under which the envoy knows a checkout's repository, and the
// one that it would have by default.
func namesOf(here laptop.Checkout, all []client.Project) (names []string, guess string) {
	guess = here.Project
	for _, p := range all {
		repo, _ := origin.ParseRemote(p.URL)
		same := repo.Name == here.Project
		switch apart := same && here.Origin.Apart(repo.Port); {
		case apart && p.ProjectID == here.Project:
			guess = here.Origin.NameWithPort()
		case !apart && (same || p.ProjectID == here.Project):
			names = append(names, p.ProjectID)
		}
	}
	return names, guess
}
