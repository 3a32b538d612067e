// Package guide works out what a wiki says of each part of a snapshot's code: what it is for, which of its
// symbols are used and by whom, how it is reached, and what tests it.
//
// A guide follows from the part's own files and from who uses them. It has no count or rank that a change elsewhere would move.
package guide

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/code/overview"
	"github.com/tome/tome/shared/memory/code/refs"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/wikipage"
)

const mostFiles = 20

// A survey is one pass over a snapshot's code. Files are positions in its manifest.
type survey struct {
	snap     *code.Snapshot
	details  []manifest.Detail
	files    []graph.File
	graph    *graph.Graph
	resolver *refs.Resolver
	cargo    string // what runs a crate's tests

	parts    []*part
	partOf   []*part          // by file; nil for one that is no source
	byFolder map[string]*part // of each folder that has source files

	uses    [][]refs.Declaration // by source file; with no name for a file that it only imports
	symbols map[refs.Declaration]*symbol
	lines   map[refs.Declaration]map[int][]int // see linesUsing
	narrow  map[string]bool                    // the files whose purpose is only the comment of one of their functions
}

type part struct {
	overview.Part
	uses, usedBy map[string]bool
	symbols      []*symbol // those that are used
	tests        []int
	starts       []client.EntryPoint
	ways         []way

	hasCargoTests bool // besides those listed: inline ones, or those of the crate that it is the root of
}

// All returns the guides, without their changes. Readers of a snapshot share them, and must not change them.
func All(ctx context.Context, snap *code.Snapshot, entries []client.EntryPoint) ([]client.Guide, error) {
	cached := code.Attached[atomic.Pointer[[]client.Guide]](snap)
	if guides := cached.Load(); guides != nil {
		return *guides, nil
	}
	s, err := newSurvey(ctx, snap)
	if err != nil {
		return nil, err
	}
	if err := s.readUses(); err != nil {
		return nil, err
	}
	s.findTests()
	s.findWays(entries)
	if err := s.resolver.Err(); err != nil {
		return nil, err
	}
	guides := lists.Map(s.parts, s.guide)
	cached.Store(&guides)
	return guides, nil
}

func newSurvey(ctx context.Context, snap *code.Snapshot) (_ *survey, err error) {
	s := &survey{snap: snap, byFolder: map[string]*part{}, symbols: map[refs.Declaration]*symbol{}, narrow: map[string]bool{}}
	s.lines = map[refs.Declaration]map[int][]int{}
	if s.details, err = snap.Details(); err != nil {
		return nil, err
	}
	if s.graph, err = snap.Graph(); err != nil {
		return nil, err
	}
	if s.resolver, err = refs.New(ctx, snap); err != nil {
		return nil, err
	}
	ledger, err := snap.Manifest.Ledger()
	if err != nil {
		return nil, err
	}
	s.files = manifest.GraphFiles(snap.Manifest.Files, s.details)
	s.cargo = cargoCommand(s.files)
	s.partOf, s.uses = make([]*part, len(s.files)), make([][]refs.Declaration, len(s.files))
	for _, divided := range overview.Parts(s.files, s.graph, ledger.Links()) {
		p := &part{Part: divided, uses: map[string]bool{}, usedBy: map[string]bool{}}
		s.parts = append(s.parts, p)
		for _, file := range p.Files {
			s.partOf[file], s.byFolder[graph.Dir(s.path(file))] = p, p
		}
	}
	return s, nil
}

func (s *survey) path(file int) string { return s.files[file].Path }

func (s *survey) guide(p *part) client.Guide {
	g := client.Guide{
		Described: s.described(p.Folder),
		Content:   wikipage.Digest(lists.Map(p.Files, func(file int) string { return s.path(file) + " " + s.details[file].Hash })...),
		Folders:   lists.Map(p.Folders, s.described),
		Symbols:   s.mostUsed(p), Uses: slices.Sorted(maps.Keys(p.uses)), UsedBy: slices.Sorted(maps.Keys(p.usedBy)),
		Starts: p.starts, WaysIn: s.waysIn(p), Tests: lists.Map(p.tests, s.path), TestCommand: s.testCommand(p),
	}
	if g.Purpose != "" {
		g.About, g.Source = p.About, p.Source
	}
	g.Files, g.MoreFiles = s.describedFiles(p, g)
	return g
}

func (s *survey) described(f overview.Folder) client.Described {
	if s.narrow[f.Source] {
		f.Purpose = ""
	}
	return client.Described{Path: f.Path, Purpose: f.Purpose}
}

// describedFiles returns the largest files that say something which the rest of a guide does not.
func (s *survey) describedFiles(p *part, g client.Guide) (_ []client.Described, more bool) {
	said := map[string]bool{"": true, g.Purpose: true}
	for _, f := range g.Folders {
		said[f.Purpose] = true
	}
	for _, sym := range g.Symbols {
		said[sym.Doc], said[sym.Symbol] = true, true
	}
	counts := map[string]int{}
	for _, file := range p.Files {
		counts[s.files[file].Purpose]++
	}
	files := slices.DeleteFunc(slices.Clone(p.Files), func(file int) bool {
		f := &s.files[file]
		symbol, _, _ := strings.Cut(f.Purpose, ": ")
		return said[overview.OwnWords(f.Purpose)] || said[symbol] || counts[f.Purpose] > 1 || s.narrow[f.Path] || f.Path == p.Source ||
			overview.OnlyNames(f.Purpose, f.Path)
	})
	slices.SortStableFunc(files, func(a, b int) int { return s.files[b].Lines - s.files[a].Lines })
	files, more = files[:min(len(files), mostFiles)], len(files) > mostFiles
	slices.Sort(files)
	return lists.Map(files, func(file int) client.Described {
		return client.Described{Path: s.path(file), Purpose: overview.OwnWords(s.files[file].Purpose)}
	}), more
}
