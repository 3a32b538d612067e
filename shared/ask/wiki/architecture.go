package wiki

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/wikipage"
)

func (b builder) architecture() draft {
	from := b.architecturePath
	d := draft{path: from, topic: "What this project is, and how its parts fit together", lead: text(b.Purpose), Matter: wikipage.Matter{
		Kind: wikipage.Architecture, Title: "Architecture", RestsOn: b.restsOn(wikipage.ProjectKey),
		Description: "What the project is, how its parts fit together, and how to work on it.",
	}}
	if b.Purpose != "" {
		d.evidence = []evidence{{name: "the project's description", text: b.Purpose, target: b.fileTarget(b.PurposeSource)}}
	}
	for _, c := range b.Components {
		about := prose.Join(" ", c.Purpose, labelled("It uses", c.Uses()...))
		d.evidence = append(d.evidence, evidence{name: componentName(c.Path), text: about, target: b.componentPaths[b.code.ByFolder[c.Path]]})
	}
	d.body = blocks(
		prose.Join(" ", labelled("Written in", text(strings.Join(b.code.Languages, ", "))), labelled("Built on", text(strings.Join(b.Frameworks, ", ")))),
		section("Components", diagram(b.Components), bullets(b.componentList(from))),
		section("Where it starts", bullets(lists.Map(wikipage.SortedEntries(b.EntryPoints), func(e client.EntryPoint) string { return b.entryPoint(from, e) }))),
		section("Working on it", bullets(lists.Map(b.Commands, func(c client.Command) string {
			line := capitalized(c.Kind) + ": " + code(c.Run)
			if c.Dir != "" {
				line += " in " + code(c.Dir)
			}
			return line + ", from " + b.fileLink(from, c.Source)
		})), seeAll(len(b.OtherCommands), "more commands")),
		section("Conventions", bullets(lists.Map(b.code.Conventions, text))),
		section("Libraries", prose.Join(" ", labelled("The libraries that it uses most are", lists.Map(wikipage.Sorted(b.Dependencies), code)...),
			seeAll(len(b.OtherDependencies), "the others"))),
	)
	return d
}

func (b builder) entryPoint(from string, e client.EntryPoint) string {
	return prose.Join(": ", b.fileLink(from, e.Path)+" ("+e.Kind+")", text(e.Detail))
}

// componentList has an item for each component of the summary, with the pages of the folders within it.
// It leaves out one that is on the page of a folder above, so that each page is named once.
func (b builder) componentList(from string) []string {
	purposes, within := map[string]string{}, map[string][]string{}
	for _, c := range b.AllComponents() {
		if page, ok := b.code.ByFolder[c.Path]; !ok || page == c.Path {
			purposes[c.Path] = c.Purpose
		}
	}
	above := func(dir string) string {
		for ; dir != "."; dir = path.Dir(dir) {
			if _, ok := purposes[dir]; ok {
				break
			}
		}
		return dir
	}
	for _, g := range b.guides.Guides {
		if top := above(g.Path); top == g.Path || top == "." {
			purposes[g.Path] = g.Purpose
		} else {
			within[top] = append(within[top], link(from, text(strings.TrimPrefix(g.Path, top+"/")), b.componentPaths[g.Path]))
		}
	}
	return lists.Map(slices.Sorted(maps.Keys(purposes)), func(dir string) string {
		return prose.Join("\n  - ", prose.Join(": ", "**"+b.componentLink(from, dir)+"**", text(purposes[dir])), strings.Join(within[dir], ", "))
	})
}

// seeAll says where the rest of a list is, if there is any. It gives no count, which any change would move.
func seeAll(left int, what string) string {
	if left == 0 {
		return ""
	}
	return "`tome recall-project --verbose` lists " + what + "."
}

func capitalized(word string) string {
	return strings.ToUpper(word[:min(1, len(word))]) + word[min(1, len(word)):]
}

func diagram(components []client.Component) string {
	if len(components) == 0 {
		return ""
	}
	ids, lines := map[string]int{}, []string{"```mermaid", "flowchart LR"}
	for i, c := range components {
		ids[c.Path] = i
		lines = append(lines, fmt.Sprintf(`  c%d["%s"]`, i, mermaidText(componentName(c.Path))))
	}
	for i, c := range components {
		for _, used := range wikipage.MainUses(c) {
			lines = append(lines, fmt.Sprintf("  c%d --> c%d", i, ids[used]))
		}
	}
	return blocks(strings.Join(append(lines, "```"), "\n"), "Arrows point from a component to those that it uses most, three at most.")
}

// mermaidText writes as an entity each character that Mermaid might act on.
func mermaidText(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" /.-", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
