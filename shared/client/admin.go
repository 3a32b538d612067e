package client

import (
	"context"
	"time"
)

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
	// ShowCaller says who is calling, and what they may do.
	ShowCaller(context.Context, CallerRequest) (Caller, error)
	// Doctor checks each setting and service. A check that fails is part of
	// the diagnosis, not an error. It makes one small call to each model.
	Doctor(context.Context, DoctorRequest) (Diagnosis, error)
}

// AddProject makes the installation fetch from an address, so it is not for one project's admin.
func (r relay) AddProject(ctx context.Context, req AddProjectRequest) (AddedProject, error) {
	return invoke(ctx, r, Tome.AddProject, req, post("/api/projects", PermitAdmin, "Register a repository").in(EveryProject).maxBody(64<<10))
}

func (r relay) ListProjects(ctx context.Context, req ListProjectsRequest) (Projects, error) {
	return invoke(ctx, r, Tome.ListProjects, req, get("/api/projects", PermitRead, "List the projects").in(AnyProject))
}

func (r relay) RemoveProject(ctx context.Context, req RemoveProjectRequest) (Project, error) {
	return invoke(ctx, r, Tome.RemoveProject, req, post("/api/projects/remove", PermitAdmin, "Delete a project and its memory"))
}

// CreateToken, like the other two on tokens, needs every project, since all projects share the tokens.
func (r relay) CreateToken(ctx context.Context, req CreateTokenRequest) (CreatedToken, error) {
	return invoke(ctx, r, Tome.CreateToken, req, post("/api/tokens", PermitAdmin, "Make a bearer token").in(EveryProject))
}

func (r relay) ListTokens(ctx context.Context, req ListTokensRequest) (Tokens, error) {
	return invoke(ctx, r, Tome.ListTokens, req, get("/api/tokens", PermitAdmin, "List the tokens").in(EveryProject))
}

func (r relay) RevokeToken(ctx context.Context, req RevokeTokenRequest) (Token, error) {
	return invoke(ctx, r, Tome.RevokeToken, req, post("/api/tokens/revoke", PermitAdmin, "End a token").in(EveryProject))
}

func (r relay) ShowCaller(ctx context.Context, req CallerRequest) (Caller, error) {
	return invoke(ctx, r, Tome.ShowCaller, req, get("/api/caller", PermitRead, "Get the caller's name and scopes").in(AnyProject))
}

// Doctor needs every project, since a diagnosis names them all.
func (r relay) Doctor(ctx context.Context, req DoctorRequest) (Diagnosis, error) {
	return invoke(ctx, r, Tome.Doctor, req, get("/api/doctor", PermitAdmin, "Check each setting and service").in(EveryProject))
}

// A Project is one body of memory, usually that of one repository.
type Project struct {
	ProjectID     string    `json:"project_id"`
	URL           string    `json:"url,omitempty" doc:"The registered repository."`
	Path          string    `json:"path,omitempty" doc:"The local checkout that it is tied to."`
	DefaultBranch string    `json:"default_branch,omitempty"`
	Branches      []string  `json:"branches" doc:"Patterns of the branches that pushes refresh, besides the default one."`
	CreatedAt     time.Time `json:"created_at"`
}

// AddProjectRequest registers a repository.
type AddProjectRequest struct {
	ProjectID string   `json:"project_id,omitempty" doc:"By default it comes from the URL."`
	URL       string   `json:"url,omitempty" doc:"Leave it out for a project that has no repository."`
	Branches  []string `json:"branches,omitempty" doc:"Names or patterns such as release/*, to follow besides the default branch."`
	GitToken  string   `json:"git_token,omitempty" doc:"Reads a private repository. It is stored encrypted and never returned."`
	GitUser   string   `json:"git_user,omitempty" doc:"The user name that goes with the token, where the host wants one."`
	// RotateSecret replaces the webhook secret of a registered project.
	RotateSecret bool `json:"rotate_secret,omitempty"`
}

// AddedProject is a registered project, with what its git host must be told.
type AddedProject struct {
	Project
	WebhookURL    string  `json:"webhook_url"`
	WebhookSecret string  `json:"webhook_secret,omitempty" doc:"Shown only when it is made."`
	Refresh       Refresh `json:"refresh" doc:"The first refresh of the default branch."`
}

// ListProjectsRequest asks for the projects.
type ListProjectsRequest struct{}

// Projects is a list of projects, by name.
type Projects struct {
	Projects []Project `json:"projects"`
}

// RemoveProjectRequest names a project to delete.
type RemoveProjectRequest struct {
	ProjectID string `json:"project_id"`
}

// A Permission is what a token may do. Admin includes all the others, and
// write and approve each include read.
type Permission string

// The permissions.
const (
	PermitRead    Permission = "read"
	PermitWrite   Permission = "write"
	PermitApprove Permission = "approve"
	PermitAdmin   Permission = "admin"
)

// AllProjects stands for every project in a token's list, present and future.
const AllProjects = "*"

// A Token describes a bearer token.
type Token struct {
	Name      string       `json:"name" doc:"Who holds it."`
	Projects  []string     `json:"projects"`
	Scopes    []Permission `json:"scopes"`
	CreatedAt time.Time    `json:"created_at"`
	TTLDays   int          `json:"ttl_days" doc:"0 means that it never expires."`
}

// CallerRequest asks who is calling.
type CallerRequest struct{}

// A Caller is the holder of a token, or the owner of a laptop's data.
type Caller struct {
	Name   string       `json:"name"`
	Scopes []Permission `json:"scopes" doc:"Admin includes all the others."`
	Local  bool         `json:"local,omitempty" doc:"It is the owner of a laptop's data, who holds no token."`
}

// CreateTokenRequest describes a token to make.
type CreateTokenRequest struct {
	Name     string       `json:"name"`
	Projects []string     `json:"projects,omitempty" doc:"Every project by default."`
	Scopes   []Permission `json:"scopes,omitempty" doc:"Read alone by default."`
	TTLDays  int          `json:"ttl_days,omitempty"`
}

// CreatedToken is a new token, with its secret.
type CreatedToken struct {
	Token
	Secret string `json:"token"`
}

// ListTokensRequest asks for the tokens.
type ListTokensRequest struct{}

// Tokens is a list of tokens, by name.
type Tokens struct {
	Tokens []Token `json:"tokens"`
}

// RevokeTokenRequest names a token to end.
type RevokeTokenRequest struct {
	Name string `json:"name"`
}

// DoctorRequest asks for a check of each setting and service.
type DoctorRequest struct{}

// Diagnosis is the outcome of those checks.
type Diagnosis struct {
	Checks []Check `json:"checks"`
}

// Verdict says how a check went.
type Verdict string

// The verdicts.
const (
	VerdictOK      Verdict = "ok"
	VerdictWarning Verdict = "warning"
	VerdictFailed  Verdict = "failed"
)

// A Check is one thing that was looked at.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
	Fix     string  `json:"fix,omitempty" doc:"What to do about it."`
}
