package overview

import (
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/internal/graph"
	"github.com/tome/tome/shared/outline"
)

// purpose returns what the project says it is for, and the file that says so.
func (p *project) purpose() (text, source string) {
	var statements []statement
	for _, dir := range []string{".", ".github", "docs"} {
		if f := p.folders[dir]; f != nil && len(statements) == 0 {
			statements = f.readme()
		}
	}
	// A project of one package may describe itself only inside it.
	for f := p.folders["."]; ; f = f.children[0] {
		statements = slices.Concat(statements, f.descriptions(), f.packageComment())
		if len(f.children) != 1 || f.direct > 0 {
			break
		}
	}
	for _, s := range statements {
		if informs(s.text) {
			return s.text, s.source
		}
	}
	return "", ""
}

// A statement is something that a file says about its folder.
type statement struct{ text, source string }

func (f *folder) readme() []statement {
	var found []statement
	for _, file := range f.files {
		if file.About != "" && stem(file.Path) == "readme" {
			found = append(found, statement{file.About, file.Path})
		}
	}
	return found
}

func (f *folder) descriptions() []statement {
	var found []statement
	for _, file := range f.files {
		if file.Facts != nil && file.Facts.Description != "" {
			found = append(found, statement{file.Facts.Description, file.Path})
		}
	}
	return found
}

func (f *folder) packageComment() []statement {
	var found []statement
	for _, file := range f.files {
		if file.About == "" || !isSource(file) {
			continue
		}
		s := statement{file.About, file.Path}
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
	for _, filler := range []string{"add your description", "bootstrapped with", "this template provides", "todo:"} {
		if strings.Contains(lower, filler) {
			return false
		}
	}
	return strings.Contains(text, " ") || len(text) > len([]rune(text)) // Chinese and Japanese have no spaces
}

// purpose describes a component: by its own account if it gives
// one, and otherwise by its most central parts.
func (c *component) purpose() string {
	home := c.folder
	for c.whole && home.direct == 0 && len(home.children) == 1 && len(home.readme()) == 0 {
		home = home.children[0]
	}
	statements := home.packageComment()
	if home.path != "." { // the rest is about the whole project
		statements = slices.Concat(statements, home.descriptions(), home.readme())
	}
	for _, s := range statements {
		if sentence := outline.Sentence(s.text); informs(sentence) {
			return sentence
		}
	}
	var parts []string
	for _, f := range c.central {
		part, _, nested := strings.Cut(strings.TrimPrefix(f.Path, home.path+"/"), "/")
		if !nested {
			part = strings.TrimSuffix(part, path.Ext(part))
		}
		if (nested || !isFront(f)) && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if len(parts) > 2 {
		holds := "Holds " + list(parts, 6) + "."
		// The file that is named after the folder speaks for much of it.
		for _, f := range home.files {
			name := stem(f.Path)
			described := informs(f.Purpose) && !strings.HasPrefix(f.Purpose, "Defines ") // not one more list
			if isSource(f) && described && len(name) > 2 && strings.HasSuffix(path.Base(home.path), name) {
				return holds + " " + path.Base(f.Path) + ": " + f.Purpose
			}
		}
		return holds
	}
	for _, f := range c.central {
		if informs(f.Purpose) {
			return f.Purpose
		}
	}
	return ""
}
