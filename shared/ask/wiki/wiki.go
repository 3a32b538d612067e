// Package wiki keeps a folder of interlinked Markdown for people to read and to
// commit: pages about the code, about the sources that they add, and the answers
// that they file.
//
// Each page records the digests of what it rests on, and no time or commit, so
// it is rewritten only when one of those changes. A page that a person has
// edited is never rewritten. An operation asks memory for all it needs before it
// writes anything, and may be repeated.
package wiki

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/wikipage"
)

// A Wiki is a folder, and the memory that it is written from.
type Wiki struct {
	Dir string
	// Repository is the slash-separated way from Dir to the repository's root, as
	// "..". If it is empty, pages name files without linking to them.
	Repository string

	Tome  client.Tome
	Scope client.Scope
	PDF   doctext.PDFReader
}

// A Report says what an operation did to the folder. Paths are from its root.
type Report struct {
	Written   []string `json:"written"`
	Removed   []string `json:"removed"`
	Kept      []string `json:"kept"` // out of date, but a person's work
	Unchanged int      `json:"unchanged"`
	// Redacted lists the copies in raw/ from which a secret was taken out.
	Redacted []string `json:"redacted,omitempty"`
	// Failed lists the sources that could not be read, and were left out.
	Failed []Failure `json:"failed,omitempty"`
	client.ModelUse
}

// A Failure is a file that could not be read.
type Failure struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

// An operation is one command's view of the folder, and its changes so far.
type operation struct {
	*Wiki
	pages    map[string]wikipage.Page // by path, as they will be once saved
	names    map[string]bool          // of all that is in the folder, in lower case
	foreign  map[string]bool          // named like pages, but not readable as such
	pending  map[string][]byte        // nil removes a file
	reserved map[string]bool          // paths given to new pages, without their ending
	report   Report

	attemptsLeft int // how many more times the model may fail before it is no longer asked
}

// A draft is a page as it is without a model, and what a model may write its lead from.
type draft struct {
	wikipage.Matter
	path string
	lead string // what a written passage replaces
	body string
	// closing ends the page, and is brought up to date only with the rest.
	closing string

	topic    string
	evidence []evidence
}

// evidence is something that a passage may cite.
type evidence struct {
	name, text string
	target     string // from the wiki's root; empty if it cannot be linked to
	restsOn    map[string]string
}

// put makes a draft a page, unless the page is up to date or is a person's.
func (op *operation) put(ctx context.Context, d draft) error {
	d.MadeBy = memory.Keyless
	d.Inputs = wikipage.Digest(d.Title, d.Description, d.lead, d.body, fmt.Sprint(d.RestsOn))
	old, exists := op.pages[d.path]
	current := exists && old.Inputs == d.Inputs
	if !current && op.isPersons(d.path) {
		op.report.Kept = append(op.report.Kept, d.path)
		return nil
	}
	if len(d.evidence) > 0 && op.attemptsLeft > 0 && (!current || old.MadeBy == memory.Keyless && !old.Edited) {
		passage, err := op.write(ctx, d.topic, d.evidence)
		if err != nil {
			return err
		}
		if d.MadeBy = passage.MadeBy; d.MadeBy != memory.Keyless {
			current = false
			if passage.Text != "" {
				d.lead = cited(d.path, passage, d.evidence)
			}
		}
	}
	if current {
		op.report.Unchanged++
		return nil
	}
	return op.stage(d.path, d.Matter, blocks("# "+text(d.Title), d.lead, d.body, d.closing))
}

// isPersons reports whether a file is there that the wiki must leave alone.
func (op *operation) isPersons(path string) bool { return op.foreign[path] || op.pages[path].Edited }

func (op *operation) stage(path string, m wikipage.Matter, body string) error {
	data, err := wikipage.Encode(m, "\n"+body+"\n")
	op.pages[path], op.pending[path] = wikipage.Parse(data), data
	return err
}

// write asks for a passage, and notes whether it is worth asking again.
func (op *operation) write(ctx context.Context, topic string, from []evidence) (client.Passage, error) {
	req := client.PassageRequest{Scope: op.Scope, Topic: topic}
	for _, e := range from[:min(len(from), client.MaxPassageSources)] {
		req.Sources = append(req.Sources, client.PassageSource{Name: clip(e.name, 200), Text: clip(e.text, 750)})
	}
	passage, err := op.Tome.WritePassage(ctx, req)
	op.account(passage.ModelUse)
	if passage.Notice != "" {
		op.attemptsLeft--
	} else if passage.MadeBy == memory.Keyless { // there is no model
		op.attemptsLeft = 0
	}
	return passage, err
}

func (op *operation) account(use client.ModelUse) {
	op.report.Calls = append(op.report.Calls, use.Calls...)
	op.report.Notice = cmp.Or(use.Notice, op.report.Notice)
}

// replace puts drafts in the place of all pages of a kind.
func (op *operation) replace(ctx context.Context, drafts []draft, kind wikipage.Kind) error {
	for _, path := range op.paths(kind) {
		switch {
		case slices.ContainsFunc(drafts, func(d draft) bool { return d.path == path }):
		case op.isPersons(path):
			op.report.Kept = append(op.report.Kept, path)
		default:
			delete(op.pages, path)
			op.pending[path] = nil
		}
	}
	for _, d := range drafts {
		if err := op.put(ctx, d); err != nil {
			return err
		}
	}
	return nil
}
