package search

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
)

type taskHit = rank.Hit[*task.Stored]

// findTasks ranks tasks by the share of a topic that they cover, and then the newest first.
// A word counts for more in a task's name or goal.
func findTasks(s task.Visible, topic string, cut rank.Threshold) ([]*taskHit, error) {
	q := NewQuery(topic)
	var found, matches []*taskHit
	for h, err := range s.Ranked(task.Keys, q.terms, decision.ExpectedHits) {
		if err != nil {
			return nil, err
		} else if !q.answeredBy(h.Terms) {
			continue
		}
		t, err := s.Load(h.Key)
		if err != nil {
			return nil, err
		} else if t == nil {
			continue
		}
		if matches = append(matches, q.taskHit(t, h.Terms)); len(found)+len(matches) < decision.SearchDepth {
			continue
		}
		// Those that withheld words found do not count towards the depth.
		kept, lost, err := q.withhold(s, matches, cut)
		if found, matches = append(found, kept...), nil; err != nil {
			return nil, err
		} else if !lost || len(found) >= cut.Limit {
			break
		}
	}
	kept, _, err := q.withhold(s, matches, cut)
	return rank.Cut(append(found, kept...), cut, newerTask), err
}

// withhold takes out of the best matches what the reader may not see, and reports whether any then no
// longer matched. That is costly, and only lowers a fit, so it ends once enough have kept theirs.
func (q *Query) withhold(s task.Visible, matches []*taskHit, cut rank.Threshold) (kept []*taskHit, lost bool, _ error) {
	unharmed := 0
	for _, h := range rank.Best(matches, rank.All, newerTask) {
		if unharmed == cut.Limit || h.Fit < cut.MinFit {
			break
		}
		whole := h.Fit
		if withheld, err := s.Withhold(h.Item); err != nil {
			return nil, false, err
		} else if withheld {
			title, text := h.Item.Words()
			h = q.taskHit(h.Item, q.held(title+" "+text))
		}
		if !q.answeredBy(h.Terms) {
			lost = true
		} else if kept = append(kept, h); h.Fit >= whole {
			unharmed++
		}
	}
	return kept, lost, nil
}

func (q *Query) taskHit(t *task.Stored, terms uint64) *taskHit {
	fit := 0.8*q.Coverage(terms) + 0.2*q.Coverage(q.held(t.Name+" "+t.Goal))
	return &taskHit{Item: t, Score: fit, Fit: fit, Terms: terms}
}

func newerTask(a, b *task.Stored) int { return cmp.Compare(b.Key, a.Key) }

// TaskSource cites a task.
func TaskSource(id string) client.Source { return client.Source{Layer: client.LayerTask, ID: id} }

// TaskAttempts yields the keys of the tasks that best cover a topic, and of the others
// of their names, the newest first.
func TaskAttempts(s task.Visible, topic string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		found, err := findTasks(s, topic, rank.Threshold{Limit: rank.All, MinShare: 0.7})
		var names, keys []string
		for _, h := range found {
			names, keys = lists.With(names, task.NamePrefix(h.Item.Name)), append(keys, h.Item.Key) // its name may be withheld
		}
		for _, prefix := range names {
			named, listErr := s.Keys(prefix)
			for _, key := range named {
				keys = append(keys, task.Keys+strings.TrimPrefix(key, prefix))
			}
			err = cmp.Or(err, listErr)
		}
		if err != nil {
			yield("", err)
			return
		}
		slices.Sort(keys)
		for _, key := range slices.Backward(slices.Compact(keys)) {
			if !yield(key, nil) {
				return
			}
		}
	}
}

// DescribeTask says on one line what was tried, how it ended and what proves it.
func DescribeTask(t client.Task) string {
	proof := "only reported, by " + t.Attester
	if t.Check != nil {
		proof = fmt.Sprintf("verified by `%s`", prose.Clip(prose.OneLine(strings.Join(t.Check.Command, " ")), 120))
	}
	var commit string
	if t.Commit != "" {
		commit = fmt.Sprintf("commit %.12s", t.Commit)
	}
	receipt := "no receipt yet"
	if t.ReceiptID != "" {
		receipt = "receipt " + t.ReceiptID
	}
	outcome := fmt.Sprintf("%s %s (%s)", t.Name, t.Status, proof)
	return fmt.Sprintf("%s [%s]", prose.Join(": ", outcome, prose.Clip(prose.OneLine(prose.Join(" — ", t.Goal, t.Summary)), 300)),
		prose.Join("; ", t.ID, t.SavedAt.Format(time.DateOnly), commit, receipt))
}
