// Package doctor checks an installation's settings and services, and names the
// fix for each that is wrong.
//
// A check uses the real driver, has a time limit, removes what it wrote and
// shows no secret.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

const (
	timeLimit   = 20 * time.Second // of one check
	concurrency = 16
)

// WrongSettings is the diagnosis of settings that could not be read. Each line of err is one problem.
func WrongSettings(err error) (d client.Diagnosis) {
	for problem := range strings.Lines(err.Error()) {
		d.Checks = append(d.Checks, named("settings", failed(errors.New(problem), "Correct the variable; .env.example describes each one.")))
	}
	return d
}

// CannotOpen is the diagnosis of an installation whose storage could not be opened.
func CannotOpen(err error) client.Diagnosis {
	return client.Diagnosis{Checks: []client.Check{named("storage", failed(err, fixHome+" For the cloud, check the ALIYUN_ variables."))}}
}

// Check checks an open installation. It makes a small call for each use of each model.
func Check(ctx context.Context, in *Installation) client.Diagnosis {
	probes := slices.Concat(installationProbes(in), modelProbes(in.Core), localModelProbes(in), projectProbes(ctx, in))
	checks := make([]client.Check, len(probes))
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i, p := range probes {
		group.Go(func() error {
			ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errSlow)
			defer cancel()
			outcome := p.run(ctx)
			if outcome.Verdict != client.VerdictOK && errors.Is(context.Cause(ctx), errSlow) {
				outcome.Detail = fmt.Sprintf("no answer within %v: %s", timeLimit, outcome.Detail)
			}
			checks[i] = named(p.name, outcome)
			return nil
		})
	}
	_ = group.Wait() // a failure is a verdict
	return client.Diagnosis{Checks: checks}
}

func installationProbes(in *Installation) []probe {
	var probes []probe
	if c := in.Cloud; c != nil {
		probes = []probe{known("settings", ok("version %s, with data in Alibaba Cloud's %s", in.Version, c.Region))}
	} else {
		probes = []probe{
			known("settings", ok("version %s, with data on this machine", in.Version)),
			{"git", checkGit},
			known("data folder", checkHome(in.Home)),
		}
	}
	return append(probes,
		probe{"store", func(ctx context.Context) client.Check { return checkStore(ctx, in) }},
		probe{"bucket", func(ctx context.Context) client.Check { return checkBucket(ctx, in) }},
		probe{"workers", func(ctx context.Context) client.Check { return checkWorkers(ctx, in) }},
		probe{"webhook", func(ctx context.Context) client.Check { return checkWebhook(ctx, in) }},
		known("signing key", checkSigningKey(in)),
		known("console", checkConsole(in)),
	)
}

var errSlow = errors.New("the check took too long")

const fixHome = "Set TOME_HOME to a folder that you can write to, on a local disk with free space."

// A probe is a check that has yet to run.
type probe struct {
	name string
	run  func(context.Context) client.Check
}

// known is the probe of something that has been settled already.
func known(name string, outcome client.Check) probe {
	return probe{name, func(context.Context) client.Check { return outcome }}
}

// named is the last step of every check, so this is where secrets are removed.
func named(name string, c client.Check) client.Check {
	c.Name, c.Detail = name, redact.String(prose.OneLine(c.Detail))
	return c
}

func ok(format string, args ...any) client.Check {
	return client.Check{Verdict: client.VerdictOK, Detail: fmt.Sprintf(format, args...)}
}

func warning(detail, fix string) client.Check {
	return client.Check{Verdict: client.VerdictWarning, Detail: detail, Fix: fix}
}

func failed(err error, fix string) client.Check {
	return client.Check{Verdict: client.VerdictFailed, Detail: err.Error(), Fix: fix}
}
