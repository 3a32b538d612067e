package laptop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/wholefile"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
)

// CanShare refuses a folder that has no working tree for git to carry files from.
func (c Checkout) CanShare() error {
	if c.checkout == nil || c.checkout.Bare {
		return client.Errorf(client.CodeRepository, "memories are shared through git; run this in a checkout of the repository")
	}
	for _, folder := range []string{path.Dir(memoryfile.Folder), memoryfile.Folder} {
		if info, err := os.Lstat(path.Join(c.checkout.Root, folder)); err == nil && !info.IsDir() {
			return client.Errorf(client.CodeRepository, "%s is a link or a file, so git would not carry what is written in it; make it a folder", folder)
		}
	}
	return nil
}

// Apply makes a change to the shared memories in the working tree, and returns what it did. It writes no
// withdrawal of a file that was never committed. It touches nothing outside their folder, whatever an envoy says.
func (c Checkout) Apply(ctx context.Context, change client.SharedFiles) (done client.SharedFiles, err error) {
	done = client.SharedFiles{Files: slices.Clone(change.Files), Write: change.Write, Remove: []string{}, Memories: change.Memories}
	for _, name := range append(lists.Map(change.Write, func(f client.FileContent) string { return f.Path }), change.Remove...) {
		if !fs.ValidPath(name) || !memoryfile.IsPath(name) {
			return done, fmt.Errorf("%.200q is not a file of %s", name, memoryfile.Folder)
		}
	}
	root, err := os.OpenRoot(c.checkout.Root)
	if err != nil {
		return done, err
	}
	defer root.Close()
	for _, name := range change.Remove {
		if _, err := root.Lstat(name); err == nil {
			done.Remove = append(done.Remove, name)
		} else {
			done.Files = lists.Without(done.Files, name)
		}
	}
	if len(done.Remove) > 0 && len(done.Remove) == len(change.Remove) {
		if committed, err := c.checkout.EverHad(ctx, done.Remove); err != nil {
			return done, err
		} else if !committed {
			done.Files, done.Write = done.Remove, []client.FileContent{}
		}
	}
	for _, f := range done.Write { // first, so that a failure loses nothing
		if _, err := root.Lstat(f.Path); err == nil {
			continue // a person may have edited it
		}
		if err := wholefile.WriteIn(root, f.Path, []byte(f.Content), 0o644); err != nil {
			return done, fmt.Errorf("write %s: %w", f.Path, err)
		}
	}
	for _, name := range done.Remove {
		err = errors.Join(err, root.Remove(name))
	}
	return done, err
}

// Ignores reports whether git would leave a new file at a path, from the root, out of a commit.
func (c Checkout) Ignores(ctx context.Context, path string) bool {
	return c.checkout.Ignores(ctx, path)
}
