package decision

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/ignore"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
)

// sharing is what the log keeps of a memory that was shared from this store.
type sharing struct {
	Paths     []string `json:"paths,omitempty"`
	Withdrawn bool     `json:"withdrawn,omitempty"`
}

// A sharingEdit makes the files of one request, and logs that it did.
type sharingEdit struct {
	*edit
	named []string
	reply client.SharedFiles
	marks []logindex.Item
}

// Share returns the files that tell a team what is known here of some memories. It writes
// none of them, and logs which they are, as one entry. It may be repeated.
func (s *Service) Share(ctx context.Context, at memory.Place, ids []string) (client.SharedFiles, error) {
	if len(ids) == 0 || len(ids) > client.MaxShared {
		return client.SharedFiles{}, client.Errorf(client.CodeInvalid, "name from 1 to %d memories to share", client.MaxShared)
	}
	return s.editSharing(ctx, at, ids, (*sharingEdit).share)
}

// Unshare is [Service.Share] for the removal of a memory's file. The memory stays where it was made.
func (s *Service) Unshare(ctx context.Context, at memory.Place, id string) (client.SharedFiles, error) {
	return s.editSharing(ctx, at, []string{id}, (*sharingEdit).unshare)
}

func (s *Service) editSharing(ctx context.Context, at memory.Place, ids []string, act func(*sharingEdit, *Stored) error) (client.SharedFiles, error) {
	var e *sharingEdit
	_, err := s.Write(ctx, at, func(v *View) ([]logindex.Item, error) {
		e = &sharingEdit{edit: &edit{view: v, now: s.Now()}}
		var named []*Stored
		for _, id := range ids {
			m, err := v.named(id)
			if err != nil {
				return nil, err
			} else if !slices.Contains(e.named, m.ID) {
				named, e.named = append(named, m), append(e.named, m.ID)
			}
		}
		slices.SortStableFunc(named, func(a, b *Stored) int {
			return cmp.Or(a.ObservedAt.Compare(b.ObservedAt), cmp.Compare(Sortable(a.ID), Sortable(b.ID)))
		})
		for _, m := range named { // the older first, so that the newer can name it
			shown, err := v.Present(m)
			if err = cmp.Or(err, act(e, m)); err != nil {
				return nil, err
			}
			e.reply.Memories = append(e.reply.Memories, shown)
		}
		items, err := e.items()
		return append(items, e.marks...), cmp.Or(err, e.checkReadable())
	})
	if err != nil {
		return client.SharedFiles{}, err
	}
	e.reply.Write, e.reply.Remove = lists.NonNil(e.reply.Write), lists.NonNil(e.reply.Remove)
	return e.reply, nil
}

// checkReadable refuses to share through files that no Tome would read.
func (e *sharingEdit) checkReadable() error {
	for _, written := range e.reply.Write {
		if f := memoryfile.Read([]byte(written.Content)); f.Problem != "" {
			return client.Errorf(client.CodeConflict, "nothing was shared, since Tome would say of a file that %s", f.Problem)
		}
	}
	ledger, err := e.view.Manifest.Ledger()
	if err != nil {
		return err
	}
	excluded, err := ignore.UnionOf(ledger.Rules)
	if err == nil && slices.ContainsFunc(e.reply.Write, func(f client.FileContent) bool { return excluded.Has(f.Path) }) {
		return client.Errorf(client.CodeConflict, ".tomeignore excludes %s, so nobody would read the file; take that rule out first", memoryfile.Folder)
	}
	return err
}

func (e *sharingEdit) share(m *Stored) error {
	status, successors, err := e.view.Status(m)
	switch {
	case err != nil:
		return err
	case m.Note != nil:
		return client.Errorf(client.CodeConflict, "%s is a note, and notes are never shared; `tome memory confirm %[1]s` makes it stand", m.ID)
	case m.Scope.Person != "":
		return client.Errorf(client.CodeConflict, "%s is one person's preference, and is never shared", m.ID)
	case m.Forgotten():
		return client.Errorf(client.CodeConflict, "%s has been forgotten; if it has a file, `tome memory unshare %[1]s` removes that", m.ID)
	case !e.view.Sees(m) || m.Text == "":
		return client.Errorf(client.CodeConflict, "%s does not hold on this branch; share it from one where it does", m.ID)
	}
	entry := e.view.team.entries[m.ID]
	teamHas := m.inRepository()
	if status == client.Active && !teamHas {
		return e.writeMemory(m)
	} else if status == client.Active {
		return e.confirmShared(m)
	} else if teamHas && (entry != nil && entry.Ended() || m.Stated != nil && m.Stated.Status != client.Active || status == client.Expired) {
		return e.unchanged(m)
	} else if status == client.Retired && (teamHas || m.isShared()) {
		return e.retireShared(m)
	}
	return e.shareReplaced(m, successors, status)
}

// shareReplaced shares a memory that has ended only with what replaced it, since the team would take it to hold.
func (e *sharingEdit) shareReplaced(m *Stored, successors []string, status client.MemoryStatus) error {
	heirs, personal, err := e.view.heirsOf(m)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(heirs, func(id string) bool { return slices.Contains(e.named, id) }):
		if m.inRepository() {
			return nil
		}
		return e.writeMemory(m)
	case len(heirs) > 0:
		return client.Errorf(client.CodeConflict, "%s has been replaced by %s; `tome memory share %[2]s` tells the team", m.ID, heirs[0])
	case len(personal) > 0:
		return client.Errorf(client.CodeConflict,
			"%s is replaced only for you, by %s, which is never shared; to end it for the team, run `tome memory retire %[1]s` first", m.ID, personal[0])
	case len(successors) > 0 && m.inRepository(): // what replaced it has ended too
		return e.retireShared(m)
	}
	return client.Errorf(client.CodeConflict, "%s is %s and was never shared, so there is nothing to tell", m.ID, status)
}

func (e *sharingEdit) unchanged(m *Stored) error {
	if entry := e.view.team.file(m.ID); entry != nil {
		e.reply.Files = lists.With(e.reply.Files, entry.Paths...)
	} else {
		e.reply.Files = lists.With(e.reply.Files, m.SourceRef[:strings.LastIndexByte(m.SourceRef, ':')])
	}
	return nil
}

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
func (e *sharingEdit) relate(f *memoryfile.File, m *Stored) (err error) {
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
	conflicts, err := e.view.openConflicts(m)
	for _, link := range []struct {
		to  *[]string
		ids []string
	}{{&f.Amends, m.Amends}, {&f.Conflicts, conflicts}, {&f.Beside, m.Beside}} {
		if err == nil {
			*link.to, err = e.inFiles(link.ids)
		}
	}
	return err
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
