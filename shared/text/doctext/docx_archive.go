package doctext

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/tome/tome/shared/client"
)

// The limits of a Word file's XML, all parts together. Its images are never unpacked.
const (
	maxXMLBytes    = 32 << 20
	maxXMLElements = 1_000_000
	maxXMLDepth    = 200
)

var errDocxTooLarge = client.Errorf(client.CodeTooLarge,
	"the Word file unpacks to more than %d MiB, a million elements or %d levels; split it", maxXMLBytes>>20, maxXMLDepth)

// An element is XML without its namespaces, which differ between Word's two dialects.
// The methods take nil for an element that is absent.
type element struct {
	name     string
	attrs    []xml.Attr
	children []*element
	text     []byte
}

// find returns the first element at a path below e.
func (e *element) find(names ...string) *element {
	if len(names) == 0 {
		return e
	}
	for _, child := range e.all() {
		if child.name == names[0] {
			return child.find(names[1:]...)
		}
	}
	return nil
}

func (e *element) all() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

func (e *element) attr(name string) string {
	for i := 0; e != nil && i < len(e.attrs); i++ {
		if e.attrs[i].Name.Local == name {
			return e.attrs[i].Value
		}
	}
	return ""
}

// value returns the setting at a path below e, or "".
func (e *element) value(names ...string) string { return e.find(names...).attr("val") }

// by indexes e's children of a name by an attribute.
func (e *element) by(name, attr string) map[string]*element {
	index := map[string]*element{}
	for _, child := range e.all() {
		if child.name == name {
			index[child.attr(attr)] = child
		}
	}
	return index
}

// An archive reads the parts of a Word file within the limits. It keeps the first error.
type archive struct {
	files           *zip.Reader
	bytes, elements int
	err             error
}

// part returns the root of a part, or nil if there is none.
func (a *archive) part(name string) *element {
	if a.err != nil || name == "" {
		return nil
	}
	file, err := a.files.Open(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return nil
	}
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, int64(maxXMLBytes-a.bytes+1)))
	}
	var root *element
	if a.bytes += len(data); a.bytes > maxXMLBytes {
		err = errDocxTooLarge
	} else if err == nil {
		root, err = a.parse(data)
	}
	if a.err = err; err != nil && !errors.Is(err, errDocxTooLarge) {
		a.err = client.Errorf(client.CodeInvalid, "the Word file is damaged: %.80q: %.200v", name, err)
	}
	return root
}

// parse expands no entity but XML's own five.
func (a *archive) parse(data []byte) (*element, error) {
	decoder, open := xml.NewDecoder(bytes.NewReader(data)), []*element{{}}
	decoder.CharsetReader = charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			if a.elements++; a.elements > maxXMLElements || len(open) > maxXMLDepth {
				return nil, errDocxTooLarge
			}
			e := &element{name: token.Name.Local, attrs: token.Attr}
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 1 {
				return parent, nil
			}
		case xml.CharData:
			parent.text = append(parent.text, token...)
		}
	}
}

// relations returns the addresses that a part links to by their ids, and the parts that it uses by their kinds.
func (a *archive) relations(name string) (links, parts map[string]string) {
	dir, file := path.Split(name)
	links, parts = map[string]string{}, map[string]string{}
	for _, r := range a.part(dir + "_rels/" + file + ".rels").all() {
		switch kind, target := path.Base(r.attr("Type")), r.attr("Target"); {
		case r.attr("TargetMode") == "External":
			links[r.attr("Id")] = target
		case strings.HasPrefix(target, "/"):
			parts[kind] = target[1:]
		default:
			parts[kind] = path.Join(dir, target)
		}
	}
	return links, parts
}
