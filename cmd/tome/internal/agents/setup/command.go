package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

// A command is a program and its arguments.
type command struct {
	Program string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

// command returns a call of tome. A shared file names it plainly if it can. A
// private one has its path, as programs that a desktop starts have a short PATH.
func (r *run) command(shared bool, args ...string) command {
	c := command{Program: r.Executable, Args: slices.Concat(args, r.Flags)}
	switch path, err := r.LookPath("tome"); {
	case err == nil && shared:
		c.Program = "tome"
	case err == nil && sameFile(path, r.Executable):
		c.Program = path // a package manager's link outlives the version behind it
	case shared:
		r.advise("tome is not on PATH, so these files hold its path on this machine. Before you commit them, put it on PATH and run 'tome setup' again.")
	}
	return c
}

// String returns the command as a POSIX shell reads it.
func (c command) String() string {
	words := []string{quote(c.Program)}
	for _, arg := range c.Args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}

func quote(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

const shellWord = `(?:[\w@%+:,./-]|'[^']*'|\\')+`

var (
	plainWord   = lazy.Regexp(`^[\w@%+:,./-]+$`)
	tomeName    = lazy.Regexp(`^tome(?:[-_.][\w.-]*)?$`)
	hookCommand = lazy.Regexp(`^(` + shellWord + `) hook \w+(?: ` + shellWord + `)*(?: \|\| true)?$`)
	shShebang   = lazy.Regexp(`^#! *(?:\S*/env +(?:-S +)?|\S*/)(?:ba|da|k|z|a)?sh(?:[ \t].*)?\n`)
	tomeBlock   = lazy.Regexp(`(?ms)^` + blockStart + `.*?^` + blockEnd + `(?:\r?\n|\z)`)
)

// isTome reports whether a program is this one, or is named like it.
func (r *run) isTome(program string) bool {
	return program == r.Executable || tomeName().MatchString(filepath.Base(program))
}

// isServer tells an entry that setup may change from another of the same name.
func (r *run) isServer(c command) bool { return r.isTome(c.Program) && slices.Contains(c.Args, "mcp") }

// isHook reports whether a shell command runs "tome hook" and nothing else.
func (r *run) isHook(line string) bool { return hookProgram(line) != "" && r.isTome(hookProgram(line)) }

// hookProgram returns the program of a shell command that has the form of a hook, or "".
func hookProgram(line string) string {
	if match := hookCommand().FindStringSubmatch(line); match != nil {
		return strings.NewReplacer(`\'`, "'", "'", "").Replace(match[1])
	}
	return ""
}
