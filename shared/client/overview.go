package client

import "slices"

// RecallProjectRequest asks for the summary of a project.
type RecallProjectRequest struct {
	Scope
	NoModel bool `json:"no_model,omitempty" query:"no_model" doc:"Leave out what a model wrote."`
}

// Overview is what a newcomer should know of a project.
type Overview struct {
	Basis
	Purpose       string       `json:"purpose"`
	PurposeSource string       `json:"purpose_source,omitempty" doc:"The file that says so."`
	Files         int          `json:"files"`
	Languages     []Language   `json:"languages"`
	Frameworks    []string     `json:"frameworks,omitempty" doc:"The well-known ones that its manifests require."`
	Components    []Component  `json:"components" doc:"The main ones, 25 at most."`
	EntryPoints   []EntryPoint `json:"entry_points"`
	Commands      []Command    `json:"commands" doc:"A few of each kind, the preferred one first."`
	Conventions   []Convention `json:"conventions"`
	Dependencies  []string     `json:"dependencies" doc:"The outside libraries that are used most, 15 at most."`

	OtherComponents   []Component `json:"other_components,omitempty" doc:"All that are not in components."`
	OtherCommands     []Command   `json:"other_commands,omitempty" doc:"Alternatives, and those of smaller subprojects and of a workspace's members."`
	OtherDependencies []string    `json:"other_dependencies,omitempty" doc:"All that are not in dependencies."`
	Provenance
}

// AllComponents returns the main components and then the others.
func (o Overview) AllComponents() []Component { return slices.Concat(o.Components, o.OtherComponents) }

// AllDependencies returns every outside library, the most used first.
func (o Overview) AllDependencies() []string {
	return slices.Concat(o.Dependencies, o.OtherDependencies)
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
	DependsOn []string `json:"depends_on" doc:"Paths of the main components that it uses, the most used first."`

	DependsOnOthers []string `json:"depends_on_others,omitempty" doc:"Paths of those in other_components that it uses."`
}

// Uses returns the paths of all the components that c uses, the main ones first.
func (c Component) Uses() []string { return slices.Concat(c.DependsOn, c.DependsOnOthers) }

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
