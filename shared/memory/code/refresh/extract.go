package refresh

import (
	"context"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/filetext"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/ignore"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/outline"
)

// A draft is a snapshot that is not published. Its head has the generation that
// the refresh started from.
type draft struct {
	head code.Head
	*manifest.Manifest
	earlier  *manifest.Reader // a stored manifest that is much like it, or nil
	borrowed []ignore.Files   // the rules of other trees that it obeys
}

// An outcome is what became of some content: a card, or a reason to skip it.
type outcome struct {
	card   index.Ref
	detail manifest.Detail
	skip   string
	hash   string // what a skip holds for; see [manifest.Skip]
	target string // of a skip that is a link
}

// A verdict is what becomes of an entry: it keeps the card of one of the base's files,
// or it has noFile and an outcome.
type verdict struct {
	file int
	*outcome
}

const noFile = -1

// unreadHash stands for the hash of an entry that was skipped for its name or
// its kind, so that the skip is not taken for a verdict on its content.
const unreadHash = "-"

// extract makes the draft of a tree. It reads only the blobs whose content has
// no card yet.
func (r *Refresher) extract(ctx context.Context, t Target, head code.Head, tree Tree, progress *extractProgress) (*draft, error) {
	known, err := r.gather(ctx, t, head, progress.Done)
	if err != nil {
		return nil, err
	}
	entries, verdicts, err := known.list(ctx, tree.Tree)
	if err != nil {
		return nil, err
	}

	wanted := map[string]*outcome{} // by card key
	keys := map[string]string{}     // of the unread, by path
	var unread []source.Entry
	for i, e := range entries {
		if v := &verdicts[i]; v.file == noFile && v.outcome == nil {
			key := manifest.CardKey(e.Path, e.Hash)
			if wanted[key] == nil {
				wanted[key], keys[e.Path], unread = &outcome{detail: manifest.Detail{Hash: e.Hash}}, key, append(unread, e)
			}
			v.outcome = wanted[key]
		}
	}
	if len(wanted) > 0 {
		if err := known.reuse(ctx, wanted); err != nil {
			return nil, err
		}
	}
	unread = slices.DeleteFunc(unread, func(e source.Entry) bool { return wanted[keys[e.Path]] == nil })
	w := writer{Refresher: r, project: t.Project, known: known, keys: keys, outcomes: wanted, progress: progress}
	if err := w.write(ctx, tree, unread); err != nil {
		return nil, err
	}

	d := &draft{Manifest: assemble(entries, verdicts, known.base.Manifest), earlier: known.base.earlier, borrowed: known.borrowed}
	d.Retired = known.retire(d.Files, r.Now(), r.Lifetimes.Card)
	d.head = code.Head{
		Name: t.Head, Generation: head.Generation, Branch: t.Branch,
		Commit: tree.Commit(), Tree: tree.ID, Dirty: tree.Dirty, Extractor: outline.Version,
		Segments: known.refs, Files: len(d.Files), Extracted: min(progress.Cards, len(d.Files)),
	}
	d.Rules, d.head.Rules = known.rules, known.rules.Digest()
	d.head.Borrowed = digestOf(known.borrowed, d.head.Rules)
	d.head.Unpurged = head.Unpurged || head.Indexed() && d.head.Rules != "" && d.head.Rules != head.Rules
	if replaced, err := r.replacesForgotten(ctx, t, known.base, d); err != nil {
		return nil, err
	} else if replaced || dropsShared(known.before, d) {
		d.head.Unpurged = true
	}
	if err := r.tieDocuments(ctx, t, head, tree, entries); err != nil {
		return nil, err
	}
	if err := r.noteCommitted(ctx, t, known.before, d); err != nil {
		return nil, err
	}
	return d, r.follow(ctx, d, known.before, tree)
}

func assemble(entries []source.Entry, verdicts []verdict, base *manifest.Manifest) *manifest.Manifest {
	m := &manifest.Manifest{
		Files:   make([]manifest.File, 0, len(entries)),
		Details: make([]manifest.Detail, 0, len(entries)),
	}
	for i, e := range entries {
		v, f := verdicts[i], manifest.File{Path: e.Path, Uncommitted: e.Uncommitted}
		var detail *manifest.Detail
		switch {
		case v.file != noFile:
			f.Card, f.Role, detail = base.Files[v.file].Card, base.Files[v.file].Role, &base.Details[v.file]
		case v.skip != "":
			m.Skipped = append(m.Skipped, manifest.Skip{Path: filetext.Printable(e.Path), Hash: v.hash, Reason: v.skip, Target: v.target})
			continue
		default:
			f.Card, detail = v.card, &v.detail
		}
		if detail.Shared() != nil {
			f.Role = outline.Memory
		} else if v.file == noFile || f.Role == outline.Wiki { // the one role that other files can give
			f.Role = outline.Classify(e.Path, detail.Brief)
		}
		f.Lines = detail.Brief.Lines
		m.Files, m.Details = append(m.Files, f), append(m.Details, *detail)
		if facts := detail.Facts; facts != nil && facts.Problem != "" && f.Role == outline.Config {
			m.Warnings = append(m.Warnings, manifest.Skip{Path: e.Path, Reason: facts.Problem})
		}
	}
	markCopies(m.Files)
	dropDeadLinks(m)
	slices.SortFunc(m.Skipped, func(a, b manifest.Skip) int { return strings.Compare(a.Path, b.Path) })
	return m
}

// dropsShared reports whether a shared memory's file is gone or edited. That may be to forget its
// words, so its card must not be kept for a revert.
func dropsShared(before, d *draft) bool {
	for i, f := range before.Files {
		if f.Role == outline.Memory {
			if at, kept := d.Find(f.Path); !kept || d.Details[at].Hash != before.Details[i].Hash {
				return true
			}
		}
	}
	return false
}
