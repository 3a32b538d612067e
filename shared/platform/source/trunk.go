package source

// A Trunk is how some paths stand on the default branch, as it is seen from a commit
// that is off that branch. Its maps lead from paths to blob hashes.
type Trunk struct {
	Tree    Tree    // of the default branch's tip
	Entries []Entry // those of it that were asked for

	Base map[string]string // where the commit left the default branch
	Head map[string]string // at the commit
	// Own holds what commits that were made in this clone did to each path, with "" for a deletion.
	Own map[string][]string
}
