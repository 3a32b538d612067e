package decision

import (
	"cmp"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
)

// writeMemory makes a memory's own file.
func (e *sharingEdit) writeMemory(m *Stored) error {
	logged, err := e.open(m.ID)
	if err != nil {
		return err
	}
	logged.UID = logged.uid()
	if entry := e.view.team.Entries[logged.UID]; entry != nil && entry.Withdrawn || logged.Sharing != nil && logged.Sharing.Withdrawn {
		logged.UID, logged.Sharing = memoryfile.NewID(logged.UID), nil
	}
	logged.Sharing = cmp.Or(logged.Sharing, &sharing{})
	f := &memoryfile.File{
		ID: logged.UID, Type: string(m.Type), Author: m.Author, ByAgent: m.agentOnly(), Date: fileTime(m.ObservedAt), Until: m.Until.UTC(),
		Component: m.Scope.Component, Text: m.Text,
	}
	if err := e.relate(f, m); err != nil {
		return err
	}
	rivals, err := e.view.sureConflicts(m)
	if err != nil {
		return err
	}
	// A teammate's judge would set these against it, but they are known here to hold together.
	known, err := e.inFiles(slices.DeleteFunc(rivals, func(id string) bool { return slices.Contains(m.Conflicts, id) }))
	f.Beside = lists.With(f.Beside, known...)
	logged.Sharing.Paths = lists.With(logged.Sharing.Paths, e.add(f, m))
	e.marks = append(e.marks, teamItem(aliasKeys+f.ID, m.ID))
	return err
}

// relate gives a file a memory's anchors, and its links to what the team has.
func (e *sharingEdit) relate(f *memoryfile.File, m *Stored) error {
	for _, was := range m.Anchors {
		now, _, err := followAnchors(e.view.Snapshot, []anchor{was})
		if err != nil {
			return err
		} else if len(now) > 0 { // the hash stays, so that the team sees the review that is due
			f.Anchors = append(f.Anchors, memoryfile.Anchor{Path: now[0].Path, Symbol: was.Symbol, Hash: was.Hash})
		}
	}
	replaced, through, err := e.view.replacedBy(m)
	if err != nil {
		return err
	}
	for _, id := range replaced {
		uids, err := e.withTwins(id)
		if err != nil {
			return err
		}
		f.Supersedes = lists.With(f.Supersedes, uids...)
		if err := e.handOver(id, f.ID, func(c client.Change) bool { return c.Action == client.Supersede && slices.Contains(through, c.Other) }); err != nil {
			return err
		}
	}
	conflicts, conflictsErr := e.view.openConflicts(m)
	beside, besideErr := e.view.Holding(m.Beside) // to name one that has ended would bring it back
	errs := []error{conflictsErr, besideErr, nil, nil, nil}
	f.Amends, errs[2] = e.inFiles(m.Amends)
	f.Conflicts, errs[3] = e.inFiles(conflicts)
	f.Beside, errs[4] = e.inFiles(beside)
	return cmp.Or(errs...)
}

// confirmShared tells of a restoration, or of a conflict or a review that was settled.
func (e *sharingEdit) confirmShared(m *Stored) error {
	if behind, err := e.view.unshared(m); err != nil || behind == "" {
		return cmp.Or(err, e.unchanged(m))
	}
	f, err := e.changeFile(memoryfile.Confirmation, m, client.Restore, client.Confirm)
	if err != nil {
		return err
	}
	if entry := e.view.team.entries[m.ID]; entry != nil {
		f.Despite = entry.Endings
	}
	f.Confirms = m.uid()
	if err := e.relate(f, m); err != nil {
		return err
	}
	e.add(f, m)
	return cmp.Or(
		e.handOver(m.ID, f.ID, func(c client.Change) bool { return slices.Contains(lifeActions, c.Action) }),
		e.each(append([]string{m.ID}, m.Beside...), func(other *Stored) { // the file says so now, until another says otherwise
			other.Beside = slices.DeleteFunc(other.Beside, func(id string) bool { return (other.ID == m.ID || id == m.ID) && e.view.team.file(id) != nil })
		}),
	)
}

// lifeActions are those that a file can tell of.
var lifeActions = []client.Action{client.Retire, client.Restore, client.Confirm, client.Supersede}

func (e *sharingEdit) retireShared(m *Stored) error {
	f, err := e.changeFile(memoryfile.Retirement, m, client.Retire, client.Supersede)
	if err != nil {
		return err
	}
	if f.Retires, err = e.withTwins(m.ID); err != nil {
		return err
	}
	e.add(f, m)
	return e.handOver(m.ID, f.ID, func(c client.Change) bool { return slices.Contains(lifeActions, c.Action) })
}

// changeFile begins the file that tells of the last change to a memory, of those with some actions.
func (e *sharingEdit) changeFile(kind string, m *Stored, actions ...client.Action) (*memoryfile.File, error) {
	last := client.Change{At: e.now, By: e.view.Reader.Name}
	for _, c := range m.Changes {
		if slices.Contains(actions, c.Action) && !e.view.team.Reviewed[c.File] {
			last = c
		}
	}
	if last.Action == client.Supersede { // its reason is the judge's, and may quote what is not shared
		last.Reason = ""
	}
	reason, err := e.view.ForEveryone(last.Reason)
	id := memoryfile.NewID(m.uid(), kind, last.By, last.At.UTC().Format(time.RFC3339Nano))
	return &memoryfile.File{ID: id, Type: kind, Author: last.By, Date: fileTime(last.At), Text: reason}, err
}

// unshare removes a memory's files. The withdrawal keeps it out where a branch still has them, and keeps ended what it replaced.
func (e *sharingEdit) unshare(m *Stored) error {
	entry := e.view.team.file(m.ID)
	if entry == nil && !m.isShared() {
		return client.Errorf(client.CodeConflict, "%s has no file in %s", m.ID, memoryfile.Folder)
	}
	f := &memoryfile.File{
		ID: memoryfile.NewID(m.uid(), memoryfile.Withdrawal), Type: memoryfile.Withdrawal, Author: e.view.Reader.Name, Date: fileTime(e.now), Withdraws: m.uid(),
	}
	if entry != nil {
		e.reply.Remove, f.Retires = slices.Clone(entry.Paths), entry.Supersedes
	}
	if !memoryfile.IsID(m.ID) {
		logged, err := e.open(m.ID)
		if err != nil {
			return err
		} else if logged.Sharing != nil {
			e.reply.Remove = lists.With(e.reply.Remove, logged.Sharing.Paths...)
		}
		logged.UID, logged.Sharing = m.uid(), &sharing{Withdrawn: true}
	}
	e.reply.Files = slices.Clone(e.reply.Remove)
	e.add(f, m)
	return nil
}

// add puts a file in the reply, and returns its path.
func (e *sharingEdit) add(f *memoryfile.File, of *Stored) string {
	content := f.Encode()
	f = memoryfile.Read(content) // as every reader will have it
	e.reply.Write = append(e.reply.Write, client.FileContent{Path: f.Path(), Content: string(content)})
	e.reply.Files = append(e.reply.Files, f.Path())
	e.marks = append(e.marks, teamItem(sharerKeys+f.Digest(), sharer{e.view.Reader.Name, of.ID}))
	return f.Path()
}

// handOver marks those of a memory's logged changes that a file now tells of.
func (e *sharingEdit) handOver(id, file string, told func(client.Change) bool) error {
	m, err := e.open(id)
	for i, c := range m.Changes {
		if told(c) && !e.view.team.Reviewed[c.File] {
			m.Changes[i].File = file
		}
	}
	return err
}

// inFiles returns the ids by which files know some memories, leaving out those that they do not.
func (e *sharingEdit) inFiles(ids []string) (uids []string, _ error) {
	for _, id := range ids {
		m, err := Load(e.view.Index, id)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(e.changed, func(c *Stored) bool { return c.ID == id && c.isShared() }); i >= 0 {
			m = e.changed[i]
		}
		if m != nil && (m.inRepository() || m.isShared()) {
			uids = append(uids, m.uid())
		}
	}
	return uids, nil
}

// withTwins is [sharingEdit.inFiles] for a memory and those that say the same, which must end with it.
func (e *sharingEdit) withTwins(id string) ([]string, error) {
	uids, err := e.inFiles([]string{id})
	if entry := e.view.team.file(id); entry != nil {
		uids = append(uids, entry.Twins...)
	}
	return uids, err
}

// inRepository reports whether a file of the repository shares or states a memory.
func (m *Stored) inRepository() bool { return m.InFiles || m.Stated != nil }

// isShared reports whether this store has shared a memory, and not withdrawn it.
func (m *Stored) isShared() bool { return m.Sharing != nil && !m.Sharing.Withdrawn }

func fileTime(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }
