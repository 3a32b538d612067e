package treesitter

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/outline"
)

var (
	rustTestMark = lazy.Regexp(`#\[(cfg\((all\()?|(\w+::)*)test\b`)
	rustIncluded = lazy.Regexp(`\bdoc\s*=\s*(include_str!\("[^"\\\n]{1,255}\.md"\))`)
)

// In a rustFile's scopes, public marks a trait or an implementation of one.
type rustFile struct {
	*file
	imports []rustImport
	tests   []node // the outermost items that are built only for tests, in order
}

type rustImport struct {
	path string
	at   node
}

func readRust(f *file) {
	r := &rustFile{file: f}
	f.walk(f.root, scope{}, r.item)
	for n := range f.find("use ", "use_declaration") {
		r.use("", n.field("argument"), 0)
	}
	r.addImports()
	r.moduleComment()
	f.voteOnFirst("async", "Uses async and await", ".await", "await_expression")
}

// addImports puts those that only tests need last.
func (r *rustFile) addImports() {
	for _, i := range r.imports {
		if !r.inTest(i.at) {
			r.addImport(i.path, i.at)
		}
	}
	for _, i := range r.imports {
		if i.path != "" && !r.imported[i.path] {
			r.addImport(outline.TestImports, i.at)
			r.addImport(i.path, i.at)
		}
	}
}

func (r *rustFile) inTest(n node) bool {
	i, _ := slices.BinarySearchFunc(r.tests, n.end, func(test node, end int) int { return test.end - end })
	return i < len(r.tests) && r.tests[i].start <= n.start
}

// moduleComment describes the file by its inner comments up to their first example, or names the document that
// stands for them. Only a file with neither is described by a plain comment.
func (r *rustFile) moduleComment() {
	var lines []string
	for n := range r.root.children() {
		if !n.isComment() && !n.is("inner_attribute_item", "shebang") {
			break
		} else if r.isInner(n.start) {
			lines = append(lines, r.prose(comment{n.start, n.end}))
		} else if m := rustIncluded().FindStringSubmatch(r.str(n)); m != nil && lines == nil && !n.isComment() {
			r.card.About = m[1]
			return
		}
	}
	if text, _, _ := strings.Cut(strings.Join(lines, "\n"), "```"); lines != nil {
		r.describe(text)
	} else {
		r.header()
	}
}

func (r *rustFile) item(d decl) {
	if d.from < d.start && !r.inTest(d.node) && rustTestMark().Match(r.text[d.from:d.start]) {
		r.tests = append(r.tests, d.node)
	}
	declare := func(kind outline.Kind, body node) string {
		name := r.str(d.field("name"))
		r.add(d, kind, name, body, d.public || r.startsWith(d.start, "pub "))
		return name
	}
	switch d.kind {
	case "function_item", "function_signature_item":
		if declare(d.function(), d.field("body")) == "main" && d.parent == "" {
			r.card.Main = true
		}
		if strings.Contains(r.str(d.field("return_type")), "Result") {
			r.vote("errors", "Returns errors as Result", d.start)
		}
	case "struct_item", "union_item":
		name := declare(outline.Struct, d.child("field_declaration_list"))
		r.walk(d.child("field_declaration_list"), d.inside(name, false), r.item)
	case "field_declaration":
		declare(outline.Field, node{})
	case "enum_item":
		declare(outline.Enum, d.field("body"))
	case "type_item", "associated_type":
		declare(outline.Type, node{})
	case "const_item", "static_item":
		declare(d.value(!d.child("mutable_specifier").exists()), r.ifLong(d.field("value")))
	case "trait_item":
		name := declare(outline.Trait, d.field("body"))
		r.walk(d.field("body"), d.inside(name, true), r.item)
	case "impl_item":
		r.walk(d.field("body"), d.inside(r.typeName(d.field("type")), d.field("trait").exists()), r.item)
	case "macro_definition":
		r.add(d, outline.Macro, r.str(d.field("name")), d.child("{", "(", "["), r.hasAttribute(d, "macro_export"))
	case "mod_item":
		body := d.field("body")
		name := declare(outline.Module, body)
		if !body.exists() {
			r.imports = append(r.imports, rustImport{"mod " + name, d.node})
		} else if r.hasAttribute(d, "cfg(test)") {
			r.vote("test layout", "Keeps unit tests in an inline #[cfg(test)] module", d.from)
		}
		r.walk(body, scope{parent: name, depth: d.depth}, r.item)
	case "foreign_mod_item":
		r.walk(d.field("body"), d.scope, r.item)
	case "extern_crate_declaration":
		r.imports = append(r.imports, rustImport{r.str(d.field("name")), d.node})
	}
}

func (r *rustFile) hasAttribute(d decl, attribute string) bool {
	return strings.Contains(string(r.text[d.from:d.start]), attribute)
}

// typeName reduces "&'a mut io::Reader<T>" to "Reader".
func (r *rustFile) typeName(n node) string {
	for n.is("generic_type", "reference_type", "pointer_type") {
		n = n.field("type")
	}
	if n.is("scoped_type_identifier") {
		n = n.field("name")
	}
	return outline.Signature(r.text[n.start:n.end])
}

// use records each path of a use tree. A path that ends in "self" or "*" is
// recorded as the module itself.
func (r *rustFile) use(prefix string, n node, depth int) {
	if depth > maxDepth {
		r.card.Partial = true
		return
	}
	switch n.kind {
	case "scoped_use_list":
		if path := n.field("path"); path.exists() {
			prefix += r.str(path) + "::"
		}
		r.use(prefix, n.field("list"), depth)
	case "use_list":
		for c := range n.children() {
			r.use(prefix, c, depth+1)
		}
	case "use_as_clause":
		r.use(prefix, n.field("path"), depth)
	case "identifier", "scoped_identifier", "use_wildcard", "self", "super", "crate":
		r.imports = append(r.imports, rustImport{strings.TrimSuffix(strings.TrimSuffix(prefix+r.str(n), "::*"), "::self"), n})
	}
}
