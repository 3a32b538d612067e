package refs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/outline/usage"
)

// A Declaration is a name, and the file that declares it.
type Declaration struct {
	File int
	Name string
}

// UsedBy returns, in order, the types, and the functions and values that are no members, which a file names and others declare.
func (r *Resolver) UsedBy(file int) (used []Declaration) {
	s := r.source(file)
	if s == nil {
		return nil
	}
	seen := make([]bool, len(s.Terms))
	for _, u := range s.Uses {
		if seen[u.Term] || !r.isQualifiedName(s, u.Term) {
			continue
		}
		seen[u.Term] = true
		for _, v := range r.eval(s, u.Term) {
			sym := v.symbol
			if v.is != aSymbol || sym.local || len(sym.places) == 0 || sym.kind == usage.Namespace || sym.isMember() && !isType(sym.kind) {
				continue
			}
			first := slices.MinFunc(sym.definitions(), func(a, b place) int { return r.compare(Site{File: a.file}, Site{File: b.file}) })
			if first.file != file {
				used = append(used, Declaration{first.file, sym.name})
			}
		}
	}
	slices.SortFunc(used, func(a, b Declaration) int { return cmp.Or(a.File-b.File, strings.Compare(a.Name, b.Name)) })
	return slices.Compact(used)
}

// isQualifiedName reports whether a term is a name, after those of any modules or outer types. It spares working out the types of values.
func (r *Resolver) isQualifiedName(s *source, id usage.TermID) bool {
	t := s.Terms[id]
	if t.Op != usage.Member {
		return t.Op.IsBare() || t.Op == usage.Import || t.Op == usage.Declared || t.Op == usage.Either
	}
	return r.isQualifiedName(s, t.A) && (s.global && isCapital(s.Names[t.B]) || !slices.ContainsFunc(r.eval(s, t.A), func(v value) bool {
		return v.is == aSymbol && v.symbol.kind != usage.Namespace
	}))
}
