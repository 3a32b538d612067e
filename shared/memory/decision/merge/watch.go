package merge

import (
	"context"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/reach"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
)

const (
	// watchDays is how long a watch outlives the last change that it saw.
	watchDays = 365
	// The bounds of a watch, which keep its row well under a megabyte.
	maxWork  = 12
	maxKnown = 1000
)

// A watch is what is known of one branch in one copy of the repository.
type watch struct {
	Last    state        `json:"last"`
	Work    []branchWork `json:"sightings,omitempty"` // the oldest first
	Known   []string     `json:"known,omitempty"`     // tips that have been considered
	Existed bool         `json:"existed,omitempty"`   // unlike a branch that is yet to be pushed
	Expects bool         `json:"expects,omitempty"`   // the last check came just before a write
	Pending []string     `json:"pending,omitempty"`   // what waited at a check that failed
}

// A state is what one check saw.
type state struct {
	Default  string   `json:"default"` // its tip
	Upstream string   `json:"upstream,omitempty"`
	Tip      string   `json:"tip,omitempty"`
	Working  string   `json:"working,omitempty"`
	Memories []string `json:"memories,omitempty"`
}

// withDefault returns a repository's branches with the project's default.
func withDefault(branches source.Branches, p project.Project) source.Branches {
	if branches.Default != p.DefaultBranch {
		branches.Default, branches.Upstream = p.DefaultBranch, ""
	}
	return branches
}

func stateOf(branches source.Branches, w decision.Waiting) state {
	return state{Default: branches.Tips[branches.Default], Upstream: branches.Upstream, Tip: branches.Tips[w.Branch], Memories: w.Memories}
}

func (s state) equal(o state) bool {
	return s.Default == o.Default && s.Upstream == o.Upstream && s.Tip == o.Tip && s.Working == o.Working && slices.Equal(s.Memories, o.Memories)
}

// A branchWork describes the commits, or the uncommitted changes, that only a branch had
// at one tip, well enough to recognise them on the default branch later.
type branchWork struct {
	Tip         string   `json:"tip"`
	Uncommitted bool     `json:"uncommitted,omitempty"` // on top of Tip
	Patch       patch    `json:"patch,omitempty"`
	Memories    []string `json:"memories,omitempty"` // the decisions made before the branch moved on

	// Of committed work: the fingerprint of Patch and of its latest commit, and see [subjectsOf].
	Whole    fingerprint `json:"whole,omitzero"`
	Latest   fingerprint `json:"latest,omitzero"`
	Subjects []uint32    `json:"subjects,omitempty"`
}

func watches(m *decision.Service, p project.Project) record.Table[watch] {
	return record.NewTable[watch](m.DB, p.ID, "watch")
}

// watchName keeps a clone's branches apart from those of its host.
func watchName(branch string, local bool) string {
	if local {
		return record.IDOf(branch) + "/local"
	}
	return record.IDOf(branch) + "/host"
}

// concerns reports whether a watch has been kept up for the decisions that wait
// now, and is not left over from earlier ones.
func (w watch) concerns(waiting decision.Waiting) bool {
	return w.Expects || len(except(waiting.Memories, slices.Concat(w.Last.Memories, w.Pending))) < len(waiting.Memories)
}

// carry returns the watch for a new check. The branch's own decisions that were made
// since the last one belong to the state that it was left in.
func (w watch) carry(now state, own []string, detached bool) watch {
	next := watch{Last: now, Work: slices.Clone(w.Work), Known: slices.Clone(w.Known), Existed: w.Existed}
	for i, s := range next.Work {
		if s.Tip == w.Last.Tip || detached {
			next.Work[i].Memories = append(except(s.Memories, own), own...)
		}
	}
	return next
}

// add keeps a branchWork. Of uncommitted work only the latest on each tip is kept.
func (w *watch) add(s branchWork) {
	w.Work = append(slices.DeleteFunc(w.Work, func(old branchWork) bool {
		return old.Tip == s.Tip && old.Uncommitted == s.Uncommitted
	}), s)
	w.Work = lists.Last(w.Work, maxWork)
}

// Unmerged lists the branches whose decisions wait, as of the last check. It
// reads no repository, and never returns nil without an error.
func Unmerged(ctx context.Context, m *decision.Service, p project.Project) ([]client.UnmergedBranch, error) {
	reaches, err := m.Reaches(ctx, p)
	if err != nil {
		return nil, err
	}
	unmerged := []client.UnmergedBranch{}
	for _, w := range reaches.Branches() {
		copies, err := watches(m, p).GetMany(ctx, []string{watchName(w.Branch, true), watchName(w.Branch, false)})
		if err != nil {
			return nil, err
		}
		copies = slices.DeleteFunc(copies, func(c watch) bool { return !c.Existed || !c.concerns(w) })
		present := slices.ContainsFunc(copies, func(c watch) bool { return c.Last.Tip != "" || c.Pending != nil })
		gone := len(copies) > 0 && !present && !reach.IsDetached(w.Branch)
		// A name that was used again is listed twice.
		both := map[bool][]string{}
		for _, id := range w.Memories {
			if r := reaches[id]; r.Home() == w.Branch {
				// An envoy never sees a clone delete its branch, so it goes by the host's.
				onHost, _ := r.Holder(w.Branch, true)
				vanished := gone || r.Ended() || p.URL != "" && onHost.Host && !onHost.Gone.IsZero()
				both[vanished] = append(both[vanished], id)
			}
		}
		for _, vanished := range []bool{false, true} {
			if ids := both[vanished]; ids != nil {
				unmerged = append(unmerged, client.UnmergedBranch{Branch: w.Branch, Memories: ids, Vanished: vanished})
			}
		}
	}
	return unmerged, nil
}

// Due returns the waiting branches of which a check would learn something, given
// the repository's present branches.
func Due(ctx context.Context, m *decision.Service, p project.Project, branches source.Branches) ([]string, error) {
	waiting, err := m.WaitingBranches(ctx, p)
	if err != nil {
		return nil, err
	}
	var due []string
	branches = withDefault(branches, p)
	for _, w := range waiting {
		r, err := watches(m, p).Get(ctx, watchName(w.Branch, p.URL == ""))
		if err != nil {
			return nil, err
		}
		now := stateOf(branches, w)
		if now.Working = r.Value.Last.Working; now.Default != "" && (now.Tip != "" || r.Value.Existed) && !r.Value.Last.equal(now) {
			due = append(due, w.Branch)
		}
	}
	return due, nil
}

// Rows returns the kinds of the rows about branches that move with a project.
func Rows() []record.Shape {
	return []record.Shape{
		record.ShapeOf("merged/", func(_ string, e Event) bool { return e.Branch != "" }),
		record.ShapeOf[watch]("watch/", nil),
		record.ShapeOf("reach/", func(_ string, all decision.Reaches) bool {
			return !slices.ContainsFunc(all.IDs(), func(id string) bool { return len(all[id].Holders) == 0 })
		}),
	}
}
