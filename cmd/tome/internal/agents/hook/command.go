package hook

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tome/tome/shared/text/lazy"
)

var (
	// looseCommand matches from one operator to the next, in a script that does not parse.
	looseCommand = lazy.Regexp(`(?:'[^']*'|"[^"]*"|>&|[^;|&()\n])+`)
	// noCommand matches the rest of a script if it has only operators and comments.
	noCommand = lazy.Regexp(`^(?:[;|&()\s]|#.*)*$`)
	// wrapper matches what only starts the command after it.
	wrapper = lazy.Regexp(`^(?:\w+=\S*|env|time|nice|sudo|exec|command|timeout(?: -\S+)* \d\S*` +
		`|(?:npx|bunx|uvx|xvfb-run|(?:uv|poetry|pipenv|pdm|hatch|pixi|coverage) run|(?:bundle|npm|pnpm|yarn) exec)(?: -\S+)*` +
		`|(?:python[\d.]*|py)(?: -\w+)* -m) `)
	runner = lazy.Regexp(`^(?:` + strings.Join([]string{
		`(?:(?:pnpm|yarn) )?(?:jest|vitest|mocha|ava|playwright test|cypress run|karma start)`,
		`pytest|py\.test|unittest|tox|nox|rspec|phpunit|pest|ctest|gotestsum|ginkgo|bats|prove|node --test`,
		`(?:go|cargo|deno|dotnet|swift|mix|zig|zig build|dart|flutter|bazel|bazelisk|sbt|stack|cabal|lein|meson` +
			`|rails|composer|hatch|ng|php artisan|(?:python[\d.]* )?manage\.py)(?: \+\S+| -C \S+)? (?:test|nextest)`,
		`(?:npm|pnpm|yarn|bun|turbo|nx)(?: (?:--filter|--prefix|-[FCw]|workspace) \S+| -\S+)*(?: run)? (?:t|tests?(?:[:_-]\S+)?)`,
		`(?:g?make|just|task|rake|mvnw?|gradlew?)(?: \S+)*? (?:\S*:)?(?:(?:\w+[_-])?tests?(?:[:_-]\S+)?|check|verify|spec)`,
		`(?:(?:ba|z)?sh |python[\d.]* )?(?:\S*/)?(?:run[_-]?)?tests?\.(?:sh|py)`,
	}, "|") + `)(?: |$)`)
	runsNothing = lazy.Regexp(` (?:--help|-h|--version|--collect-only|--no-run|--list\w*|-list)(?: |$)`)
)

// testRun returns the words of the first run of tests in a shell command, or
// none. masked says that another command follows it, whose exit status is the
// one that gets reported.
func testRun(command string) (run []string, masked bool) {
	for _, c := range simpleCommands(command) {
		words, followed := c.words, !noCommand().MatchString(command[c.end:])
		if script := c.script(); script != "" {
			if run, masked = testRun(script); run != nil {
				return run, masked || followed
			}
		} else if line := unwrapped(words); runner().MatchString(line) && !runsNothing().MatchString(line) {
			return strings.Fields(line), followed
		}
	}
	return nil, false
}

// A simpleCommand is a program and its arguments, as they were typed.
type simpleCommand struct {
	words      []string
	redirected []string // the files that it reads or writes by redirection
	end        int      // the offset after it in its script
}

// script returns what the command has a shell run, if it does that.
func (c simpleCommand) script() string {
	if w := c.words; len(w) == 3 && slices.Contains([]string{"sh", "bash", "zsh"}, path.Base(w[0])) && strings.HasSuffix(w[1], "c") {
		return unquoted(w[2])
	}
	return ""
}

func unquoted(word string) string { return strings.Trim(word, `'"`) }

// simpleCommands returns the commands of a Bash script. A script may be cut short, or be
// PowerShell: from the statement that does not parse, it is only split at its operators.
func simpleCommands(script string) (commands []simpleCommand) {
	offset := func(p syntax.Pos) int { return min(int(p.Offset()), len(script)) }
	parsed := 0
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		if err != nil {
			rest, _, _ := strings.Cut(script[parsed:], "<<") // a here-document holds no commands
			for _, at := range looseCommand().FindAllStringIndex(rest, -1) {
				commands = append(commands, simpleCommand{words: strings.Fields(rest[at[0]:at[1]]), end: parsed + at[1]})
			}
			break
		}
		parsed = offset(statement.End())
		for node := range syntax.Preorder(statement) {
			if s, ok := node.(*syntax.Stmt); ok {
				if call, ok := s.Cmd.(*syntax.CallExpr); ok {
					c := simpleCommand{end: offset(s.End())}
					for _, word := range call.Args {
						c.words = append(c.words, script[offset(word.Pos()):offset(word.End())])
					}
					for _, r := range s.Redirs {
						if r.Op == syntax.RdrIn || r.Op == syntax.RdrOut || r.Op == syntax.AppOut {
							c.redirected = append(c.redirected, script[offset(r.Word.Pos()):offset(r.Word.End())])
						}
					}
					commands = append(commands, c)
				}
			}
		}
	}
	return commands
}

// unwrapped returns a command from its real program's name on, with no space inside a word.
func unwrapped(words []string) (line string) {
	for _, word := range words {
		line += strings.ReplaceAll(word, " ", "_") + " "
	}
	for {
		if program, rest, _ := strings.Cut(line, " "); program != "" && !strings.Contains(program, "=") {
			line = strings.TrimSuffix(path.Base(program), ".exe") + " " + rest
		}
		prefix := wrapper().FindString(line)
		if prefix == "" {
			return strings.TrimSpace(line)
		}
		line = line[len(prefix):]
	}
}
