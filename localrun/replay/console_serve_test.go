//go:build e2e

package replay

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tome/tome/localrun/mock/dashscope"
	"github.com/tome/tome/localrun/tests/programs"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/platform/source/sourcetest"
)

// A checkout is a clone of the sample, in which the real command runs with nothing of the caller's environment.
type checkout struct {
	*sourcetest.Repo
	t   *testing.T
	env []string
}

func (s stand) clone(t *testing.T, settings ...string) checkout {
	c := checkout{sourcetest.NewRepo(t), t, append(settings, "HOME="+t.TempDir(), "PATH="+os.Getenv("PATH"), "USER=ada", "TOME_LOCAL_MODEL=off")}
	c.Git("pull", "--quiet", s.host.dir, mainBranch)
	return c
}

// command runs in a subfolder, where a path from the root could be taken for another file.
func (c checkout) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), programs.Tome(c.t), args...)
	cmd.Dir, cmd.Env, cmd.Stderr = filepath.Join(c.Dir, "internal"), c.env, c.t.Output()
	return cmd
}

func (c checkout) tome(args ...string) {
	c.t.Helper()
	testkit.NoError(c.t, c.command(args...).Run())
}

// serve starts `tome serve`, and returns a tab that has followed its link.
func (c checkout) serve(beside *tab, args ...string) *tab {
	cmd := c.command(append([]string{"serve", "--addr", ":0", "--json"}, args...)...)
	printed := testkit.Must(cmd.StdoutPipe())
	testkit.NoError(c.t, cmd.Start())
	c.t.Cleanup(func() { _ = cmd.Wait() }) // the test's end kills it
	var started struct{ URL, Console string }
	testkit.NoError(c.t, json.NewDecoder(printed).Decode(&started))
	b := openTab(beside.ctx, c.t, started.URL)
	b.do(chromedp.Navigate(started.Console))
	b.settle()
	return b
}

// quotesCode holds wherever there is a checkout.
func (b *tab) quotesCode() {
	b.t.Helper()
	b.visit("#/ask?q=Where+is+Backoff+defined")
	b.sees(".sources .quote", "50*time.Millisecond<<n")
	b.visit("#/code?path=" + retryFile + "&lines=16")
	b.sees(".quote .named", "case <-time.After(Backoff(n)):")
	b.inView(".quote .named")
	b.visit("#/code?symbol=Backoff")
	b.sees(".symbol", "time.After(Backoff(n))")
	b.visit("#/history?q=" + retryFile + "%23Backoff")
	b.sees("h2", "Changed the lines of Backoff")
}

func (s stand) serveEnvoy(t *testing.T, beside *tab) {
	b := s.clone(t, "TOME_URL="+s.account.EnvoyURL, "TOME_TOKEN="+s.token).serve(beside, "--project", s.project)
	b.quotesCode()
	b.visit("#/decisions")
	b.sees(".timeline", "integer cents")
	b.enter("input[name=text]", "Gift cards never expire")
	b.sees(".timeline", "Gift cards never expire")
	if stored := evaluate[string](b, `JSON.stringify([sessionStorage, localStorage])`); strings.Contains(stored, s.token) {
		t.Error("the envoy's token reached the browser")
	}
	beside.do(chromedp.Navigate(s.origin + "/#/decisions"))
	beside.sees(".timeline", "Gift cards never expire")
}

func (s stand) serveLaptop(t *testing.T, beside *tab) {
	c := s.clone(t)
	c.Write("internal/README.md", "# Internals\n")
	c.tome("remember", "Round a tax half up")
	c.tome("remember", "Print labels on A6 paper")
	b := c.serve(beside)
	b.quotesCode()
	if b.visit("#/code?path=README.md"); strings.Contains(b.text(".crumbs"), "internal") {
		t.Error("a path was taken from the folder that serve was started in")
	}
	b.visit("#/decisions?type=lesson")
	b.sees(".empty", "No lessons yet")

	b.visit("#/sharing")
	b.click(`input[value=m1]`)
	b.sees(".command", "tome memory share m1")
	c.tome(strings.Fields(b.text(".command code"))[1:]...)
	b.visit("#/status")
	b.press("Refresh now", "")
	b.sees("#toasts", "reused") // until then the button takes no second press
	b.settle()
	b.sees("table", "uncommitted")
	c.Commit("Share a decision")
	b.press("Refresh now", "")
	b.until(`!document.querySelector('table').innerText.includes('uncommitted')`)

	c.tome("memory", "retire", "m1")
	b.visit("#/sharing")
	b.sees(".card", "retired only locally")
	b.sees(".command", "tome memory share m1")
	b.sees(".tick", "A6 paper")

	theirs := sourcetest.NewRepo(t)
	theirs.Git("pull", "--quiet", c.Dir, mainBranch)
	theirs.Write(".tome/memory/boxes.md", "Pack teapots in double boxes\n")
	theirs.Commit("Share another")
	c.Git("fetch", "--quiet", theirs.Dir, mainBranch+":theirs")
	c.Git("checkout", "--quiet", "theirs")
	b.visit("#/sharing")
	b.sees("h2", "Unreviewed (1)")
	b.photograph("sharing")
}

func (s stand) serveWithModel(t *testing.T, beside *tab) {
	const key = "opens-the-mock"
	model := httptest.NewServer(dashscope.New(dashscope.Config{APIKey: key}))
	defer model.Close()
	b := s.clone(t, "QWEN_API_KEY="+key, "QWEN_BASE_URL="+model.URL+dashscope.BasePath).serve(beside)
	b.visit("#/ask?q=How+does+a+failed+charge+get+retried")
	b.sees("main", "By qwen")
	b.sees(".sources .quote", "retr")
	b.settle()
	b.inspect("ask-model")
	b.visit("#/status")
	b.sees("table", "qwen")
	b.photograph("status-model")

	model.Close()
	b.visit("#/ask?q=How+is+a+session+cookie+checked")
	b.sees(".notice.warn", "model")
	b.sees(".sources", "cookie.go")
}
