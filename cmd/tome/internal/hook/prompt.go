package hook

import "strings"

var (
	// injected matches what a client adds anywhere in a prompt.
	injected = lazy(`(?s)<system-reminder>.*?(?:</system-reminder>|$)|<(?:task-notification|ide_\w+|local-command-\w+|qwen:[\w-]+)>.*?</(?:task-notification|ide_\w+|local-command-\w+|qwen:[\w-]+)>`)
	// opening matches the tag of what one puts first, or sends in a prompt's place.
	opening = lazy(`^<(skill|image|(?:command|local|bash|ide|task|user|environment|turn|hook|subagent|teammate|agent|permissions|codex)[-_][a-z_-]+)(?:\s[^<>]*)?>`)
)

// Typed returns the part of a prompt that the user wrote. Clients send context,
// commands and notices under the same role.
func Typed(text string) string {
	if strings.HasPrefix(text, "# Context from my IDE setup") || strings.HasPrefix(strings.TrimSpace(text), "# Files mentioned by the user") {
		_, text, _ = strings.Cut(text, "## My request for Codex:")
	}
	text = strings.TrimSpace(injected().ReplaceAllString(text, ""))
	for {
		tag := opening().FindStringSubmatch(text)
		if tag == nil {
			return text
		}
		_, rest, closed := strings.Cut(text, "</"+tag[1]+">")
		if !closed && tag[0] != text { // a sentence that starts with a tag
			return text
		}
		text = strings.TrimSpace(rest)
	}
}
