package laptop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/internal/birth"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/origin"
)

func (s *site) ties() Ties { return TiesIn(s.hosted.App.Settings.Home) }

// projectOf returns a checkout's own project, which may not exist yet. One that has had a
// project keeps it, wherever it is and whatever its remotes are.
func (s *site) projectOf(ctx context.Context, w *workdir) (p memory.Project, err error) {
	here := Describe(w.checkout)
	tie := s.ties().Of("", here.ID)
	if tie.Project != "" {
		p, err = s.lookup(ctx, tie.Project)
	}
	if err == nil && p.ID == "" {
		tie = Tie{}
		p, err = s.identify(ctx, w)
	}
	if w.own = p.Name; err != nil || p.ID == "" {
		return p, err
	}
	if !tie.Matches(here.Origin) {
		if p, err = s.nameAfter(ctx, p, w); err != nil {
			return p, err
		}
		s.ties().Keep("", here, p.Name)
	}
	if p.Checkout == here.ID || p.Checkout == "" && p.Path == w.home() || tie.Project == "" && p.Path != "" && isGone(p.Path) {
		return s.relocate(ctx, p, w)
	}
	return p, nil
}

// relocate tells a project where its checkout is.
func (s *site) relocate(ctx context.Context, p memory.Project, w *workdir) (memory.Project, error) {
	if p.Path == w.home() && p.Checkout == w.id() {
		return p, nil
	}
	return s.memory.SaveProject(ctx, p.Name, func(p *memory.Project) error {
		p.Path, p.Checkout = w.home(), w.id()
		return nil
	})
}

// nameAfter lets other clones of a checkout's origin find its project, unless they have one.
func (s *site) nameAfter(ctx context.Context, p memory.Project, w *workdir) (memory.Project, error) {
	named, err := s.byOrigin(ctx, w)
	if err != nil || named.Name == "" || named.ID != "" {
		return p, err
	}
	return s.memory.AliasProject(ctx, p, named.Name)
}

// identify finds the project of a checkout that has no tie.
func (s *site) identify(ctx context.Context, w *workdir) (memory.Project, error) {
	local, err := s.byPath(ctx, w)
	if err != nil {
		return local, err
	}
	remote, err := s.byOrigin(ctx, w)
	switch {
	case err != nil:
		return remote, err
	case local.ID != "" && (remote.ID == "" || local.Alias == "" || local.Alias == remote.Name): // it was indexed before it had this remote
		return local, nil
	case remote.ID != "":
		return remote, nil
	}
	if p, err := s.byHistory(ctx, w); err != nil || p.ID != "" {
		return p, err
	}
	if remote.Name != "" {
		return remote, nil
	}
	return local, nil
}

// byPath returns the project that is named after a checkout's path. If that name is an
// unrelated repository's, a number is added to it.
func (s *site) byPath(ctx context.Context, w *workdir) (memory.Project, error) {
	for name, n := w.pathName(), 2; ; name, n = fmt.Sprint(w.pathName(), "-", n), n+1 {
		p, err := s.lookup(ctx, name)
		if err != nil || p.ID == "" {
			return p, err
		}
		if related, err := s.related(ctx, p, w); err != nil || related {
			return p, err
		}
	}
}

// related reports whether a project that has the name of a checkout's path is that checkout's.
func (s *site) related(ctx context.Context, p memory.Project, w *workdir) (bool, error) {
	ties := s.ties().to(p.Name)
	if p.Checkout == w.id() || p.Path != w.home() && !slices.ContainsFunc(ties, func(t Tie) bool { return t.Origin != w.pathName() }) {
		return true, nil // it is this one's, or only clones of this one or an import have used it
	}
	commits, err := s.hosted.App.IndexedCommits(ctx, p)
	switch {
	case err != nil:
		return false, err
	case len(commits) == 0: // a folder's, unless it was tied to a repository that can be told from this
		return p.Checkout == "" || birth.Of(w.checkout.CommonDir).Time.IsZero(), nil
	case p.Checkout == "":
		return w.checkout.HasAny(ctx, commits)
	}
	return s.continues(ctx, p, w)
}

// continues reports whether a workdir has the latest commit that a project indexed. A common
// root is not enough, since all that were made from one template have that.
func (s *site) continues(ctx context.Context, p memory.Project, w *workdir) (bool, error) {
	commits, err := s.hosted.App.IndexedCommits(ctx, p)
	if err != nil || len(commits) == 0 || w.checkout == nil {
		return false, err
	}
	return w.checkout.HasAny(ctx, commits[:1])
}

// byOrigin returns the project that is named after a checkout's origin, which has no name if
// there is no origin.
func (s *site) byOrigin(ctx context.Context, w *workdir) (memory.Project, error) {
	remote := w.origin()
	if remote.Name == "" {
		return memory.Project{}, nil
	}
	if path := w.originPath(); path != "" {
		if from, err := discover(ctx, path); err == nil && from.checkout != nil && from.home() == strings.TrimSuffix(path, "/.git") && from.origin().Name == "" {
			if tie := s.ties().Of("", from.id()); tie.Project != "" {
				return s.lookup(ctx, tie.Project)
			}
			return s.byPath(ctx, from)
		}
		return s.lookup(ctx, remote.Name)
	}
	return s.byAddress(ctx, remote)
}

// byAddress returns the project that is named after a remote. If that name is another
// server's, the port is added to it.
func (s *site) byAddress(ctx context.Context, remote origin.Remote) (memory.Project, error) {
	if p, err := s.lookup(ctx, remote.NameWithPort()); err != nil || p.ID != "" {
		return p, err
	}
	p, err := s.lookup(ctx, remote.Name)
	if err != nil || p.ID == "" {
		return p, err
	}
	if ports := s.portsOf(ctx, p, remote.Name); !slices.Contains(ports, remote.Port) && slices.ContainsFunc(ports, remote.Apart) {
		return memory.Project{Name: remote.NameWithPort()}, nil
	}
	return p, nil
}

// portsOf returns the ports at which a project's repository is known under a name.
func (s *site) portsOf(ctx context.Context, p memory.Project, name string) (ports []string) {
	known := s.ties().to(p.Name)
	if remote, ok := origin.ParseRemote(p.URL); ok {
		known = append(known, Tie{Origin: remote.Name, Port: remote.Port})
	}
	if p.Path != "" && p.Checkout == "" { // it has not been used since there are ties
		if w, err := discover(ctx, p.Path); err == nil {
			known = append(known, Tie{Origin: w.origin().Name, Port: w.origin().Port})
		}
	}
	for _, tie := range known {
		if tie.Origin == name {
			ports = append(ports, tie.Port)
		}
	}
	return ports
}

// byHistory returns the project that a checkout continues, if any: one that was at its path
// under another origin, or one with no origin whose folder is gone. A project that someone
// named is no checkout's own.
func (s *site) byHistory(ctx context.Context, w *workdir) (found memory.Project, err error) {
	all, err := s.memory.Projects(ctx)
	if err != nil {
		return found, err
	}
	for _, p := range all {
		host, _, hasPath := strings.Cut(p.Name, "/")
		addressed := hasPath && strings.Contains(host, ".")
		if p.Path == "" || !addressed && p.Name != origin.LocalName(p.Path) && s.ties().to(p.Name) == nil {
			continue
		}
		moved := !addressed && p.Alias == "" && w.origin().Name == "" && isGone(p.Path)
		if !moved && p.Path != w.home() {
			continue
		}
		if continues, err := s.continues(ctx, p, w); err != nil {
			return found, err
		} else if continues && p.CreatedAt.After(found.CreatedAt) {
			found = p
		}
	}
	return found, nil
}
