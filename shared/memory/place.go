package memory

import (
	"context"
	"strings"

	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/source"
)

// BranchPrefix begins the name of every branch's head.
const BranchPrefix = "branch:"

// A Place is where a read looks.
type Place struct {
	Project project.Project
	// Head is read if it is indexed. Otherwise the default branch is, and
	// failing that the branch or folder that was published last.
	Head HeadName

	// Branch is whose decisions are seen besides the default branch's. It need
	// not be indexed.
	Branch string
	// Position, if it is known, says which decisions those are. With no Branch it is
	// that of a detached HEAD.
	Position *source.Position
	// Reports lets a read [decision.Service.See] the position, as a write always does.
	Reports bool
	Reader  Reader

	// Tree, where a checkout is at hand, reads the bodies of files, which are never stored.
	Tree source.Tree
	// Trunk, where a checkout is at hand, compares some paths at a commit with the default branch's. It gives nil if they are alike.
	Trunk func(ctx context.Context, defaultBranch, commit string, paths ...string) (*source.Trunk, error)
}

// A HeadName says whose memory a head is.
type HeadName string

// BranchHead names the head of a branch.
func BranchHead(branch string) HeadName { return HeadName(BranchPrefix + branch) }

// FolderHead names the head of a detached worktree, or of a folder with no git.
func FolderHead(dir string) HeadName { return HeadName("folder:" + strings.ToValidUTF8(dir, "?")) }

// ChangesHead names the head of a worktree's uncommitted state.
func ChangesHead(dir string) HeadName { return HeadName("changes:" + strings.ToValidUTF8(dir, "?")) }

// Branch returns the branch that the name stands for, if it does.
func (n HeadName) Branch() (string, bool) { return strings.CutPrefix(string(n), BranchPrefix) }

// A Reader is who is reading.
type Reader struct {
	Name  string
	Admin bool
}

// ReadsAllOf reports whether a reader may see every memory of an author's. One with no
// name is Tome at work.
func (r Reader) ReadsAllOf(author string) bool { return r.Admin || r.Name == "" || r.Name == author }
