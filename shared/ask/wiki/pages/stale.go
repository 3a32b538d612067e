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
	view     *decision.View
	code     func() (wikipage.Code, error)
	held     func() ([]client.Memory, error)
	memories wikipage.Memories
	blobOf   code.BlobFinder
}

// GroundsIn returns the grounds in a view. It reads nothing until they are asked.
func (s *Service) GroundsIn(ctx context.Context, v *decision.View) *Grounds {
	return &Grounds{
		view: v, blobOf: v.BlobFinder(), memories: memoriesIn(v),
		held: sync.OnceValues(func() ([]client.Memory, error) { return heldIn(v) }),
		code: sync.OnceValues(func() (wikipage.Code, error) {
			o, guides, err := s.guidesIn(ctx, v.Snapshot)
			return wikipage.NewCode(o, guides), err
		}),
	}
}

func memoriesIn(v *decision.View) wikipage.Memories {
	return wikipage.Memories{Find: v.Find, Ended: sync.OnceValues(func() ([]string, error) { return endedIn(v.Snapshot) })}
}

// Changed names what makes the page at a path stale.
func (g *Grounds) Changed(name string, page *manifest.Page) ([]string, error) {
	root := manifest.WikiRoot(g.view.Manifest.Files, name)
	return wikipage.Changed(page.Grounds(), func(key, was string) (string, error) {
		switch kind, name, _ := strings.Cut(key, ":"); {
		case key == wikipage.DecisionsKey:
			held, err := g.held()
			return wikipage.ListedDigest(page.Grounds(), was, wikipage.Decided(held)), err
		case kind+":" == wikipage.ApplyingPrefix:
			held, err := g.held()
			code, codeErr := g.code()
			return wikipage.ListedDigest(page.Grounds(), was, code.Applying(name, held)), cmp.Or(err, codeErr)
		case kind+":" == wikipage.MemoryPrefix:
			return g.memories.Digest(key, was)
		case key == wikipage.ProjectKey, kind+":" == wikipage.ComponentPrefix:
			code, err := g.code()
			return code.Digests[key], err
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

// heldIn returns the decisions that hold, and the lessons that files have.
func heldIn(v *decision.View) (held []client.Memory, _ error) {
	for key, err := range v.Index.Backward(decision.Keys) {
		if err != nil {
			return nil, err
		}
		m, err := v.Active(decision.IDIn(key))
		if err != nil {
			return nil, err
		} else if m == nil || m.Type != client.Decision && (m.Type != client.Lesson || !m.InFiles && !decision.FromFile(m.ID)) {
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
