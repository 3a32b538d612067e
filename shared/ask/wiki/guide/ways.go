package guide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/memory/code/refs"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/wikipage"
)

const mostWays = 2

// A way leads from an entry point, through files that each use the next, to a declaration.
type way struct {
	entry client.EntryPoint
	files []int
	to    refs.Declaration
}

// findWays gives each part its entry points, and a shortest way from each other that reaches it.
// The exports of packages may be thousands, so they give one way between them.
func (s *survey) findWays(entries []client.EntryPoint) {
	for _, entry := range wikipage.SortedEntries(entries) {
		s.walkFrom(entry)
	}
	s.walkFrom(s.exports()...)
}

func (s *survey) walkFrom(entries ...client.EntryPoint) {
	best, reached := map[*part]way{}, map[int]way{}
	var queue []int
	for _, entry := range entries {
		if start, ok := s.graph.Find(entry.Path); ok && s.partOf[start] != nil && reached[start].files == nil {
			s.partOf[start].starts = lists.With(s.partOf[start].starts, entry)
			reached[start], queue = way{entry: entry, files: []int{start}}, append(queue, start)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		w := reached[queue[0]]
		for _, w.to = range s.uses[queue[0]] {
			file := w.to.File
			if reached[file].files == nil {
				reached[file], queue = way{entry: w.entry, files: append(slices.Clip(w.files), file)}, append(queue, file)
			}
			if old, ok := best[s.partOf[file]]; !ok || len(old.files) == len(w.files) && s.weight(w.to) > s.weight(old.to) {
				best[s.partOf[file]] = w
			}
		}
	}
	for p, w := range best {
		p.ways = append(p.ways, w)
	}
}

// weight is higher for what says more of a part: a large function or type, before a value, before an import.
func (s *survey) weight(d refs.Declaration) int {
	if sym := s.symbols[d]; sym != nil {
		return 1 + sym.lines
	}
	return 0
}

// waysIn returns the ways from programs, the least deep and then the shortest, and one from each other part.
// A library's way is given only where there is no other, and is from the part's own library if that reaches it.
func (s *survey) waysIn(p *part) (ways []client.WayIn) {
	if len(p.starts) > 0 && p.starts[0].Kind == "program" {
		return nil
	}
	depth := func(w way) int { return strings.Count(w.entry.Path, "/") }
	isOwn := func(w way) bool {
		return w.entry.Kind != "program" && strings.HasPrefix(p.Path, graph.Dir(w.entry.Path)+"/")
	}
	slices.SortStableFunc(p.ways, func(a, b way) int {
		return cmp.Or(strings.Compare(b.entry.Kind, a.entry.Kind), lists.TrueFirst(isOwn(a), isOwn(b)), depth(a)-depth(b), len(a.files)-len(b.files))
	})
	taken := map[*part]bool{p: true}
	for _, w := range p.ways {
		if w.entry.Kind != "program" && len(p.starts)+len(ways) > 0 {
			break
		}
		if from := s.partOf[w.files[0]]; !taken[from] && len(ways) < mostWays {
			taken[from], ways = true, append(ways, client.WayIn{Files: lists.Map(w.files, s.path), To: s.anchor(w.to)})
		}
	}
	return ways
}
