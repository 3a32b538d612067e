package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"

	"github.com/tome/tome/shared/client"
)

func TestEveryCommandHasExamples(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if cmd.Name() == "help" || cmd.Name() == "completion" {
			return
		}
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(new(app).root())
}

func TestEnvFile(t *testing.T) {
	for _, tt := range []struct{ file, want string }{
		{"A=file\nB=file\nEMPTY=file\n", "real,file,"},
		{"\uFEFFB=\"two words\"\r\n\r\n# note\r\nexport A=file\r\n", "real,two words,"},
		{"B=\"hunter2\n", "NAME=value"},
		{"hunter2", "NAME=value"},
		{strings.Repeat("#", maxSettingBytes+1), "longer than"},
	} {
		a := app{envFile: filepath.Join(t.TempDir(), "env")}
		a.LookupEnv = func(name string) (string, bool) {
			value, ok := map[string]string{"A": "real", "EMPTY": ""}[name]
			return value, ok
		}
		if err := os.WriteFile(a.envFile, []byte(tt.file), 0o600); err != nil {
			t.Fatal(err)
		}
		err := a.readEnvFile()
		got := a.getenv("A") + "," + a.getenv("B") + "," + a.getenv("EMPTY")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, tt.want) || strings.Contains(got, "hunter2") || (err == nil && got != tt.want) {
			t.Errorf("%.40q: got %q, want %q", tt.file, got, tt.want)
		}
	}
}

func TestInterruptWhileReadingStdin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stdin, typing := io.Pipe()
		defer typing.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var out bytes.Buffer
		status := Run(ctx, Process{
			Args:      []string{"project", "add", "URL", "--git-token-stdin"},
			LookupEnv: func(string) (string, bool) { return "", false },
			Stdin:     stdin, Stdout: &out, Stderr: &out,
		})
		if status != exitFailure || out.String() != "tome: interrupted\n" {
			t.Errorf("got %d, %q", status, &out)
		}
	})
}

// queue is an envoy that shows one list of jobs at each poll, and then none.
type queue struct {
	client.Tome
	branch  string
	polls   [][]client.Job
	outages int // polls that fail first
}

func (q *queue) Refresh(context.Context, client.RefreshRequest) (client.Refresh, error) {
	return client.Refresh{Queued: true, Basis: client.Basis{Branch: q.branch, Commit: "old"}}, nil
}

func (q *queue) Status(context.Context, client.StatusRequest) (client.Status, error) {
	if q.outages--; q.outages >= 0 {
		return client.Status{}, client.Errorf(client.CodeUnavailable, "down")
	}
	status := client.Status{Project: client.Project{DefaultBranch: "main"}}
	if len(q.polls) > 0 {
		status.Jobs, q.polls = q.polls[0], q.polls[1:]
	}
	for _, branch := range []string{"dev", "main"} {
		basis := client.Basis{Branch: branch, Commit: fmt.Sprintf("%s with %d polls left", branch, len(q.polls))}
		status.Heads = append(status.Heads, client.Head{Name: branch, Refresh: client.Refresh{Basis: basis}})
	}
	return status, nil
}

func TestRefreshAndWait(t *testing.T) {
	job := func(kind, branch string, state client.JobState, failure string) []client.Job {
		return []client.Job{{Kind: kind, Subject: branch, State: state, Error: failure}}
	}
	extracting := job("extract", "main", client.JobWaiting, "")
	retrying := job("extract", "main", client.JobWaiting, "fetch timed out")
	publishing := job("synthesize", "main", client.JobRunning, "")
	parked := job("synthesize", "main", client.JobParked, "store refused")
	others := slices.Concat(job("enrich", "main", client.JobRunning, ""), job("extract", "dev", client.JobParked, "denied"))
	for _, tt := range []struct {
		envoy queue
		want  string
	}{
		{queue{polls: [][]client.Job{extracting, publishing, others, others}}, "main with 1 polls left<nil>"},
		{queue{branch: "dev", polls: [][]client.Job{extracting, extracting}}, "dev with 1 polls left<nil>"},
		{queue{branch: "gone"}, `nothing indexed for branch "gone"`},
		{queue{polls: [][]client.Job{extracting, retrying, retrying, publishing}}, "main with 0 polls left<nil>"},
		{queue{polls: [][]client.Job{slices.Concat(extracting, parked), publishing}}, "main with 0 polls left<nil>"},
		{queue{outages: 3}, "main with 0 polls left<nil>"},
		{queue{polls: [][]client.Job{extracting, parked}}, "store refused"},
		{queue{polls: slices.Repeat([][]client.Job{retrying}, 1000)}, "how it stands\nthe extract job for main failed: fetch timed out"},
		{queue{outages: 1000}, "not ended after 20 minutes"},
	} {
		synctest.Test(t, func(t *testing.T) {
			result, err := refreshAndWait(&tt.envoy, t.Context(), client.RefreshRequest{})
			if got := fmt.Sprint(result.Commit, err); !strings.Contains(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestQuickWorkDrawsNoBar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bar := newProgress(io.Discard, true)
		defer bar.clear()
		bar.update(1, 10)
		if bar.bar != nil {
			t.Error("a bar was drawn at once")
		}
		time.Sleep(progressDelay)
		bar.update(2, 10)
		if bar.bar == nil || bar.bar.Current() != 2 {
			t.Error("slow work has no bar that counts it")
		}
		bar.notify("Sending 10 files.")
		if bar.bar != nil {
			t.Error("a line was printed over the bar")
		}
		bar.update(1, 10)
		if bar.bar == nil || bar.bar.Current() != 1 {
			t.Error("the work that was announced has no bar of its own")
		}
	})
}
