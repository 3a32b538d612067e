package code

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

// RecallFile returns the card of a file. The path may be any ending that only one
// file has.
func (s *Service) RecallFile(ctx context.Context, at memory.Place, path string) (client.File, error) {
	return readIndexed(ctx, s, at, func(snap *Snapshot) (client.File, error) {
		file, err := snap.Resolve(path)
		if err != nil {
			return client.File{}, err
		}
		recalled, err := snap.Describe(file)
		recalled.TTLDays = s.Lifetimes.Card
		return recalled, err
	})
}

// QuotableBlob returns git's hash of a file, or "" if its lines may not be quoted.
func (s *Service) QuotableBlob(ctx context.Context, at memory.Place, path string) (string, error) {
	return readIndexed(ctx, s, at, func(snap *Snapshot) (string, error) { return snap.Cite(path, 1, 1).Blob, nil })
}

// Describe joins a file's card with its place in the import graph.
func (s *Snapshot) Describe(file int) (client.File, error) {
	entry := s.Manifest.Files[file]
	card, err := s.Card(file)
	if err != nil {
		return client.File{}, err
	}
	g, err := s.Graph()
	if err != nil {
		return client.File{}, err
	}
	imports, external, err := g.Imports(entry.Path, s.outline)
	if err != nil {
		return client.File{}, err
	}
	tests, err := s.Tests(entry.Path)
	if err != nil {
		return client.File{}, err
	}
	importers, err := s.usersFirst(g.Importers(entry.Path), card.Card)
	if err != nil {
		return client.File{}, err
	}
	read := graph.ReadsImports(card.Language, s.Head.Extractor)
	f := client.File{
		Basis: s.Basis(), Path: entry.Path, Role: entry.Role.String(), Uncommitted: entry.Uncommitted,
		Language: string(card.Language), Lines: card.Lines, Purpose: card.Purpose, Partial: card.Partial,
		Imports: lists.NonNil(slices.Concat(imports, external)), External: lists.NonNil(external),
		ImportedBy: lists.NonNil(importers), Tests: lists.NonNil(tests),
		ImportsUnknown: !read, ImportersUnknown: !read || !graph.Understands(card.Language),
		Symbols: make([]client.Symbol, len(card.Symbols)), Conventions: make([]string, len(card.Conventions)),
		Provenance: client.Provenance{MadeBy: fmt.Sprintf("outline/%d", s.Head.Extractor), SavedAt: card.SavedAt},
	}
	for i, sym := range card.Symbols {
		f.Symbols[i] = client.Symbol{
			Name: sym.Name, Kind: string(sym.Kind), Parent: sym.Parent, Line: sym.Line, EndLine: sym.EndLine,
			Signature: sym.Signature, Doc: sym.Doc, Exported: sym.Exported, Hash: sym.Hash,
		}
	}
	for i, convention := range card.Conventions {
		f.Conventions[i] = convention.Rule
	}
	note, err := s.Note(file)
	if note.Purpose != "" {
		f.Purpose, f.MadeBy = note.Purpose, f.MadeBy+", "+note.Model
		f.Conventions = append(f.Conventions, note.Conventions...)
	}
	return f, err
}

// usersFirst orders the importers of a Go file's package so that those which
// use a name from this very file come first. It gives up on a long list.
func (s *Snapshot) usersFirst(importers []string, card outline.Card) ([]string, error) {
	const most = 300
	if card.Language != outline.Go || len(importers) > most {
		return importers, nil
	}
	declared := map[string]bool{}
	for _, sym := range card.Symbols {
		if sym.Exported && sym.Parent == "" {
			declared[sym.Name] = true
		}
	}
	var users, others []string
	for _, importer := range importers {
		theirs, err := s.outline(importer)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(theirs.Uses, func(use string) bool {
			dot := strings.LastIndexByte(use, '.')
			return declared[use[dot+1:]] && strings.Contains(use[:dot+1], card.Package)
		}) {
			users = append(users, importer)
		} else {
			others = append(others, importer)
		}
	}
	return append(users, others...), nil
}
