package memory

import (
	"slices"

	"github.com/tome/tome/shared/client"
)

// group returns a memory that holds, with every one that amends it or is in
// conflict with it, the newest first. One of them alone would mislead.
//
// A note is taken in only where it is needed, so that notes stay with the goals that
// they bear on: if it may reverse an older memory, or amends one. It brings in
// only what is newer, or else doubts would chain all memories into one group.
func (v *View) group(id string) ([]client.Memory, error) {
	first, err := v.active(id)
	if err != nil || first == nil {
		return nil, err
	}
	members, ids := []*stored{first}, []string{id}
	group := make([]client.Memory, 0, 1)
	for i := 0; i < len(members); i++ {
		m := members[i]
		shown, err := v.present(m)
		if err != nil {
			return nil, err
		}
		group = append(group, shown)
		for _, id := range slices.Concat(m.Conflicts, m.Amends, m.AmendedBy) {
			if slices.Contains(ids, id) {
				continue
			}
			other, err := v.active(id)
			if err != nil {
				return nil, err
			}
			if other != nil && (other.Note == nil && m.Note == nil || other.newerThan(m)) {
				members, ids = append(members, other), append(ids, id)
			}
		}
	}
	slices.SortFunc(group, func(a, b client.Memory) int { return byAge(b, a) })
	return group, nil
}

func (m *stored) newerThan(other *stored) bool {
	return byAge(client.Memory{ID: m.ID, ObservedAt: m.ObservedAt}, client.Memory{ID: other.ID, ObservedAt: other.ObservedAt}) > 0
}

func isStanding(m client.Memory) bool { return m.Type != client.Note }
