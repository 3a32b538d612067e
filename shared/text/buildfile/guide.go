package buildfile

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

var endsWithClone = lazy.Regexp(`git clone .*[/ ]([\w.-]+?)(?:\.git)?\s*$`)

// readGuide takes commands from the fenced and the indented blocks of a
// document in Markdown, reStructuredText or plain text.
func readGuide(text string) Facts {
	var facts Facts
	var block strings.Builder
	fenced, shell := false, false
	clone := "" // the folder that an earlier block's last line cloned into
	flush := func() {
		script := block.String()
		if script == "" {
			return
		} else if clone != "" && strings.Contains(script, "cd "+clone) {
			script = "git clone\n" + script
		}
		if m := endsWithClone().FindStringSubmatch(script); m != nil {
			clone = m[1]
		} else {
			clone = ""
		}
		facts.Commands = shellCommands(facts.Commands, script, "")
		block.Reset()
	}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(trimmed, "```"):
			flush()
			fenced = !fenced
			language := strings.ToLower(strings.Trim(trimmed, "` "))
			shell = slices.Contains([]string{"", "sh", "bash", "zsh", "shell", "console", "shell-session", "text", "powershell", "pwsh", "cmd"}, language)
		case fenced && shell:
			block.WriteString(line)
		case fenced, trimmed == "":
		case strings.HasPrefix(line, "   "), line[0] == '\t', strings.HasPrefix(trimmed, "$ "):
			if !endsSentence(trimmed) {
				block.WriteString(line)
			}
		default:
			flush()
		}
	}
	flush()
	return facts
}

// endsSentence reports whether an indented line ends like prose, unlike "go test ./...".
func endsSentence(line string) bool {
	rest := strings.TrimRight(line, ".,:")
	return len(rest) == len(line)-1 && !strings.HasSuffix(rest, " ") && !strings.HasSuffix(rest, "/")
}
