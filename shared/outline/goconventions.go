package outline

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// goLibraries are imports that settle a topic, the more telling ones first.
var goLibraries = [...]struct{ path, topic, rule string }{
	{"github.com/onsi/ginkgo", "test assertions", "Writes tests as Ginkgo specs"},
	{"github.com/stretchr/testify", "test assertions", "Asserts with testify"},
	{"gotest.tools", "test assertions", "Asserts with gotest.tools"},
	{"github.com/google/go-cmp", "test assertions", "Compares test results with go-cmp"},
	{"go.uber.org/zap", "logging", "Logs with zap"},
	{"github.com/rs/zerolog", "logging", "Logs with zerolog"},
	{"github.com/sirupsen/logrus", "logging", "Logs with logrus"},
	{"github.com/go-kit/log", "logging", "Logs with go-kit/log"},
	{"github.com/go-logr/logr", "logging", "Logs with logr"},
	{"k8s.io/klog", "logging", "Logs with klog"},
	{"log/slog", "logging", "Logs with log/slog"},
	{"github.com/pkg/errors", "error wrapping", "Wraps errors with github.com/pkg/errors"},
	{"github.com/spf13/cobra", "command line", "Builds commands with Cobra"},
	{"github.com/urfave/cli", "command line", "Builds commands with urfave/cli"},
	{"github.com/alecthomas/kingpin", "command line", "Parses flags with Kingpin"},
}

// note records a convention unless the file already has a rule on the topic.
func (r *goReader) note(line int, topic, rule string) {
	if !slices.ContainsFunc(r.card.Conventions, func(c Convention) bool { return c.Topic == topic }) {
		r.card.Conventions = append(r.card.Conventions, Convention{topic, rule, line})
	}
}

func (r *goReader) see(pos token.Pos, topic, rule string) { r.note(r.line(pos), topic, rule) }

// importConventions runs once the imports and symbols are known.
func (r *goReader) importConventions() {
	for _, lib := range goLibraries {
		for _, path := range r.uses.paths {
			if rest, ok := strings.CutPrefix(path, lib.path); ok && (rest == "" || rest[0] == '/') {
				r.note(r.uses.lines[path], lib.topic, lib.rule)
			}
		}
	}
	if len(goSubjects(r.card.Symbols, "Test")) == 0 || !r.imports("testing") {
		if r.imports("log") && !strings.HasSuffix(r.card.Package, "_test") {
			r.note(r.uses.lines["log"], "logging", "Logs with the standard log package")
		}
		return
	}
	r.note(r.uses.lines["testing"], "test assertions", "Checks results with the plain testing package")
	if strings.HasSuffix(r.card.Package, "_test") {
		r.note(r.packageLine, "test package", "Tests from outside the package, in package x_test")
	} else {
		r.note(r.packageLine, "test package", "Keeps tests in the package that they test")
	}
}

// codeConventions looks at one node of a declaration.
func (r *goReader) codeConventions(node ast.Node) {
	switch n := node.(type) {
	case *ast.FuncDecl:
		r.contextConvention(n.Type.Params)
	case *ast.CallExpr:
		r.callConvention(n)
	case *ast.CompositeLit:
		if r.imports("testing") && isTable(n) {
			r.see(n.Pos(), "test style", "Writes table-driven tests")
		}
	}
}

func (r *goReader) contextConvention(params *ast.FieldList) {
	for i, param := range params.List {
		switch path, name := r.uses.resolve(param.Type); {
		case path == "testing":
			return // a test's helper takes t first
		case path != "context" || name != "Context":
		case i == 0:
			r.see(param.Pos(), "context", "Takes a context.Context as the first parameter")
		default:
			r.see(param.Pos(), "context", "Takes a context.Context after other parameters")
		}
	}
}

func (r *goReader) callConvention(call *ast.CallExpr) {
	path, name := r.uses.resolve(call.Fun)
	switch {
	case name == "Parallel" && path == "" && len(call.Args) == 0 && r.imports("testing"):
		r.see(call.Pos(), "parallel tests", "Runs tests in parallel with t.Parallel")
	case path == "errors" && (name == "Is" || name == "As" || name == "AsType"):
		r.see(call.Pos(), "error checks", "Inspects errors with errors.Is and errors.As")
	case path == "fmt" && name == "Errorf" && len(call.Args) > 1:
		format, ok := call.Args[0].(*ast.BasicLit)
		if !ok {
			return
		}
		if strings.Contains(format.Value, "%w") {
			r.see(call.Pos(), "error wrapping", "Wraps errors with fmt.Errorf and %w")
		} else if last, ok := call.Args[len(call.Args)-1].(*ast.Ident); ok && last.Name == "err" {
			r.see(call.Pos(), "error wrapping", "Adds context to errors with %v, without wrapping them")
		}
	}
}

// isTable reports whether a literal is a slice or map of anonymous structs.
func isTable(lit *ast.CompositeLit) bool {
	var element ast.Expr
	switch t := lit.Type.(type) {
	case *ast.ArrayType:
		element = t.Elt
	case *ast.MapType:
		element = t.Value
	}
	row, ok := element.(*ast.StructType)
	return ok && len(row.Fields.List) > 0 && len(lit.Elts) > 0
}
