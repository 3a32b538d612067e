// Package doctext cuts text, Markdown, HTML, PDF and Word files into chunks, each small
// enough to quote and cited by its heading or its page.
package doctext

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"github.com/acarl005/stripansi"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/plaintext"
	"github.com/tome/tome/shared/text/redact"
)

// The limits, besides [client.MaxDocumentBytes].
const (
	MaxPages     = 2000
	MaxTextBytes = 20 << 20 // of a PDF or a Word file, once it is unpacked
	maxChunks    = 50_000
	maxHeadings  = 200_000
)

// A Document is a source, read. Its secrets are redacted.
type Document struct {
	Title  string // the file's name, if it states none
	Pages  int    // of a PDF
	Chunks []Chunk
}

// A Chunk is a stretch of text under one heading, on one page.
type Chunk struct {
	Heading string `json:"heading,omitempty"` // after those above it, as in "Refunds > By card"
	Page    int    `json:"page,omitempty"`    // of a PDF, counted from 1 whatever is printed on it
	Text    string `json:"text"`
}

// Read reads a file. A PDF or a Word file is known by its first bytes, and Markdown and HTML by
// the ending of name; all else is text. pdf is used for a PDF alone. A fault of
// the file is a [*client.Error] that names the cause, and not the file.
func Read(ctx context.Context, name string, data []byte, pdf PDFReader) (Document, error) {
	if err := CheckSize(int64(len(data))); err != nil {
		return Document{}, err
	}
	var o outline
	var err error
	switch {
	case strings.EqualFold(path.Ext(name), ".pdf") || bytes.HasPrefix(data, []byte("%PDF-")):
		err = o.readPDF(ctx, data, pdf)
	case IsDocx(name, data):
		err = o.readDocx(data)
	default:
		err = o.readText(name, data)
	}
	if err != nil {
		return Document{}, err
	}
	o.flush()
	switch {
	case o.full():
		return Document{}, client.Errorf(client.CodeTooLarge, "it has more than %d passages or %d headings; split it", maxChunks, maxHeadings)
	case len(o.Chunks) == 0:
		return Document{}, client.Errorf(client.CodeInvalid, "it holds no text")
	}
	o.Title = cmp.Or(label(o.Title), label(strings.TrimSuffix(path.Base(name), path.Ext(name))))
	return o.Document, nil
}

// CheckSize refuses a file that is too large to read.
func CheckSize(size int64) error {
	if size > client.MaxDocumentBytes {
		return client.Errorf(client.CodeTooLarge, "it is larger than the limit of %d MiB; split it", client.MaxDocumentBytes>>20)
	}
	return nil
}

func (o *outline) readText(name string, data []byte) error {
	text, err := plaintext.Decode(data)
	if errors.Is(err, plaintext.ErrEncoding) {
		return client.Errorf(client.CodeInvalid, "it is not in UTF-8 or UTF-16; save it as UTF-8")
	} else if err != nil {
		return client.Errorf(client.CodeInvalid, "it is a binary file; give text, Markdown, HTML, PDF or .docx")
	}
	// Pasted text brings colour codes, and no-break spaces that hide a heading's mark.
	if bytes.IndexByte(text, 0x1b) >= 0 {
		text = []byte(stripansi.Strip(string(text)))
	}
	text = bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" "))
	switch strings.ToLower(path.Ext(name)) {
	case ".html", ".htm", ".xhtml":
		return o.readHTML(text)
	case ".md", ".markdown", ".mdx":
		o.readMarkdown(redact.Secrets(text))
	default:
		o.body.Write(redact.File(name, text))
	}
	return nil
}
