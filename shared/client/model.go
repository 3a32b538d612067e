package client

// ModelUse says what a model added to a result, and what that cost.
type ModelUse struct {
	Notice string      `json:"notice,omitempty" doc:"Why the result is keyless although a model is configured."`
	Calls  []ModelCall `json:"model_calls,omitempty"`
}

// A ModelCall is the trace of one call.
type ModelCall struct {
	Role         string `json:"role"`
	Model        string `json:"model"`
	InputTokens  int    `json:"input_tokens"`
	OutputTokens int    `json:"output_tokens"`
	Outcome      string `json:"outcome" doc:"One of ok, invalid, moderated, failed."`
}

// ModelTotal adds up the calls of one role to one model.
type ModelTotal struct {
	Role         string `json:"role"`
	Model        string `json:"model"`
	Calls        int    `json:"calls"`
	Failed       int    `json:"failed"`
	InputTokens  int    `json:"input_tokens"`
	OutputTokens int    `json:"output_tokens"`
}

// Vectors says how far an embedder has got with memories, passages and turns.
type Vectors struct {
	Embedder  string `json:"embedder,omitempty" doc:"Absent if the only one is a damaged local model."`
	Added     int    `json:"added,omitempty" doc:"Texts that this refresh embedded."`
	Remaining int    `json:"remaining" doc:"Texts that are found by their words alone, until they are embedded."`
	Problem   string `json:"problem,omitempty" doc:"Why the embedder stopped, or which file of the local model is damaged."`
}

// Enrichment says how far a model has got with a project's files.
type Enrichment struct {
	Host      string `json:"host" doc:"Where the calls go."`
	Enriched  int    `json:"enriched"`
	Remaining int    `json:"remaining" doc:"Files that still lack a purpose or a vector."`
	Refused   []Skip `json:"refused" doc:"Files that the model will not be asked about again."`

	// These describe one run, and are not set in a status.
	Calls   int    `json:"calls,omitempty"`
	Stopped string `json:"stopped,omitempty" doc:"Why the run ended with files remaining."`
}
