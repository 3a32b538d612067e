package answer

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

const (
	adverbs = `(?:(?:already|also|just|even|then|both|now|all|definitely|\w+ly) )*`
	// pastVerb is a regular past tense or participle, or an irregular one of something that a person does.
	pastVerb = `(?:\w+[^e\W]ed|(?:re|un)?-?(?:did|done|made|set|put|ran|run|sent|went|gone|took|taken|gave|hit|held|chose|wrote|kept|left|shut|built))\b`
)

var (
	clauseEnd = lazy.Regexp(`[.?!;]\s+|[\n。？！；]`)
	// deed is the grammar of something that the customer has done or seen to.
	deed = lazy.Regexp(`(?i)` + strings.Join([]string{
		`(?:^|[,:] |\b(?:and|but|so) |\b(?:I|we|s?he|they)(?:'ve|'d| have| has| had)? )` + adverbs + pastVerb,  // "Cleared the cache", "I have reset it"
		`\b(?:is|are|been) ` + adverbs + `(?:on|off|right|correct|up to date|` + pastVerb + `)`,                // "Sync is turned on"
		`\b(?:after|despite|been) \w+ing\b|\beven (?:with|after|though)\b|\balready (?:in|on|off)\b|\btried\b`, // "after restarting"
		`已经?|\p{Han}[过了着好]|[按照]照?(?:说明|教程|文档|帮助|步骤)`,
	}, "|"))
	// mishap is a past tense that tells the problem, and no remedy.
	mishap = lazy.Regexp(`(?i)\b(?:tried to (?:log|sign|pay|buy|order|open|connect)|trying to|used to|already have|` +
		`(?:have|has|had|did)(?:n't| not) (?:tried|try)|never tried|` +
		`(?:accidentally|mistakenly) \w+|wanted|needed|noticed|received|realised|realized|stopped|expired|locked out|charged|billed)\b|` +
		`[忘丢]记?了|不了|不过|错了|太\p{Han}了`)
	// outright says in as many words that it was an attempt. "Tried to" names only the aim.
	outright = lazy.Regexp(`(?i)\b(?:tried(?:$|[^ ]| [^t]| t[^o]| to\w)\w*|` +
		`already ` + pastVerb + `|\w+ed [^.]{0,30}already)\b|试过|试了|已经?\p{Han}{1,2}过`)
	// persists says that the problem has outlasted something, and fails only that there is one.
	persists = lazy.Regexp(`(?i)\b(?:still|regardless|despite|even (?:with|after)|(?:the|just|very) same|same (?:error|thing|problem|result)|` +
		`no (?:luck|joy|change|difference|effect|avail)|twice|(?:both|two|three|four|five|few|several|many|\d+) times|` +
		`(?:did|does)(?:n't| not) (?:help|fix)|(?:like|as) (?:before|it says|suggested|instructed|described))\b|还是|依旧|依然|仍|照样|没用|无效|也不行|[两三四五六几][次遍回]`)
	fails = lazy.Regexp(`(?i)n't\b|\b(?:not?|never|none|nothing|zero|cannot|without|only|but|yet|again|anyway|keeps?|stays?|remains?|` +
		`errors?|fail\w*|invalid|wrong|reject\w*|bounce\w*|blank|empty)\b|[不没无又]|一直|失败|报错|损坏`)
	// asks is a question that a help page may answer, unlike "What now?". request is any at all, and wish opens what the customer has yet to do.
	asks = lazy.Regexp(`(?i)\b(?:how (?:do|can|to|am|long)|where|what is|(?:can|could|do|should|will|am) (?:I|we)|(?:is|does|did|can|will) (?:it|there)|` +
		`I(?:'d| would) like|(?:want|need) to)\b|\b(?:which\b[^.]*|why)\?|怎么(?:[^办]|$)|如何|哪|能不能|是不是|要不要|可以|吗|不$|想`)
	request = lazy.Regexp(`(?i)[?？请]|\b(?:please|pls|help|can|could|want|need)\b`)
	wish    = lazy.Regexp(`(?i)\b(?:need|want|like|wish) to\b`)
	// mending are the words of a question that name nothing new to do.
	mending = lazy.Regexp(`(?i)\b(?:like|fix|solve|make|use|work\w*|doing|wrong|missing|actually|properly|correctly|instead)\b|` +
		`怎么|如何|才能|解决|生效|使?用`)

	// broken has a means that failed, as in "the reset link doesn't work", and trouble marks advice that is about such a failure.
	broken = lazy.Regexp(`(?i)\b(\w+ (?:link|code|button|e?mail)) (?:(?:does|did|is|wo|will) ?(?:n't|not) (?:work|arriv|com|open)|` +
		`never (?:work|arriv|c[ao]me)|(?:has |is |had )?(?:expired|broken|invalid))`)
	trouble  = lazy.Regexp(`(?i)(?:n't|not|never) (?:work|arriv|receiv|get|see)|expired|invalid|spam`)
	triedAll = lazy.Regexp(`(?i)\b(?:tried (?:everything|that|this|it|all)|before you send me)\b|都试过`)

	// misfires says that an action does not do what it should, and acts is the grammar of one that is told in the present or with no verb.
	misfires = lazy.Regexp(`(?i)\b(?:(?:does|did|has|have|wo)(?:n't| not)|(?:do|is|are)(?:n't| not) (?:work|help|\w+ing)|` +
		`(?:does|did|do|with|get|gets) nothing|nothing (?:happen|change)\w*|no (?:effect|difference|matter)|` +
		`errors?|fail\w*|crash\w*|hangs?|freezes?|dies|spins?|stuck|empty|blank|broken|useless|grey\w*|revert\w*|none of)\b|` +
		`没有?(?:反应|效果|变化)|不(?:管用|起作用|生效|动|行)|报错|失败|闪退|崩溃|卡[死住在]|转圈|又变?回|解决不了`)
	acts = lazy.Regexp(`(?i)^(?:\w*[^h\W]|\w*[^t\W]h)ing \w|\b(?:when(?:ever)?|time|what|\w+ever(?: \w+){0,2}) (?:I|we) \w+|\w (?:>|->|→) \w|点[^点]|选[择成中]|提交`)
	// instruction is where advice names what to use on the screen.
	instruction = lazy.Regexp(`(?i)\b(?:click|press|tap(?:ping)?|select|choose|go (?:in)?to|navigat\w+|open|find the|under|toggle|check)\b[^.\n]*|` +
		`(?:点击|选择|打开|进入|禁用|启用)[^。，\n]*`)
	// label is the first two words of a name in an instruction.
	label = lazy.Regexp(`[ "“]([A-Z][\w-]+ ([\w-]{3,}))`)
	// troubleshooting is a heading of advice on what has gone wrong.
	troubleshooting = lazy.Regexp(`(?im)^[^.。\n]*(?:troubleshoot|故障|排查)[^.。\n]*$`)
	// otherWay asks for something besides the usual way.
	otherWay = lazy.Regexp(`(?i)\b(?:(?:an)?other way|(?:how|what) else)\b|(?:别的|其[他它])[办方]法`)
	// turn ends what a clause says of the means, and begins its purpose or its result.
	turn = lazy.Regexp(`(?i)\b(?:but|which|to get|so that|because)\b|但|可是`)
)

// deeds returns the clauses in which a customer says what they have done.
func deeds(ticket string) (done []string) {
	for _, clause := range clauseEnd().Split(mishap().ReplaceAllString(ticket, "…"), -1) {
		at := deed().FindStringIndex(clause)
		if at == nil && misfires().MatchString(clause) {
			at = acts().FindStringIndex(clause)
		}
		if at == nil {
			continue
		}
		// What follows is the problem again, which any section on it shares.
		for _, mark := range [][]int{persists().FindStringIndex(clause[at[1]:]), wish().FindStringIndex(clause[at[1]:])} {
			if mark != nil {
				clause = clause[:min(len(clause), at[1]+mark[0])]
			}
		}
		done = append(done, clause)
	}
	return done
}

// inVain reports whether what a ticket tells of did not help: the problem goes on, or the customer
// reports it and has no question left.
func inVain(ticket string) bool {
	return persists().MatchString(ticket) || !asks().MatchString(ticket) && (fails().MatchString(ticket) || !request().MatchString(ticket))
}

// asksForWhatIsDone reports whether a ticket's question is only how to do what it says has been done, or to make that work.
func asksForWhatIsDone(ticket string) bool {
	at := asks().FindStringIndex(ticket)
	if at == nil {
		return false
	}
	question := termsOrNone(mending().ReplaceAllString(ticket[at[0]:], " "))
	return question.Shared(TermsOf(strings.Join(deeds(ticket[:at[0]]), "\n"))) == len(question)
}

func hasFailed(ticket string) bool {
	return persists().MatchString(ticket) || misfires().MatchString(ticket) || fails().MatchString(ticket)
}

// split returns what a ticket tells, and the rest of each sentence from where it asks something.
func split(ticket string) (told, asked string) {
	for _, clause := range clauseEnd().Split(ticket, -1) {
		end := len(clause)
		if at := asks().FindStringIndex(clause); at != nil {
			end = at[0]
		}
		told, asked = told+clause[:end]+"\n", asked+clause[end:]+"\n"
	}
	return told, strings.TrimSpace(asked)
}

// isOtherMeans reports whether a deed, apart from the words of the question, has next to nothing of the advice.
func isOtherMeans(clause string, asked, advised Terms) bool {
	for _, mark := range []*regexp.Regexp{turn(), misfires()} {
		if at := mark.FindStringIndex(clause); at != nil && at[0] > 0 {
			clause = clause[:at[0]]
		}
	}
	own := namedIn(clause)
	maps.DeleteFunc(own, func(term string, _ bool) bool { return asked[term] })
	return own.Shared(advised) < 2 && 2*own.Shared(advised) < len(own)
}

// knowsTheWay reports whether a customer tells of the buttons and pages that some advice names, and so has been there. They give
// one's name to the letter, or several of their words. The words of the subject, the question and the heading show only what they want.
func knowsTheWay(ticket, advice string) bool {
	subject, message, _ := strings.Cut(ticket, "\n")
	told, asked := split(message)
	heading, advice, _ := strings.Cut(advice, "\n")
	steps := strings.Join(instruction().FindAllString(advice, -1), "\n")
	for _, m := range label().FindAllStringSubmatch(steps, -1) {
		if strings.Contains(told, m[1]) && len(termsOrNone(m[2])) > 0 {
			return true
		}
	}
	own := namedIn(told).Without(subject, asked, heading)
	known := own.Shared(TermsOf(steps))
	return known > 1 && 3*known >= len(own)
}

// foresees reports whether some advice is about trouble, or has a ticket's own word for it. Such advice begins where the customer stopped.
func foresees(advice, ticket string) bool {
	heading, _, _ := strings.Cut(advice, "\n")
	return misfires().MatchString(heading) || troubleshooting().MatchString(advice) ||
		termsOrNone(strings.Join(misfires().FindAllString(ticket, -1), " ")).Without(denials).Shared(TermsOf(advice)) > 0
}

// Tried reports whether a ticket says that what some advice says has been done, and did not help. The advice's first line is its heading.
func Tried(ticket, advice string) bool {
	ticket, advice = straighten(ticket), straighten(advice)
	if triedAll().MatchString(ticket) || blamesHelp(ticket) {
		return true
	}
	advised := TermsOf(advice)
	if m := broken().FindStringSubmatch(ticket); m != nil && TermsOf(m[1]).Shared(advised) == 2 && !trouble().MatchString(advice) {
		return true
	}
	foreseen := foresees(advice, ticket)
	misfired := misfires().MatchString(ticket) && !foreseen
	if !foreseen && knowsTheWay(ticket, advice) || misfired && otherWay().MatchString(ticket) {
		return true
	}
	done := deeds(ticket)
	if _, asked := split(ticket); asked != "" {
		done = slices.DeleteFunc(done, func(clause string) bool { return isOtherMeans(clause, TermsOf(asked), advised) })
	}
	return slices.ContainsFunc(done, func(clause string) bool { return outright().MatchString(clause) && TermsOf(clause).Shared(advised) > 0 }) ||
		(inVain(ticket) || misfired || asksForWhatIsDone(ticket)) && TermsOf(strings.Join(done, "\n")).Shared(advised) > 1
}

// Asks reports whether a message has a question or a wish that a help page may answer.
func Asks(message string) bool { return asks().MatchString(straighten(message)) }
