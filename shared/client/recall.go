package client

import "time"

// RecallFileRequest asks for a file's card.
type RecallFileRequest struct {
	Scope
	Path string `json:"path" query:"path" doc:"From the repository's root, or any ending of that which only one file has."`
}

// File is the card of one file, with its place in the import graph.
type File struct {
	Basis
	Path        string   `json:"path"`
	Language    string   `json:"language"`
	Role        string   `json:"role" doc:"One of source, test, doc, config, example, data, generated, vendored, wiki."`
	Lines       int      `json:"lines"`
	Purpose     string   `json:"purpose" doc:"Empty when the file says nothing of itself."`
	Symbols     []Symbol `json:"symbols"`
	Imports     []string `json:"imports" doc:"Paths in the repository, then the imports that lead outside it, as written."`
	External    []string `json:"external_imports" doc:"The imports that lead outside the repository."`
	ImportedBy  []string `json:"imported_by"`
	Tests       []string `json:"tests"`
	Conventions []string `json:"conventions"`
	Partial     bool     `json:"partial,omitempty" doc:"A syntax error or a limit cut the card short."`
	Uncommitted bool     `json:"uncommitted,omitempty"`
	Provenance
}

// Provenance says what made a record, and how long it lives.
type Provenance struct {
	MadeBy  string    `json:"made_by" doc:"The extractor or the model."`
	SavedAt time.Time `json:"saved_at"`
	TTLDays int       `json:"ttl_days" doc:"0 means that it never expires."`
}

// A Symbol is a declaration, or a section of a document.
type Symbol struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Parent    string `json:"parent,omitempty" doc:"The type or class that it belongs to."`
	Line      int    `json:"line"`
	EndLine   int    `json:"end_line"`
	Signature string `json:"signature"`
	Doc       string `json:"doc,omitempty"`
	Exported  bool   `json:"exported"`
	Hash      string `json:"hash" doc:"Changes when the symbol's own text does."`
}

// RecallProjectRequest asks for the summary of a project.
type RecallProjectRequest struct {
	Scope
}

// Overview is what a newcomer should know of a project.
type Overview struct {
	Basis
	Purpose       string       `json:"purpose"`
	PurposeSource string       `json:"purpose_source,omitempty" doc:"The file that says so."`
	Files         int          `json:"files"`
	Languages     []Language   `json:"languages"`
	Components    []Component  `json:"components"`
	EntryPoints   []EntryPoint `json:"entry_points"`
	Commands      []Command    `json:"commands"`
	Conventions   []Convention `json:"conventions"`
	Dependencies  []string     `json:"dependencies" doc:"The outside libraries that most files import."`
	Provenance
}

// Language is the share of a project's own code that one language has.
type Language struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
}

// A Component is a folder that plays one part in a project.
type Component struct {
	Path      string   `json:"path" doc:"The root is a single dot."`
	Purpose   string   `json:"purpose"`
	Files     int      `json:"files"`
	KeyFiles  []string `json:"key_files" doc:"Where to start reading."`
	DependsOn []string `json:"depends_on" doc:"Paths of other components, the most used first."`
}

// An EntryPoint is where a program starts, or where a library is entered.
type EntryPoint struct {
	Path   string `json:"path"`
	Kind   string `json:"kind" doc:"Either program or library."`
	Detail string `json:"detail,omitempty"`
}

// A Command is how something is done in a project.
type Command struct {
	Kind   string `json:"kind" doc:"One of setup, build, test, lint, format, run, docs."`
	Run    string `json:"run"`
	Dir    string `json:"dir,omitempty" doc:"Where to run it, if not at the root."`
	Source string `json:"source" doc:"The file that it comes from."`
}

// A Convention is a habit of a project, and what shows it.
type Convention struct {
	Text     string   `json:"text"`
	Files    int      `json:"files,omitempty" doc:"How many files follow it."`
	Evidence []string `json:"evidence" doc:"Places to see it, as path or path:line."`
}
