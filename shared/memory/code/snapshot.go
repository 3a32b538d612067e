package code

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/cache"
	"github.com/tome/tome/shared/text/decisionfile"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/memoryfile"
	"github.com/tome/tome/shared/text/outline"
)

// manifestWeight is how many times its blob's size a manifest takes in memory, with all that
// is derived from it.
const manifestWeight = 16

// A Snapshot is the memory of one tree, opened for reading.
type Snapshot struct {
	Project project.Project
	Head    Head
	Notes   *NotesReader
	*contents

	openSegment func(blob.Ref) (*index.Segment, error)
	citeErr     atomic.Pointer[error] // the first that [Snapshot.Cite] met, which fails the read
}

// contents is the part of a snapshot that its manifest determines. What only
// some reads need is derived on first use.
type contents struct {
	Manifest *manifest.Reader

	// Details has an entry for each of the manifest's files.
	Details func() ([]manifest.Detail, error)
	Graph   func() (*graph.Graph, error)

	PathIndex func() (*index.Corpus, error)
	Records   func() ([]decisionfile.Record, error)
	Shared    func() ([]memoryfile.Placed, error) // see [Service.SharedFiles] for those that hold
	Past      func() (manifest.Past, error)
	Touches   func() ([]manifest.Touch, error)
	Commits   func() ([]manifest.LoggedCommit, error) // with their bodies, which only a question of history needs

	cards    atomic.Pointer[cards] // nil until a read needs them
	attached sync.Map              // by type
}

// cards is a snapshot's segments, opened.
type cards struct {
	segments []*index.Segment
	corpus   func() (*index.Corpus, error)
}

// Open opens the snapshot that a head names, published or not, with all its segments.
func (s *Service) Open(ctx context.Context, p project.Project, h Head) (*Snapshot, error) {
	snap, err := s.openManifest(ctx, p, h)
	if err == nil {
		_, err = snap.openCards()
	}
	return snap, err
}

// openManifest returns a snapshot that opens its segments, under ctx, when a card is first read.
// It has no files if the head is not indexed.
func (s *Service) openManifest(ctx context.Context, p project.Project, h Head) (_ *Snapshot, err error) {
	snap := &Snapshot{Project: p, Head: h, Notes: &NotesReader{}}
	snap.openSegment = func(ref blob.Ref) (*index.Segment, error) { return s.OpenSegment(ctx, ref) }
	if h.Indexed() {
		snap.contents, err = cache.Open(ctx, s.Cache, h.Manifest.Name, manifestWeight, openContents)
	} else {
		snap.contents, err = emptyContents()
	}
	return snap, err
}

var emptyManifest = sync.OnceValues((&manifest.Manifest{}).Encode)

// emptyContents returns a new value each time, so that projects share nothing that is [Attached].
func emptyContents() (*contents, error) {
	data, err := emptyManifest()
	if err != nil {
		return nil, err
	}
	return openContents(bytes.NewReader(data), int64(len(data)))
}

func openContents(r io.ReaderAt, size int64) (*contents, error) {
	m, err := manifest.Open(r, size)
	if err != nil {
		return nil, err
	}
	c := &contents{
		Manifest: m, Details: lazy.Load(m.Details), PathIndex: lazy.Load(m.Paths), Shared: lazy.Load(m.Shared),
		Records: lazy.Load(m.Records), Past: lazy.Load(m.Past), Touches: lazy.Load(m.Touches), Commits: lazy.Load(m.Commits),
	}
	c.Graph = lazy.Load(func() (*graph.Graph, error) {
		details, err := c.Details()
		if err != nil {
			return nil, err
		}
		return graph.New(manifest.GraphFiles(m.Files, details)), nil
	})
	return c, nil
}

// openCards opens the segments for all readers of the manifest. A failure is not remembered.
func (s *Snapshot) openCards() (_ *cards, err error) {
	if open := s.cards.Load(); open != nil {
		return open, nil
	}
	segments, files := make([]*index.Segment, len(s.Head.Segments)), s.Manifest.Files
	for i, ref := range s.Head.Segments {
		if segments[i], err = s.openSegment(ref); err != nil {
			return nil, err
		}
	}
	s.cards.CompareAndSwap(nil, &cards{segments, lazy.Load(func() (*index.Corpus, error) {
		live := make([]index.Ref, len(files))
		for i, f := range files {
			live[i] = f.Card
		}
		return index.NewCorpus(segments, live)
	})})
	return s.cards.Load(), nil
}

// BodyIndex returns the corpus of the files' contents, whose items are the manifest's files.
func (s *Snapshot) BodyIndex() (*index.Corpus, error) {
	cards, err := s.openCards()
	if err != nil {
		return nil, err
	}
	return cards.corpus()
}

// Basis returns what an answer from the snapshot rests on.
func (s *Snapshot) Basis() client.Basis { return s.Head.Basis(s.Project) }

// Card returns the card of the file at a position of the manifest.
func (s *Snapshot) Card(file int) (manifest.Card, error) {
	cards, err := s.openCards()
	if err != nil {
		return manifest.Card{}, err
	}
	return manifest.ReadCard(cards.segments, s.Manifest.Files[file].Card)
}

// Attached returns the bytes that are stored beside a file's card.
func (s *Snapshot) Attached(file int) ([]byte, error) {
	cards, err := s.openCards()
	if err != nil {
		return nil, err
	}
	return manifest.ReadAttached(cards.segments, s.Manifest.Files[file].Card)
}

// outline is a [graph.Cards].
func (s *Snapshot) outline(path string) (outline.Card, error) {
	file, ok := s.Manifest.Find(path)
	if !ok {
		return outline.Card{}, fmt.Errorf("%s is not in the snapshot", path)
	}
	card, err := s.Card(file)
	return card.Card, err
}

// Cite cites a file, or the given first and last line of it.
func (s *Snapshot) Cite(path string, lines ...int) client.Source {
	file, ok := s.Manifest.Find(path)
	source := client.Source{Layer: client.LayerFile, ID: path, Path: path, Lines: lines}
	if ok {
		source.Uncommitted = s.Manifest.Files[file].Uncommitted
	}
	// What a file states is served as memories, and only while it holds, so its lines are never quoted.
	if ok && len(lines) > 0 && decisionfile.Detect(path) == "" && !s.Manifest.Files[file].Role.IsTomes() {
		source.Blob = s.blobOf(file)
	}
	return source
}

// blobOf returns the git hash of a file. It costs far less than Details.
func (s *Snapshot) blobOf(file int) (hash string) {
	cards, err := s.openCards()
	if err == nil {
		hash, err = manifest.BlobOf(cards.segments, s.Manifest.Files[file].Card)
	}
	if err != nil {
		s.citeErr.CompareAndSwap(nil, &err)
	}
	return hash
}

// Tests returns the tests that cover a file, the most direct first.
func (s *Snapshot) Tests(path string) ([]string, error) {
	g, err := s.Graph()
	if err != nil {
		return nil, err
	}
	return g.Tests(path, s.outline)
}

// Ledger returns what a head's snapshot skipped and retired, without opening
// its segments.
func (s *Service) Ledger(ctx context.Context, h Head) (manifest.Ledger, error) {
	return fromManifest(ctx, s, h, (*manifest.Reader).Ledger)
}

// Manifest returns a copy of a head's manifest, without opening its segments.
func (s *Service) Manifest(ctx context.Context, h Head) (*manifest.Manifest, error) {
	return fromManifest(ctx, s, h, (*manifest.Reader).Load)
}

func fromManifest[T any](ctx context.Context, s *Service, h Head, read func(*manifest.Reader) (T, error)) (none T, err error) {
	r, err := s.Blobs.Open(ctx, h.Manifest.Name)
	if err != nil {
		return none, err
	}
	defer r.Close()
	m, err := manifest.Open(r, r.Size())
	if err != nil {
		return none, err
	}
	return read(m)
}

// Attached returns the one T that is kept for as long as a snapshot's manifest is open. It
// is for what a reader derives from that. It starts as the zero T, and readers share it.
func Attached[T any](s *Snapshot) *T {
	value, ok := s.attached.Load(reflect.TypeFor[T]())
	if !ok {
		value, _ = s.attached.LoadOrStore(reflect.TypeFor[T](), new(T))
	}
	return value.(*T)
}

// A BlobFinder returns the git hash of a path, indexed or skipped, or "".
type BlobFinder func(path string) (string, error)

// BlobFinder returns the finder of the snapshot's paths.
func (s *Snapshot) BlobFinder() BlobFinder {
	ledger := sync.OnceValues(s.Manifest.Ledger)
	return func(path string) (string, error) {
		if file, ok := s.Manifest.Find(path); ok {
			details, err := s.Details()
			if err != nil {
				return "", err
			}
			return details[file].Hash, nil
		}
		l, err := ledger()
		if skip, _ := l.Skip(path); len(skip.Hash) > 1 {
			return skip.Hash, err
		}
		return "", err
	}
}

// Match scores terms against a snapshot's BodyIndex or PathIndex.
func Match(corpus func() (*index.Corpus, error), terms []string) (*index.Match, error) {
	c, err := corpus()
	if err != nil {
		return nil, err
	}
	return c.Match(terms)
}

// States reports whether memories are taken from a file.
func (s *Snapshot) States(path string) (bool, error) {
	records, err := s.Records()
	return slices.ContainsFunc(records, func(r decisionfile.Record) bool { return r.Path == path }), err
}
