package overview

import (
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/outline"
)

// candidates returns every command that the project's files state or imply.
func (p *project) candidates() []candidate {
	var all []candidate
	homes := append([]string{"."}, p.subprojects...)
	isHome := map[string]bool{}
	for _, home := range homes {
		isHome[home] = true
	}
	for _, b := range p.builds {
		home := b.dir
		if b.kind == buildfile.MakeInclude {
			home = p.includedFrom(b)
		}
		if isHome[home] {
			all = append(all, p.commandsOf(b, home)...)
		} else if b.stack != nil {
			if workspace := p.workspaceOf(b); workspace != nil && isHome[workspace.dir] {
				all = append(all, p.memberCommands(b, workspace)...)
			}
		}
	}
	for _, home := range homes {
		all = append(all, p.frameworkCommands(home)...)
		for _, s := range p.settings(home) {
			if s.run != "" {
				command := buildfile.Command{Action: s.action, Run: p.launcher(home, s.stack) + s.run}
				all = append(all, newCandidate(command, home, s.file, configured, home))
			}
		}
	}
	for _, name := range []string{"requirements-dev.txt", "requirements.txt"} {
		if p.file(name) != nil {
			install := buildfile.Command{Action: buildfile.Setup, Run: "pip install -r " + name}
			all = append(all, newCandidate(install, ".", name, usual, "."))
		}
	}
	all = append(all, p.pythonTests(all)...)
	for i := range all {
		c := &all[i]
		if s := p.stackRunning(c.Run); p.isSide(s) {
			c.side = s
			if isHome[c.Dir] { // a guide or CI speaks of a subproject
				c.home = c.Dir
			}
		}
	}
	return all
}

// commandsOf returns those of one file, which serves the project in the folder home.
func (p *project) commandsOf(b build, home string) (all []candidate) {
	commands := b.Facts.Commands
	switch {
	case b.kind == buildfile.GoMod && p.buildIn(home, buildfile.GoWork) != nil,
		b.kind == buildfile.DotNetProject && p.buildIn(home, buildfile.Solution) != nil:
		commands = slices.DeleteFunc(slices.Clone(commands), func(c buildfile.Command) bool { return c.Action != buildfile.Run })
	case b.kind == buildfile.Gradle:
		commands = slices.Concat(commands, p.gradleTasks(b, ""))
	}
	for _, c := range commands {
		dir := path.Join(home, c.Dir)
		if p.folders[dir] == nil || b.kind == buildfile.Guide && p.lacksScript(dir, c.Run) {
			continue
		}
		rank := b.priority()
		if rank != documented && rank != automated {
			// An Android project's "build" and "test" cover every variant, so what its CI runs is better.
			if p.android && b.stack == jvm && (c.Action == buildfile.Build || c.Action == buildfile.Test) {
				c.Run, rank = strings.Replace(c.Run, "gradle build", "gradle assembleDebug", 1), fallback
			}
			c.Run = p.adapt(c.Run, b, home)
		}
		switch {
		case rank == usual && c.Action == buildfile.Setup: // nothing works before it
			rank = script
		case rank == automated && strings.Contains(c.Run, ".slnf"): // the part of a solution that builds anywhere
			rank = documented
		}
		all = append(all, newCandidate(c, dir, b.Path, rank, home))
	}
	return all
}

// lacksScript reports whether a line runs a script of npm that a folder does not have. A guide may speak of another folder, or of its reader's project.
func (p *project) lacksScript(dir, line string) bool {
	script, ok := strings.CutPrefix(strings.Replace(line, "npm start", "npm run start", 1), "npm run ")
	if !ok {
		return false
	}
	manifest := p.file(path.Join(dir, "package.json"))
	if manifest == nil || manifest.Facts == nil || strings.Contains(script, " ") { // a flag may name a workspace
		return manifest == nil
	}
	return !slices.ContainsFunc(manifest.Facts.Commands, func(c buildfile.Command) bool { return strings.HasSuffix(c.Run, " "+script) })
}

func newCandidate(c buildfile.Command, dir, source string, s priority, home string) candidate {
	if dir == "." {
		dir = ""
	}
	return candidate{Command: client.Command{Kind: string(c.Action), Run: c.Run, Dir: dir, Source: source}, priority: s, home: home}
}

// pythonTests stands in for a Python project that has tests and names no runner.
func (p *project) pythonTests(others []candidate) []candidate {
	if slices.ContainsFunc(others, func(c candidate) bool { return c.Kind == string(buildfile.Test) }) {
		return nil
	}
	for i := range p.files {
		if f := &p.files[i]; f.Role == outline.Test && f.Language == outline.Python {
			test := buildfile.Command{Action: buildfile.Test, Run: p.launcher(".", python) + "pytest"}
			return []candidate{newCandidate(test, ".", f.Path, usual, ".")}
		}
	}
	return nil
}

// includedFrom returns the folder of a Makefile that includes part, or "".
func (p *project) includedFrom(part build) string {
	for _, b := range p.builds {
		if b.kind == buildfile.Make && slices.ContainsFunc(b.Facts.Extends, func(name string) bool { return path.Join(b.dir, name) == part.Path }) {
			return b.dir
		}
	}
	return ""
}
