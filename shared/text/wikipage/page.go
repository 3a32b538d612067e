// Package wikipage is the format of a wiki page: Markdown under a front matter
// that says what the page rests on. The wiki writes it, and a refresh reads it.
package wikipage

import (
	"bytes"
	"maps"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tome/tome/shared/text/yamltext"
)

// A Kind says what a page is about. A page that a person wrote has none.
type Kind string

// The kinds of page.
const (
	Index        Kind = "index"
	Log          Kind = "log"
	Architecture Kind = "architecture"
	Component    Kind = "component"
	Decisions    Kind = "decisions"
	Source       Kind = "source"
	Entity       Kind = "entity"
	Answer       Kind = "answer"
)

// What every wiki has, from its root.
const (
	IndexPath = "index.md"
	LogPath   = "log.md"
	RawFolder = "raw" // the copies of its sources
)

// Matter is a page's front matter.
type Matter struct {
	Kind        Kind   `yaml:"tome_wiki"`
	Title       string `yaml:"title"`
	Description string `yaml:"description,omitempty"`
	// Subject tells pages of one kind apart, whatever their files are called.
	Subject string `yaml:"subject,omitempty"`
	MadeBy  string `yaml:"made_by,omitempty"`
	// RestsOn maps keys such as "file:cart.go" to digests.
	RestsOn map[string]string `yaml:"rests_on,omitempty"`
	// Entries has the key of each item on the page of decisions, in order.
	Entries []string `yaml:"entries,omitempty"`
	// Inputs is a digest of all that the page was made from.
	Inputs string `yaml:"inputs,omitempty"`
}

// A Page is a Markdown file of a wiki.
type Page struct {
	Matter
	Body string
	// Edited says that the text is not as [Encode] left it.
	Edited bool

	linesBefore int // taken by front matter
}

const (
	fence = "---\n"
	// The seal is the last line of the front matter, and a digest of all else.
	sealKey = "seal: sha256-"
)

// Digest returns a short digest of some texts. Line ends do not count.
func Digest(texts ...string) string { return SourceDigest([]byte(strings.Join(texts, "\x00"))) }

// Encode returns a page's text, sealed so that an edit shows.
func Encode(m Matter, body string) ([]byte, error) {
	// A refresh redacts a page, and would take the bare digest of "component:auth" for a password.
	m.RestsOn = maps.Clone(m.RestsOn)
	for key, digest := range m.RestsOn {
		m.RestsOn[key] = "(" + digest + ")"
	}
	var head bytes.Buffer
	encoder := yaml.NewEncoder(&head)
	encoder.SetIndent(2)
	if err := encoder.Encode(m); err != nil {
		return nil, err
	}
	return []byte(fence + head.String() + sealKey + Digest(head.String(), body) + "\n" + fence + body), nil
}

// Parse reads text with "\n" line ends. Any text is a page, if only a person's.
func Parse(text []byte) Page {
	rest, opened := strings.CutPrefix(string(text), fence)
	head, body, closed := strings.Cut(rest, "\n"+fence)
	if !opened || !closed {
		return Page{Body: string(text), Edited: true}
	}
	p := Page{Body: body, linesBefore: strings.Count(head, "\n") + 3}
	if yamltext.Unmarshal([]byte(head), &p.Matter) != nil {
		p.Matter = Matter{}
	}
	for key, digest := range p.RestsOn {
		p.RestsOn[key] = strings.Trim(digest, "()")
	}
	sealed, seal, _ := strings.Cut(head, "\n"+sealKey)
	p.Edited = seal != Digest(sealed+"\n", body)
	return p
}

// Recognize returns the page that a text is, if the wiki wrote it. It is cheap
// for any other text.
func Recognize(text []byte) (Page, bool) {
	if !bytes.HasPrefix(text, []byte(fence)) || !bytes.Contains(text, []byte("\ntome_wiki:")) {
		return Page{}, false
	}
	p := Parse(text)
	return p, p.Kind != ""
}
