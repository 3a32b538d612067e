package overview

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

const maxEvidence = 3

func (p *project) conventions() []client.Convention {
	return append(append(p.testLayout(), p.tooling()...), p.habits()...)
}

// testLayout says where most tests are kept.
func (p *project) testLayout() []client.Convention {
	counts, examples := map[string]int{}, map[string]map[string]int{}
	for i := range p.files {
		f := &p.files[i]
		if f.Role != outline.Test {
			continue
		}
		place := p.testPlace(graph.Dir(f.Path))
		if counts[place]++; examples[place] == nil {
			examples[place] = map[string]int{}
		}
		examples[place][f.Path] = f.Lines
	}
	conventions := []client.Convention{}
	most := 0
	var rest client.Convention
	var places []string // of the rest
	for i, place := range top(counts, len(counts)) {
		evidence := top(examples[place], maxEvidence)
		switch most = max(most, counts[place]); {
		case counts[place]*4 < most: // too few to be a habit
		case i < 2:
			conventions = append(conventions, client.Convention{Text: "Tests live " + place, Files: counts[place], Evidence: evidence})
		default:
			if rest.Files += counts[place]; len(rest.Evidence) < maxEvidence {
				places, rest.Evidence = append(places, place), append(rest.Evidence, evidence[0])
			} else {
				places = lists.With(places, "elsewhere")
			}
		}
	}
	if rest.Files > 0 {
		rest.Text = "Tests live " + list(places)
		conventions = append(conventions, rest)
	}
	return conventions
}

func (p *project) testPlace(dir string) string {
	if p.folders[dir].direct > 0 {
		return "beside the code that they test"
	}
	outermost := dir // of the folders that hold no source
	for d := range graph.Upward(dir) {
		if f := p.folders[d]; d != "." && (f == nil || f.sources == 0) {
			outermost = d
		}
	}
	if name := path.Base(outermost); name != outermost && strings.Contains(name, "test") {
		return "in folders named " + name
	}
	return "in " + outermost + "/"
}

// tooling names the linters, formatters and test runners that are configured.
func (p *project) tooling() []client.Convention {
	var conventions []client.Convention
	settings := p.settings(".")
	for _, group := range []struct {
		action buildfile.Action
		text   string
	}{{buildfile.Test, "Tests run with "}, {buildfile.Lint, "Code is checked with "}, {buildfile.Format, "Formatting is set by "}} {
		var names, files []string
		for _, s := range settings {
			if s.action == group.action {
				names, files = append(names, s.name), lists.With(files, s.file)
			}
		}
		if names != nil {
			conventions = append(conventions, client.Convention{Text: group.text + list(names), Evidence: files})
		}
	}
	return conventions
}

// habits gives, for each language and topic, the rule that prevails: at least
// two files follow it, and two thirds of those that show any.
func (p *project) habits() []client.Convention {
	type rule struct{ language, topic, text string }
	rules := map[rule]*client.Convention{}
	languages, all := map[string]int{}, 0
	for i := range p.files {
		f := &p.files[i]
		if f.Role != outline.Source && f.Role != outline.Test || !f.Language.IsCode() {
			continue
		}
		language := languageName(f.Language)
		languages[language]++
		all++
		for _, c := range f.Conventions {
			r := rule{language, c.Topic, c.Rule}
			seen := rules[r]
			if seen == nil {
				seen = &client.Convention{Text: language + ": " + c.Rule}
				rules[r] = seen
			}
			if seen.Files++; len(seen.Evidence) < maxEvidence {
				seen.Evidence = append(seen.Evidence, fmt.Sprintf("%s:%d", f.Path, c.Line))
			}
		}
	}
	totals := map[[2]string]int{} // by language and topic
	for r, seen := range rules {
		totals[[2]string{r.language, r.topic}] += seen.Files
	}
	var habits []client.Convention
	runners := map[string]bool{} // the rules that name one, once it has been named
	for _, s := range p.settings(".") {
		runners["Tests with "+s.name] = true
	}
	for _, r := range slices.SortedFunc(maps.Keys(rules), func(a, b rule) int {
		return cmp.Or(languages[b.language]-languages[a.language], rules[b].Files-rules[a].Files, strings.Compare(rules[a].Text, rules[b].Text))
	}) {
		n := rules[r].Files
		prevails := n >= 2 && n*3 >= totals[[2]string{r.language, r.topic}]*2
		matters := languages[r.language]*10 >= all && (n*10 >= languages[r.language] || n >= 10 && n*50 >= languages[r.language])
		if prevails && matters && !runners[r.text] {
			runners[r.text] = r.topic == "test framework"
			habits = append(habits, *rules[r])
		}
	}
	return habits
}
