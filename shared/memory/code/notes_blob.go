package code

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/tome/tome/shared/text/index/container"
	"github.com/tome/tome/shared/text/vector"
)

// sectionNotes holds the [Notes] without their vectors. Those are in the blob's [vector.Table],
// where a note's id is its position in the order of hashes.
const sectionNotes = "notes"

// A NotesReader is a project's notes, opened for reading. Their vectors stay in the blob.
type NotesReader struct {
	Project ProjectNote

	files   []Note         // by id
	hashes  []string       // by id
	ids     map[string]int // by git blob hash
	vectors vector.Table
}

// Empty reports whether no file has a note.
func (r *NotesReader) Empty() bool { return len(r.files) == 0 }

func (n *Notes) encode() ([]byte, error) {
	text := Notes{Files: make(map[string]Note, len(n.Files)), Project: n.Project}
	var vectors vector.Writer
	for id, hash := range slices.Sorted(maps.Keys(n.Files)) {
		note := n.Files[hash]
		vectors.Add(id, note.Vector, note.Embedder)
		note.Vector = nil
		text.Files[hash] = note
	}
	var out container.Writer
	vectors.AddTo(&out)
	err := container.AddValue(&out, sectionNotes, text)
	return out.Bytes(), err
}

func readNotes(r io.ReaderAt, size int64) (*NotesReader, error) {
	file, err := container.Open(r, size)
	if errors.Is(err, container.ErrCorrupt) {
		file, err = convertNotes(io.NewSectionReader(r, 0, size))
	}
	if err != nil {
		return nil, err
	}
	text, err := container.Value[Notes](file, sectionNotes)
	if err != nil {
		return nil, err
	}
	notes := &NotesReader{Project: text.Project, ids: make(map[string]int, len(text.Files))}
	notes.hashes = slices.Sorted(maps.Keys(text.Files))
	for id, hash := range notes.hashes {
		notes.ids[hash], notes.files = id, append(notes.files, text.Files[hash])
	}
	notes.vectors, err = vector.Open(file)
	return notes, err
}

// convertNotes reads a blob of the earlier format, which was the [Notes] with their vectors as
// compressed gob, into one of the present format in memory.
func convertNotes(r io.Reader) (*container.File, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	notes, err := container.DecodeValue[Notes](data)
	if err == nil {
		data, err = notes.encode()
	}
	if err != nil {
		return nil, err
	}
	return container.Open(bytes.NewReader(data), int64(len(data)))
}

// load returns a copy of the notes, with their vectors.
func (r *NotesReader) load() (_ *Notes, err error) {
	notes := &Notes{Files: make(map[string]Note, len(r.files)), Project: r.Project}
	for hash, id := range r.ids {
		note := r.files[id]
		if note.Vector, _, err = r.vectors.Get(id); err != nil {
			return nil, err
		}
		notes.Files[hash] = note
	}
	return notes, nil
}
