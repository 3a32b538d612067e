package pages

import (
	"context"
	"maps"
	"slices"

	"github.com/tome/tome/shared/ask/history"
	"github.com/tome/tome/shared/ask/wiki/guide"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/wikipage"
)

// Guides returns what a build writes its pages on the code from.
func (s *Service) Guides(ctx context.Context, at memory.Place) (client.GuideList, error) {
	return code.ReadAt(ctx, s.Code, at, func(snap *code.Snapshot, _ *logindex.Index) (none client.GuideList, _ error) {
		if !snap.Head.Indexed() {
			return none, code.ErrNotIndexed
		}
		_, guides, err := s.guidesIn(ctx, snap)
		if err != nil {
			return none, err
		}
		log, err := (&history.Service{Code: s.Code}).Open(at, snap)
		if err != nil {
			return none, err
		}
		list := client.GuideList{Basis: snap.Basis(), Guides: lists.NonNil(slices.Clone(guides)), Complete: log.Bound() == ""}
		latest := log.Latest(guideOf(snap, guides), client.GuideChanges)
		for i, g := range guides {
			list.Guides[i].Changes = latest[g.Path]
		}
		ended, err := endedIn(snap)
		list.Ended = lists.NonNil(ended)
		return list, err
	})
}

func (s *Service) guidesIn(ctx context.Context, snap *code.Snapshot) (client.Overview, []client.Guide, error) {
	o, err := s.Code.KeylessOverview(ctx, snap.Head) // it follows from the snapshot, so it may have expired
	if err != nil {
		return o, nil, err
	}
	guides, err := guide.All(ctx, snap, o.EntryPoints)
	return o, guides, err
}

// guideOf returns what gives the path of the guide that has a source file, or "".
func guideOf(snap *code.Snapshot, guides []client.Guide) func(string) string {
	byFolder := wikipage.ByFolder(guides)
	return func(name string) string {
		if file, ok := snap.Manifest.Find(name); ok && snap.Manifest.Files[file].Role == outline.Source && outline.Detect(name).IsCode() {
			return byFolder[graph.Dir(name)]
		}
		return ""
	}
}

// endedIn returns, in order, the ids of the shared memories that a snapshot has, has ended, or is known to have had.
// If one of those is not found it is gone, whereas the file of any other may be yet to come.
func endedIn(snap *code.Snapshot) ([]string, error) {
	files, err := snap.Shared()
	if err != nil {
		return nil, err
	}
	past, err := snap.Past()
	if err != nil {
		return nil, err
	}
	commits, err := snap.Commits()
	ended := map[string]bool{}
	had := func(paths ...string) {
		for _, path := range paths {
			for _, id := range wikipage.IDsOfFile(path) {
				ended[id] = true
			}
		}
	}
	for id, e := range memoryfile.Resolve(files).Entries {
		if e.File != nil || e.Withdrawn || e.Ended() {
			ended[id] = true
		}
	}
	for _, f := range files {
		had(f.Path)
	}
	for _, move := range past.Moves {
		had(move.From)
	}
	for _, c := range commits {
		had(c.Entry.Files...)
	}
	return slices.Sorted(maps.Keys(ended)), err
}
