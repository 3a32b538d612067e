// Package memoryfile is the format of the memories that a team shares through git.
//
// Each is one Markdown file in [Folder], and so is each later word on one: a retirement, a
// confirmation or a withdrawal. Tome never edits a file and keeps no index of them, so branches
// merge with no conflict. [Read] takes a file's content, [File.Encode] gives it back, and
// [Resolve] works out what a set of files says, whatever order they arrived in.
package memoryfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"path"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
)

// Folder holds the files, from the repository's root.
const Folder = ".tome/memory"

// The types of file that speak of another's memory. Every other has the type of its own.
const (
	Retirement   = "retirement"
	Confirmation = "confirmation"
	Withdrawal   = "withdrawal"
)

// A File is what one file says. A link is an id or, in a file that a person wrote, another's name.
type File struct {
	ID        string    `yaml:"id" json:"id,omitempty"`
	Type      string    `yaml:"type" json:"type,omitempty"`
	Author    string    `yaml:"author,omitempty" json:"author,omitempty"`
	ByAgent   bool      `yaml:"by_agent,omitempty" json:"by_agent,omitempty"`
	Date      time.Time `yaml:"date,omitempty" json:"date,omitzero"`
	Until     time.Time `yaml:"until,omitempty" json:"until,omitzero"`
	Subject   string    `yaml:"subject,omitempty" json:"subject,omitempty"`
	Component string    `yaml:"component,omitempty" json:"component,omitempty"`

	Confirms  string   `yaml:"confirms,omitempty" json:"confirms,omitempty"`
	Withdraws string   `yaml:"withdraws,omitempty" json:"withdraws,omitempty"`
	Retires   []string `yaml:"retires,flow,omitempty" json:"retires,omitempty"`

	// The rest is said of the file's own memory, or of the one that it confirms.
	Anchors    []Anchor `yaml:"anchors,omitempty" json:"anchors,omitempty"`
	Supersedes []string `yaml:"supersedes,flow,omitempty" json:"supersedes,omitempty"`
	Amends     []string `yaml:"amends,flow,omitempty" json:"amends,omitempty"`
	Conflicts  []string `yaml:"conflicts_with,flow,omitempty" json:"conflicts_with,omitempty"`
	Beside     []string `yaml:"beside,flow,omitempty" json:"beside,omitempty"`   // both hold, and that is no conflict
	Despite    []string `yaml:"despite,flow,omitempty" json:"despite,omitempty"` // the files whose ending of it is undone

	Text string `yaml:"-" json:"text,omitempty"` // the memory's, or else a reason

	Retired bool   `yaml:"-" json:"retired,omitempty"` // a person has given it a status that says so
	Problem string `yaml:"-" json:"problem,omitempty"` // with no Type, nothing of the file could be used
}

// An Anchor is code that a memory is about.
type Anchor struct {
	Path   string `json:"path"`
	Symbol string `json:"symbol,omitempty"`
	Hash   string `json:"hash,omitempty"` // of the symbol, when the memory last held for it
}

// MarshalYAML spells an anchor as PATH#SYMBOL @HASH.
func (a Anchor) MarshalYAML() (any, error) {
	return prose.Join(" @", prose.Join("#", a.Path, a.Symbol), a.Hash), nil
}

// IsMemory reports whether the file holds a memory of its own.
func (f *File) IsMemory() bool {
	t := client.MemoryType(f.Type)
	return t == client.Decision || t == client.Preference || t == client.Lesson
}

// Encode returns the file's content.
func (f *File) Encode() []byte {
	out := bytes.NewBufferString(fence + "\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	_ = encoder.Encode(f) // it holds nothing that can fail
	out.WriteString(prose.Join("\n\n", fence, quote(f.Text)) + "\n")
	return out.Bytes()
}

// Digest is the same for files that say the same, however they are laid out.
func (f *File) Digest() string { return NewID(string(f.Encode()))[1:] }

// Path returns where Tome puts the file. It holds none of the memory's words, which git would
// keep in its history of names. The digest keeps two branches from adding one name with two contents.
func (f *File) Path() string {
	return Folder + "/" + f.Date.Format(time.DateOnly) + "-" + f.ID + "-" + f.Digest()[:4] + ".md"
}

// NewID returns the id that some facts give: "s" and 60 bits of their digest.
func NewID(facts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(facts, "\x00")))
	return "s" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:12])
}

var (
	ownID    = lazy.Regexp(`^s[a-z2-7]{12}$`)
	statedID = lazy.Regexp(`^r[0-9a-f]{8}$`)
)

// IsID reports whether a text has the form of a file's id.
func IsID(text string) bool { return strings.HasPrefix(text, "s") && ownID().MatchString(text) }

// IsPath reports whether the file at a slash-separated path is read as a shared memory.
func IsPath(file string) bool {
	if !strings.HasPrefix(file, Folder+"/") {
		return false
	}
	extension := strings.ToLower(path.Ext(file))
	return (extension == ".md" || extension == ".markdown") && nameOf(file) != "readme"
}

// nameOf returns the name by which a person may link to a file.
func nameOf(file string) string {
	name := strings.ToLower(path.Base(file))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".md"), ".markdown")
}

// Wording is the same for texts that differ in case, spacing, code marks and full stop.
func Wording(text string) string {
	return strings.ToLower(strings.TrimRight(prose.OneLine(strings.ReplaceAll(text, "`", "")), ".!。"))
}

// relink returns a copy of the file with each link replaced, and without those that are replaced by "".
func (f File) relink(replace func(string) string) *File {
	for _, links := range []*[]string{&f.Retires, &f.Supersedes, &f.Amends, &f.Conflicts, &f.Beside, &f.Despite} {
		*links = lists.Without(lists.With(nil, lists.Map(*links, replace)...), "")
	}
	for _, link := range []*string{&f.Confirms, &f.Withdraws} {
		if *link != "" {
			*link = replace(*link)
		}
	}
	return &f
}
