package conn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/laptop"
	"github.com/tome/tome/shared/origin"
)

// checkoutPatience is how long a stream of requests goes without asking git again.
const checkoutPatience = time.Second

// A remote is an envoy as it is seen from a working folder.
type remote struct {
	*client.HTTP
	folder func() (string, error)

	checkouts map[string]laptop.Checkout // by the project that a request names
	lookedAt  time.Time
}

func (r *remote) RecallFile(ctx context.Context, req client.RecallFileRequest) (client.File, error) {
	dir, err := r.folder()
	if err != nil {
		return client.File{}, err
	}
	req.Path = laptop.RepositoryPath(dir, req.Path)
	return r.HTTP.RecallFile(ctx, req)
}

// sendRemotely takes from the checkout what a laptop would: the project, the
// branch, and the commit that the caller expects an answer to rest on.
func sendRemotely[Request, Result any](ctx context.Context, r *remote, call Method[Request, Result], req Request) (result Result, err error) {
	scope := embedded[client.Scope](&req)
	if scope == nil {
		return call(r, ctx, req)
	}
	if time.Since(r.lookedAt) > checkoutPatience {
		r.checkouts, r.lookedAt = map[string]laptop.Checkout{}, time.Now()
	}
	here, known := r.checkouts[scope.ProjectID]
	if !known {
		if here, err = r.checkoutOf(ctx, scope.ProjectID); err != nil {
			return result, err
		}
		r.checkouts[scope.ProjectID] = here
	}
	guessed := scope.ProjectID == "" && here.Project != ""
	scope.ProjectID, scope.Branch = cmp.Or(scope.ProjectID, here.Project), cmp.Or(scope.Branch, here.Branch)

	result, err = call(r, ctx, req)
	if code := client.CodeOf(err); guessed && (code == client.CodeUnknownProject || code == client.CodeForbidden) {
		// The repository may be registered under a name that someone chose.
		switch names, listErr := r.projectsOf(ctx, here); {
		case listErr != nil, slices.Contains(names, here.Project):
		case len(names) == 1:
			scope.ProjectID, here.Project = names[0], names[0]
			r.checkouts[""] = here
			result, err = call(r, ctx, req)
		default:
			err = fmt.Errorf("%w\nThat name comes from this checkout, and was asked of %v; --project gives another", err, r.HTTP)
		}
	}
	if basis := embedded[client.Basis](&result); basis != nil && basis.Commit != here.Head {
		basis.Head = here.Head
	}
	return result, err
}

// checkoutOf returns the working folder's checkout, unless a project is named
// and the envoy knows the checkout as another one. A fork, which the envoy does
// not know, so counts as a checkout of the project that is named in it.
func (r *remote) checkoutOf(ctx context.Context, project string) (laptop.Checkout, error) {
	dir, err := r.folder()
	if err != nil {
		return laptop.Checkout{}, err
	}
	here, err := laptop.Here(ctx, dir)
	if err != nil || project == "" || here.Project == "" || here.Project == project {
		return here, err
	}
	names, err := r.projectsOf(ctx, here)
	if len(names) > 0 && !slices.Contains(names, project) {
		return laptop.Checkout{}, nil
	}
	return here, err
}

// projectsOf returns the names under which the envoy knows a checkout's repository.
func (r *remote) projectsOf(ctx context.Context, here laptop.Checkout) (names []string, err error) {
	list, err := r.ListProjects(ctx, client.ListProjectsRequest{})
	for _, p := range list.Projects {
		if repo, _ := origin.ParseRemote(p.URL); p.ProjectID == here.Project || repo.Name == here.Project {
			names = append(names, p.ProjectID)
		}
	}
	return names, err
}
