package wiki

import (
	"cmp"
	"iter"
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

// decisionsPage quotes each decision, and is never reworded by a model.
func (b builder) decisionsPage() (draft, error) {
	entries, err := b.entries(b.decisionsPath, wikipage.Decided(b.all))
	return decisionsDraft(b.decisionsPath, entries), err
}

// entries returns those of a page that is to list some memories. It keeps the entries that another
// machine wrote of memories which this one does not know, and the order of all that stay.
func (b builder) entries(from string, fresh []client.Memory) (entries []entry, _ error) {
	for _, old := range entriesOf(b.pages[from]) {
		m, known, err := b.memories.Lookup(old.key, old.digest)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(fresh, func(d client.Memory) bool { return m != nil && d.ID == m.ID }); i >= 0 {
			if old, err = b.entryFor(from, fresh[i]); err != nil {
				return nil, err
			}
			entries, fresh = append(entries, old), slices.Delete(fresh, i, i+1)
		} else if !known || awaitsReview(m) {
			if !known && wikipage.IsBareLocalID(old.key) {
				old.key += "@"
			}
			entries = append(entries, old)
		}
	}
	for _, m := range fresh {
		e, err := b.entryFor(from, m)
		if err != nil {
			return nil, err
		}
		// Another machine's entry may say the same. One that is shared takes its place.
		if i := slices.IndexFunc(entries, func(old entry) bool { return old.heading == e.heading && wikipage.SameWords(old.digest, m) }); i < 0 {
			entries = append(entries, e)
		} else if !strings.Contains(e.key, "@") {
			entries[i] = e
		}
	}
	return entries, nil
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
		d.body = blocks(d.body, section(heading, d.list(groups[heading])))
	}
	return d
}

// list returns the lines of some entries, and has the page rest on them.
func (d *draft) list(entries []entry) string {
	for _, e := range entries {
		d.RestsOn[e.key], d.Entries = e.digest, append(d.Entries, e.key)
	}
	return bullets(lists.Map(entries, func(e entry) string { return e.line }))
}

func (b builder) entryFor(from string, m client.Memory) (entry, error) {
	conflicts, err := b.memories.Conflicts(m)
	e := entry{wikipage.MemoryKey(m), wikipage.EntryDigest(m, conflicts), wholeProject, text(m.Text) + " (" + code(wikipage.MemoryID(m)) + ")"}
	if from != b.decisionsPath {
		e.heading = applyingHeading
	} else if m.Scope.Component != "" {
		e.heading = b.componentLink(from, m.Scope.Component)
	}
	if m.NeedsReview {
		e.line += " **It needs review.**"
	}
	if len(conflicts) > 0 {
		e.line += " **It conflicts with " + strings.Join(lists.Map(conflicts, code), ", ") + ".**"
	}
	anchors := lists.Map(m.Anchors, func(a client.Anchor) string {
		return link(from, code(prose.Join("#", a.Path, a.Symbol)), b.fileTarget(a.Path))
	})
	e.line = prose.Join(" ", e.line, labelled("See", anchors...))
	return e, err
}

// entriesOf reads a page's entries back. One with no list of them has each one's id at the end of its text.
func entriesOf(page wikipage.Page) (entries []entry) {
	for heading, line := range items(page) {
		if page.Kind == wikipage.Component && heading != applyingHeading {
			continue
		}
		key := ""
		if len(entries) < len(page.Entries) {
			key = page.Entries[len(entries)]
		} else if id := entryID().FindStringSubmatch(line); id != nil {
			key = wikipage.MemoryPrefix + id[1]
		}
		entries = append(entries, entry{key, page.RestsOn[key], heading, line})
	}
	return entries
}

// items yields the text of each bullet of a page, after the heading that it is under.
func items(page wikipage.Page) iter.Seq2[string, string] {
	return func(yield func(heading, line string) bool) {
		heading := ""
		for line := range strings.SplitSeq(page.Body, "\n") {
			if title, ok := strings.CutPrefix(line, "## "); ok {
				heading = title
			} else if line, ok = strings.CutPrefix(line, "- "); ok && !yield(heading, line) {
				return
			}
		}
	}
}
