package setup_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/cmd/tome/internal/agents/setup"
)

// A machine is a scratch folder with "home", a repository "repo", and a stand-in
// for tome that logs its calls. That is on no PATH, and its path needs quoting.
type machine struct {
	*testing.T
	dir, tome string
	onPath    bool // what setup is told
}

func newMachine(t *testing.T) *machine {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const tome = `it's "my" $bin/tome`
	m := &machine{T: t, dir: dir, tome: filepath.Join(dir, tome), onPath: true}
	for name, value := range map[string]string{
		"HOME": m.path("home"), "XDG_CONFIG_HOME": "", "GIT_CONFIG_GLOBAL": m.path("home/.gitconfig"), "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_CEILING_DIRECTORIES": dir, "CALLS": m.path("calls"),
	} {
		t.Setenv(name, value)
	}
	m.write(tome, "#!/bin/sh\necho noise; echo \"$PWD: $*\" >>\"$CALLS\"\n", 0o755)
	m.write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n", 0o644)
	m.run(".", "git", "init", "-q", "-b", "main", "--template=", "repo")
	m.check(os.Mkdir(m.path("repo/.git/hooks"), 0o755))
	return m
}

func (m *machine) check(err error) {
	if m.Helper(); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

// write makes a file, or of "-> TARGET" a link.
func (m *machine) write(name, text string, mode fs.FileMode) {
	m.check(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	if target, link := strings.CutPrefix(text, "-> "); link {
		m.check(os.Symlink(target, m.path(name)))
		return
	}
	m.check(os.WriteFile(m.path(name), []byte(text), mode))
}

func (m *machine) read(name string) string {
	data, _ := os.ReadFile(m.path(name))
	return string(data)
}

func (m *machine) try(dir, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = m.path(dir)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m *machine) run(dir, program string, args ...string) string {
	m.Helper()
	out, err := m.try(dir, program, args...)
	if err != nil {
		m.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return out
}

func (m *machine) options(o setup.Options) setup.Options {
	o.Dir, o.Executable = m.path("repo"), m.tome
	o.Getenv = func(name string) string { return map[string]string{"HOME": m.path("home")}[name] }
	o.LookPath = func(name string) (string, error) {
		if name == "tome" && m.onPath || name == m.tome {
			return m.tome, nil
		}
		return "", exec.ErrNotFound
	}
	return o
}

func (m *machine) trySetup(o setup.Options) (setup.Report, error) {
	return setup.Run(m.Context(), m.options(o))
}

func (m *machine) setup(o setup.Options) setup.Report {
	m.Helper()
	report, err := m.trySetup(o)
	m.check(err)
	return report
}

// files describes all that setup could have touched.
func (m *machine) files() map[string]string {
	files := map[string]string{}
	m.check(filepath.Walk(m.dir, func(path string, info fs.FileInfo, err error) error {
		name := strings.TrimPrefix(path, m.dir+"/")
		if err != nil || name == "calls" || strings.Contains(name, ".git/") && !strings.Contains(name, ".git/hooks") {
			return err
		}
		text, err := os.Readlink(path)
		if err != nil {
			text = m.read(name)
		}
		files[name] = fmt.Sprint(info.Mode(), " ", text)
		return nil
	}))
	return files
}

func (m *machine) unchanged(what string, want map[string]string) {
	m.Helper()
	if diff := cmp.Diff(want, m.files()); diff != "" {
		m.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// roundTrip sets up, calls between, and removes. It wants no change from a dry
// run or a second run, and in the end the files that it began with.
func (m *machine) roundTrip(o setup.Options, between func()) {
	m.Helper()
	start, dry := m.files(), o
	dry.DryRun = true
	planned := m.setup(dry)
	m.unchanged("a dry run", start)
	if diff := cmp.Diff(planned.Files, m.setup(o).Files); diff != "" {
		m.Errorf("(-planned +done):\n%s", diff)
	}
	connected := m.files()
	for _, f := range m.setup(o).Files {
		if f.Action != setup.Unchanged {
			m.Errorf("a second run: got %+v", f)
		}
	}
	m.unchanged("a second run", connected)
	between()
	o.Remove = true
	m.setup(o)
	m.unchanged("removal", start)
}

// called waits for the stand-in to log a line, which git does not wait for.
func (m *machine) called(line string) {
	m.Helper()
	for range 3000 {
		if strings.Contains(m.read("calls"), line+"\n") {
			m.check(os.Remove(m.path("calls")))
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	m.Fatalf("got calls %q, want %q", m.read("calls"), line)
}
