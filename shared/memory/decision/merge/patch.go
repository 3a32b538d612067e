package merge

import (
	"bytes"
	"context"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
)

const (
	// A larger change is recognised by a sample of its files and of their lines.
	maxFiles = 64
	maxMarks = 24
	// maxFileBytes is the size past which a file is recognised only whole.
	maxFileBytes = 1 << 20
)

// A patch is enough of a branch's changes to recognise them in another tree. It
// holds checksums, and none of the text.
type patch []change

// A change is what became of one file.
type change struct {
	Path    []byte   `json:"path"`           // which need not be UTF-8
	Hash    string   `json:"hash,omitempty"` // empty if it was deleted
	Added   []uint32 `json:"added,omitempty"`
	Removed []uint32 `json:"removed,omitempty"`
	Loose   bool     `json:"loose,omitempty"` // new and uncommitted, so perhaps never to be
}

// A file is known by its marks: the checksums of its lines, and of each pair of
// neighbours, which tell of lines that were moved or repeated.
type file struct {
	hash         string
	lines, pairs map[uint32]bool // nil if it could not be read
	phrases      []uint32        // see [fingerprint]
}

func fileOf(b source.Blob) file {
	if b.Err != nil {
		return file{hash: b.Hash}
	}
	f := file{b.Hash, map[uint32]bool{}, map[uint32]bool{}, phrasesOf(b.Data)}
	var previous uint32
	for line := range bytes.Lines(b.Data) {
		line = bytes.TrimRight(line, "\r\n") // a worktree's line ends may not be git's
		sum := crc32.ChecksumIEEE(line)
		f.lines[sum], f.pairs[crc32.Update(^previous, crc32.IEEETable, line)] = true, true
		previous = sum
	}
	return f
}

func (f file) has(mark uint32) bool { return f.lines[mark] || f.pairs[mark] }

// A reader reads the same paths of several trees, and each content once.
type reader struct {
	paths  map[string]bool
	byHash map[string]file
}

func newReader(paths []string) reader {
	r := reader{map[string]bool{}, map[string]file{}}
	for _, path := range paths {
		r.paths[path] = true
	}
	return r
}

// read returns the files that a tree has, by path.
func (r reader) read(ctx context.Context, tree source.Tree) (map[string]file, error) {
	entries, err := tree.Entries(ctx)
	if err != nil {
		return nil, err
	}
	return r.readOf(ctx, tree, entries)
}

func (r reader) readOf(ctx context.Context, tree source.Tree, entries []source.Entry) (map[string]file, error) {
	files := map[string]file{}
	var unread []source.Entry
	for _, e := range entries {
		if !r.paths[e.Path] {
			continue
		}
		if files[e.Path] = r.byHash[e.Hash]; files[e.Path].hash == "" {
			unread = append(unread, e)
		}
	}
	err := tree.Read(ctx, unread, maxFileBytes, func(b source.Blob) error {
		r.byHash[b.Hash] = fileOf(b)
		files[b.Path] = r.byHash[b.Hash]
		return nil
	})
	return files, err
}

// diff returns how two trees differ, and the fingerprint of that.
func diff(ctx context.Context, base, tip source.Tree) (patch, fingerprint, error) {
	from, err := base.Entries(ctx)
	if err != nil {
		return nil, fingerprint{}, err
	}
	to, err := tip.Entries(ctx)
	if err != nil {
		return nil, fingerprint{}, err
	}
	changed, loose := make(map[string]string, len(from)), map[string]bool{}
	for _, e := range from {
		changed[e.Path] = e.Hash
	}
	for _, e := range to {
		if old := changed[e.Path]; old == e.Hash {
			delete(changed, e.Path)
		} else if changed[e.Path] = e.Hash; old == "" && e.Uncommitted {
			loose[e.Path] = true
		}
	}
	paths := slices.Sorted(maps.Keys(changed))
	paths = paths[:min(len(paths), maxFiles)]
	r := newReader(paths)
	before, err := r.readOf(ctx, base, from)
	if err != nil {
		return nil, fingerprint{}, err
	}
	after, err := r.readOf(ctx, tip, to)
	p := make(patch, len(paths))
	for i, path := range paths {
		p[i] = changeOf(before[path], after[path])
		p[i].Path, p[i].Loose = []byte(path), loose[path]
	}
	return p, fingerprintOf(p.phrases(before), p.phrases(after)), err
}

// touched reports whether two trees differ in any of a patch's files.
func (p patch) touched(before, after map[string]file) bool {
	return slices.ContainsFunc(p, func(c change) bool { return before[string(c.Path)].hash != after[string(c.Path)].hash })
}

func changeOf(before, after file) change {
	c := change{Hash: after.hash}
	if after.lines == nil || before.hash != "" && before.lines == nil {
		return c
	}
	if c.Added, c.Removed = only(after.lines, before.lines), only(before.lines, after.lines); c.Added == nil && c.Removed == nil {
		c.Added, c.Removed = only(after.pairs, before.pairs), only(before.pairs, after.pairs)
	}
	return c
}

// only returns a sample of the marks that a has and b lacks.
func only(a, b map[uint32]bool) []uint32 {
	var marks []uint32
	for mark := range a {
		if !b[mark] {
			marks = append(marks, mark)
		}
	}
	slices.Sort(marks)
	return lists.Last(marks, maxMarks)
}

// in reports whether files have every change of a patch that has some, whatever
// else was done to them.
func (p patch) in(files map[string]file) bool {
	found := false
	for _, c := range p {
		f := files[string(c.Path)]
		if c.Loose && f.hash == "" {
			continue
		}
		if f.hash != c.Hash && !c.within(f) {
			return false
		}
		found = true
	}
	return found
}

func (c change) within(f file) bool {
	return f.lines != nil && len(c.Added)+len(c.Removed) > 0 && !slices.ContainsFunc(c.Removed, f.has) &&
		!slices.ContainsFunc(c.Added, func(mark uint32) bool { return !f.has(mark) })
}
