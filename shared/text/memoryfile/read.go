package memoryfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/when"
	"github.com/tome/tome/shared/text/yamltext"
)

const fence = "---"

// Bounds on one file.
const (
	maxBytes = 64 << 10
	maxItems = 100 // of a list
	maxValue = 500 // bytes
)

var (
	frontMatter  = lazy.Regexp(`(?s)^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)`)
	mergeMarkers = lazy.Regexp(`(?ms)^<{7} .*^>{7} `)
	title        = lazy.Regexp(`^#{1,6}[ \t]+(.*?)[ \t#]*(?:\n|$)`)
	lineNumbers  = lazy.Regexp(`:\d+(?:-\d+)?$`)
	hashed       = lazy.Regexp(`^(.*) @([0-9a-f]{16})$`)
)

// Read returns what a file says. The text is UTF-8 with "\n" line ends. One with no front
// matter is a decision. If it cannot be understood, all that it has is a Problem.
func Read(content []byte) *File {
	f := &File{}
	if err := f.read(strings.TrimSpace(string(content))); err != nil {
		return &File{Problem: "it is not used: " + prose.Clip(prose.OneLine(err.Error()), maxValue)}
	}
	return f
}

func (f *File) read(text string) error {
	front := frontMatter().FindStringSubmatch(text)
	switch {
	case len(text) > maxBytes:
		return fmt.Errorf("a file has at most %d KiB", maxBytes>>10)
	case mergeMarkers().MatchString(text):
		return errors.New("it has the markers of a merge conflict")
	case front == nil && strings.HasPrefix(text, fence):
		return errors.New("its front matter has no closing ---")
	case front != nil:
		if err := f.readFields(front[1]); err != nil {
			return err
		}
		text = strings.TrimSpace(text[len(front[0]):])
	}
	if heading := title().FindStringSubmatch(text); heading != nil { // it takes the place of a title field
		f.Text, text = heading[1], strings.TrimSpace(text[len(heading[0]):])
	}
	if f.Text = prose.Join(": ", f.Text, unquote(text)); len(f.Text) > client.MaxMemoryBytes {
		return fmt.Errorf("a memory has at most %d bytes, and this has %d; keep to one decision", client.MaxMemoryBytes, len(f.Text))
	}
	return f.settleType()
}

// settleType gives the file the type that its fields imply, and checks that it has what that type needs.
func (f *File) settleType() error {
	if f.Type == Retirement { // "supersedes" is the word that the other files use
		f.Retires, f.Supersedes = lists.With(f.Retires, f.Supersedes...), nil
	}
	switch {
	case f.Withdraws != "":
		f.Type = Withdrawal
	case f.Confirms != "":
		f.Type = Confirmation
	case f.Retires != nil && !f.IsMemory():
		f.Type = Retirement
	case f.Type == "":
		f.Type = string(client.Decision)
	case f.Type == Retirement || f.Type == Confirmation || f.Type == Withdrawal:
		return fmt.Errorf("a %s names a memory under retires, confirms or withdraws", f.Type)
	case !f.IsMemory():
		return fmt.Errorf("the type %.40q is not shared; the types are decision, preference, lesson and retirement", f.Type)
	}
	if f.IsMemory() && f.Text == "" {
		return errors.New("it has no text")
	}
	return nil
}

func (f *File) readFields(front string) error {
	var fields map[string]yaml.Node
	if err := yamltext.Unmarshal([]byte(front), &fields); err != nil {
		return fmt.Errorf("its front matter is not YAML fields: %w", err)
	}
	var unknown []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		values, err := valuesOf(fields[key])
		name, known := strings.ReplaceAll(strings.ToLower(key), "-", "_"), true
		if len(values) == 1 && fields[key].Kind == yaml.ScalarNode && strings.HasPrefix(name, "anchor") {
			values = strings.Split(values[0], ", ")
		}
		if err == nil && len(values) > 0 {
			known, err = f.set(name, values)
		}
		if err != nil {
			return fmt.Errorf("%.40s: %w", key, err)
		} else if !known {
			unknown = append(unknown, prose.Clip(key, 40))
		}
	}
	if unknown != nil {
		f.Problem = "these fields are not known, and are passed over: " + prose.Sample(unknown, 5)
	}
	return nil
}

// valuesOf returns a field's one value, or its list of them.
func valuesOf(field yaml.Node) (values []string, _ error) {
	items := []*yaml.Node{&field}
	if field.Kind == yaml.SequenceNode {
		items = field.Content
	}
	for _, item := range items {
		if item.Kind != yaml.ScalarNode || len(item.Value) > maxValue || len(items) > maxItems {
			return nil, fmt.Errorf("give a value of at most %d bytes, or a list of at most %d", maxValue, maxItems)
		} else if value := strings.TrimSpace(item.Value); value != "" && item.Tag != "!!null" {
			values = append(values, value)
		}
	}
	return values, nil
}

func (f *File) set(key string, values []string) (known bool, err error) {
	value := prose.OneLine(strings.Join(values, ", "))
	links := lists.Map(strings.Split(value, ","), func(link string) string { return nameOf(strings.TrimSpace(link)) })
	if list := map[string]*[]string{
		"retires": &f.Retires, "supersedes": &f.Supersedes, "amends": &f.Amends, "conflicts_with": &f.Conflicts, "beside": &f.Beside, "despite": &f.Despite,
	}[key]; list != nil {
		*list = links
		return true, nil
	}
	switch key {
	case "id":
		f.ID = links[0]
	case "confirms":
		f.Confirms = links[0]
	case "withdraws":
		f.Withdraws = links[0]
	case "type":
		f.Type = strings.ToLower(value)
	case "author":
		f.Author = value
	case "by_agent":
		f.ByAgent = strings.EqualFold(value, "true") || strings.EqualFold(value, "yes")
	case "subject":
		f.Subject = value
	case "title": // it is often the decision, and the text only the reason
		f.Text = value
	case "component":
		f.Component = value
	case "status":
		f.Retired = !slices.Contains([]string{"active", "accepted", "approved"}, strings.ToLower(value))
	case "date":
		f.Date, _, err = when.Parse(value)
	case "until":
		var hasClock bool
		if f.Until, hasClock, err = when.Parse(value); !hasClock { // a day holds to its end
			f.Until = f.Until.Add(24 * time.Hour)
		}
	case "anchors", "anchor":
		f.Anchors = lists.Map(values, readAnchor)
	default:
		return false, nil
	}
	return true, err
}

func readAnchor(text string) Anchor {
	var hash string
	if parts := hashed().FindStringSubmatch(text); parts != nil {
		text, hash = parts[1], parts[2]
	}
	a := client.ParseAnchor(lineNumbers().ReplaceAllString(text, ""))
	return Anchor{Path: cmp.Or(strings.TrimPrefix(path.Clean(a.Path), "/"), "."), Symbol: a.Symbol, Hash: hash}
}
