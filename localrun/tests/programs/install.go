package programs

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/tome/tome/localrun/tests/testkit"
)

// A Program is pinned packages of conda-forge, or of npm.
type Program struct {
	Name  string
	Conda []string // such as "gitea=1.25.5"
	NPM   []string // such as "@openai/codex@0.177.3". No install script is run, and Node 22 comes with them
	Bin   string   // where the commands are, if not in bin or node_modules/.bin
}

func node() Program { return Program{Name: "node", Conda: []string{"nodejs=22.22.3"}} }

// Install returns the folder of the program's commands. It installs the program if the user's cache does not have it.
func (p Program) Install(t *testing.T) string {
	t.Helper()
	name := fmt.Sprintf("%s-%.4x", p.Name, sha256.Sum256(fmt.Append(nil, p.Conda, p.NPM)))
	bin, install := "bin", p.installConda
	if len(p.NPM) > 0 {
		bin, install = "node_modules/.bin", p.installNPM
	}
	if p.Bin != "" {
		bin = p.Bin
	}
	return filepath.Join(Cached(t, name, func(dir string) { install(t, dir) }), bin)
}

// path returns the folders that the program needs on PATH.
func (p Program) path(t *testing.T) []string {
	if len(p.NPM) > 0 {
		return []string{p.Install(t), node().Install(t)}
	}
	return []string{p.Install(t)}
}

func (p Program) installConda(t *testing.T, dir string) {
	if _, err := exec.LookPath("micromamba"); err != nil {
		t.Skipf("%s is installed by micromamba, which is not on PATH", p.Name)
	}
	args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
	run(t, exec.CommandContext(t.Context(), "micromamba", append(args, p.Conda...)...))
}

func (p Program) installNPM(t *testing.T, dir string) {
	bin := node().Install(t)
	args := []string{"install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", dir}
	npm := exec.CommandContext(t.Context(), filepath.Join(bin, "npm"), append(args, p.NPM...)...)
	npm.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"))
	run(t, npm)
}

func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// Cached returns a folder in the user's cache. Unless an earlier call finished, it first calls create, which makes the folder or ends the test.
// Called before Isolated, it gives the body something that takes the network to get.
func Cached(t *testing.T, name string, create func(dir string)) string {
	t.Helper()
	testkit.NoError(t, os.MkdirAll(cache(t), 0o755))
	dir := filepath.Join(cache(t), name)
	lock := flock.New(dir + ".lock")
	testkit.NoError(t, lock.Lock())
	defer lock.Close()
	// A conda environment cannot be moved, so it is made in place and marked when it is whole.
	mark := filepath.Join(dir, ".complete")
	if _, err := os.Stat(mark); err != nil {
		testkit.NoError(t, os.RemoveAll(dir))
		create(dir)
		testkit.NoError(t, os.WriteFile(mark, nil, 0o644))
	}
	return dir
}

func cache(t *testing.T) string {
	if inside() {
		return os.Getenv(cacheVariable)
	}
	dir, err := os.UserCacheDir()
	testkit.NoError(t, err)
	return filepath.Join(dir, "tome-ci", "programs")
}

// Tome returns the path of the tome command, built from this checkout.
func Tome(t *testing.T) string {
	t.Helper()
	path, err := buildTome()
	testkit.NoError(t, err)
	return path
}

// buildTome builds into dist, where go leaves a binary that is up to date as it is, so that test packages share one.
var buildTome = sync.OnceValues(func() (string, error) {
	if inside() {
		return exec.LookPath("tome")
	}
	mod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("go env: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(mod)))
	dir := filepath.Join(root, "dist", "e2e")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	path := filepath.Join(dir, "tome")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, filepath.Join(root, "cmd", "tome"))
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})
