package run

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/record"
)

// defaults follow a project's own rules. The last matches every tool.
func defaults() []client.Rule {
	rules := []client.Rule{{Tool: "*_and_*", Effect: client.EffectApprove}} // find_and_replace is no read
	for _, verb := range []string{"get", "list", "read", "search", "find", "lookup", "recall", "describe", "show"} {
		rules = append(rules, client.Rule{Tool: verb + "_*", Effect: client.EffectRead})
	}
	for _, tool := range []string{"send_*", "refund_*", "*"} {
		rules = append(rules, client.Rule{Tool: tool, Effect: client.EffectApprove})
	}
	return rules
}

// matches ignores letter case, so that no spelling slips past a rule.
func matches(pattern, tool string) bool {
	ok, _ := path.Match(strings.ToLower(pattern), strings.ToLower(tool)) // a name with stars is always well formed
	return ok
}

// ruleFor returns the first rule that matches a tool, of rules that end with the defaults.
func ruleFor(rules []client.Rule, tool string) client.Rule {
	return rules[slices.IndexFunc(rules, func(rule client.Rule) bool { return matches(rule.Tool, tool) })]
}

// ruleOn rules on one attempt at a tool.
func ruleOn(contract client.Contract, policy client.Policy, tool string, approved bool) intent {
	if !slices.ContainsFunc(contract.AllowedTools, func(pattern string) bool { return matches(pattern, tool) }) {
		return intent{Effect: client.EffectBlock, State: client.StepBlocked, Reason: tool + " is not among the contract's tools"}
	}
	rule := ruleFor(slices.Concat(policy.Rules, policy.Defaults), tool)
	ruling := intent{Effect: rule.Effect, State: client.StepRunning}
	switch {
	case rule.Effect == client.EffectBlock:
		ruling.State, ruling.Reason = client.StepBlocked, fmt.Sprintf("the policy blocks %s (rule %q)", tool, rule.Tool)
	case rule.Effect == client.EffectApprove && !approved:
		ruling.State, ruling.Reason = client.StepWaiting, fmt.Sprintf("the policy asks for approval of %s (rule %q)", tool, rule.Tool)
	}
	return ruling
}

const policyRow = "rules"

func (r *Runs) policies() record.Table[[]client.Rule] {
	return record.NewTable[[]client.Rule](r.DB, r.at.Project.ID, "policy")
}

// ShowPolicy implements [client.Runs].
func (r *Runs) ShowPolicy(ctx context.Context, _ client.PolicyRequest) (client.Policy, error) {
	if r.at.Project.ID == "" { // a laptop's folder that has no project yet
		return client.Policy{Defaults: defaults()}, nil
	}
	rules, err := r.policies().Get(ctx, policyRow)
	return client.Policy{Rules: rules.Value, Defaults: defaults()}, err
}

// SetPolicy implements [client.Runs]. A step that already waits goes on waiting.
func (r *Runs) SetPolicy(ctx context.Context, req client.SetPolicyRequest) (client.Policy, error) {
	if err := checkRules(req.Rules); err != nil {
		return client.Policy{}, err
	}
	return client.Policy{Rules: req.Rules, Defaults: defaults()}, r.policies().Put(ctx, policyRow, req.Rules, record.Forever)
}

func checkRules(rules []client.Rule) error {
	if len(rules) > maxPatterns {
		return client.Errorf(client.CodeTooLarge, "a policy has at most %d rules", maxPatterns)
	}
	effects := []client.Effect{client.EffectRead, client.EffectAllow, client.EffectApprove, client.EffectBlock}
	for i, rule := range rules {
		if err := checkPattern(rule.Tool); err != nil {
			return err
		}
		if !slices.Contains(effects, rule.Effect) {
			return memory.Invalid("the effect of rule %d is not one of read, allow, approve and block", i+1)
		}
	}
	return nil
}
