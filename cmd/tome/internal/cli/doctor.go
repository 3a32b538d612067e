package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/agents/setup"
	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/shared/client"
	tomeapp "github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/door/workflow"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check each setting, service and agent's hooks, and name the fix",
		Example: `  tome doctor
  tome doctor --local --env-file .env   # the settings that a deployment would get`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			checks := append(a.diagnose(cmd.Context()), a.diagnoseHooks(cmd.Context())...)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if err := output(a, client.Diagnosis{Checks: checks}, (*render.Page).Diagnosis); err != nil {
				return err
			}
			if i := slices.IndexFunc(checks, func(c client.Check) bool { return c.Verdict == client.VerdictFailed }); i >= 0 {
				return fmt.Errorf("a check failed: %s", checks[i].Name)
			}
			return nil
		},
	}
}

func (a *app) diagnose(ctx context.Context) []client.Check {
	envoy, err := a.envoy()
	switch {
	case err != nil:
		return []client.Check{failed("envoy", err, "Mend that, or check this machine with 'tome doctor --local'.")}
	case envoy == nil:
		return workflow.Diagnose(ctx, tomeapp.Options{Getenv: a.getenv}).Checks
	default:
		return diagnoseEnvoy(ctx, envoy)
	}
}

// diagnoseHooks checks the coding agents of this machine, wherever memory is.
func (a *app) diagnoseHooks(ctx context.Context) []client.Check {
	o := setup.Options{Getenv: a.getenv, LookPath: exec.LookPath}
	dir, dirErr := a.folder()
	self, selfErr := os.Executable()
	o.Dir, o.Executable = dir, self
	if err := errors.Join(dirErr, selfErr); err != nil {
		return []client.Check{{Name: "hooks", Verdict: client.VerdictWarning, Detail: err.Error()}}
	}
	return setup.Diagnose(ctx, o, a.hookQueue())
}

// warnOfUnrecorded writes to standard error, since it is about this machine and no part of a result.
func (a *app) warnOfUnrecorded(ctx context.Context) {
	if dir, err := a.folder(); err == nil {
		for _, sentence := range setup.Unrecorded(ctx, setup.Options{Dir: dir, Getenv: a.getenv}) {
			a.complain("%s", sentence)
		}
	}
}

func diagnoseEnvoy(ctx context.Context, envoy *client.HTTP) []client.Check {
	answers := client.Check{Name: "envoy", Verdict: client.VerdictOK, Detail: envoy.String() + " answers"}
	_, err := envoy.ListProjects(ctx, client.ListProjectsRequest{})
	if client.CodeOf(err) == client.CodeUnauthorized {
		return []client.Check{answers, failed("token", err, "Ask an admin for a new token, and give it to 'tome login URL' or set TOME_TOKEN.")}
	} else if err != nil {
		return []client.Check{failed("envoy", err, "Check the URL (TOME_URL, or the one given to 'tome login'), the network, and the envoy's log.")}
	}
	checks := []client.Check{answers, {Name: "token", Verdict: client.VerdictOK, Detail: "the envoy takes it"}}
	inside, err := envoy.Doctor(ctx, client.DoctorRequest{})
	switch {
	case client.CodeOf(err) == client.CodeForbidden:
		checks[1].Detail += "; an admin's token would also check the envoy's own settings and services"
	case err != nil:
		checks = append(checks, failed("services", err, "Look for the cause in the envoy's log."))
	}
	return append(checks, inside.Checks...)
}

func failed(name string, err error, fix string) client.Check {
	return client.Check{Name: name, Verdict: client.VerdictFailed, Detail: err.Error(), Fix: fix}
}
