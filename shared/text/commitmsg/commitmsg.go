// Package commitmsg reads commit messages: the part of one that may be stored, its sentences, and
// which of those give a reason.
package commitmsg

import (
	"strings"

	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

const (
	subjectBytes = 200
	bodyBytes    = 1500
	readBytes    = 32 << 10 // of a message
)

var (
	// trailer matches a line that names a person, or that a tool added. It may be anywhere, as in a squash.
	trailer = lazy.Regexp(`(?i)^(?:[*-] +)?(?:(?:[a-z][a-z -]{0,24}[ -]by|[a-z-]+-(?:id|on|to|with|result|bot|submit|trybot|trybots|review|bypass)|` +
		`cc|authors?|reviewers?|subscribers|from|thanks|credits?) *:|\(cherry picked from |(?:🤖 )?generated with )`)
	comment  = lazy.Regexp(`(?s)<!--.*?(?:-->|$)`)
	listItem = lazy.Regexp(`^(?:[*+•-]|\d{1,2}[.)]) `)
	// furniture matches a heading, a rule and a box of a pull request's template.
	furniture = lazy.Regexp(`^(?:#{1,6} |[-=_*]{3,}$|[*-] \[[ xX]\])`)
)

// Subject returns a subject as it may be stored: without secrets or addresses, and bounded.
func Subject(text string) string {
	text = redact.Personal(redact.String(text[:min(readBytes, len(text))]))
	return strings.ToValidUTF8(text[:min(subjectBytes, len(text))], "")
}

// Body returns the prose of a body as it may be stored, with a line for each paragraph or item of a list.
// It has no secrets, addresses, trailers or fenced code, and is bounded.
func Body(text string) string {
	text = redact.String(strings.ToValidUTF8(text[:min(readBytes, len(text))], ""))
	if strings.Contains(text, "<!--") {
		text = comment().ReplaceAllString(text, "")
	}
	var kept strings.Builder
	fenced, separator := false, ""
	for line := range strings.Lines(text) {
		line = prose.OneLine(line)
		isFence := (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")) && strings.Count(line, "```") < 2
		if fenced = fenced != isFence; kept.Len() > 2*bodyBytes || strings.HasPrefix(line, "diff --git ") {
			break
		}
		if isFence || fenced || line == "" || isTrailer(line) || furniture().MatchString(line) {
			separator = "\n"
			continue
		}
		if listItem().MatchString(line) {
			separator = "\n"
		}
		kept.WriteString(separator + line)
		separator = " "
	}
	// Joining lines may have put a secret beside its name.
	return prose.Clip(redact.Personal(redact.String(strings.TrimSpace(kept.String()))), bodyBytes)
}

func isTrailer(line string) bool {
	found := trailer().FindString(line)
	return found != "" && !strings.Contains(strings.ToLower(found), "caused by")
}

// A Sentence is one of a stored body.
type Sentence struct {
	Text string
	Item bool // it is in a list, where a squash puts the subjects of its commits
}

var sentenceEnd = lazy.Regexp(`[.!?]["')]? +|[。！？]`)

// Sentences splits what [Body] returned.
func Sentences(body string) (sentences []Sentence) {
	for line := range strings.SplitSeq(body, "\n") {
		mark := listItem().FindString(line)
		line = line[len(mark):]
		start := 0
		add := func(end int) {
			if text := strings.TrimSpace(line[start:end]); text != "" {
				sentences = append(sentences, Sentence{Text: text, Item: mark != ""})
			}
			start = end
		}
		for _, end := range sentenceEnd().FindAllStringIndex(line, -1) {
			if before := line[:end[0]]; !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e") && !strings.HasSuffix(before, " vs") {
				add(end[1])
			}
		}
		add(len(line))
	}
	return sentences
}

var (
	reason = lazy.Regexp(`(?i)\b(?:because|since|so that|so (?:we|it|the|a|they|there)|otherwise|in order to|due to|avoid(?:s|ing)?|prevent(?:s|ed|ing)?|` +
		`caus(?:e|es|ed|ing)|(?:leads?|led|leading) to|result(?:s|ed|ing) in|reasons?|rationale|motivation|therefore|hence|thus|previously|used to be|` +
		`without (?:this|it)|(?:this|which|that) (?:allows|lets|means|meant|makes|made|ensures|breaks|broke)|the (?:problem|issue) (?:is|was)|no longer)\b|` +
		`因为|由于|为了|避免|防止|否则|导致|以免|以便|原因|所以`)
	routine = lazy.Regexp(`(?i)^(?:\w+\(deps[\w-]*\)|(?:[\w./()-]+: *)?(?:bump\b|(?:update|upgrade) (?:\S+ (?:(?:from|to) v?\d|v?\d+\.\d)|` +
		`(?:all )?dep(?:s|endenc))|(?:prepare )?(?:release|version) v?\d|v?\d+\.\d+\S*$|(?:run )?(?:gofmt|rustfmt|prettier|reformat)\b|` +
		`fix (?:a |some )?typos?\b|pre-commit autoupdate)|\[pre-commit\.ci\]|merge (?:branch|pull request|remote|commit)|升级依赖|发布 ?v?\d)`)
)

var framing = lazy.Regexp(`^[\w./()!-]+: +| *\(?#\d+\)?`)

// Gist returns a subject without a prefix such as "fix(cache): ", and without the numbers of issues.
func Gist(subject string) string { return framing().ReplaceAllString(subject, "") }

// GivesReason reports whether a sentence has the wording of a cause or a purpose.
func GivesReason(sentence string) bool { return reason().MatchString(sentence) }

// IsRoutine reports whether a subject is that of a merge, a bump, a release or a tidying.
func IsRoutine(subject string) bool { return routine().MatchString(subject) }
