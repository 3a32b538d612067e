package wiki

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/wikipage"
)

type keyless struct{ client.Tome }

func (keyless) WritePassage(context.Context, client.PassageRequest) (client.Passage, error) {
	return client.Passage{MadeBy: memory.Keyless}, nil
}

func save(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func ingest(t *testing.T, w *Wiki, content string) (Report, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "notes.md")
	save(t, path, content)
	return w.Ingest(t.Context(), []File{{Path: path, Name: "../notes.md"}})
}

func TestEditsAreKeptAndLineEndsAreNoEdit(t *testing.T) {
	for added, wantKept := range map[string]bool{"": false, "Mine.\r\n": true} {
		w := &Wiki{Dir: t.TempDir(), Tome: keyless{}}
		if _, err := ingest(t, w, "A refund takes five days."); err != nil {
			t.Fatal(err)
		}
		page := filepath.Join(w.Dir, "sources", "notes.md")
		before, _ := os.ReadFile(page)
		edited := strings.ReplaceAll(string(before), "\n", "\r\n") + added
		save(t, page, edited)
		report, err := ingest(t, w, "A refund takes two days.")
		after, _ := os.ReadFile(page)
		if err != nil || (string(after) == edited) != wantKept || slices.Contains(report.Kept, "sources/notes.md") != wantKept {
			t.Errorf("with %q added: got %+v, %v; want kept = %v", added, report, err, wantKept)
		}
		if raw, _ := os.ReadFile(filepath.Join(w.Dir, "raw", "notes.md")); string(raw) != "A refund takes five days." {
			t.Errorf("the first copy became %q", raw)
		}
	}
}

func TestAnAlertIsNoName(t *testing.T) {
	if got := names("[!IMPORTANT] Ask Ledgerline first, or else Ada."); slices.Contains(got, "IMPORTANT") || !slices.Contains(got, "Ada") {
		t.Errorf("got %q", got)
	}
}

func TestNothingLeavesTheFolder(t *testing.T) {
	w, outside := &Wiki{Dir: t.TempDir(), Tome: keyless{}}, t.TempDir()
	if err := os.Symlink(outside, filepath.Join(w.Dir, "sources")); err != nil {
		t.Skip(err)
	}
	_, err := ingest(t, w, "A refund takes five days.")
	if left, _ := os.ReadDir(outside); err == nil || len(left) > 0 {
		t.Errorf("got %v and %v outside, want an error and nothing", err, left)
	}
}

func TestSecretsAreRedacted(t *testing.T) {
	w, secret := &Wiki{Dir: t.TempDir(), Tome: keyless{}}, "q7Zk2Lw9Xb4Nc8Vd1R"+"f6Tg3Yh5Uj0Im7Op2A"
	report, err := ingest(t, w, "The bot signs in with ghp"+"_"+secret+" each night.")
	if err != nil || len(report.Redacted) != 1 {
		t.Fatalf("got %+v, %v; want one copy redacted", report, err)
	}
	for _, name := range report.Written {
		if data, _ := os.ReadFile(filepath.Join(w.Dir, name)); strings.Contains(string(data), secret) {
			t.Errorf("%s holds the secret", name)
		}
	}
}

func TestLint(t *testing.T) {
	w := &Wiki{Dir: t.TempDir(), Tome: keyless{}}
	if _, err := ingest(t, w, "A refund takes five days."); err != nil {
		t.Fatal(err)
	}
	save(t, filepath.Join(w.Dir, "mine.md"), "[[Other|it]], [[nowhere]], `[[code]]`, [a](gone.md), [b](https://example.com).")
	save(t, filepath.Join(w.Dir, "other.md"), "Words.")
	save(t, filepath.Join(w.Dir, "raw", "notes.md"), "Changed.")
	check, err := w.Lint(t.Context())
	got := lists.Map(check.Findings, func(f Finding) string { return f.Page + " " + f.Kind })
	want := []string{"mine.md broken_link", "mine.md broken_link", "mine.md orphan", "sources/notes.md stale"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestTextStaysText(t *testing.T) {
	for _, s := range []string{"<b>x</b> [a](b) [[c]] ![d](e)", "# h *i* _j_ a_b", "1. one", "- two", "---", "a `<b>` c"} {
		got := wikipage.Page{Body: text(s)}.Content()
		if len(got.Links) > 0 || len(got.Passages) != 1 || got.Passages[0].Text != s {
			t.Errorf("%q is read back as %+v", s, got)
		}
	}
	if got, want := mermaidText(`a"]<b`), "a#34;#93;#60;b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// manual reads a PDF that is whole as two pages.
type manual struct{}

func (manual) ReadPDF(_ context.Context, data []byte) (doctext.PDF, error) {
	if !strings.HasSuffix(string(data), "%%EOF") {
		return doctext.PDF{}, client.Errorf(client.CodeInvalid, "it is a broken PDF")
	}
	return doctext.PDF{Title: "Router manual", Pages: []doctext.Page{
		{Text: "Plug the Aircast router into the wall."}, {Text: "Dust the Aircast router every week."},
	}}, nil
}

func TestAPDFIsIngestedPastFilesThatAreBroken(t *testing.T) {
	const whole = "%PDF-1.4\r\n\xff\x00%%EOF"
	w, dir := &Wiki{Dir: t.TempDir(), Tome: keyless{}, PDF: manual{}}, t.TempDir()
	save(t, filepath.Join(dir, "cut.pdf"), whole[:10])
	save(t, filepath.Join(dir, "download"), whole)
	var files []File
	for _, name := range []string{"cut.pdf", "absent.md", "download"} {
		files = append(files, File{Path: filepath.Join(dir, name), Name: name})
	}
	if report, err := w.Ingest(t.Context(), files[:2]); err != nil || len(report.Failed) != 2 || len(report.Written) > 0 {
		t.Errorf("with nothing to read: got %+v, %v; want two failures and nothing written", report, err)
	}
	report, err := w.Ingest(t.Context(), files)
	if err != nil || len(report.Failed) != 2 || report.Failed[0] != (Failure{File: files[0].Path, Error: "it is a broken PDF"}) {
		t.Fatalf("got %+v, %v; want two failures", report, err)
	}
	for name, want := range map[string]string{
		"raw/download.pdf":    whole,
		"sources/download.md": "(../raw/download.pdf), 2 pages.",
		"entities/aircast.md": "every week. ([Router manual, page 2](../sources/download.md))",
	} {
		if got, err := os.ReadFile(filepath.Join(w.Dir, name)); !strings.Contains(string(got), want) {
			t.Errorf("%s: got %q, %v; want it to hold %q", name, got, err, want)
		}
	}

	save(t, filepath.Join(w.Dir, "raw", "download.pdf"), whole[:10])
	if report, err := ingest(t, w, "A refund takes five days."); err != nil || len(report.Failed) != 1 || !slices.Contains(report.Written, "sources/notes.md") {
		t.Errorf("past a damaged copy: got %+v, %v; want one failure and a new page", report, err)
	}
}
