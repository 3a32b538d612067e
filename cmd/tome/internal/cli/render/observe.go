package render

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

// Observed says what came of an event, on a line for each thing that it stated.
func (p *Page) Observed(o client.Observed) {
	for i, r := range append([]client.FinalResult{o.FinalResult}, o.OtherResults...) {
		detail := r.Reason
		if r.Operation == client.Write && r.Memory != nil {
			detail = r.Memory.Text + when(p.verbose, " ("+r.Reason+")")
		}
		p.line("%s:%s  %s: %s%s", o.SessionID, o.EventID, outcome(r), detail, when(i == 0 && o.Notice != "", " Note: "+o.Notice))
	}
	p.modelUse(client.ModelUse{Calls: o.Calls})
}

// Remembered says what came of something told, and how to undo a supersession.
func (p *Page) Remembered(o client.Observed) {
	r := o.FinalResult
	said := outcome(r)
	p.line("%s%s.", strings.ToUpper(said[:1]), said[1:])
	if m := r.Memory; m != nil {
		p.wrap("  ", m.Text)
		if len(m.Anchors) > 0 {
			p.wrap("  ", "About "+anchors(*m))
		}
	}
	if p.verbose || r.Memory == nil || len(r.SupersededMemoryIDs) > 0 {
		p.wrap("  ", "Why: "+r.Reason)
	}
	if len(r.SupersededMemoryIDs) > 0 {
		p.prose("If that is wrong, 'tome memory restore " + r.SupersededMemoryIDs[0] + "' brings it back.")
	}
	if r.Memory != nil {
		p.advice(*r.Memory)
		p.howToKeep(*r.Memory)
		p.near(*r.Memory, o.Near)
		p.offerSharing(*r.Memory)
	}
	p.modelUse(o.ModelUse)
}

// near lists what a memory might be meant to replace, besides its conflicts.
func (p *Page) near(m client.Memory, near []client.Memory) {
	for _, old := range near {
		if !slices.Contains(m.ConflictsWith, old.ID) {
			p.paragraph("It might replace %s; if so: tome memory confirm %s --over %[1]s", old.ID, m.ID)
			p.wrap("  ", old.Text)
		}
	}
}

func outcome(r client.FinalResult) string {
	switch m := r.Memory; {
	case r.DuplicateOfMemoryID != nil:
		return "already known as " + when(m != nil && m.Type == client.Note, "note ") + *r.DuplicateOfMemoryID
	case r.Operation != client.Write:
		return "nothing to remember"
	case m == nil:
		return facts("stored nothing new", when(len(r.SupersededMemoryIDs) > 0, "superseding "+join(r.SupersededMemoryIDs)))
	default:
		return facts(
			"remembered "+string(m.Type)+" "+m.ID,
			when(len(r.SupersededMemoryIDs) > 0, "superseding "+join(r.SupersededMemoryIDs)),
			when(len(m.Amends) > 0, "amending "+join(m.Amends)), standing(*m),
		)
	}
}

// Events lists raw events.
func (p *Page) Events(list client.Events) {
	if len(list.Events) == 0 {
		p.line("No event matches. 'tome observe' reads a session's events.")
	}
	for _, e := range list.Events {
		p.paragraph("%s:%s  (%s)", e.SessionID, e.EventID, facts(
			string(e.Actor), when(e.Kind != client.Message, string(e.Kind)), moment(e.ObservedAt),
			when(p.verbose, facts("sent by "+e.Author, e.Component, e.Branch)),
		))
		p.excerpt(e.Text)
	}
}
