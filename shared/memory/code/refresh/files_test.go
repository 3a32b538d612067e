package refresh

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/source/gitsource"
	"github.com/tome/tome/shared/platform/source/sourcetest"
	"github.com/tome/tome/shared/text/index"
)

func (w *world) syncGit(repo *sourcetest.Repo) client.Refresh {
	w.t.Helper()
	checkout, err := gitsource.Discover(w.t.Context(), repo.Dir)
	w.check(err)
	return w.sync(checkout, "main")
}

func TestSkipsAreListedWithTheirReason(t *testing.T) {
	w, repo := newWorld(t), sourcetest.NewRepo(t)
	repo.Write("ok.txt", "fine\n")
	first := repo.Commit("first")
	for path, content := range (files{
		"huge.txt":   strings.Repeat("x", 50<<20),
		"logo.png":   "\x89PNG\x00\x01",
		"bundle.js":  strings.Repeat("var a=1;", 500),
		"lib.min.js": "a()\n",
		"model.bin":  "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("0", 64) + "\nsize 9\n",
		"lost.txt":   "not in this copy\n",
		"korean.txt": "\xbe\xc8\xb3\xe7\xc7\xcf\xbc\xbc\xbf\xe4\n",
	}) {
		repo.Write(path, content)
	}
	repo.Symlink("link", "ok.txt")
	repo.Git("add", "--all")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+first+",module")
	repo.Git("update-index", "--add", "--cacheinfo", "100644,"+repo.Git("rev-parse", "HEAD:ok.txt")+",caf\xe9.txt")
	repo.Git("commit", "--quiet", "--message", "second")
	lost := repo.Git("rev-parse", "HEAD:lost.txt")
	w.check(os.Remove(filepath.Join(repo.Dir, ".git", "objects", lost[:2], lost[2:])))
	repo.Remove("lost.txt")

	want := []client.Skip{
		{Path: "bundle.js", Reason: "minified"},
		{Path: "caf\\xe9.txt", Reason: "name is not UTF-8"},
		{Path: "huge.txt", Reason: "too large: over 1 MiB"},
		{Path: "korean.txt", Reason: "content is not UTF-8"},
		{Path: "lib.min.js", Reason: "minified"},
		{Path: "link", Reason: "symlink"},
		{Path: "logo.png", Reason: "binary content"},
		{Path: "lost.txt", Reason: "content is missing or unreadable"},
		{Path: "model.bin", Reason: "Git LFS pointer"},
		{Path: "module", Reason: "submodule"},
	}
	wantSkips := func(when string, files int) {
		t.Helper()
		got := w.syncGit(repo)
		if diff := cmp.Diff(want, got.Skipped); diff != "" || got.Files != files {
			t.Errorf("%s: %d files, want %d; skips (-want +got):\n%s", when, got.Files, files, diff)
		}
	}
	wantSkips("at first", 1)
	wantSkips("repeated", 1)
	repo.Write("lost.txt", "not in this copy\n")
	repo.Git("hash-object", "-w", "lost.txt")
	want = slices.DeleteFunc(want, func(s client.Skip) bool { return s.Path == "lost.txt" })
	wantSkips("once the blob has arrived", 2)
	repo.Git("update-index", "--cacheinfo", "100644,"+repo.Git("rev-parse", "HEAD:link")+",link")
	repo.Git("commit", "--quiet", "--message", "third")
	want = slices.DeleteFunc(want, func(s client.Skip) bool { return s.Path == "link" })
	wantSkips("once the link is a file with the same hash", 3)
}

func TestWaysOfSavingGiveTheSameAnswers(t *testing.T) {
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(s))
			return encoded
		}
	}
	clean := shop().with(".tomeignore", "*.log\n").with("a.log", "retry\n").with("Makefile", "test:\n\tgo test ./...\n")
	read := func(save func(string) string) string {
		w, saved := newWorld(t), files{}
		for path, content := range clean {
			saved[path] = save(content)
		}
		report := w.commit("main", saved)
		got, err := w.answers("main")
		w.check(err)
		for _, found := range got.Searches {
			for i := range found.Results {
				found.Results[i].Blob = "" // the hash of the bytes as they were saved
			}
		}
		text, err := json.MarshalIndent(got, "", " ")
		w.check(err)
		return strings.ReplaceAll(string(text), report.Commit, "")
	}
	want := read(strings.Clone)
	for name, save := range map[string]func(string) string{
		"BOM": func(s string) string { return "\ufeff" + s }, "CRLF": crlf,
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	} {
		if diff := cmp.Diff(want, read(save)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTomeignore(t *testing.T) {
	w := newWorld(t)
	tree := files{"a.log": "a", "a.txt": "b", "private/a.txt": "c", "web/keep.log": "d", "web/drop.log": "e", "web/a.txt": "f", "web/ui/a.txt": "g"}
	w.commit("main", tree)
	tree = tree.with(".tomeignore", "*.log\nprivate/\n").with("web/.tomeignore", "!keep.log\n/a.txt\n")
	good := w.commit("main", tree)
	var got []string
	for _, f := range w.draft("main").Files {
		got = append(got, f.Path)
	}
	if want := []string{".tomeignore", "a.txt", "web/.tomeignore", "web/keep.log", "web/ui/a.txt"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	w.remote.set("main", tree.with("web/.tomeignore", "caf\xe9\x00"))
	_, err := w.trySync(w.remote, "main")
	if client.CodeOf(err) != client.CodeRepository || !strings.Contains(err.Error(), "web/.tomeignore") || w.head("main").Commit != good.Commit {
		t.Errorf("unreadable rules: got %v, want a refusal that names the file and keeps the snapshot", err)
	}
}

func TestSecretsAreNotStored(t *testing.T) {
	const random, canary = "q7zk4vx9m2" + "wp8rj5tn3b" + "y6hd1fc0gl" + "s4ae9u", "marmalade"
	// stored returns every decoded form in which the word could be kept.
	stored := func(word string) (text string, searchable bool) {
		w := newWorld(t)
		w.commit("main", files{
			"README.md":    "# Shop\n\nShop sends each invoice with " + word + " as its login.\n\n## Use " + word + "\n",
			"a.go":         "// Package a signs in with " + word + ".\npackage a\n\nconst Login = \"" + word + "\"\n",
			"notes.txt":    word + "\n",
			"Makefile":     "test:\n\tcheck --login " + word + "\n",
			"package.json": "{\"description\": \"" + word + "\", \"scripts\": {\"test\": \"check " + word + "\"}}\n",
		})
		h := w.head("main")
		summary, err := os.ReadFile(w.path(h.Summary.Ref))
		w.check(err)
		d := w.draft("main")
		listing, err := json.Marshal(d.Manifest)
		w.check(err)
		text = string(summary) + string(listing)
		snap, err := w.Code.Open(t.Context(), w.project, h)
		w.check(err)
		for i := range d.Files {
			card, err := snap.Card(i)
			w.check(err)
			data, err := json.Marshal(card)
			w.check(err)
			text += fmt.Sprintln(string(data))
		}
		corpus, err := snap.BodyIndex()
		w.check(err)
		match, err := corpus.Match(index.QueryTerms(strings.TrimPrefix(word, "ghp_")))
		w.check(err)
		return text, slices.Max(match.Terms) != 0
	}
	if text, searchable := stored(canary); strings.Count(text, canary) < 5 || !searchable {
		t.Fatalf("an ordinary word is not found where a secret is looked for: %s", text)
	}
	if text, searchable := stored("ghp" + "_" + random); strings.Contains(text, random[:10]) || searchable {
		t.Errorf("the secret is stored (searchable: %v): %s", searchable, text)
	}
}
