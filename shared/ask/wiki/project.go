package wiki

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/wikipage"
)

// A project is what memory knows now.
type project struct {
	client.Overview
	guides   client.GuideList
	code     wikipage.Code
	all      []client.Memory // the oldest first
	memories wikipage.Memories
	digests  map[string]string // by key

	// listed returns the pages that the snapshot has. It is seldom needed.
	listed func() (client.WikiPageList, error)
}

// loadProject asks memory for the project. One that has no code may have memories.
func (w *Wiki) loadProject(ctx context.Context) (*project, error) {
	p := &project{digests: map[string]string{}, listed: sync.OnceValues(func() (client.WikiPageList, error) {
		return w.Tome.ListWikiPages(ctx, client.ListWikiPagesRequest{Scope: w.Scope})
	})}
	if err := w.loadMemories(ctx, p); err != nil {
		return nil, err
	}
	list, err := w.Tome.ListFiles(ctx, client.ListFilesRequest{Scope: w.Scope})
	if client.CodeOf(err) == client.CodeNotIndexed {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	// A model's notes are on one machine, and a build on any other would drop them.
	if p.Overview, err = w.Tome.RecallProject(ctx, client.RecallProjectRequest{Scope: w.Scope, NoModel: true}); err != nil {
		return nil, err
	}
	for _, f := range list.Files {
		p.digests[wikipage.FilePrefix+f.Path] = wikipage.FileDigest(f.Hash)
	}
	if p.guides, err = w.Tome.ListGuides(ctx, client.ListGuidesRequest{Scope: w.Scope}); err != nil {
		return nil, err
	}
	p.code = wikipage.NewCode(p.Overview, p.guides.Guides)
	maps.Copy(p.digests, p.code.Digests)
	return p, nil
}

func (w *Wiki) loadMemories(ctx context.Context, p *project) error {
	byID := map[string]*client.Memory{}
	for _, kind := range []client.MemoryType{"", client.Note} { // a decision may have been made a note
		all, err := w.Tome.ListMemories(ctx, client.ListMemoriesRequest{Scope: w.Scope, All: true, Type: kind, Limit: math.MaxInt32})
		if err != nil {
			return err
		}
		for _, m := range slices.Backward(all.Memories) {
			byID[m.ID], byID[m.UID], p.all = &m, &m, append(p.all, m)
		}
	}
	p.memories.Find = func(id string) (*client.Memory, error) { return byID[id], nil }
	p.memories.Ended = func() ([]string, error) { return p.guides.Ended, nil }
	return nil
}

// digest returns the digest that a key of a page has now.
func (p *project) digest(restsOn map[string]string, key string) (string, error) {
	if key == wikipage.DecisionsKey {
		return wikipage.ListedDigest(restsOn, restsOn[key], wikipage.Decided(p.all)), nil
	} else if component, ok := strings.CutPrefix(key, wikipage.ApplyingPrefix); ok {
		return wikipage.ListedDigest(restsOn, restsOn[key], p.code.Applying(component, p.all)), nil
	} else if strings.HasPrefix(key, wikipage.MemoryPrefix) {
		if m, _ := p.memories.Meant(key, restsOn[key]); awaitsReview(m) { // it reads a map
			return restsOn[key], nil
		}
		return p.memories.Digest(key, restsOn[key])
	}
	return p.digests[key], nil
}

// restsOn returns the digests of those keys that have one.
func (p *project) restsOn(keys ...string) map[string]string {
	digests := map[string]string{}
	for _, key := range keys {
		if digest, ok := p.digests[key]; ok {
			digests[key] = digest
		}
	}
	return digests
}
