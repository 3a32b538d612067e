package client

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
