package memoryfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

// A Team is what a set of files says.
type Team struct {
	Entries  map[string]*Entry // by id
	Reviewed map[string]bool   // the ids of the reviewed files
	Problems []Problem
}

// An Entry is what the files say of one memory.
type Entry struct {
	ID         string
	File       *File    // nil if they only name it, or it is withdrawn
	Paths      []string // of the files that have its text
	Unreviewed bool
	Withdrawn  bool

	// Changes are its confirmations, and the retirements and supersessions that stand, by date.
	Changes []client.Change
	// Endings are the files that a confirmation must name to make it hold again.
	Endings []string
	// Doubts are the paths of the unreviewed files that would retire it.
	Doubts []string

	Anchors    []Anchor
	AnchoredAt time.Time

	Supersedes, Amends, AmendedBy, Conflicts, Beside []string
	// Twins say the same, and are superseded by it for as long as it holds.
	Twins []string
}

// Ended reports whether the files retire or supersede the memory.
func (e *Entry) Ended() bool {
	return slices.ContainsFunc(e.Changes, func(c client.Change) bool { return c.Action != client.Confirm })
}

// An ending is a file's word that a memory no longer holds.
type ending struct {
	of, by string // by is empty for a retirement
	file   *File
}

// A pair is two memories, the lesser id first.
type pair [2]string

func pairOf(a, b string) pair { return pair{min(a, b), max(a, b)} }

type resolver struct {
	Team
	endings []ending
	undone  map[[2]string]bool // by the memory, and the file that ended it
	opposed map[pair]time.Time // when they were last said to conflict
	beside  map[pair]time.Time // and when both were last said to hold
}

// Resolve works out what files say. A confirmation undoes an ending by naming its file, so
// a wrong clock brings nothing back. An unreviewed file ends only an unreviewed memory.
func Resolve(files []Placed) Team {
	files, problems := identify(files)
	r := resolver{
		Team:   Team{Entries: map[string]*Entry{}, Reviewed: map[string]bool{}, Problems: problems},
		undone: map[[2]string]bool{}, opposed: map[pair]time.Time{}, beside: map[pair]time.Time{},
	}
	for _, p := range files {
		if r.Reviewed[p.File.ID] = !p.Unreviewed; p.File.IsMemory() {
			e := r.entry(p.File.ID)
			e.File, e.Paths, e.Unreviewed = cmp.Or(e.File, p.File), append(e.Paths, p.Path), p.Unreviewed
		}
	}
	for _, p := range files {
		if id := p.File.Withdraws; id != "" && r.mayChange(p, id) {
			r.withdraw(r.entry(id), p.Path)
		}
	}
	slices.SortStableFunc(files, func(a, b Placed) int { return a.File.Date.Compare(b.File.Date) })
	for _, p := range files {
		r.take(p)
	}
	r.end()
	r.joinTwins()
	r.relate()
	return r.Team
}

func (r *resolver) entry(id string) *Entry {
	if r.Entries[id] == nil {
		r.Entries[id] = &Entry{ID: id}
	}
	return r.Entries[id]
}

func (r *resolver) withdraw(e *Entry, by string) {
	for _, path := range e.Paths {
		if !strings.Contains(path, e.ID) { // a person may have given a new file an old one's name
			r.Problems = append(r.Problems, Problem{path, "it is not used: " + by + " withdraws a file of this name"})
		}
	}
	e.File, e.Paths, e.Withdrawn = nil, nil, true
}

func (r *resolver) mayChange(p Placed, id string) bool {
	return !p.Unreviewed || r.entry(id).Unreviewed
}

// take notes what one file says.
func (r *resolver) take(p Placed) {
	f := p.File
	for _, id := range lists.Without(lists.With(slices.Clone(f.Retires), f.Withdraws), "") {
		if !r.mayChange(p, id) {
			r.entry(id).Doubts = append(r.entry(id).Doubts, p.Path)
		} else if id != f.Withdraws {
			r.endings = append(r.endings, ending{of: id, file: f})
		}
	}
	own := f.Confirms
	if f.IsMemory() {
		own = f.ID
	}
	if own == "" || !r.mayChange(p, own) || r.entry(own).Withdrawn {
		return
	}
	e := r.entry(own)
	if f.Confirms != "" {
		e.Changes = append(e.Changes, f.change(client.Confirm, ""))
	} else if f.Retired {
		r.endings = append(r.endings, ending{of: own, file: f})
	}
	if f.Anchors != nil || f.Confirms != "" {
		e.Anchors, e.AnchoredAt = f.Anchors, f.Date
	}
	for _, id := range f.Despite {
		r.undone[[2]string{own, id}] = true
	}
	r.link(p, e)
}

// link notes how a file sets a memory against others.
func (r *resolver) link(p Placed, e *Entry) {
	f := p.File
	others := func(ids []string) []string { return lists.Without(slices.Clone(ids), e.ID) }
	for _, id := range others(f.Supersedes) {
		if r.mayChange(p, id) {
			r.endings = append(r.endings, ending{of: id, by: e.ID, file: f})
		} else {
			r.oppose(e.ID, id)
		}
	}
	for _, id := range others(f.Amends) {
		e.Amends, r.entry(id).AmendedBy = lists.With(e.Amends, id), lists.With(r.entry(id).AmendedBy, e.ID)
	}
	for _, id := range others(f.Conflicts) {
		r.opposed[pairOf(e.ID, id)] = f.Date
	}
	for _, id := range others(f.Beside) {
		if r.mayChange(p, id) {
			r.beside[pairOf(e.ID, id)] = f.Date
		}
	}
}

func (f *File) change(action client.Action, other string) client.Change {
	c := client.Change{Action: action, At: f.Date, By: f.Author, Other: other, File: f.ID}
	if !f.IsMemory() {
		c.Reason = f.Text
	}
	return c
}

func (r *resolver) oppose(a, b string) {
	r.entry(a).Conflicts, r.entry(b).Conflicts = lists.With(r.entry(a).Conflicts, b), lists.With(r.entry(b).Conflicts, a)
}

// end applies the endings that are not undone. Memories that supersede one another, as
// when two people settle a conflict each their own way, all hold, and are in conflict.
func (r *resolver) end() {
	r.endings = slices.DeleteFunc(r.endings, func(e ending) bool {
		return r.undone[[2]string{e.of, e.file.ID}] || r.beside[pairOf(e.of, e.by)].After(e.file.Date)
	})
	circular := inCycles(r.endings)
	for _, e := range r.endings {
		old := r.entry(e.of)
		switch old.Endings = lists.With(old.Endings, e.file.ID); {
		case e.by == "":
			old.Changes = append(old.Changes, e.file.change(client.Retire, ""))
		case circular[e]:
			r.oppose(e.of, e.by)
		default:
			old.Changes = append(old.Changes, e.file.change(client.Supersede, e.by))
			r.entry(e.by).Supersedes = lists.With(r.entry(e.by).Supersedes, e.of)
		}
	}
	for _, e := range r.Entries {
		slices.SortStableFunc(e.Changes, func(a, b client.Change) int { return a.At.Compare(b.At) })
	}
}

// inCycles returns the supersessions whose two memories each lead to the other. It numbers the
// strongly connected components by Kosaraju's two passes.
func inCycles(endings []ending) map[ending]bool {
	forward, backward := map[string][]string{}, map[string][]string{}
	for _, e := range endings {
		if e.by != "" {
			forward[e.by], backward[e.of] = append(forward[e.by], e.of), append(backward[e.of], e.by)
		}
	}
	var finished []string
	var visit func(id, root string, edges map[string][]string, roots map[string]string)
	visit = func(id, root string, edges map[string][]string, roots map[string]string) {
		if roots[id] == "" {
			roots[id] = root
			for _, next := range edges[id] {
				visit(next, root, edges, roots)
			}
			finished = append(finished, id)
		}
	}
	seen, component := map[string]string{}, map[string]string{}
	for id := range forward {
		visit(id, id, forward, seen)
	}
	for _, id := range slices.Backward(slices.Clone(finished)) {
		visit(id, id, backward, component)
	}
	circular := map[ending]bool{}
	for _, e := range endings {
		circular[e] = e.by != "" && component[e.by] == component[e.of]
	}
	return circular
}

// joinTwins lets the first of the reviewed memories that hold and say the same stand for the others.
func (r *resolver) joinTwins() {
	held := slices.DeleteFunc(slices.Collect(maps.Values(r.Entries)), func(e *Entry) bool { return e.File == nil || e.Unreviewed || e.Ended() })
	slices.SortFunc(held, ByAge)
	type said struct {
		kind, component, words string
		until                  int64
	}
	first := map[said]*Entry{}
	for _, e := range held {
		key := said{e.File.Type, e.File.Component, Wording(e.File.Text), e.File.Until.Unix()}
		if original := first[key]; original == nil {
			first[key] = e
		} else {
			twin := e.File.change(client.Supersede, original.ID)
			twin.Reason = "the two say the same"
			e.Changes, original.Twins = append(e.Changes, twin), append(original.Twins, e.ID)
		}
	}
}

// relate gives each pair the later of what was said of it.
func (r *resolver) relate() {
	for p, at := range r.opposed {
		if settled, ok := r.beside[p]; !ok || at.After(settled) {
			r.oppose(p[0], p[1])
			delete(r.beside, p)
		}
	}
	for p := range r.beside {
		r.entry(p[0]).Beside, r.entry(p[1]).Beside = append(r.entry(p[0]).Beside, p[1]), append(r.entry(p[1]).Beside, p[0])
	}
	for _, e := range r.Entries {
		slices.Sort(e.Conflicts)
		slices.Sort(e.Beside)
	}
}

// ByAge puts the older of two entries that have a file first.
func ByAge(a, b *Entry) int { return cmp.Or(a.File.Date.Compare(b.File.Date), cmp.Compare(a.ID, b.ID)) }
