package overview

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

// describe says in a sentence what a component is for, or is "" if nothing says so.
func (p *project) describe(c *component) string {
	if found := p.statementsOn(c); len(found) > 0 {
		return outline.Sentence(found[0].text)
	}
	return ""
}

// statementsOn returns what is said of a component, the best first: its own account, the page
// of the documentation that is named after it, and the comment of the file that leads it.
func (p *project) statementsOn(c *component) []statement {
	home := c.folder
	for c.whole && home.direct == 0 && len(home.children) == 1 && len(home.readmes) == 0 {
		home = home.children[0]
	}
	module := c.whole && p.isModule(c.path)
	for module && home.direct == 0 && len(home.readmes) == 0 { // past the folders of source sets and packages
		largest := slices.MaxFunc(home.children, func(a, b *folder) int { return a.lines - b.lines })
		if largest.lines*2 <= home.lines || len(home.children) > 1 && path.Base(largest.path) != "main" {
			break
		}
		home = largest
	}
	statements := p.packageComment(home)
	if beside := p.file(home.path + ".rs"); beside != nil { // a Rust module's own file may lie beside its folder
		statements = append(statements, p.comment(beside))
	}
	if module && home != c.folder {
		statements = append(c.descriptions(), statements...)
	}
	if home.path != "." { // the rest is about the whole project
		statements = slices.Concat(statements, home.descriptions(), home.readmes, p.pagesAbout(home))
	}
	statements = lists.Map(append(statements, p.leadComment(home)...), func(s statement) statement { return statement{Plain(s.text), s.source} })
	return slices.DeleteFunc(statements, func(s statement) bool { return !informs(outline.Sentence(s.text)) })
}

// pagesAbout returns the leads of the documents that bear a folder's name and
// open by speaking of it.
func (p *project) pagesAbout(f *folder) []statement {
	name := term(path.Base(f.path))
	if len(name) < 4 || gathers(f.path) {
		return nil
	}
	var found []statement
	for _, page := range p.pages[name] {
		opening := strings.Fields(page.About)
		if strings.Contains(term(strings.Join(opening[:min(len(opening), 4)], "")), name) {
			found = append(found, statement{page.About, page.Path})
		}
	}
	return found
}

// term reduces a name to what its spellings share, so that "item-loader" and
// "ItemLoaders" agree.
func term(name string) string {
	return strings.TrimSuffix(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name), "s")
}

// leadComment returns the purpose of a file that speaks for a folder: one that is named after
// it, or by which a library is entered, or its only one.
func (p *project) leadComment(home *folder) (found []statement) {
	var entries []*graph.File
	for dir := range graph.Upward(home.path) {
		for _, b := range p.buildsIn[dir] {
			if b.kind != buildfile.GoMod { // a Go package has no one way in
				entries = append(entries, p.libraryEntry(*b))
			}
		}
	}
	for _, f := range home.files {
		if !isSource(f) || OwnWords(f.Purpose) == "" || ofFunction().MatchString(f.Purpose) {
			continue
		}
		name := term(stem(f.Path))
		if len(name) > 2 && strings.HasSuffix(term(path.Base(home.path)), name) || slices.Contains(entries, f) || home.sources == 1 {
			found = append(found, statement{f.Purpose, f.Path})
		}
	}
	return found
}
