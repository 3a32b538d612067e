package route

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/question"
	"github.com/tome/tome/shared/text/redact"
)

const routingInstructions = `You route a question about a code repository to the memory that can answer it.
Reply with JSON: {"intent": "...", "subject": "..."}. The intents, each with its subject:
- definition, users: where a symbol is declared, or what uses it. The symbol's name.
- implementations: what extends, implements or overrides a symbol. impact: what a change to one, or to a file, may break. Its name.
- importers, imports, tests, file: what imports a file, what it imports, its tests, or what it does. Its path or name.
- command: how to do something. One of setup, build, test, lint, format, run, docs.
- component: what a folder is for. Its path.
- purpose, languages, components, entry_points, conventions, dependencies: the project as a whole. "".
- decision: what the team has decided or prefers. history: why that changed. The topic.
- attempts: what was tried on something, and whether it worked. The topic.
- owner: who owns or did something. reason: why the code is as it is. The topic.
- changes: what was committed lately. together: which files change with one. A path, a symbol or a topic, or "".
- search: anything else. The words that the code which answers it would contain, in the code's own language.`

type routing struct {
	Intent  question.Intent `json:"intent"`
	Subject string          `json:"subject"`
}

// A questionPrompt is what the model is shown to route or to answer a question.
type questionPrompt struct {
	Question string     `json:"question"`
	Sources  []evidence `json:"sources,omitempty"`
}

// classify asks the model how to understand a question that the rules could only
// search for.
func classify(ctx context.Context, a *memory.Assist, text string) (reading question.Reading, ok bool) {
	ok = a.CanChat() && a.Try(ctx, model.Routing, func(ctx context.Context, m *model.Session) error {
		prompt := model.Prompt{Role: model.Routing, Instructions: routingInstructions, MaxTokens: 150}
		r, err := model.Ask(ctx, m, prompt, questionPrompt{Question: redact.String(text)}, func(r *routing) error {
			if !slices.Contains(question.Intents(), r.Intent) {
				return fmt.Errorf("intent must be one of %v", question.Intents())
			}
			return nil
		})
		reading = question.Reading{Intent: r.Intent, Subject: prose.Clip(strings.TrimSpace(r.Subject), 300)}
		return err
	})
	return reading, ok
}

const answerInstructions = `You answer a question about a code repository or its documents from numbered sources, and from nothing else.
Reply with JSON: {"answer": "...", "citations": [1, 2]}. Answer in a few plain sentences, in the question's language.
Name the files and symbols that matter, and put a source's number in brackets, as [1], after what rests on it.
If the sources do not answer the question, reply {"answer": "", "citations": []}.`

// evidence is a source as the model is shown it.
type evidence struct {
	Number int    `json:"number"`
	Source string `json:"source"`
	Text   string `json:"text"`
}

type citedAnswer struct {
	Answer    string `json:"answer"`
	Citations []int  `json:"citations"`
}

// A marker is "[1]", but not the index in "args[1]".
var marker = lazy.Regexp(`(^|\W)((?:\[\d+\])+)`)

// check lets an answer cite only the sources that it was given. It renumbers
// the markers by their place among the citations, as a reader will see them
// after the sources that the reply had before.
func (c *citedAnswer) check(sources, before int) error {
	c.Answer = strings.TrimSpace(redact.String(c.Answer))
	var cited []int
	c.Answer = marker().ReplaceAllStringFunc(c.Answer, func(run string) string {
		parts := marker().FindStringSubmatch(run)
		out := parts[1]
		for digits := range strings.SplitSeq(strings.Trim(parts[2], "[]"), "][") {
			n, _ := strconv.Atoi(digits) // one too long to parse is out of range
			cited = lists.With(cited, n)
			out += fmt.Sprintf("[%d]", before+slices.Index(cited, n)+1)
		}
		return out
	})
	if c.Answer == "" && c.Citations == nil { // any other object would pass for "the sources do not say"
		return errors.New(`it needs "answer" and "citations"`)
	} else if err := model.CheckProse(c.Answer); c.Answer != "" && err != nil {
		return err
	}
	c.Citations = lists.With(cited, c.Citations...)
	if slices.ContainsFunc(c.Citations, func(n int) bool { return n < 1 || n > sources }) {
		return fmt.Errorf("it cites a source that it was not given; the sources are 1 to %d", sources)
	}
	if c.Answer != "" && len(c.Citations) == 0 {
		return errors.New("an answer must cite a source")
	}
	return nil
}

// answerByModel has the model answer from the results of a search. It reports false
// if the model could not be used, and leaves r empty if there is no answer.
func (rt *router) answerByModel(ctx context.Context, r *reply, reading question.Reading) (bool, error) {
	const shown = 8
	a := rt.assist
	if !a.CanChat() {
		return false, nil
	}
	q := search.NewQuery(reading.Subject + " " + reading.Hints)
	q.Text, q.Wanted, q.Lenient = rt.text, reading.Roles, true
	results, err := rt.Searcher.FindFiles(ctx, rt.view, a, q, shown)
	if err != nil {
		return false, err
	}
	passages, err := rt.Searcher.FindPassages(ctx, rt.view, a, rt.text, rank.Threshold{Limit: shown / 2})
	if err != nil || len(results)+len(passages) == 0 {
		return false, err
	}
	data := questionPrompt{Question: redact.String(rt.text)}
	for i, result := range results {
		shown, err := search.ForModel(rt.view.Snapshot, result)
		if err != nil {
			return false, err
		}
		data.Sources = append(data.Sources, evidence{Number: i + 1, Source: lineSpan(result.Source), Text: shown})
	}
	for _, p := range passages {
		results = append(results, p)
		data.Sources = append(data.Sources, evidence{Number: len(results), Source: p.Citation(), Text: prose.Join("\n", p.Heading, p.Text)})
	}
	return a.Try(ctx, model.Answering, func(ctx context.Context, m *model.Session) error {
		prompt := model.Prompt{Role: model.Answering, Instructions: answerInstructions, MaxTokens: 700}
		written, err := model.Ask(ctx, m, prompt, data, func(c *citedAnswer) error { return c.check(len(results), len(r.sources)) })
		if err == nil && written.Answer != "" {
			r.say("%s", written.Answer)
			r.madeBy = m.Info().Chat
			for _, n := range written.Citations {
				r.cite(results[n-1].Source)
			}
		}
		return err
	}), nil
}
