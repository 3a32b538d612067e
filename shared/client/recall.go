package client

import "time"

// RecallFileRequest asks for a file's card.
type RecallFileRequest struct {
	Scope
	Path string `json:"path" query:"path" doc:"From the repository's root, or any ending of that which only one file has."`

	Line    int `json:"line,omitempty" query:"line" doc:"Also quote the file from this line, where a checkout is at hand."`
	EndLine int `json:"end_line,omitempty" query:"end_line" doc:"The last line to quote. At most 60 are."`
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

	Blob    string `json:"blob,omitempty" doc:"With line: git's hash of the file, if it may be quoted."`
	Excerpt []Line `json:"excerpt,omitempty" doc:"With line: those lines. They are redacted, and never stored."`

	ImportsUnknown   bool `json:"imports_unknown,omitempty" doc:"Imports are not read in this language, so an empty list does not mean none."`
	ImportersUnknown bool `json:"importers_unknown,omitempty" doc:"Files that imported_by lacks may use this one, and tests that are not listed may cover it."`
	Provenance
}

// WhyImportersUnknown gives the reason for ImportersUnknown, as a clause, or "" if that is not set.
func (f File) WhyImportersUnknown() string {
	switch {
	case !f.ImportersUnknown:
		return ""
	case f.ImportsUnknown:
		return "imports are not read in this kind of file"
	}
	return "its language can use a file without importing it"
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
