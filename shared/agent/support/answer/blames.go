package answer

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

const (
	denials = "didn doesn don hasn haven isn aren won not no nothing work"
	// bareWords name no problem and no remedy.
	bareWords = denials + " did do done tried try looked checked gave go went ahead already nope neither none yes yeah ok okay sorry afraid " +
		"unfortunately sadly exactly before earlier again now same change luck joy difference fix solve trick thing anything everything " +
		"write wrote written writing ask said cause case problem issue error result happen make made place either ve"
)

var (
	// theHelp is the help pages or an earlier reply, which a ticket can blame without saying what they advised.
	theHelp = lazy.Regexp(`(?i)\b(?:(?:the|your|those|these|this|that) (?:[\w-]+ ){0,4}?(?:steps|instructions?|guides?|articles?|checklist|` +
		`advice|suggestions?|troubleshooting|docs|documentation|faq|tutorial|walk-?through|workarounds?|fixes|help (?:pages?|cent(?:er|re)))|` +
		`(?:what|as|like|way|link|\w*thing) you (?:said|say|suggest|sent|told|recommend|describe|advise)\w*|every step)\b|` +
		`帮助(?:中心|文档|页)|教程|攻略|指引|你们?的?(?:文章|文档|说的|发的|给的)|上面说的|[按照]照?着?\p{Han}{0,8}(?:说明|文档|步骤|方法|办法)`)
	// noHelp is help that is asked for, was never found, or served.
	noHelp = lazy.Regexp(`(?i)(?:n't|not|never) (?:\w+ )?(?:find|found|mention|cover|say|explain)|\b(?:nothing|anything) (?:about|on|in)\b|` +
		`\b(?:what are|(?:send|give|show|point) (?:me|us)|need|want)\b|(?:went|worked) (?:fine|well|great)|没有?(?:找到|写|提到)|找不到|有没有|求|吗`)

	// rebuff says that something was done, or that it did not help.
	rebuff = lazy.Regexp(`(?i)\b(?:did|done|tried|looked|checked|gave|already|nope|neither|none)\b|(?:did|has|have)(?:n't| not)|` +
		`[做弄试看查][过了]|不行|不管用`)
	// bareChinese is to Chinese what bareWords are to English.
	bareChinese = lazy.Regexp(`[我你您都也这那些个的了过是还就跟和不没有]|已经|之前|以前|一样|一遍|照样|[做弄试看查行用]|管|谢|老样子|依[旧然]|仍然?|无效|效果|变化|问题`)
	helped      = lazy.Regexp(`(?i)\b(?:it|that|this) (?:worked|helped|fixed|did (?:it|the trick))`)
)

// blamesHelp reports whether a ticket says that the help it was given has failed. It may name the help,
// or have a line that is about nothing else, such as "Did that, no change".
func blamesHelp(ticket string) bool {
	return slices.ContainsFunc(strings.Split(ticket, "\n"), isBareRebuff) || (hasFailed(ticket) || outright().MatchString(ticket)) &&
		slices.ContainsFunc(clauseEnd().Split(ticket, -1), func(clause string) bool {
			return theHelp().MatchString(clause) && !noHelp().MatchString(clause) && !asks().MatchString(clause[:theHelp().FindStringIndex(clause)[0]])
		})
}

func isBareRebuff(line string) bool {
	return (rebuff().MatchString(line) || persists().MatchString(line)) && !helped().MatchString(line) && len(namedIn(line)) == 0
}

// namedIn returns the terms of a text that name a problem or a remedy.
func namedIn(text string) Terms {
	return termsOrNone(bareChinese().ReplaceAllString(text, " ")).Without(bareWords)
}
