package support

import (
	"strings"
	"unicode"

	"github.com/tome/tome/shared/text/prose"
)

// words splits text in lower case, with each Chinese character a word.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r), unicode.IsDigit(r):
			spaced.WriteRune(r)
		case !unicode.Is(unicode.Cf, r):
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

// phrase spells words so that strings.Contains matches only whole ones.
func phrase(words []string) string { return " " + strings.Join(words, " ") + " " }

// sentences splits text after each full stop, and at blank lines.
func sentences(text string) (all []string) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		runes, start := []rune(prose.OneLine(paragraph)), 0
		for i, r := range runes {
			last := i == len(runes)-1
			if last || strings.ContainsRune("。！？", r) && runes[i+1] != '」' || strings.ContainsRune(".!?", r) && runes[i+1] == ' ' && i-start > 3 {
				all, start = append(all, strings.TrimSpace(string(runes[start:i+1]))), i+1
			}
		}
	}
	return all
}
