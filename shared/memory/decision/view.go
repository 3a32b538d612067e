package decision

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
)

// SearchDepth is how many matches that hold are weighed. Those that do not hold
// never count towards it, so that no amount of history can hide what does.
const SearchDepth = 300

// ExpectedHits is how many matches it usually takes to find SearchDepth that hold.
const ExpectedHits = SearchDepth * 3 / 2

// A View is memory as one reader sees it, on one branch, at one time. It is the
// one read path: whatever is superseded, retired, another branch's or another
// person's is told apart here, for every caller.
type View struct {
	*code.Snapshot // the code; it has no files if nothing is indexed

	Logged *logindex.Index
	Index  *logindex.Index // with the memories that the repository's files state or share
	files  []memoryfile.Placed
	team   *team

	Reader memory.Reader
	now    time.Time
	branch string  // "" for the default one
	AsOf   *moment // nil for now
	hidden string  // a memory to see the others without

	position *source.Position // nil if only the branch's name is known
	reaches  Reaches          // nil on the default branch
}

// Read runs use on the view at a place, whether or not any code is indexed.
func Read[T any](ctx context.Context, s *Service, at memory.Place, use func(*View) (T, error)) (T, error) {
	return code.ReadAt(ctx, s.Code, at, func(snap *code.Snapshot, logged *logindex.Index) (none T, err error) {
		var reaches Reaches
		if sideBranchAt(at) != "" || positionAt(at) != nil {
			if reaches, err = s.reachesOn(ctx, at.Project, logged); err != nil {
				return none, err
			}
		}
		if at.Reports && reaches.changedBy(positionAt(at)) {
			_ = s.See(ctx, at) // the answer does not depend on it, and the next read tries again
		}
		files, err := s.Code.SharedFiles(ctx, at, snap)
		if err != nil {
			return none, err
		}
		v, err := s.newView(at, snap, logged, reaches, files)
		if err == nil {
			v, err = s.compareShared(ctx, at, v)
		}
		if err != nil {
			return none, err
		}
		return use(v)
	})
}

// AwaitsFirstRefresh reports whether there is nothing to read yet, although the project has
// a repository that will be indexed.
func (v *View) AwaitsFirstRefresh() bool {
	return !v.Head.Indexed() && v.Logged.Seq == 0 && v.Project.URL != ""
}

func (s *Service) newView(at memory.Place, snap *code.Snapshot, logged *logindex.Index, reaches Reaches, files []memoryfile.Placed) (*View, error) {
	over, err := overlay(snap, logged, files, at.Reader)
	if err != nil {
		return nil, err
	}
	return &View{
		Snapshot: snap, Logged: logged, Index: over.index, files: files, team: over.team,
		Reader: at.Reader, now: s.Now(), branch: sideBranchAt(at), position: positionAt(at), reaches: reaches,
	}, nil
}

// time returns the time that the view is of.
func (v *View) time() time.Time {
	if v.AsOf != nil {
		return v.AsOf.at
	}
	return v.now
}

// mine reports whether a memory is everyone's or the reader's own.
func (v *View) mine(m *Stored) bool { return m.Scope.Person == "" || m.Scope.Person == v.Reader.Name }

// onlyOn returns the branch that a memory waits on, or "" if it holds on all.
func (v *View) onlyOn(m *Stored) string {
	if slices.ContainsFunc(m.Changes, func(c client.Change) bool { return c.Action == client.Promote && v.AsOf.after(c.At, "") }) {
		return ""
	}
	if v.Project.SideBranch(m.Scope.Branch) == "" {
		return ""
	}
	return v.reachOf(m).Home()
}

// Sees reports whether a memory exists for this view, whatever its status.
func (v *View) Sees(m *Stored) bool {
	if m == nil || m.ID == v.hidden || !v.mine(m) || !v.AsOf.after(m.ObservedAt, m.Commit) {
		return false
	}
	if !m.InFiles && memoryfile.IsID(m.ID) { // all that is here is what was done to it
		return false
	}
	if !v.AsOf.after(m.KeptAt, "") && m.Author != v.Reader.Name { // it was still a note
		return false
	}
	return v.onlyOn(m) == "" || v.reachOf(m).Holds(v.branch, v.position)
}

// Status works out whether a memory holds. A supersession counts only where its
// successor is seen, which is what keeps a branch's decisions to that branch.
func (v *View) Status(m *Stored) (status client.MemoryStatus, successors []string, err error) {
	status = client.Active
	for _, c := range m.Changes {
		switch {
		case c.Action == client.Forget:
			return client.Retired, successors, nil
		case !v.AsOf.after(c.At, c.Commit):
		case c.Action == client.Retire:
			status = client.Retired
		case c.Action == client.Restore:
			status, successors = client.Active, lists.Without(successors, c.Other)
		case c.Action == client.Supersede:
			by, err := Load(v.Index, c.Other)
			if err != nil {
				return "", nil, err
			}
			if v.Sees(by) {
				successors = lists.With(successors, by.ID)
			}
		}
	}
	switch {
	case m.Stated != nil && m.Stated.Status != client.Active && v.AsOf.after(m.Stated.Until, ""):
		return m.Stated.Status, lists.With(successors, m.Stated.SupersededBy...), nil
	case m.Stated == nil && FromFile(m.ID): // no file states it any more
		return client.Retired, successors, nil
	case status == client.Active && len(successors) > 0:
		return client.Superseded, successors, nil
	case status == client.Active:
		if end, err := v.expiry(m); err != nil || !end.IsZero() && !v.time().Before(end) {
			return client.Expired, nil, err
		}
	}
	return status, successors, nil
}

// Active returns the memory that has an id if it holds in this view, or nil.
func (v *View) Active(id string) (*Stored, error) {
	m, err := Load(v.Index, v.team.here(id))
	if err != nil || !v.Sees(m) {
		return nil, err
	}
	if status, _, err := v.Status(m); status != client.Active {
		return nil, err
	}
	return m, nil
}

// Holding returns those of ids that hold in this view.
func (v *View) Holding(ids []string) ([]string, error) {
	return v.holdingWhere(ids, func(*Stored) bool { return true })
}

// holdingWhere is [View.Holding] for the memories that pass a test.
func (v *View) holdingWhere(ids []string, pass func(*Stored) bool) ([]string, error) {
	held := []string{}
	for _, id := range ids {
		if m, err := v.Active(id); err != nil {
			return nil, err
		} else if m != nil && pass(m) {
			held = append(held, id)
		}
	}
	return held, nil
}

// hideOthersPrivate removes what a memory tells of other people's preferences and notes: their
// ids, and the reasons that may quote them.
func (v *View) hideOthersPrivate(out *client.Memory, m *Stored) error {
	for _, id := range m.linkedIDs()[1:] {
		other, err := Load(v.Index, id)
		if err != nil {
			return err
		}
		if other == nil || v.mine(other) || v.Reader.Admin {
			continue
		}
		if Sortable(id) < Sortable(m.ID) {
			out.Reason = ""
		}
		out.Supersedes, out.Amends = lists.Without(slices.Clone(out.Supersedes), id), lists.Without(slices.Clone(out.Amends), id)
		out.Changes = slices.DeleteFunc(slices.Clone(out.Changes), func(c client.Change) bool { return c.Other == id })
	}
	return nil
}

// Present describes a memory as this view sees it.
func (v *View) Present(m *Stored) (client.Memory, error) {
	out := client.Memory{
		ID: m.ID, Type: m.Type, Subject: m.Subject, Text: m.Text, Author: m.Author, ByAgent: m.ByAgent, Scope: m.Scope,
		Supersedes: lists.NonNil(m.Supersedes), Amends: lists.NonNil(m.Amends), ConflictsWith: []string{},
		SourceRef: m.SourceRef, ObservedAt: m.ObservedAt, Commit: m.Commit, Reason: m.Reason, MadeBy: m.MadeBy, Changes: m.Changes,
		Confirmations: m.Confirmations,
	}
	if m.Note != nil {
		out.SaidAt, out.MayLast = m.Note.SaidAt, m.Note.MayLast
	}
	out.Scope.Branch = v.onlyOn(m)
	if err := v.hideOthersPrivate(&out, m); err != nil {
		return out, err
	}
	status, successors, err := v.Status(m)
	if err != nil {
		return out, err
	}
	out.Status, out.SupersededBy = status, lists.NonNil(successors)
	if out.ExpiresAt, err = v.expiry(m); err != nil {
		return out, err
	}
	if status == client.Active {
		if out.ConflictsWith, err = v.openConflicts(m); err != nil {
			return out, err
		}
		if out.Overrides, err = v.overridden(m); err != nil {
			return out, err
		}
	}
	anchors, reviews, err := followAnchors(v.Snapshot, m.Anchors)
	if out.Anchors = describeAnchors(anchors); status == client.Active && v.AsOf == nil {
		out.Reviews, out.NeedsReview = reviews, len(reviews) > 0
	}
	if err == nil {
		err = v.describeSharing(&out, m)
	}
	return out, err
}

// named returns the memory that a caller named, on whatever branch it is.
func (v *View) named(id string) (*Stored, error) {
	m, err := Load(v.Index, v.team.here(strings.ToLower(strings.TrimSpace(id))))
	if err == nil && (m == nil || !m.InFiles && memoryfile.IsID(m.ID) || !v.mine(m) && !v.Reader.Admin) {
		err = client.Errorf(client.CodeNotFound, "no memory has the id %.40q; `tome memory list --all` shows them", id)
	}
	return m, err
}

// Write appends the items that plan returns as one entry, and returns the view
// that has them. If another writer takes the entry's number, plan runs again on
// what that writer did. With no items nothing is written.
func (s *Service) Write(ctx context.Context, at memory.Place, plan func(*View) ([]logindex.Item, error)) (*View, error) {
	return s.writeThen(ctx, at, func() {}, plan)
}

// writeThen is [Service.Write], and calls written as soon as an entry is.
func (s *Service) writeThen(ctx context.Context, at memory.Place, written func(), plan func(*View) ([]logindex.Item, error)) (*View, error) {
	for {
		var items []logindex.Item
		v, err := Read(ctx, s, at, func(v *View) (_ *View, err error) {
			items, err = plan(v)
			return v, err
		})
		if err != nil || len(items) == 0 {
			return v, err
		}
		after, err := s.Logs.AppendThen(ctx, at.Project, v.Logged, items, written)
		if err != nil {
			return nil, err
		} else if after != nil {
			return s.newView(at, v.Snapshot, after, v.reaches, v.files)
		}
	}
}
