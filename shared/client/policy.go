package client

// Effect is what the governor does with a tool.
type Effect string

// The effects.
const (
	EffectRead    Effect = "read" // allowed, with personal data redacted from its result
	EffectAllow   Effect = "allow"
	EffectApprove Effect = "approve"
	EffectBlock   Effect = "block"
)

// A Policy is a project's own rules. The first that matches a tool decides, and
// the defaults follow them.
type Policy struct {
	Rules    []Rule `json:"rules"`
	Defaults []Rule `json:"defaults"`
}

// A Rule gives the tools that match a pattern an effect.
type Rule struct {
	Tool   string `json:"tool"`
	Effect Effect `json:"effect" doc:"One of read, allow, approve, block."`
}

// PolicyRequest asks for a project's policy.
type PolicyRequest struct {
	Scope
}

// SetPolicyRequest replaces a project's rules.
type SetPolicyRequest struct {
	Scope
	Rules []Rule `json:"rules"`
}
