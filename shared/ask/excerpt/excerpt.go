// Package excerpt quotes the few lines of a result that matter. It reads them from a checkout, since the
// bodies of files are never stored, and redacts them as a refresh does.
package excerpt

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/filetext"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/report"
)

const (
	// How many are quoted of a list of results, and of the sources of an answer.
	quotedResults = 5
	quotedSources = 3
	quotedUses    = 30 // sources of one line each
	askedLines    = 60 // of a file whose lines are named
	// wholeLines is the most lines that are quoted whole, and is how many open a section. Of more, bestLines are picked.
	wholeLines = 8
	bestLines  = 4
	lineBytes  = 160
	proseBytes = 400 // a paragraph is often one line
)

// Texts are the lines of some files, by their hashes.
type Texts map[string][]string

// Read returns the files of those sources that may be quoted. It leaves out any that the tree lacks,
// and returns none if there is no tree or it cannot be read: an answer stands without its excerpts.
func Read(ctx context.Context, tree source.Tree, sources []client.Source) Texts {
	var entries []source.Entry
	for _, s := range sources {
		if s.Blob != "" {
			entries = lists.With(entries, source.Entry{Path: s.Path, Hash: s.Blob})
		}
	}
	if tree == nil || len(entries) == 0 {
		return nil
	}
	read, _ := filetext.Read(ctx, tree, entries)
	texts := Texts{}
	for hash, text := range read {
		texts[hash] = strings.Split(string(text), "\n")
	}
	return texts
}

// Add gives an excerpt to those of some sources that may be quoted. query says what matters.
func Add(ctx context.Context, tree source.Tree, query string, sources []*client.Source) {
	sources = slices.DeleteFunc(slices.Clone(sources), cannotQuote)
	texts := Read(ctx, tree, lists.Map(sources, func(s *client.Source) client.Source { return *s }))
	if len(texts) == 0 {
		return
	}
	terms, places := index.QueryTerms(query), report.Read(query).Places
	for _, s := range sources {
		lines := texts[s.Blob]
		first, last := max(1, s.Lines[0]), min(len(lines), s.Lines[1])
		var numbers []int
		switch {
		case s.Symbol != "" && isProse(s.Path):
			if numbers = opening(lines, first, last); len(numbers) > 0 {
				numbers = opening(lines, numbers[0]+1, last) // after the heading
			}
		case len(opening(lines, first, last)) < wholeLines:
			numbers = opening(lines, first, last)
		default:
			numbers = pick(lines, afterSignature(lines, first, last, s.Symbol), last, terms)
		}
		if n := pointedAt(places, s.Path, first, last); n > 0 && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
			slices.Sort(numbers)
		}
		s.Excerpt = texts.Quote(*s, numbers)
	}
}

// pointedAt returns the first of some lines of a file that a traceback or a link gives, or 0.
func pointedAt(places []report.Place, path string, first, last int) int {
	for _, p := range places {
		if first <= p.Line && p.Line <= last && (strings.HasSuffix("/"+p.Path, "/"+path) || strings.HasSuffix(path, "/"+p.Path)) {
			return p.Line
		}
	}
	return 0
}

// AddToResults is [Add] for the first of what a search found.
func AddToResults(ctx context.Context, tree source.Tree, query string, results []client.Result) {
	sources := make([]*client.Source, len(results))
	for i := range results {
		sources[i] = &results[i].Source
	}
	sources = slices.DeleteFunc(sources, cannotQuote)
	Add(ctx, tree, query, sources[:min(quotedResults, len(sources))])
}

// AddToSources is [Add] for the first of what an answer rests on.
func AddToSources(ctx context.Context, tree source.Tree, query string, sources []client.Source) {
	pointers := make([]*client.Source, len(sources))
	for i := range sources {
		pointers[i] = &sources[i]
	}
	pointers = slices.DeleteFunc(pointers, cannotQuote)
	most := quotedUses
	if slices.ContainsFunc(pointers, func(s *client.Source) bool { return s.Lines[0] != s.Lines[1] }) {
		most = quotedSources
	}
	Add(ctx, tree, query, pointers[:min(most, len(pointers))])
}

// AddToFile quotes the lines that a request for a file's card names, as far as the file goes.
func AddToFile(ctx context.Context, tree source.Tree, req client.RecallFileRequest, file *client.File) {
	s := client.Source{Path: file.Path, Blob: file.Blob}
	var numbers []int
	for n := req.Line; n <= min(max(req.Line, req.EndLine), file.Lines) && len(numbers) < askedLines; n++ {
		numbers = append(numbers, n)
	}
	file.Excerpt = Read(ctx, tree, []client.Source{s}).Quote(s, numbers)
}

func cannotQuote(s *client.Source) bool { return s.Blob == "" || len(s.Lines) != 2 }

func isProse(path string) bool { return outline.Classify(path, outline.Brief{}) == outline.Doc }

// afterSignature returns the line after the signature, if the lines open with a symbol's. A result has that already.
func afterSignature(lines []string, first, last int, symbol string) int {
	if symbol == "" || !strings.Contains(lines[first-1], symbol[strings.LastIndexByte(symbol, '.')+1:]) {
		return first
	}
	open := 0
	for n := first; n < min(last, first+2*wholeLines); n++ {
		if open += strings.Count(lines[n-1], "(") - strings.Count(lines[n-1], ")"); open <= 0 {
			return n + 1
		}
	}
	return first
}

// says reports whether a line has more than brackets or a rule.
func says(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// opening returns the numbers of the first lines that say something.
func opening(lines []string, first, last int) (numbers []int) {
	for n := first; n <= last && len(numbers) < wholeLines; n++ {
		if says(lines[n-1]) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// pick returns, in order, the lines that hold the rarest of the terms. A term
// counts for less once it is shown, so that the lines differ.
func pick(lines []string, first, last int, terms []string) (numbers []int) {
	var tokenizer index.Tokenizer
	wanted, weights := map[string]bool{}, map[uint32]float64{}
	for _, term := range terms {
		wanted[term] = true
	}
	held := make([][]uint32, last-first+1) // by line
	for i := range held {
		for _, term := range tokenizer.Numbers(lines[first-1+i]) {
			if wanted[tokenizer.Term(term)] && !slices.Contains(held[i], term) {
				held[i] = append(held[i], term)
				weights[term]++
			}
		}
	}
	for term, holders := range weights {
		weights[term] = math.Log1p(float64(len(held)) / holders)
	}
	for range bestLines {
		best, top := 0, 0.0
		for i, terms := range held {
			score := 0.0
			for _, term := range terms {
				score += weights[term]
			}
			if score > top {
				best, top = i, score
			}
		}
		if top == 0 {
			break
		}
		for _, term := range held[best] {
			weights[term] /= 2
		}
		numbers, held[best] = append(numbers, first+best), nil
	}
	if len(numbers) == 0 {
		numbers = opening(lines, first, last)
		return numbers[:min(bestLines, len(numbers))]
	}
	slices.Sort(numbers)
	return numbers
}

// Quote returns some lines of a source's file, without the indentation that they share, or none if it lacks any of them.
func (t Texts) Quote(s client.Source, numbers []int) (quoted []client.Line) {
	lines, indent := t[s.Blob], math.MaxInt
	for _, n := range numbers {
		if n < 1 || n > len(lines) {
			return nil
		}
		text := strings.Map(plain, strings.ReplaceAll(lines[n-1], "\t", "  "))
		if rest := strings.TrimLeft(text, " "); rest != "" {
			indent = min(indent, len(text)-len(rest))
		}
		quoted = append(quoted, client.Line{Number: n, Text: text})
	}
	size := lineBytes
	if isProse(s.Path) {
		size = proseBytes
	}
	for i, line := range quoted {
		text := strings.TrimLeft(line.Text, " ")
		if quoted[i].Text = ""; text != "" {
			quoted[i].Text = line.Text[indent:len(line.Text)-len(text)] + prose.Clip(strings.TrimRight(text, " "), size)
		}
	}
	return quoted
}

// plain turns into a space whatever could end a line or steer a terminal.
func plain(r rune) rune {
	if unicode.IsControl(r) || unicode.IsSpace(r) {
		return ' '
	}
	return r
}
