package decision

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
