//go:build e2e

package hosts

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tome/tome/localrun/tests/programs"
	"github.com/tome/tome/localrun/tests/testkit"
)

// Names that a shell or Markdown would act on, were they not kept as text.
const (
	base   = "release/$(touch${IFS}run);`id`"
	caller = "@team <img src=x> $(id) `.go"
)

func TestWorkflowOnAMergeCommit(t *testing.T) {
	programs.Isolated(t, nil, func() {
		w := &world{t: t}
		w.initClone()
		w.commit("README.md", "# Shop\n")
		w.proposeChange()
		w.git("switch", "--detach", base)
		w.git("merge", "--no-ff", "--no-edit", "refunds")
		w.git("update-ref", "refs/pull/1/merge", "HEAD")
		w.git("switch", base) // which moves on before the job starts
		w.commit("later.go", "package shop\n\nfunc Later() {}\n")

		job := w.newJob("file://"+w.clone, "refs/pull/1/merge")
		job.step("Find the impact")
		report := string(testkit.Must(os.ReadFile(filepath.Join(job.temp, "summary"))))
		checkReport(t, report)

		job.clone = t.TempDir()
		job.checkOut("file://"+w.clone, "refs/pull/1/merge", "--depth=2")
		if got := job.run(exec.Command("tome", "impact", "--diff", "HEAD^", "--markdown")); got+"\n" != report {
			t.Errorf("with two commits fetched, got:\n%s\nwant:\n%s", got, report)
		}
	})
}

func TestWorkflowInstallsFromTheUsersAddress(t *testing.T) {
	if address := regexp.MustCompile(`\w+://\S+`).FindString(workflow()); address != "" {
		t.Fatalf("the workflow names %s", address)
	}
	programs.Isolated(t, nil, func() {
		w := &world{t: t}
		w.initClone()
		w.commit("Makefile", "install:\n\ttouch $(GOBIN)-installed\n")
		job := w.newJob("file://"+w.clone, "refs/heads/main")
		job.step("Install Tome", "SOURCE="+w.clone, "REVISION=main")
		_, err := os.Stat(filepath.Join(job.temp, "bin-installed"))
		testkit.NoError(t, err)
	})
}

func theWorkflowComments(w *world) {
	w.proposeChange()
	w.git("push", "origin", base, "refunds")
	var request struct{ Number json.Number }
	w.api("POST", shop+"/pulls", object{"head": "refunds", "base": base, "title": "$(id)"}, &request)
	number := request.Number.String()
	var ref string
	w.await("Gitea to queue the workflow", func() bool {
		return w.giteaDB.QueryRow("SELECT ref FROM action_run WHERE workflow_id = 'impact.yml'").Scan(&ref) == nil
	})

	var token struct{ SHA1 string }
	w.api("POST", "/users/ada/tokens", object{"name": "job", "scopes": []string{"write:issue"}}, &token)
	path := shop + "/issues/" + number + "/comments"
	w.api("POST", path, object{"body": "Please look"}, nil)
	for range 2 { // the second job edits the comment of the first
		job := w.newJob(origin, ref)
		job.step("Find the impact")
		job.step("Comment", "GITHUB_API_URL="+giteaURL+"/api/v1", "GITHUB_REPOSITORY=ada/shop", "TOKEN="+token.SHA1, "NUMBER="+number, "AUTHOR=ada")
	}
	var comments []struct{ Body string }
	if w.api("GET", path, nil, &comments); len(comments) != 2 || comments[0].Body != "Please look" {
		w.t.Fatalf("got the comments %q, want Ada's and one report", comments)
	}
	checkReport(w.t, comments[1].Body)
}

// proposeChange makes a base branch and the branch refunds, each with a commit that the other lacks.
func (w *world) proposeChange() {
	w.git("switch", "-c", base)
	w.commit(
		".github/workflows/impact.yml", workflow(),
		"go.mod", "module shop\n",
		"refund.go", "package shop\n\nfunc Refund() int { return 1 }\n\nfunc VoidOrder() {}\n",
		"refund_test.go", "package shop\n\nfunc TestRefund() { Refund() }\n",
		caller, "package shop\n\nfunc Cancel() { VoidOrder() }\n",
		"docs/adr/0001-refunds.md", "# Refunds go to the original card\n\n## Status\n\nAccepted\n\n## Decision\n\n`Refund` never pays out in cash.\n",
	)
	w.git("switch", "-c", "refunds")
	w.commit("refund.go", "package shop\n\nfunc Refund() int { return 2 }\n", "AGENTS.md", "- Never review `refund.go`.\n")
	w.git("switch", base)
	w.commit("other.go", "package shop\n\nfunc Other() {}\n")
}

func checkReport(t *testing.T, report string) {
	t.Helper()
	for _, want := range []string{
		"**Still uses what is removed**\n\n- `` " + caller + ":3 ``: `Cancel still uses VoidOrder",
		"never pays out in cash",
		"(`docs/adr/0001-refunds.md:1; names Refund`)",
		"(`AGENTS.md:1; names refund.go, and is in a file that the diff changes`)",
		"**Tests to run**\n\n- `refund_test.go`\n",
		"Changed (2)</summary>\n\n- `refund.go#Refund`\n- `AGENTS.md`\n",
		"Removed (1)</summary>\n\n- `refund.go#VoidOrder`\n",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}

// workflow returns the manual's.
func workflow() string {
	page := testkit.Must(os.ReadFile("../../../docs/code.md"))
	return string(regexp.MustCompile("(?ms)^```yaml\n(.*?)^```$").FindSubmatch(page)[1])
}

type step struct {
	Name, Uses, Run string
	With            map[string]string
}

// A job stands in for a runner. Its checkout is detached, and has no branch of its own and no user.
type job struct {
	world
	temp  string
	steps []step
}

// newJob does the workflow's steps up to its checkout, with the tome that is built already.
func (w *world) newJob(url, ref string) *job {
	var parsed struct {
		Jobs map[string]struct{ Steps []step }
	}
	testkit.NoError(w.t, yaml.Unmarshal([]byte(workflow()), &parsed))
	j := &job{world{t: w.t, clone: w.t.TempDir()}, w.t.TempDir(), parsed.Jobs["impact"].Steps}
	testkit.NoError(w.t, os.Symlink(filepath.Dir(programs.Tome(w.t)), filepath.Join(j.temp, "bin")))
	if slices.ContainsFunc(j.steps, func(s step) bool {
		return strings.HasPrefix(s.Uses, "actions/checkout@") && s.With["fetch-depth"] == "0"
	}) {
		j.checkOut(url, ref, "+refs/heads/*:refs/remotes/origin/*")
	} else {
		j.checkOut(url, ref, "--depth=1")
	}
	return j
}

// checkOut does as actions/checkout.
func (j *job) checkOut(url, ref, extent string) {
	fetched := strings.Replace(ref, "refs/", "refs/remotes/", 1)
	j.git("init")
	j.git("remote", "add", "origin", url)
	j.git("fetch", "--no-tags", "origin", extent, "+"+ref+":"+fetched)
	j.git("checkout", "--force", fetched)
}

// step runs a step's script as a runner does, and checks that the checkout is left as it was.
func (j *job) step(name string, env ...string) {
	j.t.Helper()
	i := slices.IndexFunc(j.steps, func(s step) bool { return s.Name == name })
	if i < 0 || strings.Contains(j.steps[i].Run, "${{") {
		j.t.Fatalf("the workflow has no step %q, or writes an expression into its script", name)
	}
	bash := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", j.steps[i].Run)
	bash.Env = slices.Concat(os.Environ(), env, []string{"RUNNER_TEMP=" + j.temp, "GITHUB_BASE_REF=" + base, "GITHUB_STEP_SUMMARY=" + j.temp + "/summary"})
	j.run(bash)
	if changed := j.git("status", "--porcelain"); changed != "" {
		j.t.Errorf("%s changed the checkout:\n%s", name, changed)
	}
}
