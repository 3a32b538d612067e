package code_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/index/container"
	"github.com/tome/tome/shared/text/vector"
)

func TestAViewOpensNoSegmentUntilACardIsRead(t *testing.T) {
	w := fixture.Shop(t)
	id := w.Decide("Refunds take five days.")
	for _, ref := range testkit.Must(w.Code.HeadAt(t.Context(), w.At)).Segments {
		testkit.Check(w.Blobs.Delete(t.Context(), ref.Name))
	}
	w.OpenWith(memory.Config{})
	if m, err := decision.Read(t.Context(), w.Decisions, w.At, func(v *decision.View) (*decision.Stored, error) { return v.Active(id) }); m == nil {
		t.Errorf("the decision is not read without the segments: %v", err)
	}
	_, err := decision.Read(t.Context(), w.Decisions, w.At, func(v *decision.View) (string, error) { return v.Purpose(0) })
	if !errors.Is(err, code.ErrDamaged) {
		t.Errorf("reading a card: got %v, want ErrDamaged", err)
	}
}

func TestNotesKeepTheirVectorsInEitherFormat(t *testing.T) {
	w, ctx := fixture.Shop(t), t.Context()
	details := testkit.Must(w.Code.Manifest(ctx, testkit.Must(w.Code.HeadAt(ctx, w.At)))).Details
	notes := &code.Notes{Files: map[string]code.Note{}, Project: code.ProjectNote{Purpose: "Sells."}}
	for i, n := range []code.Note{
		{Vector: vector.Vector{3, 4}, Embedder: "e"}, {Vector: vector.Vector{9, 0}, Embedder: "e"},
		{Vector: vector.Vector{1, 0}, Embedder: "other"}, {Purpose: "Has none."},
	} {
		n.Hash = details[i].Hash
		notes.Files[n.Hash] = n
	}
	want := func(format string) {
		if diff := cmp.Diff(notes, testkit.Must(w.Code.Notes(ctx, w.At.Project))); diff != "" {
			t.Errorf("%s format (-want +got):\n%s", format, diff)
		}
		got := map[int]float64{}
		testkit.Must(code.ReadAt(ctx, w.Code, w.At, func(snap *code.Snapshot, _ *logindex.Index) (bool, error) {
			for m, err := range snap.NearestFiles("e", vector.Vector{1, 0}) {
				got[m.ID] = testkit.Must(m, err).Cosine
			}
			return true, nil
		}))
		if diff := cmp.Diff(map[int]float64{0: 0.6, 1: 1}, got); diff != "" {
			t.Errorf("cosines in the %s format (-want +got):\n%s", format, diff)
		}
	}

	var earlier bytes.Buffer
	testkit.Check(gob.NewEncoder(&earlier).Encode(notes))
	ref := testkit.Must(w.Code.PutBlob(ctx, w.At.Project, "notes", container.Compress(earlier.Bytes())))
	testkit.Check(w.Logs.Write(ctx, w.At.Project, func(*logindex.Index) ([]logindex.Item, error) {
		return []logindex.Item{{Key: code.NotesKey, Data: testkit.Must(json.Marshal(ref))}}, nil
	}))
	want("earlier")
	testkit.Check(w.Code.PublishNotes(ctx, w.At.Project, testkit.Must(w.Code.Notes(ctx, w.At.Project))))
	want("present")
}
