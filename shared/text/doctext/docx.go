package doctext

import (
	"archive/zip"
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/prose"
)

var (
	linkField = lazy.Regexp(`^\s*HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?`)
	webLink   = lazy.Regexp(`(?i)^(?:https?://|mailto:|tel:)(\S+)$`)
)

// IsDocx reports whether a file is read as Word's, by its name or as a zip archive.
func IsDocx(name string, data []byte) bool {
	return strings.EqualFold(path.Ext(name), ".docx") || bytes.HasPrefix(data, []byte("PK\x03\x04"))
}

// A docx reads a Word file as it would be printed with its changes accepted.
type docx struct {
	*outline
	styles map[string]style
	lists  map[string]*list
	links  map[string]string // of the part that is being read
	notes  map[string]string // footnotes and endnotes, by the name and id of a reference

	written int    // bytes of text, which a link or a note may add many times
	within  string // "list", "table" or "code" if the last paragraph was part of one
}

func (o *outline) readDocx(data []byte) error {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return client.Errorf(client.CodeInvalid, "it has a password or is in Word's old format; save it as .docx without a password")
	}
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return client.Errorf(client.CodeInvalid, "it is not a Word file, or is damaged: %v", err)
	}
	a := &archive{files: files}
	_, top := a.relations("")
	body := a.part(top["officeDocument"]).find("body")
	if body == nil {
		return cmp.Or(a.err, error(client.Errorf(client.CodeInvalid, "it is an archive, but no Word file; give text, Markdown, HTML, PDF or .docx")))
	}
	links, parts := a.relations(top["officeDocument"])
	d := &docx{outline: o, styles: readStyles(a.part(parts["styles"])), lists: readLists(a.part(parts["numbering"])), notes: map[string]string{}}
	for _, kind := range []string{"footnote", "endnote"} {
		d.links, _ = a.relations(parts[kind+"s"])
		for id, note := range a.part(parts[kind+"s"]).by(kind, "id") {
			d.notes[kind+"Reference"+id] = d.oneLine(note)
		}
	}
	d.links = links
	d.blocks(body)
	d.enter("")
	if d.written > MaxTextBytes {
		return client.Errorf(client.CodeTooLarge, "the Word file has more than %d MiB of text; split it", MaxTextBytes>>20)
	}
	return a.err
}

// isDropped reports whether an element is deleted, or says again what another does.
func (e *element) isDropped() bool {
	switch e.name {
	case "del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr":
		return true
	}
	return e.name == "tr" && e.find("trPr", "del") != nil
}

func (d *docx) blocks(parent *element) {
	for _, e := range parent.children {
		switch {
		case e.isDropped() || d.full():
		case e.name == "p":
			d.paragraph(e)
		case e.name == "tbl":
			d.enter("")
			d.blocks(e)
			d.enter("")
		case e.name == "tr":
			d.row(e)
		default:
			d.blocks(e)
		}
	}
}

// row writes a table's row as one line. One with a single cell only frames its paragraphs.
func (d *docx) row(tr *element) {
	cells := cellsOf(tr)
	if len(cells) == 1 {
		d.blocks(cells[0])
		return
	}
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = d.oneLine(cell)
	}
	if strings.Join(texts, "") != "" {
		d.enter("table")
		d.body.WriteString(strings.Join(texts, " | "))
	}
}

func cellsOf(parent *element) (cells []*element) {
	for _, e := range parent.children {
		if e.name == "tc" {
			cells = append(cells, e)
		} else {
			cells = append(cells, cellsOf(e)...)
		}
	}
	return cells
}

func (d *docx) styleOf(p *element) style {
	return styleOf(p.find("pPr"), nil).over(d.styles[p.value("pPr", "pStyle")])
}

func (d *docx) paragraph(p *element) {
	s := d.styleOf(p)
	l := line{docx: d}
	l.read(p, s)
	switch text, list := string(l.text), d.lists[s.list]; {
	case strings.TrimSpace(text) == "", strings.HasPrefix(s.name, "toc "):
	case s.name == "title":
		d.Title = text
	case s.heading() > 0:
		d.enter("")
		d.Title = cmp.Or(d.Title, text)
		d.open(s.heading(), text)
	case s.isCode():
		d.enter("code")
		d.body.WriteString(text)
	case list != nil:
		d.enter("list")
		d.body.WriteString(list.mark(depthOf(s.level)) + strings.TrimSpace(text))
	default:
		d.enter("")
		d.body.WriteString(strings.TrimSpace(text))
	}
}

// enter starts a line of a list, a table or code, or with "" a paragraph.
func (d *docx) enter(block string) {
	if d.endLine("\n"); block != "" && block == d.within {
		return
	}
	if d.within == "code" {
		d.body.WriteString("```")
	}
	if d.endLine("\n\n"); block == "code" {
		d.body.WriteString("```\n")
	}
	d.within = block
}

func (d *docx) oneLine(e *element) string {
	l := line{docx: d}
	l.read(e, style{})
	return prose.OneLine(string(l.text))
}

// A line gathers the text below an element.
type line struct {
	docx   *docx
	text   []byte
	fields []field // those that are open
}

// A field is text that Word computes, such as a link's.
type field struct {
	code []byte
	from int
}

func (l *line) write(text string) {
	if l.docx.written += len(text); l.docx.written <= MaxTextBytes {
		l.text = append(l.text, strings.ReplaceAll(text, "\u00a0", " ")...)
	}
}

func (l *line) read(parent *element, s style) {
	for _, e := range parent.children {
		if e.isDropped() || l.docx.written > MaxTextBytes {
			continue
		}
		switch from := len(l.text); e.name {
		case "p": // in a cell, a note or a text box
			l.write(" ")
			inner := l.docx.styleOf(e)
			if list := l.docx.lists[inner.list]; list != nil {
				l.write(list.mark(depthOf(inner.level)))
			}
			l.read(e, inner)
			l.write(" ")
		case "r":
			if !styleOf(nil, e.find("rPr")).over(l.docx.styles[e.value("rPr", "rStyle")]).over(s).isHidden() {
				l.read(e, s)
			}
		case "t":
			l.write(string(e.text))
		case "tab", "ptab":
			l.write("\t")
		case "br", "cr":
			l.write("\n")
		case "noBreakHyphen":
			l.write("-")
		case "footnoteReference", "endnoteReference":
			if note := l.docx.notes[e.name+e.attr("id")]; note != "" {
				l.write(" (" + note + ")")
			}
		case "hyperlink":
			l.read(e, s)
			l.link(from, l.docx.links[e.attr("id")], e.attr("anchor"))
		case "fldSimple":
			l.read(e, s)
			l.endField(field{[]byte(e.attr("instr")), from})
		case "fldChar", "instrText":
			l.fieldPart(e)
		default:
			l.read(e, s)
		}
	}
}

func (l *line) fieldPart(e *element) {
	switch last := len(l.fields) - 1; {
	case e.attr("fldCharType") == "begin":
		l.fields = append(l.fields, field{from: len(l.text)})
	case last < 0:
	case e.attr("fldCharType") == "end":
		l.endField(l.fields[last])
		l.fields = l.fields[:last]
	case e.name == "instrText":
		l.fields[last].code = append(l.fields[last].code, e.text...)
	}
}

func (l *line) endField(f field) {
	if m := linkField().FindSubmatch(f.code); m != nil {
		l.link(f.from, string(m[1]), string(m[2]))
	}
}

// link follows the text from an offset on with its address, unless it is that address.
func (l *line) link(from int, address, anchor string) {
	if address != "" && anchor != "" {
		address += "#" + anchor
	}
	text := bytes.TrimSpace(l.text[from:])
	if len(text) == 0 || string(text) == address {
		return
	}
	if l.docx.written += len(address); l.docx.written > MaxTextBytes { // looking at it takes time too
		return
	}
	if m := webLink().FindStringSubmatch(address); m != nil && string(text) != strings.TrimSuffix(m[1], "/") {
		l.text = append(l.text, " ("+address+")"...)
	}
}
