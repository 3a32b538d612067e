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
//
// [Tome] joins one interface for each feature. A feature's file holds that
// interface, the declaration of each of its operations (see [Op]), and their types.
package client

// Tome is everything that can be asked of Tome, on this machine or over HTTP.
// Methods will be added, so embed it rather than implement it afresh.
type Tome interface {
	Code
	References
	Commits
	Decisions
	Sharing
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
