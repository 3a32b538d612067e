// Package tickets reads the labelled support tickets, and adds their help centres to an installation.
package tickets

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/localrun/eval/chats"
	"github.com/tome/tome/localrun/eval/corpora"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/text/doctext"
)

// ErrNoClones means that a help centre's articles cannot be read.
var ErrNoClones = errors.New("clone the repositories in testdata/eval/support/helpcentres.jsonl, and name their folder with -repos (EVAL_REPOS)")

// A Ticket is what a customer wrote to a help centre, and the sections that answer it.
type Ticket struct {
	ID      string `json:"id"`
	Centre  string `json:"centre"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	Kind    string `json:"kind"` // answerable, not_covered, needs_staff, security or already_tried
	Answers []struct {
		Path     string   `json:"path"`
		Headings []string `json:"headings"` // as in the source; "" is the text before the first subheading
	} `json:"answers"`
}

// AnsweredBy reports whether a section, named by its first passage, is one of the ticket's answers.
func (t Ticket) AnsweredBy(s client.Source) bool {
	headings := strings.Split(s.Heading, " > ")
	opens := s.Heading == "" || len(headings) == 1 && strings.HasSuffix(s.ID, "#1")
	for _, a := range t.Answers {
		if a.Path == s.Path && slices.ContainsFunc(a.Headings, func(h string) bool {
			return h == "" && opens || h != "" && letters(h) == letters(headings[len(headings)-1])
		}) {
			return true
		}
	}
	return false
}

func letters(heading string) string {
	return strings.Join(strings.FieldsFunc(doctext.PlainHeading(".md", heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}

// A centre has its articles in a public repository, or holds them itself.
type centre struct {
	ID       string            `json:"id"`
	Corpus   string            `json:"corpus"` // "owner/name@commit"
	Paths    []string          `json:"paths"`
	Articles map[string]string `json:"articles"`
}

// Load reads a file of tickets, and makes a project of each help centre that they name. clones is as [chats.Clone] takes it.
func Load(ctx context.Context, a *app.App, path, clones string) ([]Ticket, map[string]memory.Place, error) {
	all, err := corpora.ReadRows[Ticket](path)
	if err != nil {
		return nil, nil, err
	}
	places := map[string]memory.Place{}
	for _, file := range []string{"helpcentres.jsonl", "smallcentres.jsonl"} {
		centres, err := corpora.ReadRows[centre](filepath.Join(filepath.Dir(path), file))
		if err != nil {
			return nil, nil, err
		}
		for _, c := range centres {
			if !slices.ContainsFunc(all, func(t Ticket) bool { return t.Centre == c.ID }) {
				continue
			} else if places[c.ID], err = c.add(ctx, a, clones); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", c.ID, err)
			}
		}
	}
	return all, places, nil
}

func (c centre) add(ctx context.Context, a *app.App, clones string) (at memory.Place, err error) {
	articles, err := c.read(ctx, clones)
	if err != nil {
		return at, err
	}
	if at.Project, err = a.Projects.Save(ctx, c.ID, func(*project.Project) error { return nil }); err != nil {
		return at, err
	}
	for _, name := range slices.Sorted(maps.Keys(articles)) {
		if _, err := a.Documents.AddFile(ctx, at, client.AddDocumentRequest{Name: name, Content: []byte(articles[name])}); err != nil {
			return at, err
		}
		if d, err := a.Documents.Finish(ctx, at.Project, name, nil); err != nil {
			return at, err
		} else if d.State != client.DocumentReady {
			return at, fmt.Errorf("%s: %s", name, d.Error)
		}
	}
	return at, nil
}

func (c centre) read(ctx context.Context, clones string) (map[string]string, error) {
	if c.Corpus == "" {
		return c.Articles, nil
	} else if clones == "" {
		return nil, ErrNoClones
	}
	repo, commit, _ := strings.Cut(c.Corpus, "@")
	articles := map[string]string{}
	for _, path := range c.Paths {
		text, err := exec.CommandContext(ctx, "git", "-C", chats.Clone(clones, repo), "cat-file", "blob", commit+":"+path).Output()
		if err != nil {
			return nil, fmt.Errorf("read %s of %s from %s: %w", path, c.Corpus, chats.Clone(clones, repo), err)
		}
		articles[path] = string(text)
	}
	return articles, nil
}
