package setup

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/shared/client"
)

const (
	// lately is how long a problem in a hook is worth a warning.
	lately = 24 * time.Hour
	// stuck is how long an item waits in the queue before that is.
	stuck = 2 * queue.IdleTimeout
)

// A finding is a reason why hooks may not fire.
type finding struct{ detail, fix string }

// Diagnose says of each agent that is found whether its hooks have fired lately in the
// repository of o.Dir, and why they might not. It changes nothing, and outside a
// repository, where hooks do nothing, it says nothing.
func Diagnose(ctx context.Context, o Options, q queue.Queue) (checks []client.Check) {
	r := &run{Options: o, home: o.Getenv("HOME")}
	if err := r.locate(ctx); err != nil || r.checkout == nil {
		return nil
	}
	for _, a := range agents() {
		if !r.isInstalled(a) {
			continue
		}
		name := a.name + " hooks"
		last, _ := hook.LastRun(ctx, q, a.name, r.report.Root) // the queue's own check says if it cannot be read
		state := "have not fired here lately"
		if !last.IsZero() {
			state = "last fired here " + humanize.RelTime(last, q.Now(), "ago", "from now")
			state = strings.Replace(state, "here now", "here just now", 1)
		}
		findings := r.examine(a)
		switch {
		case len(findings) > 0:
			findings[0].detail = state + "; " + findings[0].detail
		case last.IsZero():
			findings = []finding{{"are set up, and " + state, a.title + ": " + a.next}}
		default:
			checks = append(checks, client.Check{Name: name, Verdict: client.VerdictOK, Detail: state})
		}
		checks = append(checks, warnings(name, findings)...)
	}
	return append(checks, warnings("hook queue", examineQueue(ctx, q))...)
}

// Unrecorded returns a sentence for each agent that is set up in the repository of o.Dir, and that
// records nothing in a subfolder where it was started lately, or would be started now.
func Unrecorded(ctx context.Context, o Options) (sentences []string) {
	r := &run{Options: o, home: o.Getenv("HOME")}
	if err := r.locate(ctx); err != nil || r.checkout == nil {
		return nil
	}
	for _, a := range agents() {
		if _, shared := r.files(a, false); a.rootOnly && len(r.installed(a, shared)) > 0 {
			for _, f := range r.examineStarts(a) {
				sentences = append(sentences, f.detail+". "+f.fix)
			}
		}
	}
	return sentences
}

func warnings(name string, findings []finding) (checks []client.Check) {
	for _, f := range findings {
		checks = append(checks, client.Check{Name: name, Verdict: client.VerdictWarning, Detail: f.detail, Fix: f.fix})
	}
	return checks
}

// examine returns what is wrong with the way that an agent is set up.
func (r *run) examine(a agent) (findings []finding) {
	_, sharedFile := r.files(a, false)
	_, ownFile := r.files(a, true)
	shared, personal, own := r.installed(a, sharedFile), r.installed(a, r.personalFile(a)), r.installed(a, ownFile)
	all := slices.Concat(shared, personal, own)
	again := "Run 'tome setup " + a.name + "'"
	if len(own) == len(all) && len(own) > 0 {
		again = "Run 'tome setup " + a.name + " --global'"
	}
	for _, file := range []string{sharedFile, r.personalFile(a), ownFile} {
		if err := decodeFile(file, new(struct{})); err != nil && a.hooks != pluginFile {
			return []finding{{err.Error(), "Mend that file."}}
		}
	}
	if len(all) == 0 {
		return []finding{{a.title + " is not set up", again + "."}}
	}
	if i := slices.IndexFunc(all, func(h installedHook) bool { _, err := r.LookPath(h.program); return err != nil }); i >= 0 {
		missing := finding{all[i].file + " runs " + all[i].program + ", which is not there", again + " again."}
		if !filepath.IsAbs(all[i].program) {
			missing = finding{all[i].program + " is not on PATH, and the hooks hide that", "Put it on the PATH that " + a.title + " is started with."}
		}
		findings = append(findings, missing)
	}
	if slices.ContainsFunc(hook.Subscriptions(a.name), func(s hook.Subscription) bool {
		return !slices.ContainsFunc(all, func(h installedHook) bool { return h.event == s.Event && h.matcher == s.Matcher })
	}) {
		findings = append(findings, finding{"some are missing, as after an upgrade of Tome", again + " again, with any flags that it had."})
	} else if a.personal != "" && len(personal)+len(own) == 0 {
		findings = append(findings, finding{a.title + " loads none when it is started in a subfolder", again + "."})
	}
	if len(shared) > 0 && len(own) > 0 && !a.rootOnly && a.hooks != pluginFile && shared[0].program != own[0].program {
		findings = append(findings, finding{
			"they are set up both here and for the user, so each may run twice", "Run 'tome setup " + a.name + " --remove', with or without --global.",
		})
	}
	return slices.Concat(findings, r.examineStarts(a), r.examineSettings(a, all))
}

func examineQueue(ctx context.Context, q queue.Queue) (findings []finding) {
	status, err := q.Status(ctx)
	if err != nil {
		return []finding{{err.Error(), "Set TOME_HOME to a folder that you can write to."}}
	}
	for _, b := range status.Backlogs {
		if q.Now().Sub(b.Oldest) > stuck {
			detail := fmt.Sprintf("%d queued for %s, the oldest %s", b.Queued, b.Project, humanize.RelTime(b.Oldest, q.Now(), "ago", ""))
			findings = append(findings, finding{detail, "Run 'tome hook flush', logged in to the envoy that they are for, if any."})
		}
	}
	recent := slices.DeleteFunc(status.Problems, func(p queue.Problem) bool { return q.Now().Sub(p.At) > lately })
	if n := len(recent); n > 0 {
		detail := fmt.Sprintf("%s in the last day; the latest: %s: %s", english.Plural(n, "problem", ""), recent[n-1].Where, recent[n-1].Error)
		findings = append(findings, finding{detail, "'tome hook status' lists them."})
	}
	return findings
}
