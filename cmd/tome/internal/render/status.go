package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/tome/tome/shared/client"
)

// Refresh shows the outcome of a refresh.
func (p *Page) Refresh(r client.Refresh) {
	p.line("Refreshed %s.", p.basis(r.Basis))
	p.otherHead(r.Basis)
	p.line("%s: %s extracted, %s reused.", count(r.Files, "file"), humanize.Comma(int64(r.Extracted)), humanize.Comma(int64(r.Reused)))
	p.section("Skipped "+count(len(r.Skipped), "file"), shortList/2, rows(r.Skipped, skipRow))
	p.section("Indexed as text only, without their commands and aliases", shortList/2, rows(r.Warnings, skipRow))
	p.prose(when(r.Files == 0, "There is no text file to remember here. Check the folder, and its .gitignore and .tomeignore."))
	p.enrichment(r.Enrichment)
}

func skipRow(s client.Skip) row { return row{s.Path, s.Reason} }

// Status shows the state of a project.
func (p *Page) Status(s client.Status) {
	p.line("%s", s.Project.ProjectID)
	var about []row
	for _, r := range []row{{"repository", s.Project.URL}, {"checkout", s.Project.Path}, {"follows", branches(s.Project)}} {
		if r[1] != "" {
			about = append(about, r)
		}
	}
	p.table("  ", about)
	p.prose(when(len(s.Heads) == 0 && len(s.Jobs) == 0, "Nothing is indexed yet. Run 'tome refresh'."))
	p.section("Indexed", shortList, rows(s.Heads, func(h client.Head) row {
		return row{
			h.Name, cmp.Or(p.commit(h.Commit), "no commit") + when(h.Dirty, " + uncommitted"),
			facts(count(h.Files, "file"), when(len(h.Skipped) > 0, fmt.Sprint(len(h.Skipped), " skipped"))),
			humanize.IBytes(uint64(h.Bytes)), moment(h.SavedAt),
			when(p.verbose, fmt.Sprintf("generation %d, %s", h.Generation, count(h.Segments, "segment"))),
		}
	}))
	p.section("Unfinished work", shortList, rows(s.Jobs, func(j client.Job) row {
		return row{j.Kind, j.Subject, string(j.State), when(j.Failures > 0, count(j.Failures, "failure")), j.Error}
	}))
	p.unmerged(s.Unmerged)
	p.enrichment(s.Enrichment)
	p.modelTotals(s.ModelTotals)
}

func (p *Page) unmerged(branches []client.UnmergedBranch) {
	p.section("Decisions that hold only on their branch", len(branches), rows(branches, func(b client.UnmergedBranch) row {
		return row{b.Branch, p.few(b.Memories, shortList/2), when(b.Vanished, "the branch is gone, and no merge was recognised")}
	}))
	if slices.ContainsFunc(branches, func(b client.UnmergedBranch) bool { return b.Vanished }) {
		p.gap()
		p.line("If a branch that is gone was merged, 'tome memory promote BRANCH' makes its decisions hold everywhere.")
		p.line("If it was abandoned, 'tome memory retire ID' ends each of them.")
	}
}

// A Server is an envoy that has started on this machine.
type Server struct {
	URL     string `json:"url"`
	Console string `json:"console"`         // a link that signs in
	Envoy   string `json:"envoy,omitempty"` // whose memory that link shows, if not this machine's
}

// Server says where an envoy listens, and how to call it.
func (p *Page) Server(s Server) {
	p.line("Serving at %s (Ctrl-C stops it)", s.URL)
	p.gap()
	p.table("  ", []row{
		{"Open the console", s.Console},
		{"Make a token", "tome token create NAME"},
		{"Log in with it", "tome login " + s.URL},
		{"Call with it", `curl -H "Authorization: Bearer TOKEN" ` + s.URL + "/api/projects"},
		{"All routes", s.URL + "/openapi.json"},
	})
	if s.Envoy != "" {
		p.gap()
		p.line("The console shows %s. Tokens and pushes are for this machine's own memory.", s.Envoy)
	}
}
