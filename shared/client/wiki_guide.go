package client

// ListGuidesRequest asks for what a wiki says of a project's code.
type ListGuidesRequest struct {
	Scope
}

// A GuideList has a guide to each part of a project, in order of path. Every source file is in one.
type GuideList struct {
	Basis
	Guides   []Guide  `json:"guides"`
	Complete bool     `json:"complete" doc:"The whole history is known."`
	Ended    []string `json:"ended" doc:"Ids of the shared memories that the repository has, has ended or has had."`
}

// GuideChanges is how many commits a guide has at most.
const GuideChanges = 5

// A Guide introduces a folder, with those below it that are too slight to stand alone.
type Guide struct {
	Described
	About   string      `json:"about,omitempty" doc:"The paragraph that the purpose opens."`
	Source  string      `json:"source,omitempty" doc:"The file that says so."`
	Content string      `json:"content" doc:"A digest of its source files."`
	Folders []Described `json:"folders" doc:"All that have its source files."`

	Files     []Described `json:"files,omitempty" doc:"The largest of those that say what they are for."`
	MoreFiles bool        `json:"more_files,omitempty" doc:"Others say so too."`

	Symbols []UsedSymbol `json:"symbols,omitempty" doc:"Those that the most other parts use, and then the most of its own files."`
	Uses    []string     `json:"uses,omitempty" doc:"Paths of other parts."`
	UsedBy  []string     `json:"used_by,omitempty"`
	Starts  []EntryPoint `json:"starts,omitempty" doc:"Its own entry points."`
	WaysIn  []WayIn      `json:"ways_in,omitempty" doc:"From others, unless it is a program."`

	Tests       []string `json:"tests,omitempty" doc:"The test files that are in it, or that use a file of it and are named for that."`
	TestCommand string   `json:"test_command,omitempty" doc:"What runs just those, from the root, if that is known."`

	Changes []Commit `json:"changes,omitempty" doc:"The latest commits that are news of it."`
}

// Described is a file or a folder.
type Described struct {
	Path    string `json:"path"`
	Purpose string `json:"purpose,omitempty" doc:"In the repository's own words."`
}

// A UsedSymbol is a declaration, and what uses it, tests aside.
type UsedSymbol struct {
	Anchor
	Doc    string   `json:"doc,omitempty"`
	UsedBy []string `json:"used_by,omitempty" doc:"Paths of other parts."`
	UsedIn []string `json:"used_in,omitempty" doc:"Other files of its own part, if no other part uses it."`
}

// A WayIn is a shortest chain of uses from an entry point to a part.
type WayIn struct {
	Files []string `json:"files" doc:"The entry point first. Each uses the next."`
	To    Anchor   `json:"to" doc:"What the last uses of the part: a symbol, or a file that it only imports."`
}
