package answer

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lazy"
)

const (
	stranger   = `(?:some(?:one|body)(?: else)?|another (?:person|user)|a? ?strangers?|hackers?|scammers?|a thief)`
	destroy    = `(?:delet|cancel|clos|reset|remov|eras|wip)\w*`
	credential = `(?:passwords?|credentials?|(?:api |secret |private )keys?|tokens?|card (?:number|details)|personal (?:data|details|information))`
)

var (
	incident = lazy.Regexp(`(?i)\b(?:` + strings.Join([]string{
		`hacked|hackers?|hijack\w*|compromised|breach(?:ed)?|broken? into|taken over|takeover|stolen?|fraud(?:ulent)?|scam(?:med|mers?)|phished|impersonat\w+`,
		`unauthori[sz]ed (?:\w+ )?(?:access|charge|log|sign|payment|transaction|purchase|order|use|change|device)\w*`,
		`vulnerabilit\w+|security (?:hole|flaw|bug|incident)|xss|csrf|sql injection|malware|ransomware|phishing (?:e?mail|` +
			`link|site|page|message|text)|data leak|leaked`,
		`(?:suspicious|unknown|unfamiliar|unrecogni[sz]ed|strange) (?:log-?ins?|sign-?ins?|devices?|activity|sessions?|charges?|transactions?|locations?)`,
		stranger + `(?:'s| (?:\w+ ){0,4}?(?:is|has|have|had|was|keeps?))? (?:\w+ )?` +
			`(?:(?:logg|sign)(?:ed|ing) in|access(?:ed|ing)|us(?:ed|ing) (?:my|our)|got(?:ten)? in|in(?:side)? (?:my|our) account|changed|getting my|reading my)`,
		`(?:was|is)(?:n't| not) (?:me|mine|us)|not (?:made |done )?by me|without my (?:permission|knowledge|consent)`,
		`(?:I|we) (?:never|didn't|did not) (?:authori[sz]e|request|place|wr[io]te|initiate)d?`,
		`(?:that|which|\w+s) (?:I|we) (?:never|didn't|did not) (?:ma[dk]e|add|sen[dt]|create|order|buy|post)(?:ed|d)?`,
		`(?:there's|there is|there are|I see|I found) [^.?!]{0,50}(?:I|we) (?:never|didn't|did not) (?:ma[dk]e|add|create|order)(?:ed|d)?`,
		`(?:don't|do not) recogni[sz]e|(?:log(?:ged)?|sign(?:ed)?)[ -]?in from (?:another|a different|a foreign) (?:country|` +
			`city|place)|new device (?:logged|signed) in`,
		`(?:can|could|able to|showed me|shows me|seeing) (?:\w+ ){0,4}(?:other|another|someone else|somebody else|different) ?` +
			`(?:people|person|user|customer|company|business)?(?:'s|s')`,
		`(?:reset|verification|log-?in|sign-?in) (?:e?mail|link|code)s? [^.?!]{0,20}(?:I|we) (?:never|didn't|did not) ask`,
		`(?:` + stranger + `|my (?:ex|former)[\w-]*(?: \w+)?) (?:still )?(?:knows|has|got|found) (?:my|our) ` + credential,
		`belong\w* to (?:other|another|someone else)`,
		credential + ` [^.?!]{0,50}(?:exposed|public|in (?:clear|plain) ?text)`,
	}, "|") + `)(?:\b|\s)|被盗|盗号|盗用|盗刷|被黑|黑客|入侵|泄露了|被泄露|泄漏|漏洞|钓鱼|诈骗|被骗|偷传|窃取|木马|异地登录|异常登录|` +
		`陌生(?:的)?(?:设备|人|服务器|IP)|不认识的(?:设备|人)|不是我(?:本人|操作|发|问|买|下|改|登)|非本人|被人(?:改|换|登|用)|(?:有人|别人)(?:在用|用了|登录?了|登过|改了)|看到(?:了)?(?:别人|其他用户)的`)

	// refusal has the verb and the object of what must not be done.
	refusal = lazy.Regexp(`(?im)(?:(?:^|[.,;:!?(—–-]|\b(?:please|pls|but|and|so|just|you do))\s*(?:do not|don'?t|never)|` +
		`\b(?:do not|don'?t|not) (?:want|wish|need|intend|trying|looking|asking|wanting)(?: you| for you)? to)` +
		` +(\w+[^.,;:!?\n]*?)(?:$|[.,;:!?]| (?:but|just|only|because|and|I)\b)|(?:不要|不是要|不是想|不想|不打算|千万别|请别|请勿)(?:给我|把)?(\p{Han}+)`)
	// refusalOf has other ways to refuse what cannot be undone, with the object before its verb or after it.
	refusalOf = lazy.Regexp(`(?i)\b(?:do not|don'?t|did not|didn'?t|never) want(?:ed)? (\w+(?: \w+){0,2}?)(?: to be)? (` + destroy + `)|` +
		`\b(?:without|instead of|rather than|why (?:did|have|would) you|(?:never|didn'?t|did not) (?:ask|asked|tell|told)(?: you)? to) ` +
		`(` + destroy + `(?: (?:my|our|the) \w+)?)`)
	notAnAction = lazy.Regexp(`(?i)^(?:know|see|have|understand|get|think|remember|recall|find|received?|mind|a|an|the|my|any)\b`)

	// whether asks if something can be done at all, which a page on its subject often leaves open.
	whether = lazy.Regexp(`(?i)\b(?:is there|is it possible|can (?:I|we|you|it)|do you|any (?:chance|plans|way))\b|有没有|能不能`)
	// forStaff asks a person to look at one account.
	forStaff = lazy.Regexp(`(?i)\b(?:(?:can|could) (?:someone|somebody|a \w+) \w+|(?:can|could|would) you (?:please )?(?:check|look|reissue|trace|review)|` +
		`please (?:check|look|review|sort|investigate|fix)|speak to|are you down|on your end|50[0-4]|outage|who can help)\b|帮我查|核实|查一下|挂了`)
)

func straighten(text string) string { return strings.ReplaceAll(text, "’", "'") }

// Incident returns the words by which a ticket reports a security incident, or "".
func Incident(ticket string) string {
	return strings.TrimSpace(incident().FindString(straighten(ticket)))
}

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
		all = append(all, refused{m[0], m[3] + m[2] + " " + m[1]})
	}
	return all
}

// Wanted returns a ticket less what it says not to do.
func Wanted(ticket string) string {
	ticket = straighten(ticket)
	for _, r := range refusals(ticket) {
		ticket = strings.Replace(ticket, r.words, "", 1)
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
