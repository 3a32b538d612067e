package overview

import (
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

const linkTarget = `\([^()\s]*\)|\[[^\]]*\]`

var (
	// namesOnly is the purpose that a card makes of a file's names, where the file has no words of its own.
	namesOnly = lazy.Regexp(`^Tests |^Defines .* and \d+ more\.$|^Defines (\S+, )*(\S+ and \S+\.|\S+[.…]|…)$`)
	// genericWord is one that could be said of any file.
	genericWord = lazy.Regexp(`(?i) (utility|utilities|utils|helpers?|module|types)\.?$`)
	// ofFunction is a purpose that is plainly the comment of one function.
	ofFunction = lazy.Regexp(`^(\w+ returns |New\w* (creates|makes) |[a-z_]\w*: )`)
	// reference is one of Sphinx, or of JSDoc and Javadoc.
	reference = lazy.Regexp(":(?:py:)?([a-z]+):`[~!]?([^`<]+?)(?: ?<[^`]*>)?`|\\{@(link|code) ([^\\s|}]+)[^}]*\\}")
	// markdown is a span of code, which stays, or else a link or bold words.
	markdown = lazy.Regexp("(`[^`]+`)|\\[(`[^`]+`)\\](?:" + linkTarget + ")?|(^| )\\[([^\\[\\]]+)\\](?:" + linkTarget + `)|\B\*\*(\w[^*]*\w)\*\*\B`)
	heading  = lazy.Regexp(`^#+ `)
)

// OwnWords returns a file's purpose if the file says it, and "" if it only lists names.
func OwnWords(purpose string) string {
	if namesOnly().MatchString(purpose) || !informs(purpose) {
		return ""
	}
	return Plain(purpose)
}

// OnlyNames reports whether a purpose only repeats its file's name, as "Cookie utility." does for cookie.ts.
func OnlyNames(purpose, file string) bool {
	return term(genericWord().ReplaceAllString(purpose, "")) == term(stem(file))
}

// Plain writes the references and the markup in a comment as its documentation would show them. One that opens with a heading is "".
func Plain(comment string) string {
	if heading().MatchString(comment) {
		return ""
	}
	if comment = strings.TrimPrefix(comment, "> "); !strings.ContainsAny(comment, "`{[*") {
		return comment
	}
	return reference().ReplaceAllStringFunc(markdown().ReplaceAllString(comment, "$1$2$3$4$5"), func(found string) string {
		m := reference().FindStringSubmatch(found)
		if m[1] == "ref" || m[1] == "doc" || m[1] == "term" {
			return m[2]
		}
		return "`" + m[2] + m[4] + "`"
	})
}
