package outline

import (
	"go/ast"
	"go/doc"
	"go/token"
	"path"
	"slices"
	"strings"
)

// goUses gathers a file's imports and the names that it takes from elsewhere.
type goUses struct {
	paths     []string          // imported, in order
	lines     map[string]int    // where each path is imported
	packages  map[string]string // local name to path
	qualified map[[2]string]bool
	called    map[string]bool
	declared  map[string]bool // within functions
}

func newGoUses() goUses {
	return goUses{nil, map[string]int{}, map[string]string{}, map[[2]string]bool{}, map[string]bool{}, map[string]bool{}}
}

func (u *goUses) addImport(path string, alias *ast.Ident, line int) {
	if u.lines[path] == 0 {
		u.paths, u.lines[path] = append(u.paths, path), line
	}
	if alias != nil {
		u.packages[alias.Name] = path
	} else if name := packageName(path); u.packages[name] == "" {
		u.packages[name] = path
		u.packages[path[strings.LastIndexByte(path, '/')+1:]] = path // k8s.io/api/core/v1 is v1
	}
}

// packageName guesses the name of a package from its path, by the customs of
// ".../chi/v5", "yaml.v3", "go-isatty" and "client-go".
func packageName(importPath string) string {
	name := path.Base(importPath)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" {
		name = path.Base(path.Dir(importPath))
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexAny(name, ".-"); end > 0 {
		name = name[:end]
	}
	return name
}

// resolve gives the import path and the name of a qualified identifier.
func (u *goUses) resolve(expr ast.Expr) (path, name string) {
	if sel, ok := expr.(*ast.SelectorExpr); ok {
		if pkg, ok := sel.X.(*ast.Ident); ok {
			return u.packages[pkg.Name], sel.Sel.Name
		}
	}
	return "", ""
}

func (u *goUses) visit(node ast.Node) {
	if sel, ok := node.(*ast.SelectorExpr); ok {
		if path, name := u.resolve(sel); path != "" && token.IsExported(name) {
			u.qualified[[2]string{path, name}] = true
		}
		return
	}
	if u.lines["testing"] == 0 {
		return
	}
	switch n := node.(type) {
	case *ast.CallExpr:
		fun := n.Fun
		switch generic := fun.(type) {
		case *ast.IndexExpr:
			fun = generic.X
		case *ast.IndexListExpr:
			fun = generic.X
		}
		if ident, ok := fun.(*ast.Ident); ok {
			u.called[ident.Name] = true
		}
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			declare(u.declared, n.Lhs...)
		}
	case *ast.RangeStmt:
		declare(u.declared, n.Key, n.Value)
	case *ast.ValueSpec:
		declare(u.declared, n.Names...)
	case *ast.TypeSpec:
		declare(u.declared, n.Name)
	case *ast.FuncType:
		for _, param := range n.Params.List {
			declare(u.declared, param.Names...)
		}
	}
}

func declare[E ast.Expr](declared map[string]bool, names ...E) {
	for _, name := range names {
		if ident, ok := ast.Expr(name).(*ast.Ident); ok {
			declared[ident.Name] = true
		}
	}
}

// sorted gives the value of [Card.Uses] for a file that declares the symbols.
func (u *goUses) sorted(symbols []Symbol) []string {
	var uses []string
	for q := range u.qualified {
		uses = append(uses, q[0]+"."+q[1])
	}
	for _, s := range symbols {
		if s.Parent == "" {
			delete(u.called, s.Name)
		}
	}
	for name := range u.called {
		if !u.declared[name] && !doc.IsPredeclared(name) {
			uses = append(uses, name)
		}
	}
	slices.Sort(uses)
	return uses
}
