package answer

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

const (
	// bareWords name no problem and no remedy.
	bareWords = "didn doesn don hasn haven isn aren won not no nothing work did do done tried try gave go already nope yes ok okay " +
		"sorry afraid unfortunately sadly before again now same change difference fix solve trick anything problem made ve"
	// theSteps are advice that a ticket can blame without saying what it was.
	theSteps = `(?:(?:the|your|those|these) (?:[\w-]+ )?(?:steps|instructions|guide|article|checklist|advice|suggestions?|troubleshooting)|` +
		`what you (?:said|suggested)|every step)\b|帮助|教程|文档|文章|步骤|说明|(?:你们?|上面)[说发]的`
)

var (
	theHelp  = lazy.Regexp(`(?i)` + theSteps)
	followed = lazy.Regexp(`(?i)(?:\b(?:tried|followed|did|done|(?:went|been) through) (?:all |of )*|(?:按照?|照着?|跟着)(?:你们的?)?)(?:` + theSteps + `)`)
	// rebuff says that something did not help.
	rebuff = lazy.Regexp(`(?i)\b(?:no (?:change|difference)|same as before|(?:is|are|was|were) useless|` +
		`(?:did|has)(?:n't| not) (?:work|help|fix|solve|do the trick))|不行|不管用|不起作用|没用(?:$|[^过])|老样子|问题依旧`)
	// bareChinese is to Chinese what bareWords are to English.
	bareChinese = lazy.Regexp(`[我你您都也这那些个的了过是还就跟和不没有]|已经|之前|一样|[做弄试看行用]|管|谢|老样子|依旧|问题`)
)

// blamesHelp reports whether a ticket says that the help it was given has failed. It may name the help,
// or have a line that is about nothing else, such as "Did that, no change".
func blamesHelp(ticket string) bool {
	told, _ := split(mishap().ReplaceAllString(ticket, "…"))
	isBare := func(line string) bool { return rebuff().MatchString(line) && len(namedIn(line)) == 0 }
	blames := func(clause string) bool { return rebuff().MatchString(clause) && theHelp().MatchString(clause) }
	return followed().MatchString(told) && (inVain(ticket) || fails().MatchString(told)) ||
		slices.ContainsFunc(strings.Split(told, "\n"), blames) || slices.ContainsFunc(strings.Split(ticket, "\n"), isBare)
}

// namedIn returns the terms of a text that name a problem or a remedy.
func namedIn(text string) Terms {
	return termsOrNone(bareChinese().ReplaceAllString(text, " ")).Without(bareWords)
}
