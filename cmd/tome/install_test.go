//go:build e2e

package main

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const stampedVersion = "v9.8.7"

func runMake(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "make", append(args, "-s", "-C", "../..", "VERSION="+stampedVersion)...).CombinedOutput()
	if err != nil {
		t.Fatalf("make %s: %v\n%s", args[0], err, output)
	}
	return string(output)
}

// sampleShell returns a shell in the repository that `make localrun` starts from.
func sampleShell(t *testing.T) func(command string) (output string) {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("..", "..", "testdata", "repo", "1-start.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	return shellIn(t, files)
}

// firstAnswer runs an installed command as someone who has never run it.
func firstAnswer(t *testing.T, tome string) {
	t.Helper()
	sh := sampleShell(t)
	if got, want := sh(fmt.Sprintf("%q --version", tome)), "tome "+stampedVersion+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := sh(fmt.Sprintf("%q route Where is ParseCookie defined", tome)), "internal/session/cookie.go:10"; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func TestMakeInstall(t *testing.T) {
	bin := filepath.Join(t.TempDir(), "my bin")
	tome, installed := filepath.Join(bin, "tome"), "Installed tome "+stampedVersion+" as "
	if got := runMake(t, "install", "GOBIN="+bin); !strings.Contains(got, installed+tome) || !strings.Contains(got, "PATH") {
		t.Errorf("got %q, want the place and a warning about PATH", got)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if got, want := runMake(t, "install", "GOBIN="+bin), installed+tome+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	firstAnswer(t, tome)
}

func TestMakeArchive(t *testing.T) {
	dir, name := t.TempDir(), fmt.Sprintf("tome_%s_%s_%s", stampedVersion, runtime.GOOS, runtime.GOARCH)
	runMake(t, "archive", "ARCHIVE_DIR="+dir)
	read := func(path ...string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, filepath.Join(path...)))
		if err != nil || len(data) == 0 {
			t.Fatalf("%s is missing or empty: %v", path, err)
		}
		return data
	}
	if got, want := string(read(name+".tar.gz.sha256")), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(read(name+".tar.gz")), name); got != want {
		t.Errorf("got the checksum %q, want %q", got, want)
	}
	if output, err := exec.CommandContext(t.Context(), "tar", "-C", dir, "-xzf", filepath.Join(dir, name+".tar.gz")).CombinedOutput(); err != nil {
		t.Fatalf("tar: %v\n%s", err, output)
	}
	for _, file := range []string{"LICENSE", "README.md", "docs/install.md", "completions/tome.bash", "completions/_tome", "completions/tome.fish"} {
		read(name, file)
	}
	tome := filepath.Join(dir, name, "tome")
	firstAnswer(t, tome)
	if runtime.GOOS != "linux" {
		return
	}
	binary, err := elf.Open(tome)
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	if libraries, err := binary.ImportedLibraries(); err != nil || len(libraries) > 0 {
		t.Errorf("it needs the libraries %q (%v), want none", libraries, err)
	}
}
