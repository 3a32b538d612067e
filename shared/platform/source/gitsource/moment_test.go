package gitsource_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/platform/source/gitsource"
)

func TestOneMomentAsksGitOnce(t *testing.T) {
	dir := t.TempDir()
	testkit.NoError(t, exec.Command("git", "init", "-q", dir).Run())
	changed := func(ctx context.Context) int {
		return len(testkit.Must(testkit.Must(gitsource.Discover(ctx, dir)).Changes(ctx)).Hashes())
	}
	moment := gitsource.AtOneMoment(t.Context())
	before := changed(moment)
	testkit.NoError(t, os.WriteFile(filepath.Join(dir, "new.txt"), []byte("new"), 0o600))
	if got := [3]int{before, changed(moment), changed(t.Context())}; got != [3]int{0, 0, 1} {
		t.Errorf("changed files before an edit, after it at the same moment, and later: got %v, want [0 0 1]", got)
	}
}
