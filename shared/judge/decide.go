package judge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

// Decide judges a case. The same case always gets the same verdict.
func Decide(c Case) Verdict {
	switch {
	case c.Told || c.Actor == client.User && (c.Kind == client.Message || c.Kind == ""):
		return newHearing(c).decide()
	case c.Actor == client.Assistant && (c.Kind == client.Message || c.Kind == ""):
		return nothing("an assistant's words count only once the user accepts them")
	}
	text, failed := lesson(excerpt(c.Text), c.Earlier)
	if text == "" {
		return nothing("the output teaches nothing")
	}
	for _, m := range c.Candidates {
		if m.Active && m.Text == text {
			return Verdict{Relation: Duplicate, Reason: "it teaches the same", Targets: []string{m.ID}, Type: client.Lesson, Subject: m.Subject, Text: text}
		}
	}
	return Verdict{Relation: New, Reason: "it shows a failure and its remedy", Type: client.Lesson, Subject: clip(failed, 60), Text: text}
}

func nothing(reason string) Verdict { return Verdict{Relation: Nothing, Reason: reason} }

// readLimit is how much of each end of a text is read. What lies between them
// in a longer one is pasted material.
const readLimit = 8 << 10

func excerpt(text string) string {
	if len(text) > 2*readLimit {
		return strings.ToValidUTF8(text[:readLimit]+"\n"+text[len(text)-readLimit:], "")
	}
	return text
}

// talkTurns is how many turns are read for what the talk is about.
const talkTurns = 4

// A hearing judges what a user said.
type hearing struct {
	Case
	active, history []*known // the newest first
	talk            [][]word // the turns just before, the newest first
	context         set      // their terms
}

func newHearing(c Case) *hearing {
	h := &hearing{Case: c}
	for _, m := range c.Candidates {
		if m.Component != "" && c.Component != "" && !strings.EqualFold(m.Component, c.Component) {
			continue
		}
		if k := (&known{m, read(excerpt(m.Text), true)}); m.Active {
			h.active = append(h.active, k)
		} else {
			h.history = append(h.history, k)
		}
	}
	for _, t := range slices.Backward(c.Earlier[max(0, len(c.Earlier)-talkTurns):]) {
		h.talk = append(h.talk, wordsOf(clip(t.Text, longText)))
	}
	h.context = termsIn(slices.Concat(h.talk...))
	return h
}

func (h *hearing) decide() Verdict {
	if h.Told {
		n := read(excerpt(h.Text), true)
		return h.judge(&n)
	}
	n := read(prose(h.Text), false)
	if content := h.accepted(&n); content != "" {
		offer := read(content, true)
		offer.proposed = true
		if offer.mood != errand && slices.ContainsFunc(offer.values, func(v word) bool { return !v.has(place) }) && !offer.elliptical() {
			offer.mood = rule
		} else if !offer.is(oneOff) {
			offer.mood = max(offer.mood, loose)
		}
		if v := h.judge(&offer); v.Relation != Nothing {
			v.Reason = "the user accepted a proposal: " + v.Reason
			return v
		}
	}
	if o := h.cancelled(&n); o != nil {
		return h.undo(o)
	}
	if withdrawn(&n) {
		return nothing("it turns a proposal down")
	}
	if o := h.extended(&n); o != nil {
		return Verdict{
			Relation: Amends, Reason: "it adds to a list", Targets: []string{o.ID}, Type: o.Type, Subject: o.Subject,
			Text: o.title() + ": " + strings.TrimSpace(n.text), Keywords: o.Keywords, Personal: o.Type == client.Preference && o.is(personal),
		}
	}
	return h.judge(&n)
}

func (h *hearing) judge(n *statement) Verdict {
	if n.mood < loose && !h.Told {
		return nothing([...]string{
			chatter: "it does not say how things are to be", unreal: "it asks or supposes",
			errand: "it is for the task at hand", reason: "it only explains",
		}[n.mood])
	}
	v := Verdict{Relation: New, Reason: "nothing known bears on it", Text: h.Text, Subject: n.title()}
	if !h.Told {
		v.Text = n.wording()
	}
	v.Type, v.Personal = h.typeOf(n)

	links, text := h.links(n)
	if v.Personal { // how one person likes to work overrules no one else
		links = slices.DeleteFunc(links, func(l link) bool { return l.to.Type == client.Decision && l.relation != Duplicate })
	}
	if len(links) == 0 || links[0].relation == Unsure && n.mood == loose && !h.Told {
		if !h.Told && (n.mood == loose || n.elliptical() && len(n.topic) == 0 && n.values[0].isQuantity()) {
			return nothing("it changes nothing that is known, and does not stand alone")
		}
		v.Keywords = h.keywords(n, nil)
		return v
	}
	l := links[0]
	v.Relation, v.Reason, v.Keywords = l.relation, l.reason, h.keywords(n, links)
	for _, l := range links {
		v.Targets = append(v.Targets, l.to.ID)
	}
	if l.relation == Unsure {
		return v
	}
	if h.Type == "" && !v.Personal && l.to.Type != client.Lesson && l.to.Type != "" {
		v.Type = l.to.Type
		v.Personal = v.Type == client.Preference && l.to.is(personal) && !n.is(team)
	}
	if text != "" || len(n.named()) == 0 {
		v.Subject = cmp.Or(l.to.Subject, v.Subject)
	}
	switch {
	case text != "":
		v.Text = text
	case h.Told:
	case n.topic.within(l.to.topic) == 0 && len(l.to.subject) > 0 && len(n.named()) == 0 || l.relation == Amends && n.named().within(l.to.all) == 0 && len(l.to.subject) > 0:
		v.Text = l.to.title() + ": " + v.Text
	case l.relation == Supersedes:
		v.Text = withoutReplaced(v.Text, l.was)
		if len(l.to.named()) > 0 && l.to.distinct.within(termsIn(wordsOf(v.Text))) == 0 {
			v.Text, v.Subject = l.to.title()+": "+v.Text, cmp.Or(l.to.Subject, v.Subject)
		}
	}
	return v
}

// typeOf says what sort of memory a statement is, and whether it is one person's.
func (h *hearing) typeOf(n *statement) (t client.MemoryType, own bool) {
	var cues cue
	for _, c := range n.core {
		cues |= c.cues
	}
	own = cues&personal != 0 && cues&team == 0
	habit := len(n.core) > 0 && slices.Contains([]string{"always", "never", "prefer"}, n.core[0].opening()[0].low) && len(n.values) == 0
	switch {
	case h.Type != "":
		return h.Type, h.Type == client.Preference && cues&team == 0
	case n.record:
	case own, habit:
		return client.Preference, own
	case n.is(learned):
		return client.Lesson, false
	}
	return client.Decision, false
}

const maxKeywords = 32

// keywords returns more words to find a memory by: the kinds of what it names,
// the topic of what it replaces, and the talk around it. They name no other value.
func (h *hearing) keywords(n *statement, links []link) string {
	var words []string
	seen := maps.Clone(n.all)
	take := func(from []word) {
		for _, w := range from {
			if len(w.terms) > 0 && !w.isValue() && !w.is(gripe|past) && !seen[w.terms[0]] && len(words) < maxKeywords {
				words = append(words, clip(w.low, 40))
				seen.add(w.terms[0])
			}
		}
	}
	for _, v := range n.values[:min(8, len(n.values))] {
		if !v.has(name) && !v.has(place) && !v.has(number) {
			take(wordsOf(v.kinds[0]))
		}
	}
	for _, l := range links {
		if l.relation != Unsure {
			seen.add(slices.Collect(maps.Keys(n.dropped))...)
			for _, c := range l.to.core {
				take(c.words)
			}
			take(wordsOf(l.to.Keywords))
		}
	}
	if len(n.distinct) < 3 { // it leans on the talk for its topic
		talk := slices.Concat(h.talk...)
		take(talk[:min(len(talk), 24)])
	}
	return strings.Join(words, " ")
}
