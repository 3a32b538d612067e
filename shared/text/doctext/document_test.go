package doctext_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/doctext"
)

type chunks = []doctext.Chunk

// pages is a PDF reader that has its answer ready.
type pages []doctext.Page

func (p pages) ReadPDF(context.Context, []byte) (doctext.PDF, error) {
	return doctext.PDF{Pages: p}, nil
}

func TestRead(t *testing.T) {
	const markdown = "---\ntitle: Help\n---\nHello.\n# Refunds\n## By [card](card.md) ##\nFive days.\n```sh\n# no heading\n```\n\nReturns\n=======\n#1 rule."
	help := doctext.Document{Title: "Help", Chunks: chunks{
		{Text: "Hello."},
		{Heading: "Refunds > By card", Text: "Five days.\n```sh\n# no heading\n```"},
		{Heading: "Returns", Text: "#1 rule."},
	}}
	token := "ghp_" + strings.Repeat("q7Zk2Lw9X", 4)
	for _, tc := range []struct {
		name, data string
		want       doctext.Document
	}{
		{"help.md", markdown, help},
		{"HELP.MD", "\ufeff" + strings.ReplaceAll(markdown, "\n", "\r\n"), help},
		{"spaces.md", strings.ReplaceAll(markdown, "---\n", "--- \t\n"), help},
		{
			"marks.html", `<h1>Fees<a aria-hidden=true href=#fees><i>#</i></a></h1><P Class=x>1 <<B>b</B> and <a href=a>two<p>three<svg/><script><b></script> four`,
			doctext.Document{Title: "Fees", Chunks: chunks{{Heading: "Fees", Text: "1 <b and two\n\nthree four"}}},
		},
		{
			"rules.md", "One\ntwo\nthree\n---\n\n    # code\n\nFees\n---\nNone.\n~~~\n# code\n",
			doctext.Document{Title: "rules", Chunks: chunks{{Text: "One\ntwo\nthree\n---\n\n    # code"}, {Heading: "Fees", Text: "None.\n~~~\n# code"}}},
		},
		{"a/notes.txt", "# Use " + token + "\n", doctext.Document{Title: "notes", Chunks: chunks{{Text: "# Use [REDACTED]"}}}},
		{
			"page.html", `<title>Plans</title><nav>Home</nav><div role=navigation>Up</div><script>track()</script><style>p{}</style>
			<h1>Prices<a>¶</a></h1><p>Tax   &amp; <b>fees</b><p hidden>Draft<h2>Pro</h2><table><tr><td>Seats<td>5</table><pre>a
  b</pre><footer>Legal</footer>`,
			doctext.Document{Title: "Plans", Chunks: chunks{{Heading: "Prices", Text: "Tax & fees"}, {Heading: "Prices > Pro", Text: "Seats | 5\n\na\n  b"}}},
		},
	} {
		got, err := doctext.Read(t.Context(), tc.name, []byte(tc.data), nil)
		if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", tc.name, err, diff)
		}
	}
}

func TestAPDFIsCutAtPagesAndBookmarks(t *testing.T) {
	pdf := pages{
		{Text: "Setup . . . . . . 2"},
		{Text: "Welcome.\r\n1.1 Setup\r\nPlug it in.", Bookmarks: []doctext.Bookmark{{Level: 1, Title: "Start"}, {Level: 2, Title: "Setup"}}},
		{Text: "Then wait."},
		{Text: "Chapter 2 Care\r\nDust it.", Bookmarks: []doctext.Bookmark{{Level: 1, Title: "Care"}}},
	}
	for i := range pdf {
		pdf[i].Text = fmt.Sprintf("Router manual %d / 4\r\n%s", i+1, pdf[i].Text)
	}
	want := doctext.Document{Title: "manual", Pages: 4, Chunks: chunks{
		{Heading: "Start", Page: 2, Text: "Welcome."},
		{Heading: "Start > Setup", Page: 2, Text: "Plug it in."},
		{Heading: "Start > Setup", Page: 3, Text: "Then wait."},
		{Heading: "Care", Page: 4, Text: "Dust it."},
	}}
	got, err := doctext.Read(t.Context(), "manual", []byte("%PDF-1.4"), pdf)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestLongTextIsCutAndNothingIsLost(t *testing.T) {
	for _, unit := range []string{"One whole sentence. ", "A paragraph.\n\n", "退款需要五天。", "字"} {
		text := strings.Repeat(unit, 2000)
		doc, err := doctext.Read(t.Context(), "long.txt", []byte(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		units := 0
		for _, c := range doc.Chunks {
			if units += strings.Count(c.Text, strings.TrimSpace(unit)); len(c.Text) > 1500 || len(c.Text) < 300 || !utf8.ValidString(c.Text) {
				t.Errorf("%q: got a chunk of %d bytes, want 300 to 1500 of UTF-8", unit, len(c.Text))
			}
		}
		if units != 2000 {
			t.Errorf("%q: got it %d times whole, want 2000", unit, units)
		}
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	for _, tc := range []struct{ name, data, want string }{
		{"empty.md", " \n", "no text"},
		{"a.docx", "PK\x03\x04\x00", "not a Word file"},
		{"latin.txt", "caf\xe9", "UTF-8"},
		{"scan.pdf", "%PDF-", "scanned"},
		{"deep.html", strings.Repeat("<div>", 5000), "HTML"},
		{"many.md", strings.Repeat("# a\nb\n", 50_001), "passages"},
		{"huge.txt", strings.Repeat("a", client.MaxDocumentBytes+1), "20 MiB"},
	} {
		_, err := doctext.Read(t.Context(), tc.name, []byte(tc.data), pages{{Text: " "}})
		if err == nil || client.CodeOf(err) == client.CodeInternal || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want a refusal with %q", tc.name, err, tc.want)
		}
	}
}
