package pages

import (
	"cmp"
	"context"
	"path"
	"strings"
	"sync"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/text/wikipage"
)

// Grounds is what the pages of a wiki rest on, as it is in a view. It answers as
// `wiki lint` would, without a checkout, and reads only what a page names.
type Grounds struct {
	view      *decision.View
	code      func() (codeDigests, error)
	decisions func() ([]client.Memory, error)
	blobOf    code.BlobFinder
}

// codeDigests are those of the project and its components, without and with a
// model's notes. A wiki is built without them, but an earlier version's may have them.
type codeDigests struct{ keyless, noted map[string]string }

// GroundsIn returns the grounds in a view. It reads nothing until they are asked.
func (s *Service) GroundsIn(ctx context.Context, v *decision.View) *Grounds {
	code := func() (codeDigests, error) {
		o, err := s.Code.KeylessOverview(ctx, v.Head) // to compare with, so it may have expired
		if err != nil {
			return codeDigests{}, err
		}
		files, err := v.ListedFiles()
		keyless := wikipage.NewCode(o, files).Digests
		v.Notes.Project.Apply(&o)
		return codeDigests{keyless: keyless, noted: wikipage.NewCode(o, files).Digests}, err
	}
	decisions := func() ([]client.Memory, error) { return decisionsIn(v) }
	return &Grounds{view: v, code: sync.OnceValues(code), decisions: sync.OnceValues(decisions), blobOf: v.BlobFinder()}
}

// Changed names what makes the page at a path stale.
func (g *Grounds) Changed(name string, page *manifest.Page) ([]string, error) {
	root := manifest.WikiRoot(g.view.Manifest.Files, name)
	return wikipage.Changed(page.Grounds(), func(key, was string) (string, error) {
		switch kind, name, _ := strings.Cut(key, ":"); {
		case key == wikipage.DecisionsKey:
			held, err := g.decisions()
			return wikipage.DecisionsDigest(page.Grounds(), was, held), err
		case kind+":" == wikipage.MemoryPrefix:
			return wikipage.Finder(g.view.Find).Digest(key, was)
		case key == wikipage.ProjectKey, kind+":" == wikipage.ComponentPrefix:
			code, err := g.code()
			if code.keyless[key] == was {
				return was, err
			}
			return code.noted[key], err
		case kind+":" == wikipage.OriginalPrefix:
			return g.original(name, root, was, page)
		default:
			return g.digest(kind+":", name, root, was)
		}
	})
}

// original returns was unless the file that a source was copied from has changed, under
// its own name or another. The copy outlives one that is gone.
func (g *Grounds) original(name, root, was string, page *manifest.Page) (string, error) {
	hash, err := g.blobOf(name)
	if err != nil {
		return was, err
	}
	file, ok := g.view.Manifest.Find(name)
	if hash == "" {
		file, _, err = g.view.WhereIs(name, "")
		ok = err == nil && file >= 0
	}
	if ok {
		card, err := g.view.Card(file)
		if card.Digest == "" || wikipage.SameSource(was, card.Digest) {
			return was, err
		}
		return card.Digest, err
	}
	if hash == "" || wikipage.BlobDigests(was).Has(hash) {
		return was, err
	}
	// A page that records no blobs has a copy that is the same blob.
	for key, digest := range page.RestsOn {
		if raw, ok := strings.CutPrefix(key, wikipage.SourcePrefix); ok && digest == was {
			if copied, err := g.blobOf(path.Join(root, raw)); copied == hash || err != nil {
				return was, err
			}
		}
	}
	return hash, nil
}

// digest returns that of one file, or was if the snapshot cannot tell:
// a copy may be a PDF, or may have been kept out of the repository.
func (g *Grounds) digest(prefix, name, root, was string) (string, error) {
	v := g.view
	switch prefix {
	case wikipage.FilePrefix:
		details, err := v.Details()
		if file, ok := v.Manifest.Find(name); ok && err == nil {
			return wikipage.FileDigest(details[file].Hash), nil
		}
		return "", err
	case wikipage.SourcePrefix, wikipage.PagePrefix:
		name = path.Join(root, name)
	}
	file, ok := v.Manifest.Find(name)
	if !ok {
		return was, nil
	}
	card, err := v.Card(file)
	if prefix != wikipage.PagePrefix {
		return cmp.Or(card.Digest, was), err
	}
	if card.Page == nil {
		return was, err
	}
	return wikipage.Digest(card.Page.Body), err
}

func decisionsIn(v *decision.View) (held []client.Memory, _ error) {
	for key, err := range v.Index.Backward(decision.Keys) {
		if err != nil {
			return nil, err
		}
		m, err := v.Active(decision.IDIn(key))
		if err != nil {
			return nil, err
		} else if m == nil || m.Type != client.Decision {
			continue
		}
		shown, err := v.Present(m)
		if err != nil {
			return nil, err
		}
		held = append(held, shown)
	}
	return held, nil
}
