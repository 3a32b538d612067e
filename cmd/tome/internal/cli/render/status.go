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
	p.section("Skipped "+count(len(r.Skipped), "file"), shortList/2, each(r.Skipped, skipRow))
	p.section("Indexed as text only, without their commands and aliases", shortList/2, each(r.Warnings, skipRow))
	p.prose(when(r.Files == 0, "There is no text file to remember here. Check the folder, and its .gitignore and .tomeignore."))
	p.enrichment(r.Enrichment)
	p.vectors(r.Vectors)
}

func skipRow(s client.Skip) row { return row{s.Path, s.Reason} }

// Status shows the state of a project.
func (p *Page) Status(s client.Status) {
	p.line("%s", s.Project.ProjectID)
	p.fields([]row{{"repository", s.Project.URL}, {"checkout", s.Project.Path}, {"follows", branches(s.Project)}})
	p.prose(when(len(s.Heads) == 0 && len(s.Jobs) == 0, "Nothing is indexed yet. Run 'tome refresh'."))
	p.section("Indexed", shortList, each(s.Heads, func(h client.Head) row {
		return row{
			h.Name, cmp.Or(p.commit(h.Commit), "no commit") + when(h.Dirty, " + uncommitted"),
			facts(count(h.Files, "file"), when(len(h.Skipped) > 0, fmt.Sprint(len(h.Skipped), " skipped"))),
			humanize.IBytes(uint64(h.Bytes)), moment(h.SavedAt),
			when(p.verbose, fmt.Sprintf("generation %d, %s", h.Generation, count(h.Segments, "segment"))),
		}
	}))
	p.prose(when(s.Damaged, "The index is damaged. Unless a job is rebuilding it, run 'tome refresh --verify'."))
	p.section("Unfinished work", shortList, each(s.Jobs, func(j client.Job) row {
		return row{j.Kind, j.Subject, string(j.State), when(j.Failures > 0, count(j.Failures, "failure")), j.Error}
	}))
	p.unmerged(s.Unmerged)
	p.unshared(s.Unshared)
	if s.Rejudge > 0 {
		p.paragraph("An earlier version took at least %s from conversations, and kept more than it should.", count(s.Rejudge, "memory"))
		p.line("Rejudging is worth running: 'tome memory rejudge --dry-run' shows what it would change.")
	}
	p.enrichment(s.Enrichment)
	p.vectors(s.Vectors)
	p.modelTotals(s.ModelTotals)
}

func (p *Page) unmerged(branches []client.UnmergedBranch) {
	p.section("Decisions that hold only on their branch", len(branches), each(branches, func(b client.UnmergedBranch) row {
		return row{b.Branch, p.few(b.Memories, shortList/2), when(b.Vanished, "the branch is gone, and no merge was recognised")}
	}))
	if slices.ContainsFunc(branches, func(b client.UnmergedBranch) bool { return b.Vanished }) {
		p.paragraph("If a branch that is gone was merged, 'tome memory promote BRANCH' makes its decisions hold everywhere.")
		p.line("If it was abandoned, 'tome memory retire ID' ends each of them.")
	}
}

// Diagnosis shows each check, and the fix beneath one that has it.
func (p *Page) Diagnosis(d client.Diagnosis) {
	var table []row
	for _, check := range d.Checks {
		table = append(table, row{string(check.Verdict), check.Name, check.Detail})
		if check.Fix != "" {
			table = append(table, row{"", "", "Fix: " + check.Fix})
		}
	}
	p.table("", table)
}
