package client

import "time"

// RefreshRequest asks for a branch's memory to be brought up to date.
type RefreshRequest struct {
	Scope
	NoModel bool `json:"no_model,omitempty" doc:"On a laptop, send nothing to a hosted model. An envoy always enriches."`
	Verify  bool `json:"verify,omitempty" doc:"First check all that the project has stored against its digests, and rebuild what is damaged."`
}

// Refresh is the outcome of a refresh.
type Refresh struct {
	Basis
	// Queued says that the work was handed to a job, and that the other
	// fields describe the snapshot from before it.
	Queued    bool   `json:"queued,omitempty"`
	Files     int    `json:"files" doc:"Files that have a card."`
	Extracted int    `json:"extracted" doc:"Cards that had to be made."`
	Reused    int    `json:"reused" doc:"Files whose content already had a card."`
	Skipped   []Skip `json:"skipped"`
	Warnings  []Skip `json:"warnings,omitempty" doc:"Build files whose commands and aliases could not be read."`

	Enrichment *Enrichment `json:"enrichment,omitempty" doc:"What the model added, if this refresh ran one."`
	Vectors    *Vectors    `json:"vectors,omitempty" doc:"What was embedded, if this refresh ran an embedder."`
}

// A Skip is a file that was passed over, and why.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// StatusRequest asks for the state of a project.
type StatusRequest struct {
	Scope
}

// Status is the state of a project.
type Status struct {
	Project Project `json:"project"`
	Heads   []Head  `json:"heads"`
	Jobs    []Job   `json:"jobs" doc:"Work that has not finished."`

	Unmerged []UnmergedBranch `json:"unmerged" doc:"Branches whose decisions hold only there."`
	Unshared *Memories        `json:"unshared,omitempty" doc:"The first few that are worth sharing through git, or of which the shared files are behind."`
	Rejudge  int              `json:"rejudge,omitempty" doc:"How many standing memories an earlier judge took from conversations, up to 1,000. Rejudging is worth running if there are any."`

	Enrichment  *Enrichment  `json:"enrichment,omitempty" doc:"Absent when no model is configured."`
	Vectors     *Vectors     `json:"vectors,omitempty" doc:"Absent when there is no embedder."`
	ModelTotals []ModelTotal `json:"model_totals"`

	Damaged bool `json:"damaged,omitempty" doc:"A head's index is damaged, so what it skipped, the enrichment or the vectors may be left out."`
}

// A Head is the published memory of one branch, worktree or folder.
type Head struct {
	Refresh
	Name       string    `json:"name"`
	Generation int64     `json:"generation"`
	Segments   int       `json:"segments"`
	Bytes      int64     `json:"bytes"`
	SavedAt    time.Time `json:"saved_at"`
}

// JobState says where a job stands.
type JobState string

// The states of a job. One that has finished is gone.
const (
	JobWaiting JobState = "waiting"
	JobRunning JobState = "running"
	JobParked  JobState = "parked" // it kept failing, and waits to be asked for again
)

// A Job is a piece of background work.
type Job struct {
	Kind      string    `json:"kind"`
	Subject   string    `json:"subject" doc:"What it works on, such as a branch."`
	State     JobState  `json:"state"`
	Failures  int       `json:"failures"`
	Error     string    `json:"error,omitempty" doc:"Why it last failed."`
	UpdatedAt time.Time `json:"updated_at"`
}
