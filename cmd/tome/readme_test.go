package main

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/localrun/mock/hubmock"
)

// TestReadme runs the README's console blocks, in order, in the copy of Cobra
// that Tome is built with. A line that starts with "$ " goes to sh, and must succeed
// and print the lines that follow it. A line of "…" stands for any lines, and
// hashes and ids of seven or more hexadecimal digits match any others. So does
// the size of a pack, which depends on the digits in it.
func TestReadme(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join("..", "..", "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?ms)^```console\n(.*?)^```$").FindAllStringSubmatch(strings.ReplaceAll(string(readme), "\r", ""), -1)
	if len(blocks) == 0 {
		t.Fatal("the README has no console block")
	}
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Version}} {{.Dir}}", "github.com/spf13/cobra").Output()
	if err != nil {
		t.Fatal(err)
	}
	version, dir, _ := strings.Cut(strings.TrimSpace(string(module)), " ")
	if !strings.Contains(string(readme), version) {
		t.Errorf("the README does not name Cobra's version, %s", version)
	}
	sh := shellIn(t, os.DirFS(dir))
	for _, block := range blocks {
		steps := regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)
		if steps[0] != "" {
			t.Fatalf("a console block starts with %q, not with a command", steps[0])
		}
		for _, step := range steps[1:] {
			command, want, _ := strings.Cut(step, "\n")
			if got := sh(command); !shows(want, got) {
				t.Errorf("$ %s\ngot:\n%s\nthe README has:\n%s", command, got, want)
			}
		}
	}
}

func shows(transcript, output string) bool {
	mask := func(text string) string {
		text = regexp.MustCompile(`\b[0-9a-f]{7,}\b`).ReplaceAllString(text, "HASH")
		text = regexp.MustCompile(`\d+( of \d+ tokens)`).ReplaceAllString(text, "N$1")
		return regexp.MustCompile(`(?m) +$`).ReplaceAllString(strings.TrimRight(text, "\n"), "") + "\n"
	}
	pattern := regexp.MustCompile(`(?m)^ *…\n`).ReplaceAllLiteralString(regexp.QuoteMeta(mask(transcript)), `(.*\n)*`)
	return regexp.MustCompile(`^` + pattern + `$`).MatchString(mask(output))
}

func TestTranscriptComparison(t *testing.T) {
	const output = "At 4efd04c: 5 times\nb\nc\n"
	for transcript, want := range map[string]bool{
		"At 1234abc: 5 times\nb\nc\n\n": true,
		"At 4efd04c: 5 times\n…\n":      true,
		"…\nc\n":                        true,
		"At 4efd04c: 3 times\nb\nc\n":   false,
		"At 4efd04c: 5 times\nb\n":      false,
		"…\nb\n":                        false,
		"":                              false,
	} {
		if got := shows(transcript, output); got != want {
			t.Errorf("%q: got %v, want %v", transcript, got, want)
		}
	}
}

// shellIn commits files to a new repository, and returns a shell in it for a
// user named ada, who has nothing in her home.
func shellIn(t *testing.T, files fs.FS) func(command string) (output string) {
	t.Helper()
	home, hub := t.TempDir(), hubmock.Unused(t)
	dir := filepath.Join(home, "shop")
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	sh := func(command string) string {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, "sh", "-c", command)
		cmd.Dir, cmd.WaitDelay = dir, time.Second
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "USER=ada", "HF_ENDPOINT=" + hub, "GIT_CONFIG_NOSYSTEM=1"}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("$ %s\n%s%v", command, output, err)
		}
		return string(output)
	}
	sh(`git config --global user.name ada && git config --global user.email ada@example.com &&
		git init -q -b main && git remote add origin https://example.com/acme/shop.git && git add -A && git commit -q -m Start`)
	return sh
}
