package wikipage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/memoryfile"
)

// AllListed is the digest of [DecisionsKey] while a page lists every decision that is known.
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

// A Finder returns the memory that has an id or is shared under it, whatever its status, or nil.
type Finder func(id string) (*client.Memory, error)

// Lookup returns the memory that a page means by a key and its digest, or nil if that is gone.
// known is false for one that was never shared and is not this store's.
func (find Finder) Lookup(key, was string) (m *client.Memory, known bool, err error) {
	id, uid, _ := strings.Cut(strings.TrimPrefix(key, MemoryPrefix), "@")
	if uid != "" {
		if m, err = find(uid); m != nil || err != nil {
			return m, true, err
		}
	}
	if m, err = find(id); !strings.HasPrefix(id, "m") || m != nil && (m.UID == uid || SameWords(was, *m) || uid == "" && m.Text == "") {
		return m, true, err
	}
	return nil, false, err
}

// Digest returns the digest that a memory's key has now, for [Changed].
func (find Finder) Digest(key, was string) (string, error) {
	m, known, err := find.Lookup(key, was)
	switch {
	case err == nil && !known && strings.Contains(key, "@"):
		return was, nil
	case m == nil || !ForEveryone(*m):
		return "", err
	case strings.Contains(was, "-"):
		conflicts, err := find.Conflicts(*m)
		return EntryDigest(*m, conflicts), err
	case SameWords(was, *m):
		return was, nil
	}
	return MemoryDigest(*m), nil
}

// Conflicts returns the ids by which a page names the decisions that one conflicts with. A shared one
// names only others that are shared, so that its entry is the same on every machine.
func (find Finder) Conflicts(m client.Memory) (ids []string, _ error) {
	for _, id := range m.ConflictsWith {
		other, err := find(id)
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
func EntryDigest(m client.Memory, conflicts []string) string {
	return MemoryDigest(m) + "-" + Digest(fmt.Sprint(MemoryID(m), m.Scope.Component, m.Anchors, m.NeedsReview, conflicts))[:6]
}

// DecisionsDigest returns was if a page that rests on some keys lists each of the decisions that hold.
func DecisionsDigest(restsOn map[string]string, was string, held []client.Memory) string {
	listed := map[string]bool{}
	for key, digest := range restsOn {
		if words, _, _ := strings.Cut(digest, "-"); strings.HasPrefix(key, MemoryPrefix) {
			listed[words] = true
		}
	}
	if slices.ContainsFunc(held, func(m client.Memory) bool {
		return m.Type == client.Decision && ForEveryone(m) && !listed[MemoryDigest(m)] && !listed[Digest(m.Text)]
	}) {
		return "more"
	}
	return was
}
