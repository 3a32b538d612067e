package answer

import (
	"maps"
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
	// mishap looks like a remedy or its failure, and is neither: mostly a past tense that tells the problem.
	mishap = lazy.Regexp(`(?i)\b(?:tried to (?:log|sign|pay|buy|order|open|connect)|trying to|used to|already have|` +
		`(?:I|we|have|had)(?: did|'ve)?(?:n't| not| never) \w+|no problems?|` +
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
	// deadButton has a name, and then that it does not work.
	deadButton = lazy.Regexp(`\b([A-Z]\w+ \w+)(?: button)?(?: just| is)? (?:does nothing|(?:does|is)(?:n't| not) work|fails|crashes|spins|gr[ae]yed)`)
	// turn ends what a clause says of the means, and begins its purpose or its result.
	turn = lazy.Regexp(`(?i)\b(?:but|which|to get|so that|because)\b|但|可是`)
)

// deeds returns the clauses in which a customer says what they have done.
func deeds(ticket string) (done []string) {
	for _, clause := range clauseEnd().Split(mishap().ReplaceAllString(ticket, "…"), -1) {
		at := deed().FindStringIndex(clause)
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
	if at := turn().FindStringIndex(clause); at != nil && at[0] > 0 {
		clause = clause[:at[0]]
	}
	own := namedIn(clause)
	maps.DeleteFunc(own, func(term string, _ bool) bool { return asked[term] })
	return own.Shared(advised) < 2 && 2*own.Shared(advised) < len(own)
}

// blamesMeans reports whether a ticket says that a link, a code or a button of some advice does not work.
func blamesMeans(ticket, advice string) bool {
	means, button := broken().FindStringSubmatch(ticket), deadButton().FindStringSubmatch(ticket)
	return means != nil && TermsOf(means[1]).Shared(TermsOf(advice)) == 2 ||
		button != nil && len(TermsOf(button[1])) == 2 && strings.Contains(advice, button[1])
}

// Tried reports whether a ticket says that what some advice says has been done, and did not help.
func Tried(ticket, advice string) bool {
	ticket, advice = straighten(ticket), straighten(advice)
	if triedAll().MatchString(ticket) || blamesHelp(ticket) || blamesMeans(ticket, advice) && !trouble().MatchString(advice) {
		return true
	}
	advised := TermsOf(advice)
	done := deeds(ticket)
	if _, asked := split(ticket); asked != "" {
		done = slices.DeleteFunc(done, func(clause string) bool { return isOtherMeans(clause, TermsOf(asked), advised) })
	}
	return slices.ContainsFunc(done, func(clause string) bool { return outright().MatchString(clause) && TermsOf(clause).Shared(advised) > 0 }) ||
		(inVain(ticket) || asksForWhatIsDone(ticket)) && TermsOf(strings.Join(done, "\n")).Shared(advised) > 1
}

// Asks reports whether a message has a question, a request or a wish.
func Asks(message string) bool {
	return asks().MatchString(straighten(message)) || request().MatchString(message)
}
