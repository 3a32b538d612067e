package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tome/tome/shared/client"
)

// everyCommand returns cmd and all that are under it.
func everyCommand(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, everyCommand(sub)...)
	}
	return all
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, cmd := range everyCommand(new(app).root()) {
		ofItself := false
		for _, args := range invocations(cmd.Example) {
			found, err := accept(args)
			if err != nil {
				t.Errorf("%s has the example %q: %v", cmd.CommandPath(), args, err)
			}
			ofItself = ofItself || strings.HasPrefix(found.CommandPath()+" ", cmd.CommandPath()+" ")
		}
		if !ofItself {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	}
}

func TestWrongExampleIsNoticed(t *testing.T) {
	for _, example := range []string{
		"tome serach x", "tome memory lst", "tome search x --lyer file", "tome search x --layer files",
		"cat x | tome status extra", `tome receipt show "$(tome recall-task)"`, "tome status\ntome recall-file # PATH",
	} {
		if !slices.ContainsFunc(invocations(example), func(args []string) bool { _, err := accept(args); return err != nil }) {
			t.Errorf("%q passes", example)
		}
	}
}

// invocations returns the arguments of each run of tome in some lines of shell.
func invocations(script string) (all [][]string) {
	for _, inner := range regexp.MustCompile(`\$\((.*?)\)`).FindAllStringSubmatch(script, -1) {
		script += "\n" + inner[1]
	}
	var words []string
	for _, word := range regexp.MustCompile(`#.*|[<>]+ *\S+|[\n|;&]|(?:"[^"]*"|'[^']*'|[^\s|;&<>])+`).FindAllString(script+"\n", -1) {
		switch {
		case strings.ContainsAny(word[:1], "\n|;&"):
			if len(words) > 0 && words[0] == "tome" {
				all = append(all, words[1:])
			}
			words = nil
		case word == "--" && len(words) > 0 && words[0] != "tome": // another program is given a command
			words = nil
		case !strings.ContainsAny(word[:1], "#<>"):
			words = append(words, strings.Trim(word, `"'`))
		}
	}
	return all
}

// accept checks a command line as far as it can without running it.
func accept(args []string) (*cobra.Command, error) {
	cmd, rest, err := new(app).root().Find(args)
	if err = cmp.Or(err, cmd.ParseFlags(rest)); err != nil {
		return cmd, err
	}
	rest = cmd.Flags().Args()
	if len(rest) > 0 && cmd.HasSubCommands() && cmd.Use == cmd.Name() {
		return cmd, needSubcommand(cmd, rest)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		complete, ok := cmd.GetFlagCompletionFunc(flag.Name)
		if !ok || flag.Value.Type() != "string" {
			return
		}
		if choices, _ := complete(cmd, nil, ""); len(choices) > 0 && !slices.Contains(choices, flag.Value.String()) {
			err = fmt.Errorf("--%s takes one of %q", flag.Name, choices)
		}
	})
	return cmd, cmp.Or(err, cmd.ValidateArgs(rest), cmd.ValidateFlagGroups())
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
