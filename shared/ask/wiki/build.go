package wiki

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/wikipage"
)

// A builder drafts the pages about a project.
type builder struct {
	*operation
	*project
	architecturePath string
	componentPaths   map[string]string // the page of each component
}

// Build writes the pages on the architecture, on each component and on the
// decisions that hold for everyone, and removes those of components that are gone.
func (w *Wiki) Build(ctx context.Context) (Report, error) {
	op, err := w.begin()
	if err != nil {
		return Report{}, err
	}
	p, err := w.loadProject(ctx)
	if err != nil {
		return Report{}, err
	}
	if p.digests[wikipage.ProjectKey] == "" {
		return Report{}, client.Errorf(client.CodeNotIndexed, "nothing is indexed to build a wiki from; `tome refresh` reads the repository")
	}
	b := builder{op, p, op.pathFor(wikipage.Architecture, "", ".", "architecture"), map[string]string{}}
	for _, c := range p.Components {
		b.componentPaths[c.Path] = op.pathFor(wikipage.Component, oneLine(c.Path), "components", componentName(c.Path))
	}
	decisions, err := b.decisionsPage()
	if err != nil {
		return Report{}, err
	}
	drafts := []draft{b.architecture(), decisions}
	for _, c := range p.Components {
		d, err := b.component(ctx, c)
		if err != nil {
			return Report{}, err
		}
		drafts = append(drafts, d)
	}
	if err := op.replace(ctx, drafts, wikipage.Component); err != nil {
		return Report{}, err
	}
	return op.finish(ctx, "build")
}

func componentName(path string) string {
	if path == "." {
		return "top level"
	}
	return oneLine(path)
}

func (b builder) componentLink(from, component string) string {
	return link(from, text(componentName(component)), b.componentPaths[component])
}

func (b builder) componentLinks(from string, components []string) string {
	return strings.Join(lists.Map(wikipage.Sorted(components), func(c string) string { return b.componentLink(from, c) }), ", ")
}

func (b builder) fileLink(from, file string) string {
	return link(from, code(file), b.fileTarget(file))
}

func labelled(label, list string) string {
	if list == "" {
		return ""
	}
	return label + " " + list + "."
}

func (b builder) architecture() draft {
	from := b.architecturePath
	d := draft{path: from, topic: "What this project is, and how its parts fit together", lead: text(b.Purpose), Matter: wikipage.Matter{
		Kind: wikipage.Architecture, Title: "Architecture", RestsOn: b.restsOn(wikipage.ProjectKey),
		Description: "What the project is, how its parts fit together, and how to work on it.",
	}}
	if b.Purpose != "" {
		d.evidence = []evidence{{name: "the project's description", text: b.Purpose, target: b.fileTarget(b.PurposeSource)}}
	}
	users := map[string][]string{}
	for _, c := range b.AllComponents() {
		for _, used := range c.Uses() {
			users[used] = append(users[used], c.Path)
		}
	}
	part := func(c client.Component) string {
		usedBy := lists.Map(wikipage.Sorted(users[c.Path]), func(user string) string { return b.componentLink(from, user) })
		named := prose.Join(": ", "**"+b.componentLink(from, c.Path)+"**", text(c.Purpose))
		return prose.Join("\n  - ", named, labelled("Used by", strings.Join(first(usedBy, 6), ", ")))
	}
	for _, c := range b.Components {
		about := prose.Join(" ", c.Purpose, labelled("It uses", strings.Join(c.Uses(), ", ")))
		d.evidence = append(d.evidence, evidence{name: componentName(c.Path), text: about, target: b.componentPaths[c.Path]})
	}
	d.body = blocks(
		prose.Join(" ", labelled("Written in", text(strings.Join(b.code.Languages, ", "))), labelled("Built on", text(strings.Join(b.Frameworks, ", "))),
			labelled("The libraries that it uses most are", strings.Join(lists.Map(wikipage.Sorted(b.Dependencies), code), ", ")),
			seeAll(len(b.OtherDependencies), "the others")),
		section("Components", diagram(b.Components), bullets(lists.Map(b.Components, part))),
		section("Lesser components", bullets(lists.Map(b.OtherComponents, part))),
		section("Where it starts", bullets(lists.Map(b.EntryPoints, func(e client.EntryPoint) string {
			return prose.Join(": ", b.fileLink(from, e.Path)+" ("+e.Kind+")", text(e.Detail))
		}))),
		section("Working on it", bullets(lists.Map(b.Commands, func(c client.Command) string {
			line := capitalized(c.Kind) + ": " + code(c.Run)
			if c.Dir != "" {
				line += " in " + code(c.Dir)
			}
			return line + ", from " + b.fileLink(from, c.Source)
		})), seeAll(len(b.OtherCommands), "more commands")),
		section("Conventions", bullets(lists.Map(b.code.Conventions, text))),
	)
	return d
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
