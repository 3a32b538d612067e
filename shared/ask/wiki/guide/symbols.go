package guide

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/memory/code/overview"
	"github.com/tome/tome/shared/memory/code/refs"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

const (
	mostSymbols = 10
	substantial = 50 // lines, at which one use within its part is enough to list a symbol
)

type symbol struct {
	refs.Declaration
	doc    string
	lines  int             // with those of its methods; 0 for a plain value, or one that its card lacks
	usedBy map[string]bool // other parts
	usedIn []int           // files of its own
}

// readUses finds what each source file uses of the others.
func (s *survey) readUses() error {
	for file, from := range s.partOf {
		if from == nil {
			continue
		}
		named := slices.DeleteFunc(s.resolver.UsedBy(file), func(d refs.Declaration) bool { return s.partOf[d.File] == nil })
		imported := s.onlyImported(file, named)
		if tests, err := s.inlineTests(file); err != nil {
			return err
		} else if len(tests) > 0 {
			named, from.hasCargoTests = s.outsideTests(file, tests, named), true
		}
		s.uses[file] = append(named, imported...)
		for _, d := range s.uses[file] {
			to := s.partOf[d.File]
			if to != from {
				from.uses[to.Path], to.usedBy[from.Path] = true, true
			}
			if d.Name == "" {
				continue
			}
			if s.symbols[d] == nil {
				s.symbols[d] = &symbol{Declaration: d, usedBy: map[string]bool{}}
				to.symbols = append(to.symbols, s.symbols[d])
			}
			if sym := s.symbols[d]; to == from {
				sym.usedIn = append(sym.usedIn, file)
			} else {
				sym.usedBy[from.Path] = true
			}
		}
	}
	return s.readCards()
}

// onlyImported returns the source files that a file imports and names nothing of, as it does a plugin. A Go import is of all a package's files.
func (s *survey) onlyImported(file int, named []refs.Declaration) (imported []refs.Declaration) {
	s.graph.Targets(file, func(name, target string) {
		if s.partOf[file] != nil && overview.OnlyForTests(&s.files[file], name) {
			return
		}
		isIn := func(other int) bool { return s.path(other) == target || graph.Dir(s.path(other)) == target }
		p := cmp.Or(s.byFolder[target], s.byFolder[graph.Dir(target)])
		if target == "" || p == nil || slices.ContainsFunc(named, func(d refs.Declaration) bool { return isIn(d.File) }) {
			return
		}
		for _, other := range p.Files {
			if isIn(other) {
				imported = append(imported, refs.Declaration{File: other})
			}
		}
	})
	return imported
}

// readCards gives the symbols their comments and sizes, and finds the narrow files.
func (s *survey) readCards() error {
	for file, p := range s.partOf {
		if p == nil {
			continue
		}
		card, err := s.snap.Card(file)
		if err != nil {
			return err
		}
		for _, c := range card.Symbols {
			isFunction := c.Kind == outline.Function || c.Kind == outline.Method
			givesPurpose := c.Doc != "" && strings.HasSuffix(card.Purpose, c.Doc) && !strings.Contains(card.About, c.Doc)
			if isFunction && givesPurpose && !strings.EqualFold(c.Name, stem(s.path(file))) {
				s.narrow[s.path(file)] = true
			}
			sym, lines := s.symbols[refs.Declaration{File: file, Name: c.Name}], c.EndLine-c.Line+1
			switch {
			case c.Kind == outline.Method && card.Language == outline.Go: // it is declared outside its type
				if owner := s.symbols[refs.Declaration{File: file, Name: c.Parent}]; owner != nil {
					owner.lines += lines
				}
			case sym == nil || c.Kind == outline.Method || c.Kind == outline.Field || c.Kind == outline.Module:
			case c.Kind == outline.Constant || c.Kind == outline.Variable:
				if sym.doc = cmp.Or(sym.doc, c.Doc); c.Doc != "" {
					sym.lines++
				}
			default:
				sym.doc, sym.lines = cmp.Or(sym.doc, c.Doc), sym.lines+lines
			}
		}
	}
	return nil
}

// mostUsed picks symbols by how many parts use them, and settles ties by the part's own files.
func (s *survey) mostUsed(p *part) []client.UsedSymbol {
	symbols := slices.DeleteFunc(slices.Clone(p.symbols), func(sym *symbol) bool {
		return sym.lines == 0 || len(sym.usedBy) == 0 && len(sym.usedIn) < 2 && sym.lines < substantial
	})
	slices.SortFunc(symbols, func(a, b *symbol) int {
		inside := 0
		if len(a.usedBy) == 0 {
			inside = len(b.usedIn) - len(a.usedIn)
		}
		return cmp.Or(len(b.usedBy)-len(a.usedBy), inside, b.lines-a.lines, strings.Compare(a.Name, b.Name), a.File-b.File)
	})
	return lists.Map(symbols[:min(len(symbols), mostSymbols)], func(sym *symbol) client.UsedSymbol {
		used := client.UsedSymbol{Anchor: s.anchor(sym.Declaration), Doc: overview.Plain(sym.doc), UsedBy: slices.Sorted(maps.Keys(sym.usedBy))}
		if len(sym.usedBy) == 0 {
			used.UsedIn = lists.Map(sym.usedIn, s.path)
		}
		return used
	})
}

func (s *survey) anchor(d refs.Declaration) client.Anchor {
	return client.Anchor{Path: s.path(d.File), Symbol: d.Name}
}
