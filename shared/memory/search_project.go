package memory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tome/tome/shared/client"
)

// A statement is one fact of a project's summary.
type statement struct {
	client.Source
	text string
}

func projectSource(id, path string) client.Source {
	return client.Source{Layer: client.LayerProject, ID: id, Path: path}
}

func statements(o client.Overview) []statement {
	all := []statement{
		{projectSource("purpose", ""), o.Purpose},
		{projectSource("languages", ""), "Languages: " + languageList(o.Languages)},
		{projectSource("dependencies", ""), "Dependencies: " + sample(o.Dependencies, len(o.Dependencies))},
	}
	for _, c := range o.Components {
		all = append(all, statement{projectSource("component:"+c.Path, ""), "Component " + joinText(": ", c.Path, c.Purpose)})
	}
	for _, e := range o.EntryPoints {
		all = append(all, statement{projectSource("entry:"+e.Path, ""), "Entry point " + joinText(": ", e.Path, e.Detail)})
	}
	for _, c := range o.Commands {
		all = append(all, statement{projectSource("command:"+c.Run, ""), fmt.Sprintf("Command to %s: %s", c.Kind, commandLine(c))})
	}
	for _, c := range o.Conventions {
		all = append(all, statement{projectSource("convention:"+c.Text, ""), "Convention: " + c.Text})
	}
	return all
}

// searchOverview finds the statements that are about a query. Beside files, which
// say more, only the two best are offered, and only if they hold every term.
func searchOverview(o client.Overview, q *query, besideFiles bool) []client.Result {
	var results []client.Result
	for _, n := range statements(o) {
		terms := q.held(n.text)
		if coverage := q.coverage(terms); q.answeredBy(terms) && (!besideFiles || coverage == 1) {
			results = append(results, client.Result{Source: n.Source, Score: round(coverage), Text: n.text})
		}
	}
	slices.SortStableFunc(results, func(a, b client.Result) int { return cmp.Compare(b.Score, a.Score) })
	if besideFiles {
		results = results[:min(2, len(results))]
	}
	return results
}
