package render

import (
	"cmp"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
)

// HookStatus shows what hooks have queued, and what has gone wrong in them.
func (p *Page) HookStatus(s queue.Status) {
	p.HookQueue(s)
	if len(s.Problems) > 0 {
		p.paragraph("Problems")
	}
	for _, problem := range s.Problems {
		p.line("  %s  %s: %s (%s)", moment(problem.At), problem.Where, problem.Error, count(problem.Times, "time"))
	}
}

// HookQueue is [Page.HookStatus] without the problems.
func (p *Page) HookQueue(s queue.Status) {
	if s.LastHook.IsZero() {
		p.line("No agent's hook has run lately. 'tome doctor' says why that may be.")
	} else {
		p.line("An agent's hook last ran at %s.", moment(s.LastHook))
	}
	if s.Queued == 0 {
		p.line("Nothing is queued.")
	}
	for _, b := range s.Backlogs {
		p.line("%d queued for %s on %s, since %s.", b.Queued, b.Project, cmp.Or(b.Envoy, "this machine"), moment(b.Oldest))
	}
}
