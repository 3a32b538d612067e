package wiki

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/wikipage"
)

// The sections that a build reads back.
const (
	applyingHeading = "Decisions and lessons"
	changesHeading  = "What changed lately"
)

const (
	mostUsers   = 6 // of one symbol
	mostTests   = 12
	mostImports = 30
)

// scripts are the languages in which a package has a name for each of its ways in.
var scripts = []outline.Language{outline.JavaScript, outline.TypeScript, outline.TSX}

// A componentPage drafts the page of one guide. A section with nothing to say is left out.
type componentPage struct {
	builder
	guide client.Guide
	from  string
}

func (b builder) component(g client.Guide) (draft, error) {
	p := componentPage{b, g, b.componentPaths[g.Path]}
	d := draft{
		path: p.from, topic: "What the component " + componentName(g.Path) + " does, and where to start reading it",
		Matter: wikipage.Matter{Kind: wikipage.Component, Title: componentName(g.Path), Subject: oneLine(g.Path), Description: oneLine(g.Purpose)},
	}
	if g.About != "" {
		d.lead = text(g.About) + " (" + p.local(g.Source) + ")"
	}
	// A model is asked about the main components alone, as there may be hundreds of pages.
	if slices.ContainsFunc(b.Components, func(c client.Component) bool { return b.code.ByFolder[c.Path] == g.Path }) {
		d.evidence = p.evidence()
	}
	files := lists.Map(g.Symbols, func(s client.UsedSymbol) string { return wikipage.FilePrefix + s.Path })
	d.RestsOn = b.restsOn(append(files, wikipage.ComponentPrefix+g.Path)...)
	d.RestsOn[wikipage.ApplyingPrefix+g.Path] = wikipage.AllListed
	entries, err := b.entries(p.from, b.code.Applying(g.Path, b.all))
	home, folders := g.Path, p.folders()
	if len(g.Folders) == 1 && (g.Purpose != "" || g.Folders[0].Purpose == "") { // such as a crate's src
		home, folders = g.Folders[0].Path, ""
	}
	where := labelled("The code is in", p.fileLink(p.from, home))
	if home == "." {
		where = ""
	}
	d.body = blocks(
		prose.Join(" ", where, labelled("It is used by", b.componentLinks(p.from, g.UsedBy)...), labelled("It uses", b.componentLinks(p.from, g.Uses)...)),
		section("The way in", bullets(p.waysIn())),
		section("Most used", bullets(lists.Map(g.Symbols, p.symbol))),
		section(applyingHeading, d.list(entries)),
		section("Folders", folders),
		section("Files", p.files()),
		section("Tests", p.tests()),
	)
	d.closing = section(changesHeading, bullets(p.changes()))
	return d, err
}

// local links to a file or a folder by its path within the component.
func (p componentPage) local(file string) string {
	return link(p.from, code(strings.TrimPrefix(file, p.guide.Path+"/")), p.fileTarget(file))
}

func (p componentPage) described(d client.Described) string {
	return prose.Join(": ", p.local(d.Path), text(d.Purpose))
}

func (p componentPage) evidence() (all []evidence) {
	add := func(file, said string) {
		if said != "" {
			all = append(all, evidence{name: "`" + file + "`", text: said, target: p.fileTarget(file)})
		}
	}
	add(p.guide.Source, p.guide.About)
	for _, s := range p.guide.Symbols {
		add(s.Path, prose.Join(": ", "`"+s.Symbol+"`", s.Doc))
	}
	for _, f := range slices.Concat(p.guide.Files, p.guide.Folders) {
		add(f.Path, f.Purpose)
	}
	return all
}

func (p componentPage) waysIn() []string {
	var lines, imports []string
	for _, e := range p.guide.Starts {
		if e.Kind == "library" && e.Detail != "" && slices.Contains(scripts, outline.Detect(e.Path)) {
			imports = append(imports, link(p.from, code(e.Detail), p.fileTarget(e.Path)))
		} else {
			lines = append(lines, p.local(e.Path)+" is where the "+e.Kind+" starts.")
		}
	}
	if len(imports) > 0 {
		lines = append(lines, labelled("Import it as", first(imports, mostImports)...))
	}
	for _, w := range p.guide.WaysIn {
		chain := strings.Join(lists.Map(w.Files, func(file string) string { return p.fileLink(p.from, file) }), " → ")
		if w.To.Symbol == "" {
			lines = append(lines, chain+", which imports it")
		} else {
			lines = append(lines, chain+" → "+code(w.To.Symbol)+" in "+p.local(w.To.Path))
		}
	}
	return lines
}

func (p componentPage) symbol(s client.UsedSymbol) string {
	users := labelled("Used in", first(lists.Map(s.UsedIn, p.local), mostUsers)...)
	if len(p.guide.UsedBy) > 1 { // the page has named an only one
		users += labelled("Used by", first(p.componentLinks(p.from, s.UsedBy), mostUsers)...)
	}
	return prose.Join("\n  - ", prose.Join(": ", "**"+code(s.Symbol)+"** in "+p.local(s.Path), text(s.Doc)), users)
}

// folders names every one but the component's own. Those of which nothing is said share a line.
func (p componentPage) folders() string {
	bare := strings.NewReplacer("`", "", ".", "").Replace
	var said, others []string
	for _, f := range p.guide.Folders {
		switch {
		case f.Path == p.guide.Path:
		case f.Purpose == "" || bare(f.Purpose) == bare(p.guide.Purpose):
			others = append(others, p.local(f.Path))
		default:
			said = append(said, p.described(f))
		}
	}
	if len(others) > 0 {
		said = append(said, strings.Join(others, ", "))
	}
	return bullets(said)
}

func (p componentPage) files() string {
	lines := lists.Map(p.guide.Files, p.described)
	if p.guide.MoreFiles {
		lines = append(lines, "and smaller ones")
	}
	return bullets(lines)
}

func (p componentPage) tests() string {
	g := p.guide
	if g.TestCommand == "" {
		where := labelled("See", first(lists.Map(g.Tests, p.local), mostTests)...)
		if where == "" {
			return ""
		}
		return where + " The " + link(p.from, "architecture", p.architecturePath) + " lists the project's commands."
	}
	// The command may name them, or they may lie beside the code.
	apart := slices.DeleteFunc(slices.Clone(g.Tests), func(test string) bool {
		return strings.Contains(g.TestCommand, path.Base(test)) || p.code.ByFolder[path.Dir(test)] == g.Path
	})
	return blocks("Run "+code(g.TestCommand)+".", labelled("See", first(lists.Map(apart, p.local), mostTests)...))
}

// changes lists the latest commits. Where this clone's history ends too soon, the page's earlier lines stay.
func (p componentPage) changes() []string {
	var lines []string
	for i, c := range p.guide.Changes {
		if !slices.ContainsFunc(p.guide.Changes[:i], func(later client.Commit) bool { return later.Subject == c.Subject }) { // a backport
			lines = append(lines, c.At.UTC().Format(time.DateOnly)+": "+text(c.Subject)+" ("+code(c.Commit[:min(len(c.Commit), 8)])+")")
		}
	}
	for heading, old := range items(p.pages[p.from]) {
		if heading == changesHeading && !p.guides.Complete && len(lines) < client.GuideChanges && !slices.Contains(lines, old) {
			lines = append(lines, old)
		}
	}
	return lines
}
