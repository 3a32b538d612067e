package refresh

import "context"

// noteCommitted tells the knowledge base of the paths that a commit adds, so that a
// document which was read before its file was committed goes stale with that file.
func (r *Refresher) noteCommitted(ctx context.Context, t Target, before, d *draft) error {
	if d.head.Dirty || d.head.Commit == "" {
		return nil
	}
	added := map[string]bool{}
	note := func(path string) {
		_, indexed := before.Find(path)
		_, skipped := before.Skip(path)
		if before.head.Name != d.head.Name || !indexed && !skipped {
			added[path] = true
		}
	}
	for i, f := range d.Files {
		if before.head.Name != d.head.Name || i >= len(before.Files) || before.Files[i].Path != f.Path { // most are where they were
			note(f.Path)
		}
	}
	for _, s := range d.Skipped {
		note(s.Path)
	}
	if len(added) == 0 {
		return nil
	}
	return r.Documents.NoteCommitted(ctx, t.Project, t.Branch, d.head.Commit, added)
}
