package refs

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/outline/usage"
)

// RubyIsDynamic is why what uses Ruby code is never wholly known.
const RubyIsDynamic = "Ruby can reach code by a name that is made at run time, and that is not followed"

// whyUnseen says how a symbol with no known use may yet be used, and in which files, or returns "".
func (r *Resolver) whyUnseen(sym *Symbol) (reason string, files []int) {
	switch files = r.InText(sym); {
	case len(files) > 0:
		return "its name is in strings, comments or files that are not code, where uses are not read", files
	case r.isCalledForIt(sym):
		return "the language, a library or a framework may call this method without its name being in the code", nil
	case sym.kind == usage.Function && len(r.Implementations(sym)) > 0:
		return "a call of a method that implements or overrides it is listed under that one", nil
	case sym.family == usage.Ruby:
		return RubyIsDynamic, nil
	}
	return "", nil
}

// InText returns the files, documents aside, that hold a symbol's name only outside their code, as a route or a setting may.
// It returns none for a name of one word, which any text may have.
func (r *Resolver) InText(sym *Symbol) []int {
	if len(index.Identifiers(sym.name)) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.holders(sym.name).anywhere), func(file int) bool {
		if role := r.snap.Manifest.Files[file].Role; role == outline.Doc || role.IsTomes() {
			return true
		}
		s := r.source(file) // the index has one word for a name however it is spelled
		return s != nil && slices.ContainsFunc(s.Names, func(name string) bool { return folded(name) == folded(sym.name) })
	})
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// isCalledForIt reports whether a method may be one that a protocol of the language, or a library's type, asks for.
func (r *Resolver) isCalledForIt(sym *Symbol) bool {
	switch {
	case sym.kind != usage.Function || !sym.isMember():
		return false
	case sym.family == usage.Go: // a type does not say which interfaces it is for
		return isCapital(sym.name)
	}
	return strings.HasPrefix(sym.name, "__") || slices.Contains(Universal, sym.name) || r.ExtendsLibrary(sym.parent)
}

// Universal are the methods that every object or enumeration has in some language.
var Universal = strings.Fields("toString equals hashCode clone name ordinal values valueOf ToString Equals GetHashCode constructor")
