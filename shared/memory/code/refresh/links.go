package refresh

import (
	"context"
	"path"

	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/code/overview"
	"github.com/tome/tome/shared/platform/source"
)

const maxLinkBytes = 4096

// readLinks gives each README that is a symlink the path that its blob names. Nothing at that path is opened.
func readLinks(ctx context.Context, tree source.Tree, entries []source.Entry, verdicts []verdict) error {
	var links []source.Entry
	outcomes := map[string]*outcome{}
	for i, e := range entries {
		if e.Kind == source.Symlink && overview.IsReadme(e.Path) {
			links, outcomes[e.Path] = append(links, e), verdicts[i].outcome
		}
	}
	if len(links) == 0 {
		return nil
	}
	return tree.Read(ctx, links, maxLinkBytes, func(b source.Blob) error {
		if target := string(b.Data); b.Err == nil && !path.IsAbs(target) {
			outcomes[b.Path].target = path.Join(path.Dir(b.Path), target)
		}
		return nil
	})
}

// dropDeadLinks forgets the targets that are none of a manifest's files, so that it keeps no name that is excluded or outside the tree.
func dropDeadLinks(m *manifest.Manifest) {
	for i, s := range m.Skipped {
		if s.Target == "" {
			continue
		}
		if _, ok := m.Find(s.Target); !ok {
			m.Skipped[i].Target = ""
		}
	}
}
