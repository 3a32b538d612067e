package wiki

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/wikipage"
)

// An Answer replies to a question. With no sources, it says that nothing is known.
type Answer struct {
	Answer  string          `json:"answer"` // [1] stands for the first of Sources
	Sources []client.Source `json:"sources"`
	MadeBy  string          `json:"made_by"`
	Page    string          `json:"page,omitempty"` // where it is filed
	Report
}

// A finding is evidence that may answer a question.
type finding struct {
	evidence
	source  client.Source
	context string // the headings above it
}

// Query answers from the pages, the sources and the memory that everyone shares.
// If file is set, and there is an answer, that becomes a page.
func (w *Wiki) Query(ctx context.Context, question string, file bool) (Answer, error) {
	question = oneLine(question)
	if question == "" || len(question) > client.MaxQueryBytes {
		return Answer{}, client.Errorf(client.CodeInvalid, "a question has from 1 to %d bytes, not %d", client.MaxQueryBytes, len(question))
	}
	op, err := w.begin()
	if err != nil {
		return Answer{}, err
	}
	found, err := op.gather(ctx, question)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Answer: "Nothing known: neither the wiki nor memory has anything that fits.", Sources: []client.Source{}, MadeBy: memory.Keyless}
	var passage client.Passage
	from := lists.Map(found, func(f finding) evidence { return f.evidence })
	if len(from) > 0 {
		if passage, err = op.write(ctx, question, from); err != nil {
			return Answer{}, err
		}
	}
	if answer.Report = op.report; passage.Text == "" {
		return answer, nil
	}
	answer.Answer, answer.MadeBy = passage.Text, passage.MadeBy
	for _, n := range passage.Citations {
		answer.Sources = append(answer.Sources, found[n-1].source)
	}
	if file {
		if answer.Page, err = op.file(question, passage, from); err != nil {
			return Answer{}, err
		}
		answer.Report, err = op.finish(ctx, "query: "+text(clip(question, 200)))
	}
	return answer, err
}

// file makes an answer a page, unless the same evidence has been filed already.
func (op *operation) file(question string, passage client.Passage, from []evidence) (string, error) {
	m := wikipage.Matter{
		Kind: wikipage.Answer, Title: clip(question, 200), Subject: wikipage.Digest(strings.ToLower(question)),
		MadeBy: passage.MadeBy, RestsOn: map[string]string{}, Inputs: wikipage.Digest(passage.MadeBy, fmt.Sprint(from)),
	}
	for _, n := range passage.Citations {
		maps.Copy(m.RestsOn, from[n-1].restsOn)
	}
	path := op.pathFor(m.Kind, m.Subject, "answers", question)
	switch {
	case op.pages[path].Inputs == m.Inputs:
		op.report.Unchanged++
	case op.isPersons(path):
		op.report.Kept = append(op.report.Kept, path)
	default:
		return path, op.stage(path, m, blocks("# "+text(m.Title), cited(path, passage, from)))
	}
	return path, nil
}

// gather returns what bears on a question: memories, then the wiki, then code.
func (op *operation) gather(ctx context.Context, question string) ([]finding, error) {
	p, err := op.loadProject(ctx)
	if err != nil {
		return nil, err
	}
	sources, err := op.withEarlier(ctx, nil)
	if err != nil {
		return nil, err
	}
	sources = slices.DeleteFunc(sources, func(s *source) bool {
		now := s.original
		if now != "" && err == nil {
			now, err = op.originalDigest(s.name, now, func() (*project, error) { return p, nil })
		}
		return now != s.original
	})
	if err != nil {
		return nil, err
	}
	found, err := op.passages(sources, p)
	if err != nil {
		return nil, err
	}
	results, err := op.Tome.Search(ctx, client.SearchRequest{Scope: op.Scope, Query: question})
	if err != nil && client.CodeOf(err) != client.CodeNotIndexed {
		return nil, err
	}
	op.account(results.ModelUse)
	var decided, code []finding
	for _, r := range results.Results {
		f := finding{source: r.Source, evidence: evidence{text: unmarked(r)}}
		switch m, _ := p.memories.Find(r.ID); { // it reads a map
		case r.Layer == client.LayerDecision && m != nil && wikipage.ForEveryone(*m):
			f.name, f.restsOn = "memory "+wikipage.MemoryID(*m), map[string]string{wikipage.MemoryKey(*m): wikipage.MemoryDigest(*m)}
			decided = append(decided, f)
		case r.Layer == client.LayerFile && !op.holds(r.Path, sources):
			f.name, f.context, f.target, f.restsOn = "`"+r.Path+"`", r.Path, op.fileTarget(r.Path), p.restsOn(wikipage.FilePrefix+r.Path)
			code = append(code, f)
		case r.Layer == client.LayerDocument && len(r.Lines) == 0: // of the knowledge base; pages are read from the folder
			f.name, f.context = r.Citation(), r.Heading
			found = append(found, f)
		}
	}
	return slices.Concat(bestFindings(question, decided, 2), bestFindings(question, found, 4), bestFindings(question, code, 3)), nil
}

// holds reports whether a file of the repository is a source, or the copy of one.
func (op *operation) holds(file string, sources []*source) bool {
	if slices.ContainsFunc(sources, func(s *source) bool { return s.original != "" && s.name == file }) {
		return true
	}
	_, name, ok := strings.Cut("/"+file, "/"+wikipage.RawFolder+"/")
	return ok && op.names[strings.ToLower(wikipage.RawFolder+"/"+name)]
}

// unmarked returns a result's text without the markup of a Markdown file, which
// an answer would show as it is written.
func unmarked(r client.Result) string {
	if outline.Detect(r.Path) != outline.Markdown {
		return r.Text
	}
	passages := wikipage.Page{Body: r.Text}.Content().Passages
	return strings.Join(lists.Map(passages, func(p wikipage.Passage) string { return p.Text }), " ")
}

// passages returns all that the folder says. Of the wiki's own pages it leaves out
// the stale, and those that only repeat a source or a memory.
func (op *operation) passages(sources []*source, now *project) ([]finding, error) {
	var found []finding
	for _, s := range sources {
		for _, st := range s.paragraphs {
			for _, st.text = range pieces(st.text) {
				e := st.evidence()
				cite := client.Source{Layer: client.LayerDocument, ID: s.page, Path: s.page, Heading: st.heading, Page: st.page}
				found = append(found, finding{evidence: e, source: cite, context: e.name})
			}
		}
	}
	for _, path := range op.paths("", wikipage.Architecture, wikipage.Component, wikipage.Source, wikipage.Entity) {
		page := op.pages[path]
		if path == wikipage.IndexPath || path == wikipage.LogPath || !page.Edited && (page.Kind == wikipage.Source || page.Kind == wikipage.Entity) {
			continue
		}
		if changed, err := op.changed(page.RestsOn, func() (*project, error) { return now, nil }); err != nil {
			return nil, err
		} else if len(changed) > 0 {
			continue
		}
		title, restsOn := cmp.Or(page.Title, path), map[string]string{wikipage.PagePrefix + path: wikipage.Digest(page.Body)}
		for _, p := range page.Content().Passages {
			e := evidence{name: prose.Join(", ", slices.Compact([]string{title, p.Heading})...), text: p.Text, target: path, restsOn: restsOn}
			cite := client.Source{Layer: client.LayerDocument, ID: path, Path: path, Heading: p.Heading}
			found = append(found, finding{evidence: e, source: cite, context: e.name})
		}
	}
	return found, nil
}

// pieces cuts a paragraph between sentences, into lengths that can be quoted.
func pieces(paragraph string) (cut []string) {
	const most = 500 // bytes
	for _, said := range sentences(paragraph) {
		if last := len(cut) - 1; last >= 0 && len(cut[last])+len(said) < most {
			cut[last] += " " + said
		} else {
			cut = append(cut, said)
		}
	}
	return cut
}

// bestFindings returns at most n findings that hold half of a question's terms, and are
// near the best. A rare term counts for more, and one that is only in a heading for less.
func bestFindings(question string, found []finding, n int) []finding {
	terms := index.QueryTerms(question)
	terms = terms[:min(len(terms), index.MaxTerms)]
	holders := make([]int, len(terms))
	for _, f := range found {
		for held := index.Held(f.text, terms) | index.Held(f.context, terms); held != 0; held &= held - 1 {
			holders[bits.TrailingZeros64(held)]++
		}
	}
	var hits []*rank.Hit[finding]
	seen := map[string]bool{}
	for _, f := range found {
		own, above := index.Held(f.text, terms), index.Held(f.context, terms)
		if held := bits.OnesCount64(own | above); held == 0 || 2*held < len(terms) && held < 3 || strings.HasSuffix(f.text, ":") || seen[f.text] {
			continue
		}
		h := &rank.Hit[finding]{Item: f}
		for t := range terms {
			strength := float64(own >> t & 1)
			if above>>t&1 != 0 {
				strength = 0.7 + 0.5*strength
			}
			h.Score += strength * math.Log(1+float64(len(found))/float64(max(1, holders[t])))
		}
		hits, seen[f.text] = append(hits, h), true
	}
	hits = rank.Cut(hits, rank.Threshold{Limit: n, MinShare: 0.7}, nil)
	return lists.Map(hits, func(h *rank.Hit[finding]) finding { return h.Item })
}
