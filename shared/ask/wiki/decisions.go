package wiki

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/wikipage"
)

const wholeProject = "The whole project"

var entryID = lazy.Regexp("^.* \\(`(\\w+)`\\)")

// An entry is a decision's line on the page, and the key and the digest by which the page rests on it.
type entry struct{ key, digest, heading, line string }

// decisionsPage quotes each decision, and is never reworded by a model. It keeps the entries that
// another machine wrote of memories which this one does not know, and the order of all that stay.
func (b builder) decisionsPage() (draft, error) {
	from := b.pathFor(wikipage.Decisions, "", ".", "decisions")
	var entries []entry
	fresh := slices.Clone(b.decisions)
	for _, old := range entriesOf(b.pages[from]) {
		m, known, err := b.memories.Lookup(old.key, old.digest)
		if err != nil {
			return draft{}, err
		}
		if i := slices.IndexFunc(fresh, func(d client.Memory) bool { return m != nil && d.ID == m.ID }); i >= 0 {
			if old, err = b.entryFor(from, fresh[i]); err != nil {
				return draft{}, err
			}
			entries, fresh = append(entries, old), slices.Delete(fresh, i, i+1)
		} else if !known || awaitsReview(m) {
			if !known && !strings.Contains(old.key, "@") { // its page was written before memories had a uid
				old.key += "@"
			}
			entries = append(entries, old)
		}
	}
	for _, m := range fresh {
		e, err := b.entryFor(from, m)
		if err != nil {
			return draft{}, err
		}
		// Another machine's entry may say the same. One that is shared takes its place.
		if i := slices.IndexFunc(entries, func(old entry) bool { return old.heading == e.heading && wikipage.SameWords(old.digest, m) }); i < 0 {
			entries = append(entries, e)
		} else if !strings.Contains(e.key, "@") {
			entries[i] = e
		}
	}
	return decisionsDraft(from, entries), nil
}

// awaitsReview reports whether somebody else added a memory on this branch. A build adds no entry for
// it, and leaves the one that its author's build made, which merges with it.
func awaitsReview(m *client.Memory) bool {
	return m != nil && m.Unreviewed && m.Status == client.Active
}

func decisionsDraft(from string, entries []entry) draft {
	d := draft{path: from, lead: "No decision has been recorded yet. `tome remember` records one.", Matter: wikipage.Matter{
		Kind: wikipage.Decisions, Title: "Decisions", Description: "What has been decided, and still holds.",
		RestsOn: map[string]string{wikipage.DecisionsKey: wikipage.AllListed},
	}}
	groups := map[string][]entry{}
	for _, e := range entries {
		groups[e.heading] = append(groups[e.heading], e)
	}
	for _, heading := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(lists.TrueFirst(a == wholeProject, b == wholeProject), cmp.Compare(a, b))
	}) {
		d.lead = "These hold for everyone. `tome memory history ID` shows what one replaced. " +
			"An id such as `m1` means something only where that memory was made, until `tome memory share` puts it in git."
		d.body = blocks(d.body, section(heading, bullets(lists.Map(groups[heading], func(e entry) string { return e.line }))))
		for _, e := range groups[heading] {
			d.RestsOn[e.key], d.Entries = e.digest, append(d.Entries, e.key)
		}
	}
	return d
}

func (b builder) entryFor(from string, m client.Memory) (entry, error) {
	conflicts, err := b.memories.Conflicts(m)
	e := entry{wikipage.MemoryKey(m), wikipage.EntryDigest(m, conflicts), wholeProject, text(m.Text) + " (" + code(wikipage.MemoryID(m)) + ")"}
	if m.Scope.Component != "" {
		e.heading = b.componentLink(from, m.Scope.Component)
	}
	if m.NeedsReview {
		e.line += " **The code has changed since.**"
	}
	if len(conflicts) > 0 {
		e.line += " **It conflicts with " + strings.Join(lists.Map(conflicts, code), ", ") + ".**"
	}
	anchors := lists.Map(m.Anchors, func(a client.Anchor) string {
		return link(from, code(prose.Join("#", a.Path, a.Symbol)), b.fileTarget(a.Path))
	})
	e.line = prose.Join(" ", e.line, labelled("See", strings.Join(anchors, ", ")))
	return e, err
}

// entriesOf reads a page of decisions back. One with no list of its entries has each one's id at the end of its text.
func entriesOf(page wikipage.Page) (entries []entry) {
	heading := ""
	for line := range strings.SplitSeq(page.Body, "\n") {
		if title, ok := strings.CutPrefix(line, "## "); ok {
			heading = title
		} else if line, ok = strings.CutPrefix(line, "- "); ok {
			key := ""
			if len(entries) < len(page.Entries) {
				key = page.Entries[len(entries)]
			} else if id := entryID().FindStringSubmatch(line); id != nil {
				key = wikipage.MemoryPrefix + id[1]
			}
			entries = append(entries, entry{key, page.RestsOn[key], heading, line})
		}
	}
	return entries
}
