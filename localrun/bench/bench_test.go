package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// tiny returns options for a tree of a few files.
func tiny(t *testing.T, only string) options {
	t.Helper()
	dir := t.TempDir()
	files := map[string]string{"say \"hi\".py": "def greet(name):\n    return name\n"}
	for _, noun := range []string{"Cart", "Order", "Price"} {
		files[noun+".go"] = fmt.Sprintf("package shop\n\n// load%s reads one from the store, or fails.\nfunc load%[1]s() {}\n", noun)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return options{only: only, source: dir, python: dir, runs: 1, requests: 3, pushes: 2, memories: 100}
}

// wantRows runs the benchmark, and looks for a line that matches each pattern.
func wantRows(t *testing.T, o options, patterns ...string) {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), o, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)^` + pattern + `$`).MatchString(out.String()) {
			t.Errorf("no line matches %q in:\n%s", pattern, &out)
		}
	}
}

func TestTinyTree(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a binary")
	}
	for _, p := range []program{ctags, ripgrep} {
		if err := p.check(t.Context()); err != nil {
			t.Skip(err)
		}
	}
	const judged = ` +(met|MISSED)`
	wantRows(t, tiny(t, "refresh,search,refs,tenfold,pushes,languages,memories"),
		`A repository of 4 files .*`,
		`Cold refresh .*× ctags +≤ 2.5×`+judged,
		`  stored .* ≤ 60.0 MB +met`,
		`Refresh after a one-file commit .*% of cold +≤ 2%`+judged,
		`tome search, whole process .*% of ripgrep +≤ 25%`+judged,
		`Warm search over HTTP .*≤ 1%`+judged,
		`tome refs, whole process .*% of ripgrep +≤ 25%`+judged,
		`Cold refresh of 40 files .*≤ 10.5×`+judged,
		`Warm search after 2 pushes .*≤ 1.5×`+judged,
		`Python: 1 files .*`,
		`Cold refresh of Python .*× ctags +≤ 5×`+judged,
		`Cold refresh of TypeScript +skipped: .*`,
		`Warm observe at 100 memories .*× at 1 +≤ 3×`+judged,
		`  tome compile, whole process .*≤ 3×`+judged,
	)
}

func TestRefusals(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for only, want := range map[string]string{
		"refresh": "apt-get install universal-ctags",
		"Search":  "apt-get install ripgrep",
		"serach":  `no section "serach"; choose from refresh, search`,
	} {
		if err := run(t.Context(), tiny(t, only), io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", only, err, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	var figures table
	figures.cpu("a", 20*time.Millisecond, time.Second, "cold", 0.02)
	figures.cpu("b", 3*time.Second, time.Second, "ctags", 2)
	figures.cpu("c", -time.Millisecond, time.Second, "ripgrep", 0.01) // a difference that noise has drowned
	got := fmt.Sprintf("%q", figures.rows)
	want := `[["a" "20 ms CPU" "2.00% of cold" "≤ 2%" "met"] ["b" "3.0 s CPU" "3.00× ctags" "≤ 2×" "MISSED"] ` +
		`["c" "-1.00 ms CPU" "-0.10% of ripgrep" "≤ 1%" "MISSED"]]`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestVary(t *testing.T) {
	if got, want := string(vary([]byte("func ReadFile(sizeZero) 0xFa"), 2)), "func ReadHile(sizeBero) 0xFa\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
