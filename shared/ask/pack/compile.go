package pack

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/packtext"
)

const (
	firstFiles = 2 // these come before decisions that may be unrelated
	// While a project has no more recent decisions than fewDecisions, a pack has them all:
	// a goal can be put in any words, and each is likely to bear on it.
	fewDecisions = 6
	// Of the room that what people told Tome leaves, code has a half, and records and rules a third.
	codeShare, statedShare = 2, 3

	packedNotes = 4
	// scrap is fewer tokens than most entries take.
	scrap = 24
)

// Compile packs what a goal needs. What people told Tome comes first: the memories that bear on
// the goal, standing preferences, and the reader's notes that bear on it. Code then has its share,
// ahead of the decision records and rules that apply. It stores the pack under its digest. With a
// model it embeds the goal and reranks.
func (s *Service) Compile(ctx context.Context, at memory.Place, req client.CompileRequest) (client.Compiled, error) {
	if err := memory.CheckText("goal", req.Goal); err != nil {
		return client.Compiled{}, err
	}
	if req.BudgetTokens < 1 || req.BudgetTokens > client.MaxBudget {
		return client.Compiled{}, client.Errorf(client.CodeInvalid, "the budget is from 1 to %d tokens, not %d", client.MaxBudget, req.BudgetTokens)
	}
	a := s.NewAssist()
	compiled, err := decision.Read(ctx, s.Decisions, at, func(v *decision.View) (client.Compiled, error) {
		v, err := v.At(req.AsOf)
		if err != nil {
			return client.Compiled{}, err
		}
		p := &packer{View: v, searcher: s.Searcher, tree: at.Tree, assist: a, req: req, builder: packtext.New(req.BudgetTokens, v.Head.Commit), considered: map[string]bool{}}
		return p.compile(ctx)
	})
	if compiled.ModelUse, err = s.Account(ctx, at.Project, a, err); err != nil {
		return client.Compiled{}, err
	}
	return compiled, s.storePack(ctx, at.Project, compiled, req.Temporary)
}

// A packer fills one pack.
type packer struct {
	*decision.View
	searcher *search.Service
	tree     source.Tree // nil if no checkout is at hand
	assist   *memory.Assist
	req      client.CompileRequest
	builder  *packtext.Builder

	considered map[string]bool // ids that are in the pack or omitted
	omitted    []client.Omission
	anchored   []string // files that the packed memories are about
	files      []string // those that have an entry
	standing   []string // the packed memories that stand
	notes      []string // and those that are notes
	packed     bool     // whether anything has fitted
	smallest   int      // until then, the least budget that would have held something
}

func (p *packer) compile(ctx context.Context) (client.Compiled, error) {
	found, err := p.find(ctx)
	if err == nil {
		err = p.fill(ctx, found)
	}
	if err != nil {
		return client.Compiled{}, err
	}

	text, contents := p.builder.Finish()
	tokens := packtext.Count(text)
	if !p.packed && p.smallest > 0 || tokens > p.req.BudgetTokens {
		return client.Compiled{}, client.Errorf(client.CodeBudget,
			"a budget of %d tokens is too small for anything; the least that would do is %d", p.req.BudgetTokens, cmp.Or(p.smallest, tokens))
	}
	return client.Compiled{
		Basis: p.Basis(), CompileID: blob.Digest([]byte(text)), Pack: contents, Text: text,
		ExactTokenCount: tokens, Tokenizer: packtext.Tokenizer, Omitted: lists.NonNil(p.omitted),
	}, nil
}

// fill packs what was found. Code has its share, and then the repository's records and rules have
// theirs. What room remains goes to the rest of each, in the same order. A pack that was not asked
// for stays empty unless something bears on the goal.
func (p *packer) fill(ctx context.Context, found findings) error {
	findCode := sync.OnceValues(func() ([]client.PackedFile, error) { return p.code(ctx) })
	if p.req.Unasked && !found.bearsOnGoal() {
		if code, err := findCode(); err != nil || len(code) == 0 {
			return err
		}
	}
	var code []client.PackedFile
	err := p.offerTold(found)
	if err == nil && !p.full() {
		code, err = findCode()
	}
	if err != nil {
		return err
	}
	left, start := p.req.BudgetTokens-p.builder.Used(), p.builder.Used()
	first := min(firstFiles, len(code))
	if err := cmp.Or(p.offerFiles(code[:first]), p.offerRecent()); err != nil {
		return err
	}
	for code = code[first:]; len(code) > 0 && p.builder.Used() < start+left/codeShare; code = code[1:] {
		if err := p.offerFiles(code[:1]); err != nil {
			return err
		}
	}
	stated := slices.Concat(found.records, p.chooseRules(found.rules, p.files))
	for start = p.builder.Used(); len(stated) > 0 && p.builder.Used() < start+left/statedShare; stated = stated[1:] {
		if err := p.offer(stated[0]); err != nil {
			return err
		}
	}
	return cmp.Or(p.offerFiles(code), p.offerAll(stated), p.offerFiles(p.anchoredFiles()))
}

// full reports whether no more than a scrap of room is left and no more omissions are listed,
// so that nothing more need be looked for.
func (p *packer) full() bool {
	return p.packed && len(p.omitted) == client.MaxOmissions && p.req.BudgetTokens-p.builder.Used() < scrap
}

// offerTold adds what people told Tome.
func (p *packer) offerTold(found findings) error {
	if err := p.offerAll(found.told); err != nil || p.full() {
		return err
	}
	preferences, err := p.Preferences()
	if err != nil {
		return err
	}
	return p.offerAll(slices.Concat(preferences, found.standing, found.notes))
}

// offerRecent adds the recent decisions, if they are few and the pack was asked for.
func (p *packer) offerRecent() error {
	if p.req.Unasked {
		return nil
	}
	var ids []string
	room := fewDecisions
	for h := range p.Recent {
		m, err := p.Active(decision.IDIn(h.Key))
		if err != nil {
			return err
		}
		if m == nil || m.Type != client.Decision {
			continue
		}
		if ids = append(ids, m.ID); within(m.Scope.Component, p.req.Component) {
			if room--; room < 0 {
				return nil
			}
		}
	}
	return p.offerAll(ids)
}

func (p *packer) offerAll(ids []string) error {
	for _, id := range ids {
		if err := p.offer(id); err != nil {
			return err
		}
	}
	return nil
}

// offer packs a memory, with those that qualify it, if it holds and they fit.
func (p *packer) offer(id string) error {
	if p.considered[id] || p.full() {
		return nil
	}
	group, err := p.Group(id)
	if err != nil || len(group) == 0 {
		return err
	}
	// Notes come last, so those of the group that are in the pack already stand ahead of them.
	rest := slices.DeleteFunc(slices.Clone(group), func(m client.Memory) bool {
		return slices.Contains(p.standing, m.ID) || slices.Contains(p.notes, m.ID)
	})
	if !slices.ContainsFunc(rest, decision.IsStanding) {
		if group = rest; len(p.notes)+len(group) > packedNotes {
			p.omit("a pack has at most four notes", id)
			return nil
		}
	}
	if !slices.ContainsFunc(group, func(m client.Memory) bool { return within(m.Scope.Component, p.req.Component) }) {
		p.omit("it is for "+group[0].Scope.Component, packtext.Item{Memories: group}.IDs()...)
		return nil
	}
	if !p.add(packtext.Item{Memories: group}) {
		return nil
	}
	for _, m := range group {
		if decision.IsStanding(m) {
			p.standing = append(p.standing, m.ID)
		} else {
			p.notes = lists.With(p.notes, m.ID)
		}
		for _, a := range m.Anchors {
			p.anchored = lists.With(p.anchored, a.Path)
		}
	}
	return nil
}

// within reports whether two components overlap. An empty one is the whole.
func within(a, b string) bool {
	a, b = "/"+strings.ToLower(strings.Trim(a, "/"))+"/", "/"+strings.ToLower(strings.Trim(b, "/"))+"/"
	return a == "//" || b == "//" || strings.Contains(a, b) || strings.Contains(b, a)
}

func (p *packer) add(it packtext.Item) bool {
	if !p.builder.Add(it) {
		if !p.packed {
			needed := p.builder.Used() + p.builder.Cost(it)
			p.smallest = min(needed, cmp.Or(p.smallest, needed))
		}
		p.omit("over budget", it.IDs()...)
		return false
	}
	p.packed = true
	for _, id := range it.IDs() {
		p.considered[id] = true
	}
	return true
}

func (p *packer) omit(reason string, ids ...string) {
	for _, id := range ids {
		p.considered[id] = true
		if len(p.omitted) < client.MaxOmissions {
			p.omitted = lists.With(p.omitted, client.Omission{ID: id, Reason: reason})
		}
	}
}
