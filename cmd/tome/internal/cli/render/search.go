package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/lists"
)

const excerptLines = 4

// Results shows what a search found.
func (p *Page) Results(found client.SearchResults) {
	if len(found.Results) == 0 {
		p.line("Nothing known matches. Try other words, or 'tome recall-project' to see what is here.")
	}
	for _, result := range found.Results {
		p.paragraph("%s", place(result.Source))
		if result.Layer == client.LayerDecision { // half a decision may say the opposite
			p.wrap("  ", result.Text)
		} else if result.Layer == client.LayerDocument && len(result.Lines) == 0 { // of the knowledge base
			p.excerpt(doctext.PlainChunk(result.Path, result.Text))
		} else if !isQuoted(result) {
			p.excerpt(result.Text)
		}
		p.quote(result.Excerpt)
		if p.verbose {
			signals := each(result.Signals, func(s client.Signal) string { return fmt.Sprintf("%s %.2f", s.Name, s.Value) })
			p.line("  score %.2f%s", result.Score, when(len(signals) > 0, ": "+join(signals)))
		}
	}
	p.footer(found.Basis)
	p.modelUse(found.ModelUse)
}

// isQuoted reports whether a result's excerpt says all that its text does: a section's opening, or a bare signature.
func isQuoted(r client.Result) bool {
	return len(r.Excerpt) > 0 && (r.Symbol == "" || strings.HasPrefix(r.Text, "#") || r.Excerpt[0].Number == r.Lines[0] && !strings.Contains(r.Text, " — "))
}

// quote shows lines of a file under their numbers.
func (p *Page) quote(lines []client.Line) {
	for _, line := range lines {
		p.line("  %*d| %s", len(fmt.Sprint(lines[len(lines)-1].Number)), line.Number, line.Text)
	}
}

func (p *Page) excerpt(text string) {
	shown := 0
	for line := range strings.SplitSeq(text, "\n") {
		if strings.TrimSpace(line) != "" && (p.verbose || shown < excerptLines) {
			p.line("  %s", p.fit(line, pageWidth-2))
			shown++
		}
	}
}

// Answer shows the answer to a question, with each excerpt under the line that names it, and then the sources that it
// does not name. A model cites them by number, so for its answer they are all shown, numbered.
func (p *Page) Answer(answer client.Answer) {
	quoted := slices.DeleteFunc(slices.Clone(answer.Sources), func(s client.Source) bool { return len(s.Excerpt) == 0 })
	for line := range strings.SplitSeq(strings.TrimSpace(answer.Answer), "\n") {
		p.line("%s", line)
		if i := slices.IndexFunc(quoted, func(s client.Source) bool { return namesLines(line, s) }); i >= 0 {
			if strings.HasPrefix(line, "- ") {
				p.quote(quoted[i].Excerpt)
			}
			if strings.HasPrefix(line, "- ") || len(quoted[i].Excerpt) == 1 {
				quoted = slices.Delete(quoted, i, i+1)
			}
		}
	}
	if len(answer.Sources) == 0 && !strings.Contains(answer.Answer, "tome ") {
		p.line("Try 'tome search' with a word or a name that the code would use.")
	}
	if answer.MadeBy != memory.Keyless {
		p.numberedSources(answer.Sources)
	} else {
		var rest []string
		for _, s := range answer.Sources {
			if p.verbose || !cites(answer.Answer, s) {
				rest = lists.With(rest, place(s))
			}
		}
		p.list("Sources", rest)
	}
	for _, s := range quoted {
		p.paragraph("%s", place(s))
		p.quote(s.Excerpt)
	}
	p.footer(answer.Basis)
	if p.verbose {
		p.line("Made by %s; understood as %s; layers: %s.", answer.MadeBy, answer.Intent, join(answer.Layers))
	}
	p.modelUse(answer.ModelUse)
}

func (p *Page) numberedSources(sources []client.Source) {
	rows := make([]row, len(sources))
	for i, s := range sources {
		rows[i] = row{fmt.Sprintf("[%d]", i+1), place(s)}
	}
	p.section("Sources", len(rows), rows)
}

// cites reports whether an answer names a source, so that listing it would add nothing.
func cites(answer string, s client.Source) bool {
	switch {
	case s.Layer == client.LayerDecision:
		return strings.Contains(answer, s.ID)
	case s.Layer == client.LayerCommit:
		return strings.Contains(answer, s.ID[:min(7, len(s.ID))])
	case s.Layer == client.LayerDocument:
		return strings.Contains(answer, s.Citation())
	case s.Layer == client.LayerProject:
		return strings.Contains(answer, s.Path)
	case len(s.Lines) > 0 && !s.Uncommitted && !s.History:
		return namesLines(answer, s)
	}
	return strings.Contains(answer, place(s))
}

// namesLines reports whether a text has a source's path and lines.
func namesLines(text string, s client.Source) bool {
	name := " " + s.Path + ":" + span(s.Lines[0], s.Lines[len(s.Lines)-1])
	return slices.ContainsFunc([]string{" ", ":", ",", ".", "\n"}, func(next string) bool { return strings.Contains(" "+text+"\n", name+next) })
}

// place names a source, a file in the form that editors open.
func place(s client.Source) string {
	name := s.Path
	switch {
	case s.Layer == client.LayerDocument:
		s.Heading = doctext.PlainHeading(s.Path, s.Heading)
		name = s.Citation()
	case name == "":
		name = s.ID
	case len(s.Lines) > 0:
		name += ":" + span(s.Lines[0], s.Lines[len(s.Lines)-1]) + when(s.Symbol != "", " "+s.Symbol)
	}
	notes := facts(when(s.Layer != client.LayerFile, string(s.Layer)), when(s.Uncommitted, "uncommitted"),
		when(s.History, "history: it no longer holds"))
	return name + when(notes != "", "  ("+notes+")")
}

func span(first, last int) string {
	return fmt.Sprint(first) + when(last > first, fmt.Sprintf("-%d", last))
}
