package answer

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lazy"
)

const destroy = `(?:delet|cancel|clos|reset|remov|eras|wip|terminat)\w*`

var (
	// refusal has the verb and the object of what must not be done.
	refusal = lazy.Regexp(`(?im)(?:(?:^|[.,;:!?(—–-]|\b(?:please|pls|but|and|so|just|you do))\s*(?:do not|don'?t|never)|` +
		`\b(?:do not|don'?t|not|no longer) (?:want|wish|need|intend|trying|looking|asking|wanting)(?: you| for you)? to)` +
		` +(\w+[^.,;:!?\n]*?)(?:$|[.,;:!?]| (?:but|just|only|because|and|I)\b)|` +
		`(?:不要|不是要|不是想|不想|不打算|请勿|(?:^|[^特分区级类性识个告差])别)(?:给我|帮我|把)?(\p{Han}+)`)
	// refusalOf has other ways to refuse what cannot be undone, with the object before its verb or after it.
	refusalOf = lazy.Regexp(`(?i)\b(?:(?:do not|don'?t|did not|didn'?t|never|no longer) want(?:ed)? (\w+(?: \w+){0,2}?)(?: to be)?|` +
		`(\w+) (?:must|should)(?:n't| not| never) be) (` + destroy + `)|` +
		`\b(?:without|instead of|rather than|(?:not|won't) (?:be|to|going to)|hold off(?: on)?|why (?:did|have|would) you|` +
		`(?:never|didn'?t|did not) (?:ask|asked|tell|told|mean)(?: you)? to) ` +
		`(` + destroy + `(?: (?:my|our|the) \w+)?)`)
	notAnAction = lazy.Regexp(`(?i)^(?:(?:know|see|have|understand|get|think|remember|recall|find|received?|mind|a|an|the|my|any)\b|[的人名处])`)

	// withdrawal takes back a request.
	withdrawal = lazy.Regexp(`(?i)\b(?:changed (?:my|our) minds?|second thoughts?|never ?mind|` +
		`(?:stop|undo|reverse|halt|cancel|withdraw|ignore|disregard) (?:\w+ ){0,3}(?:deletion|cancell?ation|closure|removal)|` +
		`(?:cancel|withdraw|ignore|disregard) (?:my|our|that|this) (?:(?:\w+ )?request|(?:last|previous|earlier) \w+))\b|` +
		`改变?主意|反悔|(?:撤回|撤销|取消)\p{Han}{0,5}(?:申请|注销)|不(?:注销|删除?|取消|退订)了`)
	destructive = lazy.Regexp(`(?i)\b(?:delet|cancel|clos|eras|wip|terminat)\w*|注销|删|取消|退订|清空`)
	// doubt is any word that may turn a request round.
	doubt = lazy.Regexp(`(?i)n't\b|\b(?:not?|never|undo|keep|stay|wait|accident\w*|mistake\w*)\b|[不别误错]|保留`)
	howTo = lazy.Regexp(`(?i)\b(?:how|where)\b|怎么|如何|哪`)

	turnOn  = lazy.Regexp(`(?i)\b(?:enable|activate|(?:turn|switch) (?:\w+ )?on)\b|开启|启用`)
	turnOff = lazy.Regexp(`(?i)\b(?:disable|deactivate|(?:turn|switch) (?:\w+ )?off)\b|关闭|停用|禁用`)
)

// A refused is something that a ticket says not to do.
type refused struct {
	words  string // as in the ticket
	action string // starting with its verb
}

func refusals(ticket string) (all []refused) {
	for _, m := range refusal().FindAllStringSubmatch(straighten(ticket), -1) {
		if action := m[1] + m[2]; !notAnAction().MatchString(action) {
			all = append(all, refused{action, action})
		}
	}
	for _, m := range refusalOf().FindAllStringSubmatch(straighten(ticket), -1) {
		all = append(all, refused{m[0], m[4] + m[3] + " " + m[1] + m[2]})
	}
	return all
}

// isIn reports whether a text has the verb of what is refused, and some of its object if it has one.
func (r refused) isIn(text string) bool {
	verb, terms, has := index.QueryTerms(r.action), TermsOf(r.action), TermsOf(text)
	return len(verb) > 0 && has[verb[0]] && terms.Shared(has) >= min(2, len(terms))
}

// Wanted returns a ticket less what it says not to do, and less any subject or sentence that names the same.
func Wanted(ticket string) string {
	ticket = straighten(ticket)
	all := refusals(ticket)
	for _, r := range all {
		ticket = strings.ReplaceAll(ticket, r.words, "")
	}
	for _, clause := range clauseEnd().Split(ticket, -1) {
		if slices.ContainsFunc(all, func(r refused) bool { return r.isIn(clause) }) {
			ticket = strings.Replace(ticket, clause, "", 1)
		}
	}
	return ticket
}

// Unwanted reports whether a heading is about what a ticket says not to do.
func Unwanted(ticket, heading string) bool {
	return slices.ContainsFunc(refusals(ticket), func(r refused) bool {
		verb, about, terms := index.QueryTerms(r.action), TermsOf(heading), TermsOf(r.action)
		return len(verb) > 0 && about[verb[0]] && (!TermsOf(Wanted(ticket))[verb[0]] || len(terms) > 1 && terms.Shared(about) == len(terms))
	})
}

// HoldsBack reports whether a customer's latest message takes back a request, or only says what not to do. Since that
// has any number of wordings, it also counts if the nearest topic cannot be undone and the message does not plainly ask for it.
func HoldsBack(latest, topic string) bool {
	latest = straighten(latest)
	rest := refusalOf().ReplaceAllString(refusal().ReplaceAllString(latest, " "), " ")
	return withdrawal().MatchString(latest) ||
		len(refusals(latest)) > 0 && !asks().MatchString(rest) && !strings.ContainsAny(rest, "?？") ||
		destructive().MatchString(topic) && !howTo().MatchString(rest) && (!destructive().MatchString(rest) || doubt().MatchString(rest))
}

// Opposed reports whether one text is about turning something on, and the other about turning it off.
func Opposed(a, b string) bool { return direction(a)*direction(b) < 0 }

func direction(text string) float64 {
	return number(turnOn().MatchString(text)) - number(turnOff().MatchString(text))
}

// opposites returns a test for a section on the opposite of what is asked, in a document that has one on what is.
func opposites(asked string, sections []Section) func(Section) bool {
	way, hasAsked := direction(asked), map[string]bool{}
	for _, s := range sections {
		hasAsked[s.Source.Path] = hasAsked[s.Source.Path] || way*direction(s.heading()) > 0
	}
	return func(s Section) bool { return hasAsked[s.Source.Path] && way*direction(s.heading()) < 0 }
}
