package decision

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/memoryfile"
)

// TeamKeys begins the keys of what the log knows of shared files. None holds a memory's words.
const (
	TeamKeys     = "team/"
	aliasKeys    = TeamKeys + "alias/"    // by a file's id: the logged memory that it is
	sharerKeys   = TeamKeys + "sharer/"   // by a file's digest: who shared it from this store
	comparedKeys = TeamKeys + "compared/" // by [comparedKey]: the memories that it may contradict
)

// A sharer is who shared a file, and the memory that it tells of.
type sharer struct {
	Name   string `json:"name"`
	Memory string `json:"memory"`
}

// A team is what the shared files say, with the ids that this store has for their memories.
// One that was made here keeps its own id, so its maker does not have it twice.
type team struct {
	memoryfile.Team
	entries    map[string]*memoryfile.Entry // by the id that the memory has here
	aliases    map[string]string            // from a file's id, where the two differ
	newest     []*memoryfile.Entry          // those that are not logged, the newest first
	uncompared []*memoryfile.Entry
	read       map[string]bool // the ids that were looked up in the log
}

// here returns the id that a memory has in this store.
func (t *team) here(id string) string { return cmp.Or(t.aliases[id], id) }

// file returns the entry of a memory that has a file, or nil.
func (t *team) file(id string) *memoryfile.Entry {
	if e := t.entries[id]; e != nil && e.File != nil {
		return e
	}
	return nil
}

// filesKey tells apart the sets of files that one snapshot is read with.
func filesKey(files []memoryfile.Placed, reader memory.Reader) string {
	var parts []string
	for _, p := range files {
		if parts = append(parts, p.Path, p.Blob); p.Unreviewed {
			parts = append(parts, strconv.Quote(reader.Name))
		}
	}
	return record.IDOf(parts...)
}

func newTeam(logged *logindex.Index, files []memoryfile.Placed, reader memory.Reader) (_ *team, err error) {
	t := &team{entries: map[string]*memoryfile.Entry{}, aliases: map[string]string{}, read: map[string]bool{}}
	files = slices.Clone(files)
	for i, p := range files {
		if p.Unreviewed {
			if files[i], err = t.vouched(logged, p, reader); err != nil {
				return nil, err
			}
		}
	}
	t.Team = memoryfile.Resolve(files)
	for _, id := range slices.Sorted(maps.Keys(t.Entries)) {
		e := t.Entries[id]
		alias, aliased, err := logindex.Value[string](logged, aliasKeys+id)
		if err != nil {
			return nil, err
		} else if aliased {
			t.aliases[id] = alias
		} else if e.File != nil {
			t.newest = append(t.newest, e)
		}
		if t.file(t.here(id)) == nil { // it may have been withdrawn, and shared again
			t.entries[t.here(id)] = e
		}
	}
	slices.SortFunc(t.newest, func(a, b *memoryfile.Entry) int { return memoryfile.ByAge(b, a) })
	return t, nil
}

// vouched takes the mark off an unreviewed file that the reader shared, or that tells of what
// holds everywhere in this store anyway. Any other cannot pass for a memory that was made here.
func (t *team) vouched(logged *logindex.Index, p memoryfile.Placed, reader memory.Reader) (memoryfile.Placed, error) {
	by, sharedHere, err := logindex.Value[sharer](logged, sharerKeys+p.File.Digest())
	if err != nil {
		return p, err
	} else if sharedHere {
		t.read[by.Memory] = true
		m, err := Load(logged, by.Memory)
		p.Unreviewed = by.Name != reader.Name && m != nil && m.Scope.Branch != "" && m.waiting()
		return p, err
	}
	_, taken, err := logindex.Value[string](logged, aliasKeys+p.File.ID)
	if taken && p.File.IsMemory() {
		rival := *p.File
		rival.ID, rival.Conflicts = memoryfile.NewID(rival.ID, p.Path), append(slices.Clone(rival.Conflicts), rival.ID)
		p.File = &rival
	}
	return p, err
}

// uid returns the id that a memory's file has, or would have.
func (m *Stored) uid() string {
	if m.UID != "" || !strings.HasPrefix(m.ID, "m") {
		return cmp.Or(m.UID, m.ID)
	}
	return memoryfile.NewID(m.ID, m.Author, m.SourceRef, m.ObservedAt.UTC().Format(time.RFC3339Nano), m.Text)
}

func teamItem[T any](key string, value T) logindex.Item {
	data, _ := json.Marshal(value) // strings alone
	return logindex.Item{Key: key, Data: data}
}
