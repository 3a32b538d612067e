package client

import "context"

// Sharing puts memories into files of the repository, for git to carry to a team. Tome
// writes to no checkout here: the caller makes the changes, and a person commits them.
type Sharing interface {
	// ShareMemories returns the files that bring the repository up to date on some memories:
	// each one's own, or else a retirement or a confirmation of it. It may be repeated.
	ShareMemories(context.Context, ShareRequest) (SharedFiles, error)
	// UnshareMemory returns the removal of a memory's file, and a file that withdraws it from
	// every branch. Whoever made the memory keeps it.
	UnshareMemory(context.Context, MemoryRequest) (SharedFiles, error)
}

func (r relay) ShareMemories(ctx context.Context, req ShareRequest) (SharedFiles, error) {
	return invoke(ctx, r, Tome.ShareMemories, req, post("/api/memories/share", PermitWrite, "Get the files that share memories through git"))
}

func (r relay) UnshareMemory(ctx context.Context, req MemoryRequest) (SharedFiles, error) {
	return invoke(ctx, r, Tome.UnshareMemory, req, post("/api/memories/unshare", PermitWrite, "Get the changes that take a memory out of git"))
}

// MaxShared is how many memories one request may share.
const MaxShared = 100

// ShareRequest names the memories to share.
type ShareRequest struct {
	Scope
	IDs []string `json:"ids" doc:"At most 100."`
}

// SharedFiles is a change to the repository's .tome/memory folder.
type SharedFiles struct {
	Files    []string      `json:"files" doc:"Every path to commit, from the repository's root."`
	Write    []FileContent `json:"write"`
	Remove   []string      `json:"remove"`
	Memories []Memory      `json:"memories" doc:"Those that were named."`
}

// A FileContent is a file to write.
type FileContent struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Unshared says what is known of a memory here that the repository's files do not say.
type Unshared string

// The ways in which the files can be behind.
const (
	WorthSharing  Unshared = "new"       // a person stands behind it, and it was never shared
	ReplacesHere  Unshared = "replaces"  // it replaces a shared memory, which the team still has
	FileMissing   Unshared = "missing"   // it was shared, and this branch has no file of it
	ReplacedHere  Unshared = "replaced"  // it is shared, and what replaced it is not
	RetiredHere   Unshared = "retired"   // it is shared, and its retirement is not
	RestoredHere  Unshared = "restored"  // the files say that it has ended
	ConfirmedHere Unshared = "confirmed" // a conflict or a review of it was settled
	ForgottenHere Unshared = "forgotten" // its file still has its text
)
