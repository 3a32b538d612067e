// Package programs lets a test run real programs, such as a coding agent or a git host, where they can reach nothing but the test's own servers.
//
//	func TestGitea(t *testing.T) {
//		gitea := programs.Program{Name: "gitea", Conda: []string{"gitea=1.25.5"}}
//		programs.Isolated(t, []programs.Program{gitea}, func() {
//			server := httptest.NewServer(mock) // listens inside the namespace
//			exec.Command("gitea", "--version") // on PATH, as is tome
//		})
//	}
//
// Such a test has the e2e build tag. It skips, and says why, where there is no micromamba or no namespace can be made.
// A program that cannot be installed fails it.
package programs

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/testkit"
)

// cacheVariable is set only inside a namespace. It names the cache, which is not under the scratch home.
const cacheVariable = "TOME_TEST_PROGRAMS"

const systemPath = "/usr/bin:/bin:/usr/sbin:/sbin"

func inside() bool { return os.Getenv(cacheVariable) != "" }

// Isolated installs the programs, builds tome, and runs body in a network namespace that has only loopback.
//
// It does so by running the test, or subtest, again in a new process. What comes before the call therefore runs twice, and nothing should come after it.
// That process is root, or seems to be. It has a new HOME and TMPDIR, a PATH of tome, the programs and the system's folders, USER, LANG and SHELL,
// and none of the caller's variables. Every process that it starts ends with it.
func Isolated(t *testing.T, programs []Program, body func()) {
	t.Helper()
	if inside() {
		body()
		return
	}
	probe := inNamespace(t, "true")
	probe.Env = []string{"PATH=" + systemPath}
	if out, err := probe.CombinedOutput(); err != nil {
		t.Skipf("cannot make a network namespace, which takes Linux, util-linux, ip, and root or user namespaces: %v: %s", err, out)
	}
	var path []string
	for _, p := range programs {
		path = append(path, p.path(t)...)
	}
	path = append([]string{filepath.Dir(Tome(t))}, append(path, systemPath)...)

	args := []string{testkit.Must(os.Executable()), "-test.v", "-test.run=^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"}
	if deadline, ok := t.Deadline(); ok { // a little sooner, so that the stacks that are printed are those of the body
		args = append(args, "-test.timeout="+(time.Until(deadline)*19/20).String())
	}
	again := inNamespace(t, args...)
	again.Env = []string{
		"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "PATH=" + strings.Join(path, ":"), "USER=ada", "LANG=C.UTF-8", "SHELL=/bin/bash",
		cacheVariable + "=" + cache(t),
	}
	var out bytes.Buffer
	again.Stdout = io.MultiWriter(&out, t.Output())
	again.Stderr = again.Stdout
	err := again.Run()
	switch {
	case err != nil:
		t.Fatalf("in the namespace: %v", err)
	case strings.Contains(out.String(), "--- SKIP: "+t.Name()+" ("):
		t.Skip("skipped in the namespace")
	case !strings.Contains(out.String(), "--- PASS: "+t.Name()+" ("):
		t.Fatal("the test did not run in the namespace")
	}
}

// inNamespace returns a command that runs with a network and a process table of its own, and is killed if this process is.
// The shell stays as process 1: it collects orphans, and when it ends the kernel kills whatever is left.
func inNamespace(t *testing.T, command ...string) *exec.Cmd {
	args := []string{"--pdeathsig", "KILL", "unshare", "--net", "--pid", "--kill-child", "--mount-proc"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	args = append(args, "sh", "-c", `ip link set lo up && "$@"; exit $?`, "sh")
	return exec.CommandContext(t.Context(), "setpriv", append(args, command...)...)
}
