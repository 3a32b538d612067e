// Package client holds Tome's wire types, and a Go client for an envoy.
//
//	tome, err := client.New("https://tome.example.com", token)
//	if err != nil {
//		return err
//	}
//	answer, err := tome.Route(ctx, client.RouteRequest{
//		Scope:    client.Scope{ProjectID: "github.com/acme/shop"},
//		Question: "Which files handle retries?",
//	})
//
// The same types are the JSON of the command line and of the HTTP API. A list
// in a result is never null, and a failure that Tome understands is an [*Error].
package client

import "context"

// Tome is everything that can be asked of Tome, on this machine or over HTTP.
// Methods will be added, so embed it rather than implement it afresh.
type Tome interface {
	Code
	Decisions
	Tasks
	Runs
	People
	Documents
	Media
	Wiki
	Helpdesks
	Support
	Transfers
	Admin
}

// Code is the memory of a repository's files.
type Code interface {
	// Refresh brings a branch's memory up to date. On an envoy it only queues
	// the work, and Status tells when that has ended. It may be repeated.
	Refresh(context.Context, RefreshRequest) (Refresh, error)
	// RecallFile returns a file's card.
	RecallFile(context.Context, RecallFileRequest) (File, error)
	// RecallProject returns the summary of the project.
	RecallProject(context.Context, RecallProjectRequest) (Overview, error)
	// SaveProject builds that summary afresh, which restarts its lifetime.
	SaveProject(context.Context, RecallProjectRequest) (Overview, error)
	// Search ranks what is remembered against a query.
	Search(context.Context, SearchRequest) (SearchResults, error)
	// Route answers a question from the layers that suit it.
	Route(context.Context, RouteRequest) (Answer, error)
	// Status reports what is indexed, and the work that is waiting or stuck.
	Status(context.Context, StatusRequest) (Status, error)
}

// Admin manages projects and tokens, and checks the installation.
type Admin interface {
	// AddProject registers a repository, after checking that it can be read,
	// and starts its first refresh. Repeating it updates the registration and
	// keeps the webhook secret, which is shown only when it is made.
	AddProject(context.Context, AddProjectRequest) (AddedProject, error)
	// ListProjects returns the projects that the caller may read.
	ListProjects(context.Context, ListProjectsRequest) (Projects, error)
	// RemoveProject deletes a project and all that is remembered of it.
	RemoveProject(context.Context, RemoveProjectRequest) (Project, error)
	// CreateToken makes a bearer token. Its secret is shown this once.
	CreateToken(context.Context, CreateTokenRequest) (CreatedToken, error)
	// ListTokens returns the tokens, without their secrets.
	ListTokens(context.Context, ListTokensRequest) (Tokens, error)
	// RevokeToken ends a token at once.
	RevokeToken(context.Context, RevokeTokenRequest) (Token, error)
	// Doctor checks each setting and service. A check that fails is part of
	// the diagnosis, not an error. It makes one small call to each model.
	Doctor(context.Context, DoctorRequest) (Diagnosis, error)
}

// Scope says which memory a request is about.
type Scope struct {
	ProjectID string `json:"project_id,omitempty" query:"project_id" doc:"The project's name. A token for one project may leave it out."`
	Branch    string `json:"branch,omitempty" query:"branch" doc:"The caller's branch. One that is not indexed reads the default branch."`
	History   string `json:"history,omitempty" query:"history" doc:"Where the caller's checkout stands in git's history, as the command line encodes it. Without it, decisions go by the branch's name."`
}

// Basis names the state of the code that an answer rests on.
type Basis struct {
	ProjectID string `json:"project_id"`
	Branch    string `json:"branch,omitempty"`
	Commit    string `json:"commit" doc:"Empty for a folder that has no commit."`
	// Dirty says that uncommitted changes were read on top of Commit.
	Dirty bool `json:"dirty,omitempty"`
	// Head is the caller's own commit, when that is not Commit. The command
	// line sets it in remote mode.
	Head string `json:"head,omitempty"`
}
