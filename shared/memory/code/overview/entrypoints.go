package overview

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

// entryPoints lists programs and then libraries, the declared ones first.
func (p *project) entryPoints() []client.EntryPoint {
	var programs, libraries []client.EntryPoint
	seen := map[string]bool{}
	add := func(to *[]client.EntryPoint, kind, file, detail string) {
		if !seen[file] {
			seen[file] = true
			*to = append(*to, client.EntryPoint{Path: file, Kind: kind, Detail: detail})
		}
	}
	for _, dir := range append([]string{"."}, p.subprojects...) {
		for _, entry := range p.frameworkEntries(dir) {
			if p.has(dir, entry[0]) {
				add(&programs, "program", path.Join(dir, entry[0]), entry[1])
			}
		}
	}
	for _, b := range p.builds {
		for _, entry := range b.Facts.Entries {
			if entry.Program == "" {
				continue
			}
			if file, detail := p.program(b, entry); file != "" {
				add(&programs, "program", file, detail)
			}
		}
		if file := p.libraryEntry(b); file != nil && !isTooling(b.dir) {
			add(&libraries, "library", file.Path, b.Facts.Name)
		}
	}
	for _, f := range p.programs(len(programs)+len(libraries) > 0) {
		detail := OwnWords(f.Purpose)
		if f.Language == outline.Go { // its purpose may be that of a helper in it
			detail = ""
			if dir := graph.Dir(f.Path); dir != "." {
				detail = "The " + path.Base(dir) + " command"
			}
			if comments := p.packageComment(p.folders[graph.Dir(f.Path)]); len(comments) > 0 {
				detail = outline.Sentence(comments[0].text)
			}
		}
		add(&programs, "program", f.Path, detail)
	}
	return lists.NonNil(slices.Concat(programs, libraries))
}

// program returns the file where a manifest's program starts, or "", and what to call it.
func (p *project) program(b build, entry buildfile.Entry) (file, detail string) {
	switch b.kind {
	case buildfile.AndroidManifest:
		return p.folders[b.dir].class(entry.Target), "The activity that the app opens with"
	case buildfile.Gradle:
		return p.folders[b.dir].class(entry.Target), "The application's main class"
	case buildfile.DotNetProject:
		return p.graph.Entry(b.Path, entry), "Starts " + strings.TrimSuffix(path.Base(b.Path), path.Ext(b.Path))
	}
	return p.graph.Entry(b.Path, entry), "The " + entry.Program + " command"
}

// class returns the source file in or below f that a JVM class's name, whole or from a dot on, stands for, or "".
func (f *folder) class(name string) string {
	ending := "/" + strings.ReplaceAll(strings.TrimPrefix(name, "."), ".", "/")
	for _, file := range f.files {
		if own := "/" + strings.TrimSuffix(file.Path, path.Ext(file.Path)); isSource(file) &&
			(strings.HasSuffix(own, ending) || strings.HasSuffix(own+"Kt", ending)) {
			return file.Path
		}
	}
	for _, child := range f.children {
		if file := child.class(name); file != "" {
			return file
		}
	}
	return ""
}

// libraryEntry returns the file by which the library of a manifest is entered.
func (p *project) libraryEntry(b build) *graph.File {
	for _, entry := range b.Facts.Entries {
		if f := p.file(p.graph.Entry(b.Path, entry)); entry.Program == "" && f != nil && isSource(f) {
			return f
		}
	}
	if b.Facts.Name == "" {
		return nil
	}
	switch b.kind {
	case buildfile.PyProject, buildfile.SetupPy, buildfile.SetupCfg:
		module := strings.ReplaceAll(strings.ToLower(b.Facts.Name), "-", "_")
		return p.file(p.graph.Entry(b.Path, buildfile.Entry{Target: module}))
	case buildfile.GoMod:
		var longest *graph.File
		for _, f := range p.folders[b.dir].files {
			if f.Language != outline.Go || !isSource(f) || f.Package == "main" {
				continue
			}
			if stem(f.Path) == f.Package {
				return f
			}
			if longest == nil || f.Lines > longest.Lines {
				longest = f
			}
		}
		return longest
	}
	return nil
}

// programs finds the files that can be run and are not the project's own
// tooling, the shallowest and then the largest first. Many a module can be run
// for a quick check, so where entry points are declared, a script must also be
// named like a program.
func (p *project) programs(declared bool) []*graph.File {
	var found []*graph.File
	for i := range p.files {
		f := &p.files[i]
		if !isSource(f) {
			continue
		}
		name := stem(f.Path)
		if name == "" || !f.Main && name != "__main__" || isTooling(graph.Dir(f.Path)) || strings.HasSuffix(name, "fixture") {
			continue
		}
		dir := graph.Dir(f.Path)
		named := slices.Contains([]string{"main", "__main__", "cli", "app", "server", "manage"}, name) || path.Base(dir) == "bin"
		switch f.Language {
		case outline.Go:
			helper := declared && strings.Contains("/"+dir+"/", "/internal/") && !strings.Contains("/"+dir, "/cmd/")
			named = p.folders[dir].isProgram() && !isGenerator(name) && !helper
		case outline.Python, outline.JavaScript, outline.TypeScript:
			named = named || !declared
		case "ruby", "php", "shell":
			named = named && !p.auxiliary(dir)
		case outline.Java, outline.Rust, outline.C, outline.CPP, "kotlin", "csharp", "swift":
			named = p.folders[dir].isProgram()
		}
		if named {
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, func(a, b *graph.File) int {
		x, y := p.folders[graph.Dir(a.Path)], p.folders[graph.Dir(b.Path)]
		return cmp.Or(depth(x.path)-depth(y.path), y.lines-x.lines)
	})
	return found
}

func isGenerator(name string) bool {
	return name == "gen" || strings.HasPrefix(name, "gen_") || strings.HasSuffix(name, "_gen") ||
		strings.HasPrefix(name, "generat") || strings.HasPrefix(name, "mk")
}

// isTooling reports whether a folder serves the work on a project and not its users.
func isTooling(dir string) bool {
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		if strings.HasPrefix(name, "_") || isGenerator(name) ||
			slices.Contains([]string{"scripts", "script", "tools", "hack", "contrib", "extras", "bench", "benchmarks"}, name) {
			return true
		}
	}
	return false
}
