package wiki

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/plaintext"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

// copyOf returns what raw/ keeps of a source, and the ending of its name. That is the
// source itself unless it holds a secret. One that cannot be taken out in place, as in a
// PDF or between the tags of a page, leaves only the text. So does a Word file, which
// may hold comments and deleted words that were never read.
func copyOf(name string, data []byte, doc doctext.Document) (copied []byte, ending string) {
	if doc.Pages == 0 && doctext.IsDocx(name, data) {
		return textOf(doc), ".md"
	}
	copied, ending = data, strings.ToLower(path.Ext(name))
	if doc.Pages > 0 {
		ending = ".pdf"
	} else if decoded, err := plaintext.Decode(data); err == nil {
		if clean := redact.Secrets(redact.File(name, decoded)); !bytes.Equal(clean, decoded) {
			copied = clean
		}
	}
	if !slices.Contains([]string{".pdf", ".md", ".markdown", ".mdx", ".html", ".htm", ".xhtml", ".rst"}, ending) {
		return copied, ".txt" // so that a copy is never indexed as the project's code
	}
	if ending != ".pdf" && !strings.Contains(ending, "htm") {
		return copied, ending
	}
	if text, mark := textOf(doc), []byte(redact.Marker); bytes.Count(text, mark) > bytes.Count(copied, mark) {
		return text, ".md"
	}
	return copied, ending
}

// textOf writes a document as Markdown, with the numbers of its pages in the headings.
func textOf(doc doctext.Document) []byte {
	text, last := fmt.Appendf(nil, "# %s\n", doc.Title), ""
	for _, chunk := range doc.Chunks {
		heading := chunk.Heading
		if chunk.Page > 0 {
			heading = prose.Join(", ", heading, fmt.Sprint("page ", chunk.Page))
		}
		if heading != last {
			text, last = fmt.Appendf(text, "\n## %s\n", heading), heading
		}
		text = fmt.Appendf(text, "\n%s\n", chunk.Text)
	}
	return text
}

// readAs returns the name by which a source's copy is read, given the copy's ending.
func readAs(name, ending string) string { return strings.TrimSuffix(name, path.Ext(name)) + ending }
