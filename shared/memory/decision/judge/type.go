package judge

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
)

// These say which type a statement is, and never whether it is kept.
var (
	personalPreference = lazy.Regexp(`(?i)\b(?:i(?:'?d| would)? (?:much |really )?(?:prefer|rather)|i (?:don'?t |do not )?(?:like|dislike|hate|always|never)|personally|` +
		`(?:your|keep) (?:answer|repl(?:y|ie)|response|explanation|summar(?:y|ie))s?|(?:answer|ask|call|tell|guide|reply to|talk to|check with) me|(?:answer|reply|respond) in|be (?:brief|concise|terse))\b` +
		`|我(?:更|不)?喜欢|我习惯|我偏好|我倾向|我个人|回答|回复我|[问問]我|叫我`)
	teamWords = lazy.Regexp(`(?i)\b(?:we|our|let'?s|everyone|the team|this (?:project|repo))\b|我们|我們|咱们|团队|大家`)
	habit     = lazy.Regexp(`(?i)^[^\pL\pN]*(?:(?:and|also|please|from now on|going forward),? )*(?:always|never|prefer|whenever you|every time you)\b|^(?:以后|今后)?请?(?:永远|始终|每次)`)
	learned   = lazy.Regexp(`(?i)\b(?:turns out|lesson|gotcha|the trick is|the fix (?:is|was)|note to self)\b|教训|踩坑`)
)

// typeOf says what sort of memory a statement is, unless that is given, and whether it
// is how one person likes to work.
func typeOf(text string, given client.MemoryType) (t client.MemoryType, personal bool) {
	switch {
	case given != "" && given != client.Note:
		return given, given == client.Preference && !teamWords().MatchString(text)
	case len(text) > maxSentenceBytes:
	case personalPreference().MatchString(text):
		return client.Preference, !teamWords().MatchString(text)
	case habit().MatchString(text):
		return client.Preference, false
	case learned().MatchString(text):
		return client.Lesson, false
	}
	return client.Decision, false
}

// subjectOf returns a statement's first few words that are neither common nor numbers.
func subjectOf(text string, p *phrase) string {
	var subject strings.Builder
	words := slices.DeleteFunc(slices.Clone(p.tokens), func(t token) bool { return !namesWork(t) })
	for i, t := range words[:min(4, len(words))] {
		if i > 0 && words[i-1].end != t.start {
			subject.WriteByte(' ')
		}
		subject.WriteString(text[t.start:t.end])
	}
	if subject.Len() == 0 {
		return clip(text, 40)
	}
	return clip(subject.String(), 60)
}
