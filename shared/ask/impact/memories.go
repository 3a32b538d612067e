package impact

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/refs"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/text/decisionfile"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/question"
)

const (
	maxMemories = 20_000 // that are looked through, the newest first
	maxTopics   = 50     // symbols whose words are looked for in them
)

// A tie says how a memory bears on a subject, the closest first.
type tie uint8

const (
	aboutSubject tie = iota
	namesSubject
	aboutUser
	sharesWords
	governs
	noTie
)

// A picker chooses the memories that bear on a walk's subjects.
type picker struct {
	*walk
	about  []client.Anchor
	rules  map[string]*decisionfile.Record
	topics []topic
}

// A topic is the terms of a symbol's name, and the others of its comment and its file's name.
type topic struct {
	symbol       string
	name, around []string
}

// memories returns those that hold and bear on the subjects, each with any that qualify it. If shared, they are those that anyone would get.
func (w *walk) memories(v *decision.View, shared bool) (list []client.Bearing, _ error) {
	reader := v
	if shared {
		anyone := *v
		anyone.Reader, v = memory.Reader{}, &anyone
	}
	ties, err := w.tiedMemories(v)
	listed := map[string]bool{}
	for _, t := range ties {
		group, err := v.Group(t.id)
		if err != nil {
			return nil, err
		}
		for _, m := range group {
			b := client.Bearing{Memory: m, Why: t.why}
			if m.ID != t.id {
				b.Why = "qualifies " + t.id
			}
			if shared && !decision.FromFile(m.ID) {
				if b.Text, err = reader.ForEveryone(b.Text); err != nil {
					return nil, err
				}
			}
			if !listed[m.ID] {
				list, listed[m.ID] = append(list, b), true
			}
		}
	}
	return list, err
}

type tied struct {
	id, why string
	tie     tie
}

func (w *walk) tiedMemories(v *decision.View) (found []tied, _ error) {
	p, err := w.newPicker()
	if err != nil || len(p.about) == 0 {
		return nil, err
	}
	seen := 0
	for key, err := range v.Index.Backward(decision.Keys) {
		if err != nil {
			return nil, err
		}
		id := decision.IDIn(key)
		if seen++; seen > maxMemories && !decision.FromFile(id) {
			w.notKnown(fmt.Sprintf("only the newest %d memories were looked through", maxMemories))
			continue
		}
		m, err := v.Active(id)
		if err != nil {
			return nil, err
		} else if m == nil || m.Note != nil {
			continue
		}
		t, why, err := p.tieOf(m)
		if err != nil {
			return nil, err
		} else if t != noTie {
			found = append(found, tied{id, why + p.caveat(id), t})
		}
	}
	slices.SortStableFunc(found, func(a, b tied) int { return cmp.Compare(a.tie, b.tie) })
	return found, nil
}

func (w *walk) newPicker() (*picker, error) {
	p := &picker{walk: w, about: slices.Concat(w.subjects, w.removed), rules: map[string]*decisionfile.Record{}}
	records, err := w.snap.Records()
	if err != nil {
		return nil, err
	}
	for i, r := range records {
		p.rules[r.ID] = &records[i]
	}
	for _, a := range p.about {
		file, ok := w.snap.Manifest.Find(a.Path)
		if !ok || a.Symbol == "" || w.role(file) != outline.Source || len(p.topics) == maxTopics {
			continue
		}
		card, err := w.snap.Card(file)
		if err != nil {
			return nil, err
		}
		around := strings.TrimSuffix(path.Base(a.Path), path.Ext(a.Path))
		if i := slices.IndexFunc(card.Symbols, func(s outline.Symbol) bool { return s.FullName() == a.Symbol }); i >= 0 {
			around += " " + card.Symbols[i].Doc
		}
		owner, name := code.SplitName(a.Symbol)
		t := topic{symbol: a.Symbol, name: partsOf(name)}
		t.around = slices.DeleteFunc(partsOf(owner+" "+around), func(term string) bool { return slices.Contains(t.name, term) })
		p.topics = append(p.topics, t)
	}
	return p, nil
}

// partsOf returns the terms of a text's words, without those that stand for a whole identifier.
func partsOf(text string) []string {
	whole := index.Identifiers(text)
	return slices.DeleteFunc(index.QueryTerms(text), func(term string) bool { return slices.Contains(whole, term) })
}

func (p *picker) tieOf(m *decision.Stored) (_ tie, why string, _ error) {
	var anchors []client.Anchor
	for _, a := range m.Anchors {
		anchors = append(anchors, client.Anchor{Path: a.Path, Symbol: a.Symbol})
		if file, _, err := p.snap.WhereIs(a.Path, a.Blob); err != nil {
			return noTie, "", err
		} else if file >= 0 && p.path(file) != a.Path {
			anchors = append(anchors, client.Anchor{Path: p.path(file), Symbol: a.Symbol})
		}
	}
	for _, a := range anchors {
		if slices.ContainsFunc(p.about, func(subject client.Anchor) bool { return overlap(a, subject) }) {
			return aboutSubject, "is about " + spell(a), nil
		}
	}
	rule := p.rules[m.ID]
	inScope := func(a client.Anchor) bool {
		if rule != nil {
			return rule.AppliesTo(strings.TrimSuffix(a.Path, "/"))
		}
		return strings.HasPrefix(a.Path+"/", strings.Trim(m.Scope.Component, "/")+"/")
	}
	scoped := slices.IndexFunc(p.about, inScope)
	if rule != nil && scoped < 0 {
		return noTie, "", nil
	}
	text := m.Text
	if rule != nil {
		text = rule.Text // without its scope
	}
	for _, name := range question.Names(text) {
		if p.isSubject(name, len(anchors) == 0) {
			return namesSubject, "names " + name, nil
		}
	}
	for _, a := range anchors {
		if a.Symbol != "" && slices.Contains(p.users, a) {
			return aboutUser, "is about " + spell(a) + ", which uses what changes", nil
		}
	}
	if symbol := p.topicOf(m, rule); symbol != "" && len(anchors) == 0 {
		return sharesWords, "has the words of " + symbol, nil
	}
	if scoped >= 0 && (rule != nil && rule.Scoped() || m.Scope.Component != "") {
		return governs, "applies to " + p.about[scoped].Path, nil
	}
	return noTie, "", nil
}

// caveat tells a reviewer of a memory that the diff itself may have written.
func (p *picker) caveat(id string) string {
	if rule := p.rules[id]; rule != nil {
		if file, ok := p.snap.Manifest.Find(rule.Path); ok && p.inDiff[file] {
			return ", and is in a file that the diff changes"
		}
	}
	return ""
}

// overlap reports whether two places have code in common.
func overlap(a, subject client.Anchor) bool {
	if strings.HasSuffix(subject.Path, "/") {
		return strings.HasPrefix(a.Path, strings.TrimPrefix(subject.Path, "./"))
	}
	within := func(inner, outer string) bool { return outer == "" || strings.HasPrefix(inner+".", outer+".") }
	return a.Path == subject.Path && (within(a.Symbol, subject.Symbol) || within(subject.Symbol, a.Symbol))
}

// isSubject reports whether a name in a memory's text is that of a subject's folder or, if it has no anchor to tell, of its file or symbol.
func (p *picker) isSubject(name string, unanchored bool) bool {
	named := client.ParseAnchor(name)
	for _, a := range p.about {
		if strings.Contains(name, "/") && strings.HasPrefix(a.Path, strings.TrimSuffix(name, "/")+"/") {
			return true
		}
		if !unanchored {
			continue
		}
		if strings.ContainsAny(named.Path, "./") && strings.HasSuffix("/"+a.Path, "/"+named.Path) && overlap(client.Anchor{Path: a.Path, Symbol: named.Symbol}, a) {
			return a.Path == named.Path || len(p.snap.FilesNamed(named.Path)) <= 1
		}
		if _, bare := code.SplitName(name); a.Symbol != "" && slices.Contains(strings.Split(a.Symbol, "."), bare) {
			if found := p.Named(name, refs.AnyFile); len(found) == 0 && name == a.Symbol || len(found) == 1 && p.path(found[0].File()) == a.Path {
				return true
			}
		}
	}
	if !unanchored || len(p.whole) == 0 || strings.Contains(name, "/") {
		return false
	}
	found := p.Named(name, refs.AnyFile)
	return len(found) == 1 && p.whole[found[0].File()] && strings.HasSuffix(name, found[0].Name())
}

// topicOf returns a symbol of whose name a decision or a lesson has every word, with one more that is said of the symbol if the name is one word.
func (p *picker) topicOf(m *decision.Stored, rule *decisionfile.Record) string {
	if m.Type == client.Preference || len(p.topics) == 0 {
		return ""
	}
	text := m.Text
	if rule != nil { // a decision record is long enough to have any words
		text = m.Subject
	}
	terms := index.Terms(text)
	held := func(term string) bool { return slices.Contains(terms, term) }
	for _, t := range p.topics {
		all := len(t.name) > 0 && !slices.ContainsFunc(t.name, func(term string) bool { return !held(term) })
		if all && (len(t.name) > 1 || slices.ContainsFunc(t.around, held)) {
			return t.symbol
		}
	}
	return ""
}
