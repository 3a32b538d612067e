package code

import (
	"context"
	"encoding/json"
	"iter"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/cache"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/vector"
)

// Notes are what a model has added to a project's memory. They are keyed by
// content, as cards are, so one blob serves every branch and outlasts a push.
type Notes struct {
	Files   map[string]Note // by git blob hash
	Project ProjectNote
}

// A Note is what a model said of one file's content.
type Note struct {
	Hash        string   `json:"hash"`
	Purpose     string   `json:"purpose,omitempty"`
	Conventions []string `json:"conventions,omitempty"`
	Model       string   `json:"model,omitempty"`

	Vector   vector.Vector `json:"vector,omitempty"`
	Embedder string        `json:"embedder,omitempty"` // the model and dimension of Vector

	// Refused says why the model is not asked about this content again.
	Refused string `json:"refused,omitempty"`
	// Unused is when enrichment first found that no head has the content.
	Unused time.Time `json:"-"`
}

// A ProjectNote is what a model said of the project as a whole.
type ProjectNote struct {
	Input      string // a digest of what it was shown
	Purpose    string
	Components map[string]string // path to purpose
	Model      string
}

// NotesKey is where the log points at the notes' blob.
const NotesKey = "notes"

// Notes returns a copy of the project's notes, with their vectors.
func (s *Service) Notes(ctx context.Context, p project.Project) (*Notes, error) {
	return log.Read(ctx, s.Logs, p, func(idx *logindex.Index) (*Notes, error) {
		r, err := s.openNotes(ctx, idx)
		if err != nil {
			return nil, err
		}
		return r.load()
	})
}

func (s *Service) openNotes(ctx context.Context, idx *logindex.Index) (*NotesReader, error) {
	ref, ok, err := logindex.Value[blob.Ref](idx, NotesKey)
	if !ok {
		return &NotesReader{}, err
	}
	const weight = 2 // its text is decompressed, and its vectors stay in the blob
	return cache.Open(ctx, s.Cache, ref.Name, weight, readNotes)
}

// PublishNotes makes notes the project's. Of two writers the later wins, and the
// next enrichment finds what the other had in the journal.
func (s *Service) PublishNotes(ctx context.Context, p project.Project, notes *Notes) error {
	items, err := s.putNotes(ctx, p, notes)
	if err == nil {
		err = s.Logs.Write(ctx, p, func(*logindex.Index) ([]logindex.Item, error) { return items, nil })
	}
	return err
}

// putNotes stores notes, and returns the item that points at them.
func (s *Service) putNotes(ctx context.Context, p project.Project, notes *Notes) ([]logindex.Item, error) {
	encoded, err := notes.encode()
	if err != nil {
		return nil, err
	}
	ref, err := s.PutBlob(ctx, p, "notes", encoded)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(ref)
	return []logindex.Item{{Key: NotesKey, Data: data}}, err
}

// Journal holds each note from the moment that it is paid for, so that a crash
// before the next [Service.PublishNotes] costs no second call.
func (s *Service) Journal(p project.Project) record.Table[Note] {
	return record.NewTable[Note](s.DB, p.ID, "note")
}

// JournalNote records a note, even if ctx has ended.
func (s *Service) JournalNote(ctx context.Context, p project.Project, n Note) error {
	return s.Journal(p).Put(context.WithoutCancel(ctx), n.Hash, n, s.Lifetimes.Card)
}

// JournaledNotes returns the recorded notes of those hashes that have one.
func (s *Service) JournaledNotes(ctx context.Context, p project.Project, hashes []string) ([]Note, error) {
	return s.Journal(p).GetMany(ctx, hashes)
}

// Note returns what a model said of a file, which may be nothing. It leaves out the vector.
func (s *Snapshot) Note(file int) (Note, error) {
	if s.Notes.Empty() {
		return Note{}, nil
	}
	details, err := s.Details()
	if err != nil {
		return Note{}, err
	}
	if id, ok := s.Notes.ids[details[file].Hash]; ok {
		return s.Notes.files[id], nil
	}
	return Note{}, nil
}

// filesByHash is kept with a manifest. It has the files that have each git blob hash, in order.
type filesByHash struct{ lazy.Value[map[string][]int] }

// NearestFiles yields the files that have a vector by an embedder, as [vector.Table.Nearest] does.
// A match's ID is its file's position in the manifest.
func (s *Snapshot) NearestFiles(embedder string, query vector.Vector) iter.Seq2[vector.Match, error] {
	return func(yield func(vector.Match, error) bool) {
		files, err := Attached[filesByHash](s).Get(func() (map[string][]int, error) {
			details, err := s.Details()
			files := make(map[string][]int, len(details))
			for file, d := range details {
				files[d.Hash] = append(files[d.Hash], file)
			}
			return files, err
		})
		if err != nil {
			yield(vector.Match{}, err)
			return
		}
		for m, err := range s.Notes.vectors.Nearest(embedder, query, 0, len(s.Notes.hashes)) {
			if err != nil {
				yield(m, err)
				return
			}
			for _, file := range files[s.Notes.hashes[m.ID]] {
				if !yield(vector.Match{ID: file, Cosine: m.Cosine}, nil) {
					return
				}
			}
		}
	}
}

// Apply lays the note over a summary that rules made.
func (n ProjectNote) Apply(o *client.Overview) {
	if n.Purpose == "" {
		return
	}
	o.Purpose, o.MadeBy = n.Purpose, n.Model
	for i, c := range o.Components {
		if purpose, ok := n.Components[c.Path]; ok {
			o.Components[i].Purpose = purpose
		}
	}
}

// Purpose returns the best that is known of what a file is for.
func (s *Snapshot) Purpose(file int) (string, error) {
	note, err := s.Note(file)
	if err != nil || note.Purpose != "" {
		return note.Purpose, err
	}
	card, err := s.Card(file)
	return card.Purpose, err
}

// NoteRows returns the kind of row that holds a model's note on a file.
func NoteRows() []record.Shape {
	return []record.Shape{record.ShapeOf("note/", func(name string, n Note) bool { return name == n.Hash })}
}

// Shapes returns what the log's item for a model's notes must be like.
func Shapes() []record.Shape {
	return []record.Shape{record.ShapeOf(NotesKey, func(_ string, ref blob.Ref) bool { return ref.IsKind("notes") })}
}
