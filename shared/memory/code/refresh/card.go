package refresh

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/decisionfile"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
	"github.com/tome/tome/shared/text/wikipage"
)

// Bounds on the excerpts of one card.
const (
	excerptBytes = 140
	maxExcerpts  = 50
)

// makeCard redacts a file's text and returns its card, and the document that
// makes it searchable and stores it. Nothing else sees the text unredacted.
// data is the file before it was decoded.
func (r *Refresher) makeCard(path string, data, text []byte) (manifest.Card, index.Document, error) {
	text = redact.File(path, text)
	if kind := decisionfile.Detect(path); kind == decisionfile.SharedFile { // it is found as a memory, and only while that holds
		card := manifest.Card{Stated: decisionfile.Read(kind, text), SavedAt: r.Now()}
		card.Brief = outline.Brief{Language: outline.Markdown, Lines: bytes.Count(text, []byte("\n"))}
		stored, err := json.Marshal(card)
		return card, index.Document{Stored: stored}, err
	}
	if page, ok := wikipage.Recognize(text); ok && outline.Detect(path) == outline.Markdown {
		card, body := pageCard(page, bytes.Count(text, []byte("\n")))
		card.SavedAt = r.Now()
		stored, err := json.Marshal(card)
		return card, index.Document{Body: body, Names: page.Title, Stored: stored}, err
	}
	card := manifest.Card{Card: outline.Extract(outline.Detect(path), text, r.Grammar), Digest: wikipage.SourceDigest(data), SavedAt: r.Now()}
	if kind := buildfile.Detect(path); kind != "" {
		card.Facts = buildfile.Read(kind, text)
	}
	card.Stated = decisionfile.Read(decisionfile.Detect(path), text)
	card.Excerpts = excerpts(text, card.Symbols)

	var names strings.Builder
	for _, sym := range card.Symbols {
		names.WriteString(sym.Name)
		names.WriteByte('\n')
	}
	stored, err := json.Marshal(card)
	return card, index.Document{Body: text, Cuts: outline.Cuts(text, card.Symbols), Names: names.String(), Stored: stored, Attached: card.Usage}, err
}

// excerpts returns the opening words of each stride of lines, or "" for one that
// a symbol touches.
func excerpts(text []byte, symbols []outline.Symbol) []string {
	var touched [maxExcerpts]bool
	for _, sym := range symbols {
		for i := max(0, sym.Line-1) / index.StripeLines; i < maxExcerpts && i*index.StripeLines < sym.EndLine; i++ {
			touched[i] = true
		}
	}
	var found [maxExcerpts]string
	var used, n int
	for line := range bytes.Lines(text) {
		i := n / index.StripeLines
		if n++; i == maxExcerpts {
			break
		}
		if room := excerptBytes - len(found[i]); room > 0 && !touched[i] {
			line = bytes.Trim(line, " \t\n/#*=-") // comment markers and rules
			found[i] += " " + string(line[:min(room, len(line))])
			used = i + 1
		}
	}
	for i, excerpt := range found[:used] {
		found[i] = prose.OneLine(strings.ToValidUTF8(excerpt, ""))
	}
	return found[:used]
}
