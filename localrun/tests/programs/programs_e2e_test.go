//go:build e2e

package programs

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/tome/tome/localrun/tests/testkit"
)

func TestIsolatedHasOnlyLoopbackAndNothingOfTheCallers(t *testing.T) {
	if !inside() {
		t.Setenv("CALLERS_KEY", "made-up")
	}
	Isolated(t, nil, func() {
		for _, device := range testkit.Must(net.Interfaces()) {
			if up := device.Flags&net.FlagUp != 0; up != (device.Name == "lo") {
				t.Errorf("%s: up is %v", device.Name, up)
			}
		}
		if got := os.Getenv("CALLERS_KEY"); got != "" {
			t.Errorf("inherited %q", got)
		}
		if got := testkit.Must(os.ReadDir(os.Getenv("HOME"))); len(got) > 0 {
			t.Errorf("the home holds %v", got)
		}
		if got := testkit.Must(exec.Command("tome", "--version").Output()); !strings.HasPrefix(string(got), "tome ") {
			t.Errorf("tome --version: %s", got)
		}
	})
}

func TestIsolatedLeavesNoProcess(t *testing.T) {
	held := filepath.Join(cache(t), "left-behind.lock")
	testkit.NoError(t, os.MkdirAll(cache(t), 0o755))
	t.Run("a daemon (with a lock)", func(t *testing.T) {
		Isolated(t, nil, func() {
			run(t, exec.Command("sh", "-c", `exec 9>"$0" && flock 9 && setsid -f sleep 600 >/dev/null 2>&1`, held))
		})
	})
	if inside() {
		return
	}
	lock := flock.New(held)
	defer lock.Close()
	if !testkit.Must(lock.TryLock()) {
		t.Error("the daemon still holds its lock")
	}
}

func TestCachedStartsAgainAfterAnInterruption(t *testing.T) {
	t.Setenv(cacheVariable, t.TempDir())
	testkit.NoError(t, os.MkdirAll(filepath.Join(cache(t), "thing", "half"), 0o755))
	calls := 0
	for range 2 {
		Cached(t, "thing", func(dir string) {
			calls++
			testkit.NoError(t, os.Mkdir(dir, 0o755)) // fails if the half is still there
		})
	}
	if calls != 1 {
		t.Errorf("created %d times, want once", calls)
	}
}
