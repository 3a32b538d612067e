package answer

import (
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

const (
	stranger = `(?:some(?:one|body)(?: else)?|(?:another|some|an unknown) (?:person|user|guy)|a? ?strangers?|hackers?|scammers?|a thief|an intruder)`
	// did is any verb for what a stranger has done or is doing.
	did        = `(?:` + pastVerb + `|got(?:ten)?|bought|sold|paid|spent|read|saw|seen|found|broke|threw|withdrew|(?:is|are|was|been|keeps) \w+ing)`
	credential = `(?:passwords?|credentials?|(?:api |secret |private )keys?|tokens?|card (?:number|details)|personal (?:data|details|information))`
)

var (
	incident = lazy.Regexp(`(?i)\b(?:` + strings.Join([]string{
		`hacked|hackers?|hijack\w*|compromised|breach(?:ed)?|broken? into|taken over|takeover|stolen?|fraud(?:ulent)?|scam(?:med|mers?)|phished|impersonat\w+`,
		`unauthori[sz]ed (?:\w+ )?(?:access|charge|log|sign|payment|transaction|purchase|order|use|change|device)\w*`,
		`vulnerabilit\w+|security (?:hole|flaw|bug|incident)|xss|csrf|sql injection|malware|ransomware|phishing (?:e?mail|` +
			`link|site|page|message|text)|data leak|leaked`,
		`(?:suspicious|unknown|unfamiliar|unrecogni[sz]ed|strange) (?:log-?ins?|sign-?ins?|devices?|activity|sessions?|charges?|transactions?|locations?)`,
		stranger + `(?:'s)? (?:[\w']+ ){0,4}?` + did + ` (?:\w+ ){0,4}?(?:my|our)|(?:my|our) [^.?!]{0,50} by ` + stranger,
		stranger + `(?:'s| (?:\w+ ){0,4}?(?:is|has|have|had|was|keeps?))? (?:\w+ )?` +
			`(?:(?:logg|sign)(?:ed|ing) in|access(?:ed|ing)|got(?:ten)? in|in(?:side)? (?:my|our) account|changed)`,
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
		`陌生(?:的)?(?:设备|人|服务器|IP)|不认识的(?:设备|人)|不是我(?:本人|操作|发|问|买|下|改|登)|非本人|被[别他]?人|` +
		`[有别]人(?:在用|用了|登录?了|登过|改了|\p{Han}{0,6}[了过把]我)|看到(?:了)?(?:别人|其他用户)的`)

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
