package impact

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
)

// A comment on GitHub holds 65,536 characters. These keep one well within that.
const (
	sectionBytes = 6000
	spanBytes    = 600
	openRows     = 10 // a longer list is folded
)

// Markdown writes a reply as a comment for a pull request. Whatever came from the repository or from a memory is
// in a code span, where it can neither be markup nor mention anyone. Ask with Shared set: a personal memory is left out.
func Markdown(r client.Impact) string {
	var m comment
	m.WriteString("### Impact\n\n" + Summary(r) + "\n")
	broken := min(r.Totals.Broken, len(r.Files))
	m.section("Still uses what is removed", r.Totals.Broken, false, lists.Map(r.Files[:broken], dependentRow))
	memories := slices.DeleteFunc(slices.Clone(r.Memories), func(b client.Bearing) bool { return b.Scope.Person != "" || b.Type == client.Note })
	m.section("Decisions, rules and lessons", r.Totals.Memories-len(r.Memories)+len(memories), false, lists.Map(memories, memoryRow))
	m.section("Depends on it", r.Totals.Files-r.Totals.Broken, len(r.Files)-broken > openRows, lists.Map(r.Files[broken:], dependentRow))
	m.section("Tests to run", r.Totals.Tests, len(r.Tests) > openRows, lists.Map(r.Tests, span))
	m.section("May depend on it", r.Totals.Possible, true, lists.Map(r.Possible, dependentRow))
	m.section("Not known", len(r.NotKnown), false, lists.Map(r.NotKnown, span))
	m.section("Changed", r.Totals.Subjects, true, lists.Map(r.Subjects, span))
	m.section("Removed", r.Totals.Removed, true, lists.Map(r.Removed, span))
	m.section("Changed only in comments, layout or imports", r.Totals.Trivial, true, lists.Map(r.Trivial, span))
	at := commit(", at ", r.Commit)
	if r.Dirty {
		at += " with uncommitted changes"
	}
	fmt.Fprintf(&m, "\n<sub>By Tome, up to %s away%s%s.</sub>\n", prose.Count(r.Depth, "use"), commit(", since ", r.Base), at)
	return m.String()
}

// Summary says in a sentence or two how much a reply found. It holds no text of the repository.
func Summary(r client.Impact) string {
	switch none := r.Totals.Subjects+r.Totals.Removed == 0; {
	case none && len(r.NotKnown) > 0:
		return "No code that Tome reads has changed."
	case none && r.Totals.Trivial == 0:
		return "Nothing has changed."
	case none:
		return "Only comments, layout or imports have changed."
	}
	files, tests := prose.Count(r.Totals.Files, "file")+" depend on it", prose.Count(r.Totals.Tests, "test file")+" to run"
	switch {
	case r.Totals.Files == 1:
		files = "1 file depends on it"
	case r.Totals.Files == 0 && r.Totals.Possible > 0:
		files = prose.Count(r.Totals.Possible, "file") + " may depend on it"
	case r.Totals.Files == 0 && len(r.NotKnown) > 0:
		files = "What depends on it is not known"
	case r.Totals.Files == 0 && r.Totals.Tests > 0:
		files = "No indexed code but tests depends on it"
	case r.Totals.Files == 0:
		files = "No indexed code depends on it"
	}
	if r.Totals.Broken > 0 {
		files += fmt.Sprintf(", %d of them on something that is removed", r.Totals.Broken)
	}
	if r.Totals.Tests == 0 {
		tests = "No test is known to cover it"
	}
	return files + ". " + tests + "."
}

type comment struct{ strings.Builder }

// section writes as many rows as fit, and counts the rest of a total.
func (m *comment) section(title string, total int, folded bool, rows []string) {
	if len(rows) == 0 {
		return
	}
	if folded {
		fmt.Fprintf(m, "\n<details><summary>%s (%d)</summary>\n\n", title, total)
		defer m.WriteString("\n</details>\n")
	} else {
		fmt.Fprintf(m, "\n**%s**\n\n", title)
	}
	end := m.Len() + sectionBytes
	for _, row := range rows {
		if m.Len()+len(row) > end {
			break
		}
		m.WriteString("- " + row + "\n")
		total--
	}
	if total > 0 {
		fmt.Fprintf(m, "- and %d more\n", total)
	}
}

func dependentRow(d client.Dependent) string { return span(Place(d)) + ": " + span(d.Why) }

// Place names a dependent as an editor opens it.
func Place(d client.Dependent) string {
	if d.Line == 0 {
		return d.Path
	}
	return fmt.Sprintf("%s:%d", d.Path, d.Line)
}

func memoryRow(b client.Bearing) string {
	about := []string{b.ID, b.Why}
	if len(b.ConflictsWith) > 0 {
		about = append(about, "conflicts with "+strings.Join(b.ConflictsWith, ", "))
	}
	if b.Author == "repository" {
		about[0] = b.SourceRef
	}
	row := span(b.Text) + " (" + span(strings.Join(about, "; ")) + ")"
	if b.Unreviewed {
		row += " **unreviewed: this branch adds it**"
	}
	if b.NeedsReview {
		row += " **needs review**"
	}
	return row
}

func commit(label, hash string) string {
	if hash == "" {
		return ""
	}
	return label + span(fmt.Sprintf("%.7s", hash))
}

// span returns a code span of one line, which the text cannot close.
func span(text string) string {
	text = prose.Clip(prose.OneLine(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)), spanBytes)
	return prose.CodeSpan(text)
}
