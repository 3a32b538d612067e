package render

import (
	"cmp"
	"slices"

	"github.com/tome/tome/shared/client"
)

// Documents lists the knowledge base.
func (p *Page) Documents(list client.DocumentList) {
	const none = "There are no documents yet. Add one with 'tome kb add FILE'."
	p.listing(none, row{"NAME", "TITLE", "FOR", "STATE", "SIZE", "READ"}, each(list.Documents, func(d client.Document) row {
		if d.Chunks == 0 {
			return row{d.Name, "-", audience(d), string(d.State), "-", "-"}
		}
		return row{d.Name, p.fit(d.Title, 32), audience(d), choice(d.Stale, "stale", string(d.State)), documentSize(d), moment(d.SavedAt)}
	}))
	for _, d := range list.Documents {
		if d.Error != "" {
			p.line("%s", DocumentFault(d))
		}
		if d.Stale {
			p.wrap("", d.Notice)
		}
	}
}

// Added is what came of adding files and folders.
type Added struct {
	Documents  []client.Document `json:"documents"`
	Skipped    []Skipped         `json:"skipped,omitempty"`
	Left       []string          `json:"left_behind,omitempty"` // documents that are served, and that their folder no longer gives
	FromFolder bool              `json:"-"`
}

// Skipped is a file or a folder that was passed over.
type Skipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// AddedDocuments says what became of each upload that did not fail.
func (p *Page) AddedDocuments(list Added) {
	var unchanged, failed int
	for _, d := range list.Documents {
		switch {
		case d.State != client.DocumentReady:
			failed++
		case d.Unchanged && list.FromFolder:
			unchanged++
		default:
			p.line("%s %s: %s.", choice(d.Unchanged, "Unchanged", choice(d.Replaced, "Replaced", "Added")), d.Name,
				facts(documentSize(d), when(d.Audience == client.ForStaff, "for staff")))
		}
		if d.State == client.DocumentReady && d.Notice != "" {
			p.wrap("  ", d.Notice)
		}
	}
	if slices.ContainsFunc(list.Documents, func(d client.Document) bool {
		return d.State == client.DocumentReady && d.Audience == "" && !d.Replaced && !d.Unchanged
	}) {
		p.line("The support agent may quote this to customers; `tome kb audience staff NAME` keeps it from them.")
	}
	p.section("Skipped", shortList, each(list.Skipped, func(s Skipped) row { return row{s.Name, s.Reason} }))
	p.list("Still served, though not taken from the folder now ('tome kb remove NAME' deletes one)", list.Left)
	if list.FromFolder {
		p.paragraph("%d added or replaced, %d unchanged, %d failed, %d skipped.", len(list.Documents)-unchanged-failed, unchanged, failed, len(list.Skipped))
	}
}

// DocumentAudience confirms who a document is meant for.
func (p *Page) DocumentAudience(d client.Document) { p.line("%s is for %s.", d.Name, audience(d)) }

func audience(d client.Document) string { return string(cmp.Or(d.Audience, client.ForCustomers)) }

// RemovedDocument confirms a removal.
func (p *Page) RemovedDocument(d client.Document) { p.line("Removed %s.", d.Name) }

// DocumentFault says why a document failed, and what is served in its place.
func DocumentFault(d client.Document) string {
	return d.Name + ": " + d.Error + when(d.Chunks > 0, " (the earlier version is still served)")
}

func documentSize(d client.Document) string {
	return facts(when(d.Pages > 0, count(d.Pages, "page")), count(d.Chunks, "passage"))
}
