package outline

// Version is part of the key under which a card is stored. Raise it when a
// change to extraction should reach files that are already indexed.
const Version = 8

// A Card is the stored outline of one file. It depends only on the content and the language, never on the
// path, so it survives a rename.
type Card struct {
	Brief
	Symbols []Symbol `json:"symbols,omitempty"` // in order of line

	// Uses lists, sorted, the names that the file refers to and does not declare. For Go, "importpath.Name"
	// for each qualified name; in a Go file that imports "testing", also each unqualified name that it calls.
	Uses []string `json:"uses,omitempty"`

	// Usage is the stored form of package usage, or nil for a language whose references are not read. It is
	// stored beside the card, so that a search does not pay for it.
	Usage []byte `json:"-"`

	// Partial says that a syntax error or a limit cut the card short.
	Partial bool `json:"partial,omitempty"`
}

// A Brief is the part of a card that is read for every file at once, to draw
// the import graph and to describe the project. It is kept small.
type Brief struct {
	Language Language `json:"language"`
	Lines    int      `json:"lines"`

	// Package is the declared package of a Go or Java file.
	Package string `json:"package,omitempty"`

	// Purpose is one sentence from the file's comments or text, or else a list of the names that it exports.
	// It is empty if the file has neither.
	Purpose string `json:"purpose,omitempty"`

	// About is the opening paragraph of a Go package comment, a module docstring, a crate comment or a
	// document. If a Rust module's comment is another file, it is the call as written: include_str!("a.md").
	About string `json:"about,omitempty"`

	// Imports are distinct and as written: "net/http", "./util", "stdio.h".
	// Python's "from .a import b, c" gives ".a:b" and ".a:c", because b may be
	// a module; "import a.b" gives "a.b".
	Imports []string `json:"imports,omitempty"`

	Conventions []Convention `json:"conventions,omitempty"`

	Main      bool `json:"main,omitempty"`      // it can be run as a program
	Generated bool `json:"generated,omitempty"` // its header says that a tool wrote it
	Wiki      bool `json:"wiki,omitempty"`      // its front matter says that it is a page of Tome's wiki
}

// TestImports is an entry of a Rust file's [Brief.Imports] that leads nowhere. Only the file's inline tests need those after it.
const TestImports = "mod #[cfg(test)]"

// A Symbol is a declaration, or a section of a document.
type Symbol struct {
	Name      string `json:"name"`
	Kind      Kind   `json:"kind"`
	Parent    string `json:"parent,omitempty"` // the receiver, class or impl that it belongs to
	Line      int    `json:"line"`             // from 1
	EndLine   int    `json:"end"`
	Signature string `json:"sig,omitempty"` // on one line, without the body
	Doc       string `json:"doc,omitempty"` // the first sentence of its comment, or the lead of its section
	Exported  bool   `json:"exported,omitempty"`

	// Hash is 16 hexadecimal digits that change when the symbol's own text
	// does, and not when it moves or is only indented differently.
	Hash string `json:"hash"`
}

// Kind says what a symbol is.
type Kind string

// The kinds of symbol.
const (
	Function  Kind = "function"
	Method    Kind = "method"
	Class     Kind = "class"
	Struct    Kind = "struct"
	Interface Kind = "interface"
	Trait     Kind = "trait"
	Enum      Kind = "enum"
	Type      Kind = "type"
	Constant  Kind = "constant"
	Variable  Kind = "variable"
	Field     Kind = "field"
	Module    Kind = "module"
	Macro     Kind = "macro"
	Heading   Kind = "heading"
)

// A Convention is a coding practice seen in a file. Files may have different rules on one topic, and the
// project's summary reports the most common.
type Convention struct {
	Topic string `json:"topic"` // "indentation"
	Rule  string `json:"rule"`  // "Indents with tabs"
	Line  int    `json:"line"`  // where it is first seen
}

// Language is a lower-case name such as "go", "typescript" or "markdown".
type Language string

// The languages that are parsed. Any other is known by name and is searchable.
const (
	Go         Language = "go"
	Python     Language = "python"
	JavaScript Language = "javascript"
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	Java       Language = "java"
	Rust       Language = "rust"
	C          Language = "c"
	CPP        Language = "cpp"
	Markdown   Language = "markdown"
	Text       Language = "text"
)

// Role says what part a file plays in its repository.
type Role uint8

// The roles. They are stored by number, so new ones go at the end.
const (
	Source    Role = iota // the project's own code
	Test                  // code that tests or benchmarks it
	Doc                   // prose
	Config                // build files, settings, CI
	Example               // sample code
	Data                  // fixtures, test data, assets, translations
	Generated             // written by a tool, lock files included
	Vendored              // somebody else's code
	Wiki                  // a page of Tome's wiki, which is served as a document, or its copy of a source
	Memory                // a shared memory, which is served as one
)

// IsTomes reports whether the role is that of a file of Tome's own, which no search ranks as a file.
func (r Role) IsTomes() bool { return r == Wiki || r == Memory }

func (r Role) String() string {
	return [...]string{"source", "test", "doc", "config", "example", "data", "generated", "vendored", "wiki", "memory"}[r]
}
