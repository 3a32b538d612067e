package enrich

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

const fileInstructions = `You describe one file of a code repository to an engineer who is new to it, from its outline.
Reply with JSON: {"purpose": "...", "conventions": ["..."]}.
purpose is one specific sentence that says what the file is responsible for. Do not repeat its path or language.
conventions are up to three short rules that someone who edits this file should follow, and that the outline really shows. Leave it empty rather than guess.`

// outlineBytes bounds the symbols and excerpts that one prompt shows.
const outlineBytes = 6000

// outlineOf is a file as the model is shown it.
type outlineOf struct {
	Path     string   `json:"path"`
	Language string   `json:"language"`
	Comment  string   `json:"comment,omitempty"`
	Imports  []string `json:"imports,omitempty"`
	Symbols  []string `json:"symbols,omitempty"`
	Excerpts []string `json:"excerpts,omitempty"`

	names []string
}

func show(path string, card manifest.Card) outlineOf {
	o := outlineOf{
		Path: path, Language: string(card.Language), Comment: cmp.Or(card.About, card.Purpose),
		Imports: card.Imports[:min(30, len(card.Imports))],
	}
	room := outlineBytes
	add := func(to *[]string, text string) bool {
		if text == "" || len(text) > room {
			return false
		}
		*to, room = append(*to, text), room-len(text)
		return true
	}
	// What the file offers to others goes in before its private parts.
	for _, exported := range []bool{true, false} {
		for _, sym := range card.Symbols {
			line := strings.TrimSuffix(cmp.Or(sym.Signature, sym.Name)+" — "+sym.Doc, " — ")
			if sym.Exported == exported && sym.Kind != outline.Field && add(&o.Symbols, line) {
				o.names = append(o.names, sym.Name)
			}
		}
	}
	for _, excerpt := range card.Excerpts {
		add(&o.Excerpts, excerpt)
	}
	return o
}

// embeddingText leaves the path out, so that a vector survives a rename.
func (o outlineOf) embeddingText(purpose string) string {
	return strings.Join(slices.Concat([]string{purpose, o.Comment}, o.names), "\n")
}

type fileReply struct {
	Purpose     string   `json:"purpose"`
	Conventions []string `json:"conventions"`
}

func askOfFile(ctx context.Context, s *model.Session, o outlineOf) (fileReply, error) {
	prompt := model.Prompt{Role: model.Extraction, Instructions: fileInstructions, MaxTokens: 300}
	return model.Ask(ctx, s, prompt, o, func(r *fileReply) error {
		r.Conventions = slices.DeleteFunc(r.Conventions, func(c string) bool { return strings.TrimSpace(c) == "" })
		r.Conventions = r.Conventions[:min(3, len(r.Conventions))]
		err := tidy("purpose", &r.Purpose, 300)
		for i := range r.Conventions {
			err = errors.Join(err, tidy("a convention", &r.Conventions[i], 200))
		}
		return err
	})
}

// tidy puts text on one line, redacted, and checks its length.
func tidy(what string, text *string, most int) error {
	*text = redact.String(prose.OneLine(*text))
	if n := utf8.RuneCountInString(*text); n == 0 || n > most {
		return fmt.Errorf("%s must have 1 to %d characters", what, most)
	}
	return model.CheckProse(*text)
}
