package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/appendlog"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/person"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/platform/store"
)

// hasMemory reports whether a project holds what no refresh could make again.
func (s *Service) hasMemory(ctx context.Context, p project.Project) (bool, error) {
	notDerived := func(item logindex.Item) bool {
		return item.Key != code.NotesKey && !strings.HasPrefix(item.Key, decision.StatedVectorKeys) && !strings.HasPrefix(item.Key, decision.TeamKeys)
	}
	for e, err := range s.Logs.Entries(p).After(ctx, 0) {
		if err != nil || slices.ContainsFunc(e.Value.Items, notDerived) {
			return true, err
		}
	}
	for _, kind := range []string{"event/", "run-log/", "policy/", "receipt/"} {
		for _, err := range s.DB.Store.Scan(ctx, store.Range{Partition: p.ID, Prefix: kind, Limit: 1}) {
			return true, err
		}
	}
	return false, nil
}

// portableHeads returns the heads that mean something on another machine: those of
// branches or, failing any, the one that reads use, under a name that has no path.
func (s *Service) portableHeads(ctx context.Context, p project.Project) ([]code.Head, error) {
	heads, err := s.Code.Heads(ctx, p)
	heads = slices.DeleteFunc(heads, func(h code.Head) bool { return !strings.HasPrefix(string(h.Name), memory.BranchPrefix) })
	if err != nil || len(heads) > 0 {
		return heads, err
	}
	h, err := s.Code.HeadAt(ctx, memory.Place{Project: p})
	if errors.Is(err, code.ErrNotIndexed) {
		return nil, nil
	}
	h.Name = memory.FolderHead("")
	return []code.Head{h}, err
}

// logEnd returns the number of the log's last entry, and the blobs that are served
// by it: the documents' passages and a model's notes.
func (s *Service) logEnd(ctx context.Context, p project.Project) (seq int64, refs []blob.Ref, err error) {
	refs, err = log.Read(ctx, s.Logs, p, func(idx *logindex.Index) ([]blob.Ref, error) {
		notes, _, notesErr := logindex.Value[blob.Ref](idx, code.NotesKey)
		documents, err := document.AllIn(idx)
		served := []blob.Ref{notes}
		for _, d := range documents {
			served = append(served, d.Segment)
		}
		seq = idx.Seq
		return served, cmp.Or(notesErr, err)
	})
	return seq, slices.DeleteFunc(refs, func(ref blob.Ref) bool { return ref.Name == "" }), err
}

// erasedAfter reports whether an entry after a number forgets a memory or hides a person.
func (s *Service) erasedAfter(ctx context.Context, p project.Project, seq int64) (bool, error) {
	for e, err := range s.Logs.Entries(p).After(ctx, seq) {
		if err != nil {
			return false, err
		}
		for _, item := range e.Value.Items {
			var m decision.Stored
			if strings.HasPrefix(item.Key, person.ErasedKeys) ||
				strings.HasPrefix(item.Key, decision.Keys) && json.Unmarshal(item.Data, &m) == nil && m.Forgotten() {
				return true, nil
			}
		}
	}
	return false, nil
}

// adoptHead checks the row of the head that has a name, and returns it with every blob
// that it names in p's own folder.
func adoptHead(p project.Project, name string, value []byte) ([]byte, error) {
	var h code.Head
	if err := json.Unmarshal(value, &h); err != nil {
		return nil, err
	} else if !h.Sound(name) {
		return nil, record.ErrMisshapen
	}
	adopt(p, &h.Manifest, &h.Summary.Ref)
	for i := range h.Segments {
		adopt(p, &h.Segments[i])
	}
	return json.Marshal(h)
}

// adoptEntry is [adoptHead] for the row of an entry of the log, whose number
// it also returns. A document that waited to be read has failed, as uploads do not move.
func adoptEntry(p project.Project, value []byte) (_ []byte, seq int64, err error) {
	var e appendlog.Entry[log.Entry]
	if err := json.Unmarshal(value, &e); err != nil {
		return nil, 0, err
	}
	if err := checkItems(e.Seq, e.Value.Items); err != nil {
		return nil, 0, err
	}
	changed := false
	for i, item := range e.Value.Items {
		data := &e.Value.Items[i].Data
		switch {
		case item.Data == nil:
			continue
		case item.Key == document.BundlesKey: // they are made again
			*data = nil
		case item.Key == code.NotesKey:
			err = rewrite(data, func(ref *blob.Ref) { adopt(p, ref) })
		case strings.HasPrefix(item.Key, document.Keys):
			err = rewrite(data, func(d *document.Stored) {
				if adopt(p, &d.Segment); d.State == client.DocumentPending {
					d.State, d.Error = client.DocumentFailed, "it had not been read when the project was exported; add it again"
				}
				d.Upload = blob.Ref{}
			})
		default:
			continue
		}
		if changed = true; err != nil {
			return nil, 0, fmt.Errorf("item %.80q: %w", item.Key, err)
		}
	}
	if changed {
		value, err = json.Marshal(e)
	}
	return value, e.Seq, err
}

func adopt(p project.Project, refs ...*blob.Ref) {
	for _, ref := range refs {
		if ref.Name != "" {
			ref.Name = p.BlobName(ref.Name)
		}
	}
}

func rewrite[T any](data *json.RawMessage, edit func(*T)) (err error) {
	var v T
	if err = json.Unmarshal(*data, &v); err == nil {
		edit(&v)
		*data, err = json.Marshal(v)
	}
	return err
}
