package refresh

import (
	"context"
	"maps"
	"slices"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/text/decisionfile"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

// Bounds on what a snapshot keeps of the changes before it.
const (
	maxMoves = 5000
	maxEdits = 5000
	// maxCompared is the most cards that are read to tell what changed. A larger
	// change gives renames by content or name, and no edits.
	maxCompared = 2000
)

// A fileVersion is a file on one side of a change.
type fileVersion struct {
	path, hash string
	card       index.Ref
	symbols    []outline.Symbol
}

// A change is how two snapshots differ. A file that was edited in place is on
// both sides.
type change struct{ old, fresh []fileVersion }

// follow gives a draft its past and its records, which continue those of the
// snapshot before it, if there is one.
func (r *Refresher) follow(ctx context.Context, d, before *draft, tree Tree) error {
	if before.head.Extractor != outline.Version {
		redactAgain(before.Manifest)
	}
	if err := r.history(ctx, d, before, tree); err != nil {
		return err
	}
	step := decisionfile.Step{Before: before.Records, Moved: map[string]string{}, Now: r.Now()}
	if before.head.Indexed() {
		c := compare(before.Manifest, d.Manifest)
		if len(c.old)+len(c.fresh) <= maxCompared {
			if err := r.readSymbols(ctx, before, c.old); err != nil {
				return err
			}
			if err := r.readSymbols(ctx, d, c.fresh); err != nil {
				return err
			}
		}
		commit := ""
		if step.At = step.Now; !tree.Dirty && len(d.Past.Commits) > 0 {
			commit, step.At = tree.Commit(), d.Past.Commits[0].Time
		}
		moves := c.moves(commit)
		for _, m := range moves {
			step.Moved[m.From] = m.To
		}
		d.Past.Moves = lists.Last(slices.Concat(before.Past.Moves, moves), maxMoves)
		d.Past.Edits = lists.Last(c.edits(before.Past.Edits, commit), maxEdits)
	}

	d.resolve(step)
	return nil
}

// resolve gives a draft the records that its files state.
func (d *draft) resolve(step decisionfile.Step) {
	var stating []decisionfile.File
	for i, detail := range d.Details {
		if detail.Stated != nil {
			stating = append(stating, decisionfile.File{Path: d.Files[i].Path, Reading: detail.Stated})
		}
	}
	d.Records = decisionfile.Resolve(stating, step)
}

func compare(before, after *manifest.Manifest) change {
	var c change
	at := func(m *manifest.Manifest, i int) fileVersion {
		return fileVersion{path: m.Files[i].Path, hash: m.Details[i].Hash, card: m.Files[i].Card}
	}
	for i, j := 0, 0; i < len(before.Files) || j < len(after.Files); {
		switch {
		case j == len(after.Files) || i < len(before.Files) && before.Files[i].Path < after.Files[j].Path:
			c.old, i = append(c.old, at(before, i)), i+1
		case i == len(before.Files) || before.Files[i].Path > after.Files[j].Path:
			c.fresh, j = append(c.fresh, at(after, j)), j+1
		default:
			if before.Details[i].Hash != after.Details[j].Hash {
				c.old, c.fresh = append(c.old, at(before, i)), append(c.fresh, at(after, j))
			}
			i, j = i+1, j+1
		}
	}
	return c
}

// readSymbols fills in the symbols of a snapshot's files. It does without a card
// that is damaged, since that may be why the snapshot is being replaced.
func (r *Refresher) readSymbols(ctx context.Context, from *draft, files []fileVersion) error {
	for i, f := range files {
		var card manifest.Card
		segment, err := r.Code.OpenSegment(ctx, from.head.Segments[f.card.Segment])
		if err == nil {
			card, err = manifest.ReadCard([]*index.Segment{segment}, index.Ref{Doc: f.card.Doc})
		}
		if err != nil && !memory.IsDamage(err) {
			return err
		}
		files[i].symbols = card.Symbols
	}
	return nil
}

// edits adds the symbol hashes that the change lost to the earlier ones, and takes
// out those that it brought back or moved to another file.
func (c change) edits(earlier []manifest.Edit, commit string) []manifest.Edit {
	type placed struct{ path, hash string }
	balance := map[placed]int{}
	tally := func(files []fileVersion, sign int) {
		for _, f := range files {
			for _, sym := range f.symbols {
				balance[placed{f.path, sym.Hash}] += sign
			}
		}
	}
	tally(c.old, -1)
	tally(c.fresh, 1)
	lost, gained := map[string]string{}, map[string]bool{}
	for p, n := range balance {
		if n < 0 {
			lost[p.hash] = max(lost[p.hash], p.path)
		} else if n > 0 {
			gained[p.hash] = true
		}
	}
	edits := slices.DeleteFunc(slices.Clone(earlier), func(e manifest.Edit) bool { return lost[e.Hash] != "" || gained[e.Hash] })
	for _, hash := range slices.Sorted(maps.Keys(lost)) {
		if !gained[hash] {
			edits = append(edits, manifest.Edit{Hash: hash, Path: lost[hash], Commit: commit})
		}
	}
	return edits
}
