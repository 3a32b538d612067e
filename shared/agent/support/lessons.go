package support

import (
	"cmp"
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/redact"
)

const (
	// goalPrefix opens a run's goal, and so each lesson that is drawn from it.
	goalPrefix = "Support ticket: "

	// markPrefix stands in a lesson's keywords between the words of its ticket and the mark of a passage.
	markPrefix = "#"

	maxLessons = 3
	// minShared is how many terms two texts must share to be about one thing.
	minShared = 2
	// anyProblem are words that tickets about different problems have in common.
	anyProblem = "refund reimburse money back return order number no id request like give issue problem question support ticket reply account not " +
		"EUR USD GBP CNY euro dollar EMAIL PHONE CARD today yesterday last week arrive came item"
)

var accountWord = lazy.Regexp(`(?i)\baccount`)

var anyProblemInChinese = strings.NewReplacer("申请", " ", "退款", " ", "退钱", " ", "订单号", " ", "订单", " ", "请", " ", "元", " ", "问题", " ", "收到", " ")

// A lesson is one that reached a run.
type lesson struct {
	client.UsedLesson
	Learned time.Time `json:"learned_at,omitzero"`
	Passage string    `json:"passage,omitempty"` // the mark of the one that a denied reply rested on
}

// denies reports whether the lesson is that a tool was denied.
func (l lesson) denies(tool string) bool { return strings.Contains(l.Text, tool+task.WasDenied) }

// reason is what the person said.
func (l lesson) reason() string {
	_, reason, _ := strings.Cut(l.Text, task.WasDenied)
	return strings.Trim(cmp.Or(reason, l.Text), `".`)
}

// learn stores the reason for a denial at once, with the words of its ticket and the passage that was proposed.
func (q *investigation) learn(ctx context.Context, p client.Proposal, step client.Step) error {
	return q.Runs.Tasks.LearnDenial(ctx, q.run.At, q.run.Run(), step, strings.Join(problemWords(q.found.Ticket), " ")+markPrefix+q.found.groundOf(p))
}

// groundOf returns the mark of the likeliest passage that a proposal cites, or "".
func (d findings) groundOf(proposal client.Proposal) string {
	for _, p := range slices.Concat(d.answers(), d.Passages) {
		if slices.ContainsFunc(proposal.Citations, func(s client.Source) bool { return s.ID == p.Source.ID }) {
			return markOf(p.Source)
		}
	}
	return ""
}

// problemWords returns the first of a ticket's words that say what its problem is.
func problemWords(t thread) (kept []string) {
	const most = 24
	name := words(t.Name)
	for _, word := range strings.FieldsFunc(strings.ToLower(problemIn(t)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		// Beside another word, one that says nothing gives no term.
		if len(kept) < most && len(topicOf("refund "+word)) > 0 && !slices.Contains(kept, word) && !slices.Contains(name, word) {
			kept = append(kept, word)
		}
	}
	return kept
}

func problemIn(t thread) string { return redact.Personal(answer.Wanted(t.problem())) }

// topicOf returns the terms of a text that tell one problem from another.
func topicOf(text string) answer.Terms {
	t := answer.TermsOf(anyProblemInChinese.Replace(order().ReplaceAllString(text, "order"))).Without(anyProblem)
	maps.DeleteFunc(t, func(term string, _ bool) bool { return len(term) < 2 || strings.ContainsFunc(term, unicode.IsDigit) })
	return t
}

// likeness returns the share of the smaller topic that the other has, or 0 if they are not the same problem.
// One word is too little unless it is all of both, or the two are akin: both about an account, or both about a refund.
func likeness(a, b answer.Terms, akin bool) float64 {
	shared, smaller, larger := a.Shared(b), min(len(a), len(b)), max(len(a), len(b))
	if shared == 0 || 5*shared < 2*smaller || shared == 1 && larger > 1 && (!akin || smaller > 1 || larger > 4) {
		return 0
	}
	return float64(shared) / float64(smaller)
}

// lessons returns the lessons that hold and are about a ticket's problem, the closest first.
// A fix is about work on the code, whatever words its output shares with a customer.
func (a *Agent) lessons(ctx context.Context, at memory.Place, t thread) ([]lesson, error) {
	said, closeness := problemIn(t), map[string]float64{}
	problem, kinds := topicOf(said), []*regexp.Regexp{accountWord(), refundWord()}
	related, err := decision.Read(ctx, a.Decisions, at, func(v *decision.View) (related []lesson, _ error) {
		ids, err := v.Newest(decision.Keys, math.MaxInt)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			m, err := v.Active(id)
			if err != nil {
				return nil, err
			} else if m == nil || m.Type != client.Lesson || task.IsFix(m.SourceRef) {
				continue
			}
			subject, mark := subjectOf(m)
			akin := slices.ContainsFunc(kinds, func(kind *regexp.Regexp) bool { return kind.MatchString(said) && kind.MatchString(m.Text) })
			if closeness[id] = likeness(problem, topicOf(subject), akin); closeness[id] > 0 && !answer.Opposed(said, subject) {
				related = append(related, lesson{client.UsedLesson{ID: id, Text: m.Text}, m.ObservedAt, mark})
			}
		}
		return related, nil
	})
	slices.SortStableFunc(related, func(a, b lesson) int { return cmp.Compare(closeness[b.ID], closeness[a.ID]) })
	return related[:min(len(related), maxLessons)], err
}

// subjectOf returns what a lesson is about, and the mark of its passage. A denial is about the ticket that was denied,
// and its reason may be about anything.
func subjectOf(m *decision.Stored) (subject, mark string) {
	goal, _, denied := strings.Cut(m.Text, task.WasDenied)
	if !denied {
		return m.Text, ""
	}
	subject, mark, _ = strings.Cut(m.Keywords, markPrefix)
	return cmp.Or(strings.TrimSpace(subject), strings.NewReplacer(client.ToolReply, "", client.ToolRefund, "").Replace(goal)), mark
}
