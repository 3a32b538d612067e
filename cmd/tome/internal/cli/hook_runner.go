package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/cmd/tome/internal/conn"
	tomeapp "github.com/tome/tome/shared/door/app"
)

// background stands in the client's place in "tome hook background JOB DIR", which
// is how a hook starts its detached process.
const background = "background"

// hookQueue has no folder if the user has no home.
func (a *app) hookQueue() queue.Queue {
	q := queue.Queue{Now: time.Now}
	if s, _ := tomeapp.ReadSettings(a.getenv); s.Home != "" { // a wrong setting is reported when memory is opened
		q.Dir, _ = filepath.Abs(filepath.Join(s.Home, "hooks"))
	}
	return q
}

func (a *app) hookRunner(wait bool) (*hook.Runner, error) {
	envoy, err := a.envoy()
	if err != nil {
		return nil, err
	}
	runner := &hook.Runner{
		Queue: a.hookQueue(), Project: a.project, Bindings: a.bindings(envoy),
		UserHome: cmp.Or(a.getenv("HOME"), a.getenv("USERPROFILE")),
	}
	if envoy != nil {
		runner.Envoy = envoy.String()
	}
	s, _ := tomeapp.ReadSettings(a.getenv) // a wrong setting is reported when memory is opened
	runner.GitCache = s.GitCacheDir()
	runner.Connect = func(ctx context.Context, to queue.Target, use func(hook.Memory) error) error {
		quiet := *a
		quiet.Stderr, quiet.dir, quiet.project, quiet.local = io.Discard, to.Dir, to.Project, to.Envoy == ""
		return quiet.connect(ctx, func(c *conn.Conn) error { return use(c) })
	}
	if !wait {
		runner.Detach = a.detach
	}
	return runner, nil
}

// detach gives the background process this one's settings.
func (a *app) detach(job hook.Job, dir string) error {
	args := []string{"hook", background, string(job), dir, fmt.Sprint("--local=", a.local), "--env-file=" + a.envFile}
	if a.project != "" {
		args = append(args, "--project="+a.project)
	}
	return hook.Spawn(args...)
}
