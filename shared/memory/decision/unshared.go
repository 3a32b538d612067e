package decision

import (
	"cmp"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
)

// describeSharing adds to a memory what the shared files say of it, and what they do not.
func (v *View) describeSharing(out *client.Memory, m *Stored) (err error) {
	out.UID = m.uid()
	e := v.team.entries[m.ID]
	if m.InFiles {
		out.Files, out.Unreviewed = e.Paths, e.Unreviewed
	} else if m.Forgotten() && m.isShared() {
		out.Files = m.Sharing.Paths
	}
	if v.AsOf != nil {
		return nil
	}
	if e != nil && out.Status == client.Active {
		for _, path := range e.Doubts {
			out.Reviews = append(out.Reviews, client.Review{Reason: "the unreviewed " + path + " would end it", Commit: v.Head.Commit})
			out.NeedsReview = true
		}
	}
	out.Unshared, err = v.unshared(m)
	return err
}

// unshared says what the team's files do not know of a memory, if that is worth telling.
func (v *View) unshared(m *Stored) (client.Unshared, error) {
	status, _, err := v.Status(m)
	if err != nil {
		return "", err
	} else if m.InFiles {
		return v.changedHere(m, status)
	} else if status != client.Active || m.Scope.Person != "" || !v.Sees(m) || v.Head.Commit == "" && !v.Head.Dirty {
		return "", nil
	}
	if m.Stated != nil {
		if e := v.team.entries[m.ID]; e != nil && e.Ended() {
			return client.RestoredHere, nil
		}
	}
	replaces, err := v.replacesOnlyHere(m)
	switch {
	case m.Stated != nil && replaces:
		return client.ConfirmedHere, err
	case m.Stated != nil || m.Sharing != nil && m.Sharing.Withdrawn:
		return "", err
	case m.isShared():
		return client.FileMissing, err
	case replaces:
		return client.ReplacesHere, err
	}
	conflicts, conflictsErr := v.openConflicts(m)
	standsBehind := m.Session == ToldSession || m.Confirmations > 0 || m.confirmedByPerson()
	if err == nil && conflictsErr == nil && standsBehind && len(conflicts) == 0 && m.Until.IsZero() && m.Author == v.Reader.Name {
		return client.WorthSharing, nil
	}
	return "", cmp.Or(err, conflictsErr)
}

// changedHere is [View.unshared] for a memory that has a file.
func (v *View) changedHere(m *Stored, status client.MemoryStatus) (client.Unshared, error) {
	e := v.team.file(m.ID)
	switch {
	case m.Forgotten():
		return client.ForgottenHere, nil
	case status == client.Active && e.Ended():
		return client.RestoredHere, nil
	case e.Ended() || status == client.Expired:
		return "", nil
	case status == client.Retired:
		return client.RetiredHere, nil
	case status == client.Superseded:
		heirs, personal, err := v.heirsOf(m)
		if len(heirs) > 0 {
			return client.ReplacedHere, err
		} else if len(personal) > 0 {
			return "", err
		}
		return client.RetiredHere, err // what replaced it has ended too
	}
	replaces, err := v.replacesOnlyHere(m)
	settled := slices.ContainsFunc(m.Beside, func(id string) bool {
		other := v.team.file(id)
		return other != nil && !other.Ended() && !slices.Contains(e.Beside, other.ID)
	})
	reviewed := !slices.EqualFunc(m.Anchors, e.Anchors, func(a anchor, b memoryfile.Anchor) bool { return a.Hash == b.Hash || b.Hash == "" })
	if replaces || settled || reviewed {
		return client.ConfirmedHere, err
	}
	return "", err
}

// heirsOf returns the memories that hold in the place of m: those that may be shared, and those that are one person's.
func (v *View) heirsOf(m *Stored) (heirs, personal []string, err error) {
	if heirs, err = v.ActiveSuccessors(m); err == nil {
		personal, err = v.holdingWhere(heirs, func(heir *Stored) bool { return heir.Scope.Person != "" })
	}
	return slices.DeleteFunc(heirs, func(id string) bool { return slices.Contains(personal, id) }), personal, err
}

// replacesOnlyHere reports whether a memory replaces a shared one, and no file says so.
func (v *View) replacesOnlyHere(m *Stored) (bool, error) {
	if len(v.team.entries) == 0 {
		return false, nil
	}
	replaced, _, err := v.replacedBy(m)
	own := v.team.entries[m.ID]
	return slices.ContainsFunc(replaced, func(id string) bool {
		old := v.team.file(id)
		return old != nil && (own == nil || !slices.Contains(own.Supersedes, old.ID)) && (!old.Ended() || m.InFiles)
	}), err
}

// replacedBy returns what a memory replaced, and still does: itself, or through others in ways that no file tells of.
// through has the memory and those others.
func (v *View) replacedBy(m *Stored) (replaced, through []string, _ error) {
	for line := []*Stored{m}; len(line) > 0; line = line[1:] {
		by, entry := line[0], v.team.file(line[0].ID)
		through = append(through, by.ID)
		for _, id := range by.Supersedes {
			old, err := Load(v.Index, id)
			if err != nil {
				return nil, nil, err
			}
			if old == nil || old.ID == m.ID || slices.Contains(replaced, id) || !slices.Contains(old.successors(), by.ID) ||
				by != m && (by.Stated != nil || entry != nil && slices.Contains(entry.Supersedes, old.uid())) {
				continue
			}
			replaced, line = lists.With(replaced, id), append(line, old)
		}
	}
	return replaced, through, nil
}

// sharingProblems returns why some shared files, or parts of them, are not used.
func (v *View) sharingProblems() []client.Skip {
	return lists.Map(v.team.Problems, func(p memoryfile.Problem) client.Skip { return client.Skip{Path: p.Path, Reason: p.Text} })
}
