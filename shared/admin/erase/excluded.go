package erase

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/packtext"
)

// DropExcluded removes what was drawn from excluded files and is kept outside the
// snapshots: a model's notes, documents, the text of packs, and copies of what they state.
func (s *Service) DropExcluded(ctx context.Context, p project.Project, excluded code.Excluded) error {
	if err := s.Code.DropNotes(ctx, p, excluded.Kept); err != nil {
		return err
	}
	if err := s.dropStated(ctx, p, excluded.Records); err != nil {
		return err
	}
	if err := s.Documents.DropExcluded(ctx, p, excluded.Paths); err != nil {
		return err
	}
	if _, err := record.Purge(ctx, s.DB, p.ID); err != nil { // no reader sees what has expired, so none of this has changed it
		return err
	}
	_, err := s.Packs.Blank(ctx, p, func(pack client.StoredPack) bool {
		stated := slices.ContainsFunc(pack.MemoryIDs, func(id string) bool { return excluded.Records[id] })
		return stated || slices.ContainsFunc(packtext.Paths(pack.Text), excluded.Paths.Has)
	})
	return err
}

// statedCopy matches a memory from a file as an event or a run holds it, up to its text.
var statedCopy = sync.OnceValue(func() *regexp.Regexp {
	const text = `"(?:[^"\\]|\\.)*"`
	return regexp.MustCompile(`"id":"(r[0-9a-f]{8}|s[a-z2-7]{12})"(,"type":"\w*")?(?:,"subject":` + text + `)?,"text":` + text)
})

// dropStated blanks some memories from files in the events and runs that hold them, and
// takes their words from the memories that superseded them.
func (s *Service) dropStated(ctx context.Context, p project.Project, ids map[string]bool) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := s.rewriteCopies(ctx, p, func(value []byte) []byte {
		return statedCopy().ReplaceAllFunc(value, func(copied []byte) []byte {
			if id := statedCopy().FindSubmatch(copied)[1]; !ids[string(id)] {
				return copied
			}
			return statedCopy().ReplaceAll(copied, []byte(`"id":"$1"$2,"text":""`))
		})
	})
	if err != nil {
		return err
	}
	return s.Decisions.DropStated(ctx, p, ids)
}
