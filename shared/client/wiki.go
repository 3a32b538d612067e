package client

import "context"

// Wiki is what a wiki needs of memory, besides [Code] and [Decisions].
type Wiki interface {
	// ListFiles returns every file that is indexed, a wiki's aside.
	ListFiles(context.Context, ListFilesRequest) (FileList, error)
	// ListGuides returns what the pages on a project's components are written from.
	ListGuides(context.Context, ListGuidesRequest) (GuideList, error)
	// WritePassage has the model write a few cited sentences from the sources
	// that it is given. With no model, or one that fails, it quotes them.
	WritePassage(context.Context, PassageRequest) (Passage, error)
	// ListWikiPages returns the pages of the wikis that are among the indexed files.
	ListWikiPages(context.Context, ListWikiPagesRequest) (WikiPageList, error)
	// ShowWikiPage returns one of them with its content, even if it is stale.
	ShowWikiPage(context.Context, ShowWikiPageRequest) (WikiPage, error)
}

func (r relay) ListFiles(ctx context.Context, req ListFilesRequest) (FileList, error) {
	return invoke(ctx, r, Tome.ListFiles, req, get("/api/files", PermitRead, "List the files that are indexed"))
}

func (r relay) ListGuides(ctx context.Context, req ListGuidesRequest) (GuideList, error) {
	return invoke(ctx, r, Tome.ListGuides, req, get("/api/wiki/guides", PermitRead, "Describe each part of the code, as the wiki does"))
}

func (r relay) WritePassage(ctx context.Context, req PassageRequest) (Passage, error) {
	return invoke(ctx, r, Tome.WritePassage, req, post("/api/passages", PermitRead, "Write a cited passage from given sources"))
}

func (r relay) ListWikiPages(ctx context.Context, req ListWikiPagesRequest) (WikiPageList, error) {
	return invoke(ctx, r, Tome.ListWikiPages, req, get("/api/wiki/pages", PermitRead, "List the wiki's pages, and say which are stale"))
}

func (r relay) ShowWikiPage(ctx context.Context, req ShowWikiPageRequest) (WikiPage, error) {
	return invoke(ctx, r, Tome.ShowWikiPage, req, get("/api/wiki/page", PermitRead, "Get a page of the wiki as blocks and spans"))
}

// ListFilesRequest asks for a project's files.
type ListFilesRequest struct {
	Scope
}

// A FileList is in order of path.
type FileList struct {
	Basis
	Files []ListedFile `json:"files"`
}

// A ListedFile is a file in brief.
type ListedFile struct {
	Path    string `json:"path"`
	Hash    string `json:"hash" doc:"The git blob hash of its content."`
	Code    bool   `json:"code" doc:"It is the project's own code: no test, example, document or setting."`
	Lines   int    `json:"lines"`
	Purpose string `json:"purpose,omitempty" doc:"In the file's own words."`
}

// Limits on the sources of a passage.
const (
	MaxPassageSources     = 40
	MaxPassageSourceBytes = 4 << 10
)

// PassageRequest asks for a passage.
type PassageRequest struct {
	Scope
	Topic   string          `json:"topic" doc:"What to write about, or a question to answer."`
	Sources []PassageSource `json:"sources" doc:"From 1 to 40, the most important first."`
}

// A PassageSource is something that a passage may rest on.
type PassageSource struct {
	Name string `json:"name"`
	Text string `json:"text" doc:"With the name, at most 4 KiB."`
}

// A Passage is a short text with citations.
type Passage struct {
	Text      string `json:"text" doc:"A marker such as [1] stands for the first of the citations. Empty if the sources say nothing on the topic."`
	Citations []int  `json:"citations" doc:"Numbers of the request's sources, from 1."`
	MadeBy    string `json:"made_by" doc:"The rules or the model that wrote it."`
	ModelUse
}
