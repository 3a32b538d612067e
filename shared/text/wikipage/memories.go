package wikipage

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/memoryfile"
)

// AllListed is the digest of [DecisionsKey] and [ApplyingPrefix] while a page lists every memory that it should.
const AllListed = "listed"

// ForEveryone reports whether a memory holds for everyone on every branch, as one
// must to be in a wiki.
func ForEveryone(m client.Memory) bool {
	return m.Status == client.Active && m.Scope.Person == "" && m.Scope.Branch == "" && !m.Unreviewed
}

// MemoryID returns the id that a page shows: the one that every clone knows, if there is one.
func MemoryID(m client.Memory) string {
	if len(m.Files) > 0 {
		return m.UID
	}
	return m.ID
}

// MemoryKey returns the key by which a page rests on a memory. Another store gives an id such as
// m1 to another memory, so the uid follows it, after an @.
func MemoryKey(m client.Memory) string {
	if id := MemoryID(m); id != m.UID {
		return MemoryPrefix + id + "@" + m.UID
	}
	return MemoryPrefix + m.UID
}

// MemoryDigest returns that of a memory's words.
func MemoryDigest(m client.Memory) string { return Digest(memoryfile.Wording(m.Text)) }

// SameWords reports whether a memory has the words that a page's digest of one is of.
func SameWords(was string, m client.Memory) bool {
	words, _, _ := strings.Cut(was, "-")
	return words == MemoryDigest(m) || words == Digest(m.Text)
}

// Memories tells what has become of those that pages rest on.
type Memories struct {
	// Find returns the memory that has an id or is shared under it, whatever its status, or nil.
	Find func(id string) (*client.Memory, error)
	// Ended returns the ids of the shared memories that are gone if they are not found.
	Ended func() ([]string, error)
}

// Meant returns the memory that a page means by a key and its digest, or nil.
func (ms Memories) Meant(key, was string) (*client.Memory, error) {
	id, uid, _ := strings.Cut(strings.TrimPrefix(key, MemoryPrefix), "@")
	if uid != "" {
		if m, err := ms.Find(uid); m != nil || err != nil {
			return m, err
		}
	}
	m, err := ms.Find(id)
	if m != nil && strings.HasPrefix(id, "m") && m.UID != uid && !SameWords(was, *m) && (uid != "" || m.Text != "") {
		return nil, err
	}
	return m, err
}

// Lookup is [Memories.Meant], and says of nil whether the memory is known to be gone. That is not so of
// one that another store has and never shared, or of one whose file has not reached this repository.
func (ms Memories) Lookup(key, was string) (m *client.Memory, known bool, err error) {
	id := strings.TrimPrefix(key, MemoryPrefix)
	if m, err = ms.Meant(key, was); m != nil || err != nil || !memoryfile.IsID(id) {
		return m, m != nil || !strings.HasPrefix(id, "m"), err
	}
	ended, err := ms.Ended()
	return nil, slices.Contains(ended, id) || slices.Contains(ended, was[strings.LastIndexByte(was, '-')+1:]), err
}

// IDsOfFile returns the ids that the path of a shared memory's file stands for: that of its name, and any that is within it.
func IDsOfFile(file string) []string {
	if !memoryfile.IsPath(file) {
		return nil
	}
	within := slices.DeleteFunc(strings.Split(path.Base(file), "-"), func(part string) bool { return !memoryfile.IsID(part) })
	return append([]string{memoryfile.IDOf(file, &memoryfile.File{})}, within...)
}

// IsBareLocalID reports whether a key was written before memories had a uid.
func IsBareLocalID(key string) bool {
	return strings.HasPrefix(key, MemoryPrefix+"m") && !strings.Contains(key, "@")
}

// Digest returns the digest that a memory's key has now, for [Changed].
func (ms Memories) Digest(key, was string) (string, error) {
	m, known, err := ms.Lookup(key, was)
	switch {
	case err == nil && !known && !IsBareLocalID(key):
		return was, nil
	case m == nil || !ForEveryone(*m):
		return "", err
	case strings.Contains(was, "-"):
		conflicts, err := ms.Conflicts(*m)
		return EntryDigest(*m, conflicts), err
	case SameWords(was, *m):
		return was, nil
	}
	return MemoryDigest(*m), nil
}

// Conflicts returns the ids by which a page names the decisions that one conflicts with. A shared one
// names only others that are shared, so that its entry is the same on every machine.
func (ms Memories) Conflicts(m client.Memory) (ids []string, _ error) {
	for _, id := range m.ConflictsWith {
		other, err := ms.Find(id)
		if err != nil {
			return nil, err
		}
		if other != nil && other.Type == client.Decision && ForEveryone(*other) && (MemoryID(m) != m.UID || MemoryID(*other) == other.UID) {
			ids = append(ids, MemoryID(*other))
		}
	}
	return Sorted(ids), nil
}

// EntryDigest returns that of a decision's words, and after a hyphen that of all else which its entry says.
// If its file's path does not tell its id, the id of that path follows, by which the file's removal is noticed.
func EntryDigest(m client.Memory, conflicts []string) string {
	digest := MemoryDigest(m) + "-" + Digest(fmt.Sprint(MemoryID(m), m.Scope.Component, m.Anchors, m.NeedsReview, conflicts))[:6]
	if len(m.Files) > 0 {
		if ids := IDsOfFile(m.Files[0]); len(ids) > 0 && !slices.Contains(ids, m.UID) {
			return digest + "-" + ids[0]
		}
	}
	return digest
}

// Decided returns the memories that the page of decisions lists.
func Decided(all []client.Memory) []client.Memory {
	return slices.DeleteFunc(slices.Clone(all), func(m client.Memory) bool { return m.Type != client.Decision || !ForEveryone(m) })
}

// ListedDigest returns was if a page that rests on some keys lists each of some memories.
func ListedDigest(restsOn map[string]string, was string, held []client.Memory) string {
	listed := map[string]bool{}
	for key, digest := range restsOn {
		if words, _, _ := strings.Cut(digest, "-"); strings.HasPrefix(key, MemoryPrefix) {
			listed[words] = true
		}
	}
	if slices.ContainsFunc(held, func(m client.Memory) bool {
		return !listed[MemoryDigest(m)] && !listed[Digest(m.Text)]
	}) {
		return "more"
	}
	return was
}
