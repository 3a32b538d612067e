package judge

import (
	"slices"
	"strings"
)

const (
	checks  = `(?:ci|builds?|tests?|specs?|suite|jobs?|pipeline|checks?|lint(?:er)?|main|master|branch|pr|everything)`
	linking = `(?:\b(?:is|are|isn't|aren't|am)|'s|'re|'m)(?: (?:not|now|all|still|already|back|almost|nearly|mostly|finally|just))*`
)

// These match a clause in lower case, with a space between its words.
var (
	// statusPattern tells how far some work has come, or where someone is.
	statusPattern = pattern(strings.Join([]string{
		`\b` + checks + `\b.*` + linking + ` (?:red|green)\b`,
		linking + ` (?:(?:up|down|back|done|ready|merged|deployed|fixed|finished|live|next|missing|empty)(?: (?:now|yet|again|already|too|for review|and \w+ed))?$|halfway|in progress|underway|blocked on|off by (?:one|an? |\d)|cut off on|missing (?:its|an?|the|from) |(?:out|away|off) (?:until|till|sick)|on (?:leave|it$))`,
		`\b(?:is|are) (?:already|still) \w+ing\b|\b(?:is not|isn't|s are not|s aren't) \w+ing\b|\bhas an? (?:pr|branch|patch|ticket|fix) |\b(?:not|isn't|aren't|doesn't)\b.* yet$`,
	}, "|"))

	// symptomPattern tells what goes wrong.
	symptomPattern = pattern(strings.Join([]string{
		`. (?:doesn't|does not|won't|never|no longer) (?:works?|loads?|close[sd]?|opens?|starts?|compiles?|builds?|renders?|finish(?:es)?|responds?|fires?|appears?|shows? up|updates?)(?:$| (?:when|on|after|at|for|with|anymore|properly)\b)`,
		`. (?:does nothing|crashes|hangs|segfaults|deadlocks|leaks|overlaps|freezes|stopped working)\b|^getting an? `,
		`. (?:throws|raises|gives|returns|shows|to|with) (?:an? )?(?:(?:type|reference|key|index|attribute)error|nullpointerexception|segfault|undefined|nan|the wrong)\b|. (?:gives|throws|redirects to) an? [45]\d\d\b`,
		`\b` + checks + ` (?:still )?(?:pass|passes|fail|fails|times? out) (?:locally|now|again|at|with|in ci|on (?:ci|main))\b|\b(?:test|spec)s? (?:fails?|pass|passes)$|^but fails? `,
	}, "|"))

	// conditionPattern makes a rule of what would be a report: "a ticket is done when it is deployed".
	conditionPattern = pattern(`\b(?:if|unless|once|whenever|(?:is|are) \w+ when)\b|\b(?:when|while|until|after|before)\b.* (?:is|are) |^(?:when|an?) `)

	nounEnding = pattern(`(?:s|ion|ing)$`)
)

func (c clause) lower() string {
	lows := make([]string, len(c.words))
	for i, w := range c.words {
		lows[i] = w.low
	}
	return strings.Join(lows, " ")
}

// describes reports whether a clause has no force of its own, so that it may
// say how things happen to be as well as how they are to be.
func (c clause) describes() bool {
	words := c.opening()
	orders := words[0].is(negates|standing) || words[0].is(light|verb) && !words[0].is(team) && !nounAt(words, 0) && !nounEnding().MatchString(words[0].low)
	// "Redis isn't working" gives Redis up, where "the login isn't working" gives up nothing.
	givesUp := c.cues&gone != 0 && words[0].isValue() && !words[0].has(name)
	return !orders && !givesUp && c.cues&(settles|personal) == 0 && !slices.ContainsFunc(words, func(w word) bool {
		// A fault, too, happens "always", "never" or "every" time.
		return w.is(standing|modal) && !slices.Contains([]string{"always", "never", "every", "each", "every time", "only", "all", "can't", "cannot"}, w.low) || w.alters() && !w.is(drops|gone)
	})
}

// observes reports whether a clause gives a status or a symptom.
func (c clause) observes() bool {
	text := c.lower()
	return c.describes() && (statusPattern().MatchString(text) || symptomPattern().MatchString(text)) && !conditionPattern().MatchString(text)
}
