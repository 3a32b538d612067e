package doctext_test

import (
	"archive/zip"
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/doctext"
)

func wordFile(body string) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for name, text := range map[string]string{
		"_rels/.rels": `<Relationships><Relationship Type="x/officeDocument" Target="/word/d.xml"/></Relationships>`,
		"word/d.xml":  "<document><body>" + body + "</body></document>",
	} {
		testkit.Must(testkit.Must(w.Create(name)).Write([]byte(text)))
	}
	return testkit.Must(&file, w.Close()).Bytes()
}

func TestWordFiles(t *testing.T) {
	for want, data := range map[string][]byte{
		"Router guide[Setup]Read the safety notes (https://example.com/safety#power) first. (They are also in the box.) Write to help@example.com." +
			"[Setup > Reset]1. Unplug it.\n2. Hold the button:\n   - ten seconds for a restart\n   - thirty for a full reset\n3. Plug it in.\n\n" +
			"Then:\n\n1. Sign in.\n\n```\nrouter reset --all\n  router status\n```" +
			"[价格]Plan | Price\nBasic | 5 €\n专业版 | 9 €": testkit.Must(os.ReadFile("testdata/pandoc.docx")),
		"Returns[By post]Pack it well.\n\n1. Print the label.\n2. Post it.\n- Keep the receipt." +
			"[By post > Times]Zone | Days | Fee\nEU |  | none": testkit.Must(os.ReadFile("testdata/python-docx.docx")),
		"a[]new link (https://example.com)": wordFile(`<p><moveFrom><r><t>old</t></r></moveFrom><ins><r><t>new </t></r></ins><r><fldChar fldCharType="begin"/>` +
			`<instrText>HYPERLINK "https://example.com"</instrText><t>link</t><fldChar fldCharType="end"/></r></p>`),
	} {
		doc := testkit.Must(doctext.Read(t.Context(), "a.docx", data, nil))
		got := []string{doc.Title}
		for _, c := range doc.Chunks {
			got = append(got, "["+c.Heading+"]"+c.Text)
		}
		if strings.Join(got, "") != want {
			t.Errorf("got %q, want %q", strings.Join(got, ""), want)
		}
	}
}

func TestWordFilesThatAreRefused(t *testing.T) {
	for i, tc := range []struct {
		data []byte
		says string
	}{
		{[]byte("text"), "not a Word file"},
		{[]byte("\xd0\xcf\x11\xe0"), "password"},
		{wordFile("<p/>")[:90], "damaged"},
		{wordFile("<p>&secret;</p>"), "damaged"},
		{wordFile("<p/>"), "no text"},
		{wordFile(strings.Repeat("<p>", 300)), "split it"},
		{wordFile(strings.Repeat(" ", 33<<20)), "split it"},
	} {
		_, err := doctext.Read(t.Context(), "a.docx", tc.data, nil)
		if err == nil || client.CodeOf(err) == client.CodeInternal || !strings.Contains(err.Error(), tc.says) {
			t.Errorf("case %d: got %v, want a refusal that says %q", i, err, tc.says)
		}
	}
}
