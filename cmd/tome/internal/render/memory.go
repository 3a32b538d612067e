package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

// Memories lists the memories that a request selected.
func (p *Page) Memories(list client.Memories, req client.ListMemoriesRequest) {
	switch {
	case len(list.Memories) > 0:
		p.entries(list.Memories)
	case req.Review:
		p.line("Nothing needs review, and nothing is in conflict.")
	case req.Type != "" || req.AsOf != "":
		p.line("No memory matches.")
	default:
		p.line("No memory holds here. 'tome remember TEXT' stores one%s.", when(!req.All, ", and --all adds any that no longer hold"))
	}
	p.prose(when(list.More, "There are more; --limit shows them."))
}

// History shows a memory's forebears and heirs, the oldest first.
func (p *Page) History(list client.Memories) {
	for _, m := range list.Memories {
		p.gap()
		p.entry(m)
		p.table("  ", p.life(m))
	}
}

// Memory shows all that is known of one memory.
func (p *Page) Memory(m client.Memory) {
	p.entry(m)
	p.gap()
	about := []row{
		{"subject", m.Subject}, {"source", m.SourceRef}, {"code", anchors(m)},
		{"supersedes", join(m.Supersedes)}, {"amends", join(m.Amends)}, {"judged by", facts(m.MadeBy, m.Reason)},
	}
	p.fields(about)
	p.section("History", shortList, p.life(m))
	p.advice(m)
}

// Changed confirms what was done to a memory.
func (p *Page) Changed(m client.Memory, req client.ChangeMemoryRequest) {
	switch req.Action {
	case client.Forget:
		p.line("Forgot %s. Its id and links remain, without its text.", m.ID)
		return
	case client.Retire:
		p.line("Retired %s. 'tome memory restore %[1]s' undoes that.", m.ID)
	case client.Restore:
		p.line("Restored %s.", m.ID)
	default:
		p.line("Confirmed %s%s.", m.ID, when(req.Over != "", ", which supersedes "+req.Over))
	}
	p.wrap("  ", m.Text)
	p.advice(m)
}

// Promoted lists the decisions that now hold everywhere.
func (p *Page) Promoted(list client.Memories) {
	if len(list.Memories) == 0 {
		p.line("Nothing there waits for a merge. 'tome status' lists the branches that have decisions of their own.")
		return
	}
	p.line("Promoted %s, to hold on every branch.", count(len(list.Memories), "decision"))
	p.entries(list.Memories)
}

// entries lists memories, and says how to settle the first that needs it.
func (p *Page) entries(memories []client.Memory) {
	for _, m := range memories {
		p.gap()
		p.entry(m)
	}
	if i := slices.IndexFunc(memories, unsettled); i >= 0 {
		p.advice(memories[i])
	}
}

// entry writes a memory whole, under a line that says whether and where it holds.
func (p *Page) entry(m client.Memory) {
	p.line("%s  (%s)", m.ID, facts(string(m.Type), standing(m), when(m.Author != "", "by "+m.Author+when(m.ByAgent, "'s agent")), when(p.verbose, m.SourceRef)))
	p.wrap("  ", cmp.Or(m.Text, "(its text is gone)"))
	for _, review := range m.Reviews {
		p.wrap("  ", "Review: "+review.Reason+" ("+cmp.Or(p.commit(review.Commit), "uncommitted")+")")
	}
}

// standing says all that keeps a memory from simply holding.
func standing(m client.Memory) string {
	return facts(
		when(m.Status != client.Active, string(m.Status)+when(m.Status == client.Superseded && len(m.SupersededBy) > 0, " by "+join(m.SupersededBy))),
		when(m.NeedsReview, "needs review"),
		when(len(m.ConflictsWith) > 0, "in conflict with "+join(m.ConflictsWith)),
		when(m.Scope.Component != "", "in "+m.Scope.Component),
		when(m.Scope.Branch != "", "only on "+m.Scope.Branch),
		when(m.Scope.Person != "", "only for "+m.Scope.Person),
	)
}

func unsettled(m client.Memory) bool {
	return m.Status == client.Active && (m.NeedsReview || len(m.ConflictsWith) > 0)
}

// advice names the commands that settle a conflict or a review.
func (p *Page) advice(m client.Memory) {
	if !unsettled(m) {
		return
	}
	p.gap()
	if len(m.ConflictsWith) == 0 {
		p.line("If %s still holds, run 'tome memory confirm %[1]s'; if not, 'tome memory retire %[1]s'.", m.ID)
		return
	}
	p.line("%s is in conflict with %s, and packs show both until that is settled:", m.ID, join(m.ConflictsWith))
	p.table("  ", []row{
		{"tome memory confirm " + m.ID + " --over " + m.ConflictsWith[0], m.ID + " replaces it"},
		{"tome memory confirm " + m.ID, "both hold"},
	})
}

// life has a row for a memory's making, and for each thing done to it since.
func (p *Page) life(m client.Memory) []row {
	var life []row
	if !m.ObservedAt.IsZero() {
		life = append(life, row{moment(m.ObservedAt), "made", facts(m.SourceRef, when(m.Commit != "", "at "+p.commit(m.Commit)))})
	}
	for _, c := range m.Changes {
		done := map[client.Action]string{
			client.Retire: "retired", client.Restore: "restored", client.Confirm: "confirmed",
			client.Forget: "forgotten", client.Supersede: "superseded", client.Promote: "promoted",
		}[c.Action]
		by := c.By
		if c.Action == client.Supersede {
			by = c.Other
		}
		life = append(life, row{moment(c.At), cmp.Or(done, string(c.Action)) + when(by != "", " by "+by), c.Reason})
	}
	return life
}

func anchors(m client.Memory) string {
	places := make([]string, len(m.Anchors))
	for i, anchor := range m.Anchors {
		places[i] = strings.TrimSuffix(anchor.Path+"#"+anchor.Symbol, "#")
	}
	return join(places)
}
