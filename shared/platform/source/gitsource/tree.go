package gitsource

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tome/tome/shared/platform/source"
)

// The modes by which git marks what is not a plain file.
const (
	modeAbsent    = "000000"
	modeSymlink   = "120000"
	modeSubmodule = "160000"
)

// At returns the tree of a commit, given by its full hash; "" is the empty
// tree. No process starts until the tree is used.
func (c *Checkout) At(commit string) source.Tree { return tree{c, commit} }

type tree struct {
	checkout *Checkout
	commit   string
}

func (t tree) Commit() string { return t.commit }

func (tree) Close() error { return nil }

func (t tree) Entries(ctx context.Context) ([]source.Entry, error) { return t.entries(ctx) }

// entries lists the leaves under some paths, or with none all of them.
func (t tree) entries(ctx context.Context, paths ...string) ([]source.Entry, error) {
	var entries []source.Entry
	err := t.list(ctx, []string{"ls-tree", "-r", "-z", "--full-tree"}, func(record string) error {
		if len(entries) == source.MaxEntries {
			return source.ErrTooManyEntries
		}
		if len(entries) == cap(entries) { // append would grow it by quarters
			entries = slices.Grow(entries, 2*len(entries))
		}
		about, path, _ := strings.Cut(record, "\t") // "mode type hash"
		mode, _, _ := strings.Cut(about, " ")
		hash := about[strings.LastIndexByte(about, ' ')+1:]
		entries = append(entries, source.Entry{Path: path, Hash: hash, Kind: kindOf(mode)})
		return nil
	}, paths...)
	if err != nil {
		return nil, err
	}
	source.Sort(entries)
	return entries, nil
}

// Since implements [source.Differ].
func (t tree) Since(ctx context.Context, commit string) (map[string]source.Entry, error) {
	changed := map[string]source.Entry{}
	if !isHash(commit) || t.commit == "" {
		return nil, fmt.Errorf("cannot compare %q with %q", commit, t.commit)
	} else if commit == t.commit {
		return changed, nil
	}
	args := []string{"diff-tree", "-r", "-z", "--no-renames", "--no-ext-diff", "--no-abbrev", "--ignore-submodules=none", commit}
	return changed, t.list(ctx, args, eachChange(func(path string, now source.Entry) error {
		if len(changed) == source.MaxEntries {
			return source.ErrTooManyEntries
		}
		changed[path] = now
		return nil
	}))
}

// eachChange returns a reader of the records of git diff-tree -z. A deletion comes as the zero Entry.
func eachChange(each func(path string, now source.Entry) error) func(string) error {
	var about []string // of the path that comes next: both modes, both hashes and a status
	return func(record string) error {
		if about == nil {
			if about = strings.Fields(record); len(about) != 5 {
				return fmt.Errorf("git diff-tree printed %q", record)
			}
			return nil
		}
		var now source.Entry
		if about[1] != modeAbsent {
			now = source.Entry{Path: record, Hash: about[3], Kind: kindOf(about[1])}
		}
		about = nil
		return each(record, now)
	}
}

func (t tree) History(ctx context.Context, limit int) ([]source.Commit, error) {
	if t.commit == "" {
		return nil, nil
	}
	if !isHash(t.commit) {
		return nil, fmt.Errorf("%q is not a commit's full hash", t.commit)
	}
	commits, err := t.checkout.log(ctx, limit, t.commit)
	shallow := t.checkout.shallowCommits()
	for i, c := range commits {
		commits[i].Shallow = shallow[c.Hash]
	}
	return commits, err
}

// log returns the commits that revisions select, passing over those that are missing.
func (c *Checkout) log(ctx context.Context, limit int, revisions ...string) ([]source.Commit, error) {
	var commits []source.Commit
	args := []string{"rev-list", "--ignore-missing", "--encoding=UTF-8", "--format=%x00%H%x00%P%x00%ct%x00%at%x00%s%x00%b%x00",
		"--max-count=" + strconv.Itoa(min(max(limit, 0), math.MaxInt32))}
	var fields []string // the first is the heading that rev-list gives each commit
	err := git(c.Root, slices.Concat(args, revisions, []string{"--"})...).records(ctx, 0, func(field string) error {
		if fields = append(fields, field); len(fields) < 7 {
			return nil
		}
		commit := source.Commit{Hash: fields[1], Time: timeOf(fields[3]), Authored: timeOf(fields[4]),
			Subject: fields[5], Body: strings.TrimSpace(fields[6])}
		if fields[2] != "" {
			commit.Parents = strings.Fields(fields[2])
		}
		commits, fields = append(commits, commit), fields[:0]
		return nil
	})
	if err != nil {
		return nil, err
	}
	return commits, nil
}

func timeOf(digits string) time.Time {
	seconds, _ := strconv.ParseInt(digits, 10, 64) // git too reads a broken date as zero
	return time.Unix(seconds, 0).UTC()
}

// list runs git on the tree's commit, if it has one, and calls each with every NUL-terminated record.
func (t tree) list(ctx context.Context, args []string, each func(string) error, paths ...string) error {
	if t.commit == "" {
		return nil
	}
	if !isHash(t.commit) {
		return fmt.Errorf("%q is not a commit's full hash", t.commit)
	}
	return git(t.checkout.Root, slices.Concat(args, []string{t.commit, "--"}, paths)...).records(ctx, 0, each)
}

func kindOf(mode string) source.Kind {
	switch mode {
	case modeSymlink:
		return source.Symlink
	case modeSubmodule:
		return source.Submodule
	}
	return source.File
}
