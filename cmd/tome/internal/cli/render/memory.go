package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
)

// Memories lists the memories that a request selected.
func (p *Page) Memories(list client.Memories, req client.ListMemoriesRequest) {
	switch {
	case len(list.Memories) > 0:
		p.entries(list.Memories)
		p.prose(when(req.Type == client.Note, "'tome memory confirm ID' makes a note stand, and 'tome memory retire ID' dismisses it."))
		p.prose(when(req.Unshared, "'tome memory share ID...' writes files for you to commit."))
	case req.Unshared:
		p.line("Nothing here is waiting to be shared.")
	case req.Review:
		p.line("Nothing needs review, and nothing is in conflict.")
	case req.Type == client.Note && req.AsOf == "":
		p.line("You have no notes here%s.", when(!req.All, "; --all adds any that have ended"))
	case req.Type != "" || req.AsOf != "":
		p.line("No memory matches.")
	default:
		p.line("No memory holds here. 'tome remember TEXT' stores one%s.", when(!req.All, ", and --all adds any that no longer hold"))
	}
	p.prose(when(list.More, "There are more; --limit shows them."))
	p.sharingProblems(list.Problems)
}

// History shows a memory with what it replaced and what replaced it, the oldest first.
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
	p.fields([]row{
		{"subject", m.Subject}, {"source", m.SourceRef}, {"code", anchors(m)},
		{"shared as", when(len(m.Files) > 0 && m.UID != m.ID, m.UID+" in "+join(m.Files))},
		{"supersedes", join(m.Supersedes)}, {"amends", join(m.Amends)}, {"judged by", facts(m.MadeBy, m.Reason)},
		{"confirmed", when(m.Confirmations > 0, count(m.Confirmations, "time")+", by hand or by being said again")},
	})
	p.section("History", shortList, p.life(m))
	p.advice(m)
	p.howToKeep(m)
	p.offerSharing(m)
}

// Changed says that a memory was forgotten, retired or restored.
func (p *Page) Changed(m client.Memory, action client.Action) {
	switch action {
	case client.Forget:
		p.line("Forgot %s. Its id and links remain, without its text.", m.ID)
		p.stillInGit(m)
		if len(m.Pages) > 0 {
			p.line("These pages in git still quote it. Run 'tome wiki build', delete any of them that it leaves, and commit:")
		}
		for _, page := range m.Pages {
			p.line("  %s", page)
		}
		return
	case client.Retire:
		p.line("Retired %s. 'tome memory restore %[1]s' undoes that.", m.ID)
	default:
		p.line("Restored %s.", m.ID)
	}
	p.wrap("  ", m.Text)
	p.advice(m)
	p.offerSharing(m)
}

// Confirmed says that a memory was confirmed, given the type that it had before and
// any memory that it was confirmed over.
func (p *Page) Confirmed(m client.Memory, was client.MemoryType, over string) {
	if was == client.Note {
		p.line("Confirmed %s, which now stands as a %s%s.", m.ID, m.Type, when(over != "", " and supersedes "+over))
	} else {
		p.line("Confirmed %s%s.", m.ID, when(over != "", ", which supersedes "+over))
	}
	p.wrap("  ", m.Text)
	p.advice(m)
	p.offerSharing(m)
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
	p.line("%s  (%s)", m.ID,
		facts(string(m.Type), standing(m), when(m.Author != "", "by "+m.Author+when(m.ByAgent, "'s agent")), when(p.verbose, m.SourceRef)))
	p.wrap("  ", cmp.Or(m.Text, "(its text is gone)"))
	for _, review := range m.Reviews {
		p.wrap("  ", "Review: "+review.Reason+" ("+cmp.Or(p.commit(review.Commit), "uncommitted")+")")
	}
}

// standing lists a memory's status and each limit on where or whether it holds.
func standing(m client.Memory) string {
	return facts(
		when(m.Status != client.Active, string(m.Status)+when(m.Status == client.Superseded && len(m.SupersededBy) > 0, " by "+join(m.SupersededBy))),
		dates(m), sharingFacts(m),
		when(m.MayLast && m.Status == client.Active, "may be meant to last"),
		when(m.NeedsReview, "needs review"),
		when(len(m.ConflictsWith) > 0, "in conflict with "+join(m.ConflictsWith)),
		when(m.Scope.Component != "", "in "+m.Scope.Component),
		when(m.Scope.Branch != "", "only on "+m.Scope.Branch),
		when(m.Scope.Person != "" && m.Type != client.Note, "only for "+m.Scope.Person),
	)
}

// dates says when a note was said and when it expires, or a rule's last day.
func dates(m client.Memory) string {
	ends := !m.ExpiresAt.IsZero()
	if m.Type != client.Note {
		return when(ends, "until "+m.ExpiresAt.Add(-time.Second).Format(time.DateOnly))
	}
	day := m.ExpiresAt.Format(time.DateOnly)
	return facts("said "+m.SaidAt.Format(time.DateOnly), when(ends && m.Status == client.Active, "expires "+day),
		when(m.Status == client.Expired, "ended "+day))
}

// unsettled leaves out a note whose code has changed, since it will expire.
func unsettled(m client.Memory) bool {
	return m.Status == client.Active && (m.NeedsReview && m.Type != client.Note || len(m.ConflictsWith) > 0)
}

// howToKeep names the command that keeps a note, or a rule that has ended.
func (p *Page) howToKeep(m client.Memory) {
	switch {
	case m.Text == "" || unsettled(m):
	case m.Type == client.Note && (m.Status == client.Active || m.Status == client.Expired):
		p.prose("A note is packed only for its author, for a goal that it bears on, until it expires. " +
			"'tome memory confirm " + m.ID + "' makes it stand.")
	case m.Status == client.Expired:
		p.prose("'tome memory restore " + m.ID + "' makes it hold again, with no end.")
	}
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
	over := "tome memory confirm " + m.ID + " --over " + m.ConflictsWith[0]
	if m.Type == client.Note { // confirming a note settles none of its conflicts
		p.table("  ", []row{{over, m.ID + " stands, and replaces it"}, {"tome memory retire " + m.ID, "the note is dismissed"}})
		return
	}
	p.table("  ", []row{{over, m.ID + " replaces it"}, {"tome memory confirm " + m.ID, "both hold"}})
}

// life returns a row for a memory's creation, and one for each later change.
func (p *Page) life(m client.Memory) []row {
	var life []row
	if !m.ObservedAt.IsZero() {
		life = append(life, row{moment(m.ObservedAt), "made", facts(m.SourceRef, when(m.Commit != "", "at "+p.commit(m.Commit)))})
	}
	for _, c := range m.Changes {
		done := map[client.Action]string{
			client.Retire: "retired", client.Restore: "restored", client.Confirm: "confirmed",
			client.Forget: "forgotten", client.Supersede: "superseded", client.Promote: "promoted",
			client.Keep: "made standing", client.Demote: "made a note",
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
	return join(each(m.Anchors, func(a client.Anchor) string { return strings.TrimSuffix(a.Path+"#"+a.Symbol, "#") }))
}
