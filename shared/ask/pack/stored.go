package pack

import (
	"cmp"
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/packtext"
)

// uncitedPackDays outlasts the hooks' queue, in which a task that cites a pack may wait.
const uncitedPackDays = 30

func (s *Service) table(p project.Project) record.Table[client.StoredPack] {
	return record.NewTable[client.StoredPack](s.DB, p.ID, "pack")
}

// storePack keeps a pack for good, or if it is temporary for some days from now.
func (s *Service) storePack(ctx context.Context, p project.Project, c client.Compiled, temporary bool) error {
	days := record.Forever
	if temporary {
		days = uncitedPackDays
	}
	stored := client.StoredPack{CompileID: c.CompileID, Commit: c.Commit, Text: packtext.Unquote(c.Text), MemoryIDs: []string{}, Quotes: quotesOf(c.Pack)}
	for _, m := range c.Pack.Memories {
		stored.MemoryIDs, stored.Person = append(stored.MemoryIDs, m.ID), cmp.Or(stored.Person, m.Scope.Person)
	}
	written, err := s.table(p).Create(ctx, c.CompileID, stored, days)
	if err == nil && !written {
		_, err = s.table(p).Update(ctx, c.CompileID, func(r *record.Record[client.StoredPack]) error {
			if written = !r.Exists; written {
				r.Value = stored
			} else if r.TTLDays == record.Forever {
				return record.ErrUnchanged
			}
			r.TTLDays = days
			return nil
		})
	}
	if err != nil || !written {
		return err
	}
	// An erasure may have passed between reading the memories and storing them.
	if gone, err := s.holdsForgotten(ctx, p, stored); err != nil || !gone {
		return err
	}
	return s.editPack(ctx, p, c.CompileID, blankPack)
}

func (s *Service) editPack(ctx context.Context, p project.Project, id string, edit func(*record.Record[client.StoredPack]) (changed bool)) error {
	_, err := s.table(p).Update(ctx, id, func(r *record.Record[client.StoredPack]) error {
		if !r.Exists || !edit(r) {
			return record.ErrUnchanged
		}
		return nil
	})
	return err
}

func blankPack(r *record.Record[client.StoredPack]) (changed bool) {
	changed, r.Value.Text, r.Value.Quotes = r.Value.Text != "", "", nil
	return changed
}

// Cite returns a stored pack, and keeps it for good, since a receipt will name it.
func (s *Service) Cite(ctx context.Context, at memory.Place, id string) (client.StoredPack, error) {
	pack, err := s.Get(ctx, at, id)
	if err != nil {
		return pack, err
	}
	return pack, s.editPack(ctx, at.Project, id, func(r *record.Record[client.StoredPack]) (changed bool) {
		changed, r.TTLDays = r.TTLDays != record.Forever, record.Forever
		return changed
	})
}

func (s *Service) holdsForgotten(ctx context.Context, p project.Project, pack client.StoredPack) (bool, error) {
	if len(pack.MemoryIDs) == 0 {
		return false, nil
	}
	return log.Read(ctx, s.Logs, p, func(sum *logindex.Index) (bool, error) {
		for _, id := range pack.MemoryIDs {
			if m, err := decision.Load(sum, id); err != nil || m.Forgotten() {
				return err == nil, err
			}
		}
		return false, nil
	})
}

// Get returns a pack as it is stored, without the lines that it quoted.
func (s *Service) Get(ctx context.Context, at memory.Place, id string) (client.StoredPack, error) {
	r, err := s.table(at.Project).Get(ctx, id)
	if person := r.Value.Person; err == nil && (!r.Exists || person != "" && person != at.Reader.Name && !at.Reader.Admin) {
		return client.StoredPack{}, client.Errorf(client.CodeNotFound, "no pack has the id %.80q", id)
	}
	gone, lookErr := s.holdsForgotten(ctx, at.Project, r.Value)
	if gone {
		blankPack(&r)
	}
	return r.Value, cmp.Or(err, lookErr)
}

// Rows returns the kind of row that holds a pack.
func Rows() []record.Shape {
	return []record.Shape{record.ShapeOf("pack/", func(name string, p client.StoredPack) bool { return name == p.CompileID })}
}

// Quoted returns the memories whose words some stored pack has.
func (s *Service) Quoted(ctx context.Context, p project.Project) (map[string]bool, error) {
	ids := map[string]bool{}
	for r, err := range s.table(p).All(ctx, "") {
		if err != nil {
			return nil, err
		}
		for _, id := range r.Value.MemoryIDs {
			ids[id] = ids[id] || r.Value.Text != ""
		}
	}
	return ids, nil
}

// Blank removes the text of each stored pack that matches, and keeps its digest. It reports
// whether any had text.
func (s *Service) Blank(ctx context.Context, p project.Project, matches func(client.StoredPack) bool) (blanked bool, _ error) {
	for r, err := range s.table(p).All(ctx, "") {
		if err == nil && r.Value.Text != "" && matches(r.Value) {
			blanked, err = true, s.editPack(ctx, p, r.Value.CompileID, blankPack)
		}
		if err != nil {
			return blanked, err
		}
	}
	return blanked, nil
}
