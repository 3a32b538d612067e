package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

// The default budgets.
const (
	askBudget     budget = 1000
	searchBudget  budget = 600
	recallBudget  budget = 1500
	compileBudget budget = 2000
)

type askArgs struct {
	Question string `json:"question"`
	Budget   budget `json:"budget_tokens,omitempty"`
	inProject
}

func ask(ctx context.Context, tome client.Tome, scope client.Scope, args askArgs) (string, error) {
	answer, err := tome.Route(ctx, client.RouteRequest{Scope: scope, Question: args.Question})
	if err != nil {
		return "", err
	}
	r := reply{head: heading(answer.Basis), note: answer.Notice}
	r.quote("Answer", answer.Answer)
	r.list("Sources", each(answer.Sources, source)...)
	r.list("Lines", quoted(answer.Sources)...)
	return r.within(cmp.Or(args.Budget, askBudget)), nil
}

// source names something as recall takes it, and says where in it to look.
func source(s client.Source) string {
	kind, name := string(s.Layer), cmp.Or(s.Path, s.ID)
	if s.Layer == client.LayerDecision {
		kind, name = string(kindMemory), s.ID
	}
	if len(s.Lines) == 2 {
		name += fmt.Sprintf(":%d-%d", s.Lines[0], s.Lines[1])
	}
	return joined(" ", kind, name, s.Symbol, when(s.Page > 0, fmt.Sprint("page ", s.Page)), labelled("under", s.Heading),
		when(s.Uncommitted, "(uncommitted)"), when(s.History, "(no longer holds)"))
}

// quoted returns the sources' excerpts as grep would.
func quoted(sources []client.Source) (lines []string) {
	for _, s := range sources {
		for _, line := range s.Excerpt {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", s.Path, line.Number, line.Text))
		}
	}
	return lines
}

type searchArgs struct {
	Query  string       `json:"query"`
	Layer  client.Layer `json:"layer,omitempty"`
	Budget budget       `json:"budget_tokens,omitempty"`
	inProject
}

// resultTokens is about the least that a result costs.
const resultTokens = 7

func search(ctx context.Context, tome client.Tome, scope client.Scope, args searchArgs) (string, error) {
	b := cmp.Or(args.Budget, searchBudget)
	limit := min(int(b)/resultTokens, client.MaxResults)
	found, err := tome.Search(ctx, client.SearchRequest{Scope: scope, Query: args.Query, Layer: args.Layer, Limit: limit})
	if err != nil {
		return "", err
	}
	has := func(layer client.Layer) bool {
		return slices.ContainsFunc(found.Results, func(r client.Result) bool { return r.Layer == layer })
	}
	r := reply{head: heading(found.Basis), narrow: "narrow the query", note: joined(" ",
		when(len(found.Results) == 0, "Nothing known matches."),
		when(has(client.LayerFile) && has(client.LayerDecision), "Only the best memories are listed beside files; layer=decision gives the rest."),
		found.Notice,
	)}
	r.sections = []section{{
		title: "Results", mark: "- ", more: len(found.Results) == limit,
		lines: each(found.Results, func(r client.Result) string { return joined(": ", source(r.Source), abridge(r.Text)) }),
	}}
	var sources []client.Source
	for _, result := range found.Results {
		sources = append(sources, result.Source)
	}
	r.list("Lines", quoted(sources)...)
	return r.within(b), nil
}

// abridge drops the middle of a long text, since a memory's warnings are at its end.
func abridge(text string) string {
	const start, end = 360, 200
	if len(text) <= start+end {
		return text
	}
	return strings.ToValidUTF8(text[:start]+" […] "+text[len(text)-end:], "")
}

type compileArgs struct {
	Goal   string `json:"goal"`
	Budget budget `json:"budget_tokens,omitempty"`
	inProject
}

// packFrame is the part of a budget that is kept for the lines around a pack.
const packFrame = 150

// compile gives the pack byte for byte, since a receipt cites its digest.
func compile(ctx context.Context, tome client.Tome, scope client.Scope, args compileArgs) (string, error) {
	b := cmp.Or(args.Budget, compileBudget)
	c, err := tome.Compile(ctx, client.CompileRequest{Scope: scope, Goal: args.Goal, BudgetTokens: int(b) - packFrame})
	if err != nil {
		return "", err
	}
	over, ended := 0, 0
	for _, o := range c.Omitted {
		switch status, _, _ := strings.Cut(o.Reason, " "); {
		case o.Reason == "over budget":
			over++
		case slices.Contains([]client.MemoryStatus{client.Superseded, client.Retired, client.Expired}, client.MemoryStatus(status)):
			ended++
		}
	}
	account := joined(" ",
		"compile_id "+c.CompileID+".",
		when(over > 0, fmt.Sprintf("Left out to fit %d tokens: %d or more items. For more, raise budget_tokens.", b, over)),
		when(ended > 0, fmt.Sprintf("Left out as no longer holding: %d.", ended)),
		c.Notice,
	)
	return line(heading(c.Basis), headTokens) + c.Text + line(account, packFrame-headTokens), nil
}
