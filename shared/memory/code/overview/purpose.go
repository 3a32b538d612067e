package overview

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/outline"
)

// purpose returns what the project says it is for, and the file that says so.
func (p *project) purpose() (text, source string) {
	var statements []statement
	for _, dir := range []string{".", ".github", "docs"} {
		if f := p.folders[dir]; f != nil && len(statements) == 0 {
			statements = f.readmes
		}
	}
	// A project of one package may describe itself only inside it.
	for f := p.folders["."]; ; f = f.children[0] {
		statements = slices.Concat(statements, f.descriptions(), p.packageComment(f))
		if len(f.children) != 1 || f.direct > 0 {
			break
		}
	}
	for _, s := range statements {
		if text := Plain(s.text); informs(text) && !strings.HasSuffix(text, "?") {
			return withoutLeadIn(text), s.source
		}
	}
	return "", ""
}

// withoutLeadIn ends a text that leads into a list or an example, as "… a backend that includes:" does.
func withoutLeadIn(text string) string {
	text, leads := strings.CutSuffix(text, ":")
	if !leads {
		return text
	}
	const shortClause = 24
	if i := max(strings.LastIndex(text, " that "), strings.LastIndex(text, " which ")); i > 0 && len(text)-i < shortClause {
		text = strings.TrimSuffix(text[:i], ",")
	} else if i := strings.LastIndex(text, ". "); i > 0 {
		text = text[:i]
	}
	return text + "."
}

// A statement is something that a file says about its folder.
type statement struct{ text, source string }

// IsReadme reports whether a path has the name of a README.
func IsReadme(file string) bool { return stem(file) == "readme" }

func (f *folder) descriptions() []statement {
	var found []statement
	for _, file := range f.files {
		if file.Facts != nil && file.Facts.Description != "" {
			found = append(found, statement{file.Facts.Description, file.Path})
		}
	}
	return found
}

// comment returns a source file's opening paragraph, or that of the document which it includes in its place.
func (p *project) comment(f *graph.File) statement {
	name, included := strings.CutPrefix(f.About, `include_str!("`)
	if !included {
		return statement{f.About, f.Path}
	}
	if doc := p.file(path.Join(graph.Dir(f.Path), strings.TrimSuffix(name, `")`))); doc != nil {
		return statement{doc.About, doc.Path}
	}
	return statement{}
}

func (p *project) packageComment(f *folder) []statement {
	var found []statement
	for _, file := range f.files {
		if file.About == "" || !isSource(file) {
			continue
		}
		s := p.comment(file)
		switch name := stem(file.Path); {
		case file.Language != outline.Go:
			if isFront(file) || name == "package-info" {
				found = append(found, s)
			}
		case file.Package == "main":
			if f.isProgram() && (name == "doc" || file.Main) {
				found = append(found, s)
			}
		case strings.HasPrefix(file.About, "Package "):
			found = slices.Insert(found, 0, s)
		case name == "doc" || name == file.Package:
			found = append(found, s)
		}
	}
	return found
}

// isProgram reports whether the folder's Go files, if any, are a command.
func (f *folder) isProgram() bool {
	return !slices.ContainsFunc(f.files, func(file *graph.File) bool {
		return file.Language == outline.Go && isSource(file) && file.Package != "main"
	})
}

// isFront reports whether a file stands for its folder when that is imported.
func isFront(f *graph.File) bool {
	name := stem(f.Path)
	return name == "__init__" || name == "index" || f.Language == outline.Rust && (name == "lib" || name == "mod" || name == "main")
}

// informs rejects a bare name and the text that project templates leave behind.
func informs(text string) bool {
	lower := strings.ToLower(text)
	for _, filler := range []string{"add your description", "bootstrapped with", "this template provides", "todo:", "following license",
		"this readme would normally", "laravel is a web application framework", "skeleton application for the laravel"} {
		if strings.Contains(lower, filler) {
			return false
		}
	}
	return strings.Contains(text, " ") || len(text) > utf8.RuneCountInString(text) // Chinese and Japanese have no spaces
}
