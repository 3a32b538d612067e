// Package manifest is the stored form of a snapshot: which card each path has,
// and what a card is.
//
// A manifest is a container of sections, so that a search reads only the small
// ones. Numbers are uvarints, and a string is its size and its bytes.
//
//	listing      the files; see encodeListing
//	briefs       their details, in runs that are compressed apart; see addDetails
//	paths        an index segment over the paths of this or an earlier manifest
//	paths.added  another, over those that the first lacks
//	paths.docs   for each file, its document in "paths" plus one, or 0 for the
//	             next document of "paths.added"
//	ledger, records, past
//	             Go values
//	shared       a Go value, if any file is a shared memory: those files, again
//	log          the commits' bodies and files; see [Log]
//
// Version 1 has the Go values "files" and "details" in place of the first two,
// and all its paths are in "paths", in order. It is read and no longer written.
//
// Cards are the stored documents of the snapshot's own segments, as JSON.
package manifest

import (
	"errors"
	"fmt"
	"time"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/decisionfile"
	"github.com/tome/tome/shared/text/ignore"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/index/container"
	"github.com/tome/tome/shared/text/memoryfile"
	"github.com/tome/tome/shared/text/outline"
)

// A Manifest says what is live in a snapshot's segments.
type Manifest struct {
	Files   []File   // sorted by path
	Details []Detail // one for each of Files
	Ledger

	Records []decisionfile.Record // the decisions that the files state
	Past    Past
	Log     Log
}

// A File is what ranking needs to know of a path.
type File struct {
	Path        string
	Card        index.Ref
	Role        outline.Role
	Lines       int
	Uncommitted bool
}

// A Detail is what a refresh and the import graph need to know of a path.
type Detail struct {
	Hash   string
	Brief  outline.Brief
	Facts  *buildfile.Facts
	Stated *decisionfile.Reading
}

// Shared returns what the file says if it is a shared memory's, or else nil.
func (d *Detail) Shared() *memoryfile.File {
	if d.Stated == nil {
		return nil
	}
	return d.Stated.Shared
}

// A Ledger accounts for what a snapshot does not serve.
type Ledger struct {
	Skipped []Skip // sorted by path
	Retired []Retired

	// Warnings are build files that have a card but could not be read as such.
	Warnings []Skip
	// Rules are the tree's own .tomeignore files.
	Rules ignore.Files
}

// A Skip is a path that has no card.
type Skip struct {
	Path   string
	Hash   string // empty if the same blob may do better next time
	Reason string
	Target string // of a README that is a symlink: the path of the file, if it is one of the snapshot's
}

// Links returns the targets of the skips that have one, by path.
func (l Ledger) Links() map[string]string {
	links := map[string]string{}
	for _, s := range l.Skipped {
		if s.Target != "" {
			links[s.Path] = s.Target
		}
	}
	return links
}

// Retired is a card that no path has any more. It is kept for a while, so that
// a revert extracts nothing.
type Retired struct {
	Card  index.Ref
	Since time.Time
}

// GraphFiles joins files with their details, as the import graph takes them.
func GraphFiles(files []File, details []Detail) []graph.File {
	joined := make([]graph.File, len(files))
	for i, f := range files {
		joined[i] = graph.File{Path: f.Path, Role: f.Role, Brief: details[i].Brief, Facts: details[i].Facts}
	}
	return joined
}

// Encode returns the manifest as a blob.
func (m *Manifest) Encode() ([]byte, error) { return m.EncodeAfter(nil) }

// EncodeAfter is Encode, taking from an earlier manifest, if one is given, the
// stored parts that still hold. The blob does not depend on the earlier one.
func (m *Manifest) EncodeAfter(earlier *Reader) ([]byte, error) {
	if len(m.Details) != len(m.Files) {
		return nil, fmt.Errorf("a manifest of %d files has %d details", len(m.Files), len(m.Details))
	}
	w := container.Writer{Version: container.RevisedManifest}
	w.Add(sectionListing, encodeListing(m.Files))
	if err := errors.Join(
		m.addDetails(&w, earlier), container.AddValue(&w, "ledger", m.Ledger),
		container.AddValue(&w, "records", m.Records), container.AddValue(&w, "past", m.Past), addTouches(&w, m.Past.Commits), m.addShared(&w),
	); err != nil {
		return nil, err
	}
	addLog(&w, m.Log)
	addPaths(&w, m.Files, earlier)
	return w.Bytes(), nil
}

const sectionShared = "shared"

// addShared stores the shared memories apart, since every read needs them and few need the details.
func (m *Manifest) addShared(w *container.Writer) error {
	var files []memoryfile.Placed
	for i := range m.Details {
		if f := m.Details[i].Shared(); f != nil {
			files = append(files, memoryfile.Placed{Path: m.Files[i].Path, Blob: m.Details[i].Hash, File: f})
		}
	}
	if files == nil {
		return nil
	}
	return container.AddValue(w, sectionShared, files)
}
