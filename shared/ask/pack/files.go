package pack

import (
	"context"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/ask/excerpt"
	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/packtext"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/question"
)

const (
	// leastChance is how likely some lines must be to be what the goal is about. So a pack is short
	// when one symbol stands out, and is never filled up.
	leastChance = 0.02
	// quotedChance is how likely they must be to be quoted too.
	quotedChance  = 0.05
	quotedEntries = 5
	aboutBytes    = 160 // of what an entry says of its lines
)

// code returns the symbols that the goal is likely to be about, the likeliest first, with the test that
// covers the first after it.
func (p *packer) code(ctx context.Context) (entries []client.PackedFile, _ error) {
	if p.AsOf != nil { // only today's cards are kept
		return nil, nil
	}
	q := search.NewQuery(p.req.Goal)
	q.Quick = p.req.Unasked
	found, err := p.searcher.FindSymbols(ctx, p.View, p.assist, q, leastChance,
		func(path string) bool { return within(path, p.req.Component) })
	if err != nil || len(found.All) == 0 || p.req.Unasked && (!found.Sure || isRemark(p.req.Goal, found.All[0])) {
		return nil, err
	}
	var quoted []*client.Source
	for i := range found.All {
		if i == 0 || i < quotedEntries && found.All[i].Chance >= quotedChance {
			quoted = append(quoted, &found.All[i].Source)
		}
	}
	excerpt.Add(ctx, p.tree, p.req.Goal, quoted)
	results := lists.Map(found.All, func(p search.Pointer) client.Result { return p.Result })
	if !p.req.Unasked || !p.full() {
		test, ok, err := p.searcher.FindTest(ctx, p.View, p.req.Goal, found.All[0])
		if err != nil {
			return nil, err
		} else if ok && !slices.ContainsFunc(results, func(r client.Result) bool { return r.Path == test.Path && r.Symbol == test.Symbol }) {
			results = slices.Insert(results, 1, test)
		}
	}
	for _, r := range results {
		entry := client.PackedFile{Path: r.Path, Lines: r.Lines, Symbol: r.Symbol, Text: prose.Clip(r.Text, aboutBytes), Excerpt: r.Excerpt}
		if len(r.Excerpt) > 0 {
			entry.Blob = r.Blob
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// isRemark reports whether a goal is a few plain words that do not name the code that they led to. Some
// comment or label in a large repository holds all of "thanks, looks good".
func isRemark(goal string, best search.Pointer) bool {
	const fewWords, naming = 3, 2
	terms := index.QueryTerms(goal)
	if len(terms) > fewWords || len(question.Names(goal)) > 0 || !strings.ContainsFunc(goal, isLatin) {
		return false
	}
	return bits.OnesCount64(index.Held(best.Path+" "+best.Symbol, terms)) < naming
}

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

// anchoredFiles returns the files that the memories packed so far are about.
func (p *packer) anchoredFiles() []client.PackedFile {
	if p.AsOf != nil {
		return nil
	}
	return lists.Map(p.anchored, func(path string) client.PackedFile { return client.PackedFile{Path: path} })
}

// offerFiles packs those entries that fit, without their excerpts if need be.
func (p *packer) offerFiles(entries []client.PackedFile) error {
	for _, entry := range entries {
		file, ok := p.Manifest.Find(entry.Path)
		again := slices.Contains(p.files, entry.Path)
		if !ok || again && entry.Lines == nil {
			continue
		}
		// What such a file states is packed as memories, and only while it holds.
		states, err := p.States(entry.Path)
		if err != nil {
			return err
		} else if states {
			continue
		}
		if entry.Purpose, err = p.Purpose(file); err != nil {
			return err
		}
		it := packtext.Item{File: &entry, Again: again}
		if entry.Excerpt != nil && p.builder.Used()+p.builder.Cost(it) > p.req.BudgetTokens {
			entry.Blob, entry.Excerpt = "", nil
		}
		if p.add(it) {
			p.files = append(p.files, entry.Path)
		}
	}
	return nil
}
