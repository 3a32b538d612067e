package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/prose"
)

// Shared says which files were written for a team.
func (p *Page) Shared(s client.SharedFiles) {
	ids := join(each(s.Memories, func(m client.Memory) string { return m.ID }))
	if len(s.Write) == 0 {
		p.line("The repository already says all there is of %s:", ids)
	} else {
		p.line("Shared %s. Commit and push, and whoever pulls has %s:", ids, cmp.Or(when(len(s.Memories) > 1, "them"), "it"))
	}
	p.paths(s.Files)
}

// Unshared says what was taken out of the repository, and what stays.
func (p *Page) Unshared(s client.SharedFiles) {
	m := s.Memories[0]
	kept := when(m.ID != m.UID && m.Status == client.Active, " It still holds here.")
	if len(s.Write) == 0 {
		p.line("Unshared %s, which was never committed.%s Removed:", m.ID, kept)
	} else {
		p.line("Unshared %s.%s Commit and push these, though git's history keeps its text:", m.ID, kept)
	}
	p.paths(each(s.Files, func(path string) string {
		return path + when(len(s.Write) > 0 && slices.Contains(s.Remove, path), "  (removed)")
	}))
}

func (p *Page) paths(paths []string) {
	for _, path := range paths {
		p.line("  %s", path)
	}
}

// sharingFacts says whether a memory is the team's.
func sharingFacts(m client.Memory) string {
	switch {
	case m.Unreviewed:
		return "unreviewed: added by somebody else on this unmerged branch"
	case len(m.Files) == 0:
		return when(m.Unshared != client.WorthSharing, onlyHere(m.Unshared))
	}
	return facts("shared", when(m.Unshared != "", onlyHere(m.Unshared)))
}

func onlyHere(u client.Unshared) string {
	return map[client.Unshared]string{
		client.WorthSharing: "worth sharing", client.ReplacesHere: "replaces a shared memory only locally",
		client.FileMissing: "its file is not on this branch", client.ReplacedHere: "replaced only locally",
		client.RetiredHere: "retired only locally", client.RestoredHere: "restored only locally",
		client.ConfirmedHere: "confirmed only locally", client.ForgottenHere: "forgotten, but its file still has the text",
	}[u]
}

// tellTeam returns the command that brings the shared files up to date on a memory, or "".
func tellTeam(m client.Memory) string {
	switch m.Unshared {
	case "", client.ReplacedHere: // that is for what replaced it to say
		return ""
	case client.ForgottenHere:
		return "tome memory unshare " + m.ID
	}
	return "tome memory share " + m.ID
}

// offerSharing says how to tell the team of a memory, if that is worth doing.
func (p *Page) offerSharing(m client.Memory) {
	switch command := tellTeam(m); m.Unshared {
	case "", client.FileMissing, client.ForgottenHere:
	case client.WorthSharing:
		p.prose("'" + command + "' gives it to your team, through git.")
	case client.ReplacesHere:
		p.prose("It replaces a shared memory only locally: your team keeps the old one until you run '" + command + "'.")
	case client.ReplacedHere:
		p.prose("It is replaced only locally: your team keeps it until you share what replaced it, " + join(m.SupersededBy) + ".")
	default:
		p.prose("It is " + onlyHere(m.Unshared) + ": your team does not know until you run '" + command + "'.")
	}
}

// unshared lists what the team lacks, as a part of the status.
func (p *Page) unshared(list *client.Memories) {
	if list == nil {
		return
	}
	p.section("Not shared with your team", len(list.Memories), each(list.Memories, func(m client.Memory) row {
		return row{m.ID, onlyHere(m.Unshared), prose.Clip(prose.OneLine(m.Text), 50)}
	}))
	if i := slices.IndexFunc(list.Memories, func(m client.Memory) bool { return tellTeam(m) != "" }); i >= 0 {
		p.line("'%s' writes the change for you to commit%s.", tellTeam(list.Memories[i]), when(list.More, ", and 'tome memory list --unshared' lists the rest"))
	}
	p.sharingProblems(list.Problems)
}

func (p *Page) sharingProblems(problems []client.Skip) {
	p.section("Shared files that need mending", shortList, each(problems, skipRow))
}

// stillInGit names the files that have a forgotten memory's text.
func (p *Page) stillInGit(m client.Memory) {
	if len(m.Files) > 0 {
		p.line("It was shared in %s. 'tome memory unshare %s' removes that for everyone,", strings.Join(m.Files, " and "), m.ID)
		p.line("but once it is committed, git's history keeps it.")
	}
}
