package answer

import (
	"regexp"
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

	clauseEnd = lazy.Regexp(`[.?!;]\s+|[\n。？！；]`)
	// attempt is the report of something done, outright is one that says so in as many words, and failure says that it did not help.
	attempt = lazy.Regexp(`(?i)\b(?:tried|already|followed|(?:re)?(?:start|install|boot|load)ed|cleared|clicked|pressed|checked|turned|switched|removed|` +
		`(?:dis|en)abled|(?:un)?ticked|toggled|looked|searched|entered|typed|used|blocked|held|(?:signed|logged) out|replaced|updated|added|changed|` +
		`ran|did the|went (?:to|through)|made the|(?:I|I've|have) (?:re)?(?:set|put|done)|after \w+ing|been \w+ing)\b|已经|试过|` +
		`试了|[点按删清装换改]过|重启|重装|按照?说明|[都也]\p{Han}{1,2}了`)
	outright = lazy.Regexp(`(?i)\b(?:tried|followed|already (?:did|done|used|set|reset|\w+ed)|\w+ed [^.]{0,30}already)\b|试过|试了|已经?\p{Han}{1,2}过`)
	failure  = lazy.Regexp(`(?i)\b(?:still|no (?:luck|joy|change|difference|effect|avail)|regardless|anyway|the same|` +
		`same (?:error|thing|problem|result)|nothing|never|` +
		`twice|(?:two|three|four|several|many|\d+) times|(?:did|does)(?:n't| not) (?:help|work|fix)|(?:like|as) it says|` +
		`as (?:suggested|instructed|described))\b|` +
		`还是|依旧|依然|仍然|照样|没用|也不行|一直`)
	// broken has a means that failed, as in "the reset link doesn't work", and trouble marks advice that is about such a failure.
	broken = lazy.Regexp(`(?i)\b(\w+ (?:link|code|button|e?mail)) (?:(?:does|did|is|wo|will) ?(?:n't|not) (?:work|arriv|com|open)|` +
		`never (?:work|arriv|c[ao]me)|(?:has |is |had )?(?:expired|broken|invalid))`)
	trouble = lazy.Regexp(`(?i)(?:n't|not|never) (?:work|arriv|receiv|get|see)|expired|invalid|spam`)
	// wish opens what the customer has yet to do.
	wish = lazy.Regexp(`(?i)\b(?:need|want|like|wish) to\b`)
	// triedTo opens the problem itself, as in "I tried to log in".
	triedTo      = lazy.Regexp(`(?i)\btried to (?:log|sign|pay|buy|order|open|connect)\b`)
	followedHelp = lazy.Regexp(`(?i)\b(?:tried (?:everything|that|this|it|all)|` +
		`(?:tried|followed|did|done|went through|been through) (?:all )?(?:of )?(?:the|your|those|these) (?:\w+ )?` +
		`(?:steps|instructions|guide|article|checklist|advice|suggestions?|troubleshooting)|before you send me)\b|都试过|按照?(?:说明|教程|文档|帮助|步骤)`)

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

// Tried reports whether a ticket says that what a section advises has been done, and did not help.
func Tried(ticket, advice string) bool {
	ticket = straighten(ticket)
	if followedHelp().MatchString(ticket) {
		return true
	}
	advised, failed := TermsOf(advice), failure().MatchString(ticket)
	if m := broken().FindStringSubmatch(ticket); m != nil && TermsOf(m[1]).Shared(advised) == 2 && !trouble().MatchString(straighten(advice)) {
		return true
	}
	return slices.ContainsFunc(clauseEnd().Split(ticket, -1), func(clause string) bool {
		clause = triedTo().ReplaceAllString(clause, "")
		at := attempt().FindStringIndex(clause)
		if at == nil {
			return false
		}
		// What follows a failure or a wish is the problem again, which any section on it shares.
		for _, mark := range []*regexp.Regexp{failure(), wish()} {
			if end := mark.FindStringIndex(clause[at[1]:]); end != nil {
				clause = clause[:at[1]+end[0]]
			}
		}
		shared := TermsOf(clause).Shared(advised)
		return shared > 0 && outright().MatchString(clause) || shared > 1 && failed
	})
}
