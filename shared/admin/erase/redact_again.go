package erase

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/platform/store"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/quote"
	"github.com/tome/tome/shared/text/redact"
)

// redactionVersion is raised when redaction finds more, and what is stored should lose that too.
const redactionVersion = 1

// RedactAgain takes out of a project's memories, events, turns, tasks, runs, packs,
// documents and notes the secrets that were missed when they were stored. It does so once,
// and after that reads one row. One that is cut short is begun again.
func (s *Service) RedactAgain(ctx context.Context, p project.Project) error {
	versions := record.NewTable[int](s.DB, p.ID, "redaction")
	if r, err := versions.Get(ctx, "version"); err != nil || r.Value >= redactionVersion {
		return err
	}
	r := &redaction{Service: s, project: p, terms: map[string]bool{}}
	// The log is read first and rewritten last, since it tells which words are secrets.
	for _, step := range []func(context.Context) error{r.findSecretTerms, r.rows, r.packTexts, r.documentTexts, r.modelNotes, r.items} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if expired, err := record.Purge(ctx, s.DB, p.ID); err != nil { // which none of those steps has seen
		return err
	} else if r.changed || expired > 0 {
		if err := s.ScrubDrivers(ctx, p); err != nil {
			return err
		}
	}
	return versions.Put(ctx, "version", redactionVersion, record.Forever)
}

type redaction struct {
	*Service
	project project.Project
	terms   map[string]bool // of the secrets in memories, which subjects and keywords repeat
	changed bool
}

// termsField matches a member of a JSON object that holds the terms of a text.
var termsField = lazy.Regexp(`"(?:subject|keywords)":"(?:[^"\\]|\\.)*"`)

// clean redacts the strings of a JSON value.
func (r *redaction) clean(data []byte) []byte {
	return termsField().ReplaceAllFunc(quote.RewriteJSON(data, redact.String), func(member []byte) []byte {
		return quote.RewriteJSON(member, r.withoutTerms)
	})
}

// cleaned returns what replaces an item.
func (r *redaction) cleaned(item logindex.Item) ([]logindex.Item, error) {
	if t := (task.Stored{Key: item.Key}); strings.HasPrefix(item.Key, task.Keys) && json.Unmarshal(item.Data, &t) == nil {
		stale := logindex.Removals(t.IndexKeys()...)
		task.RemoveCopies(decision.NewCopyFinder(redact.Marker), &t, redact.String) // its name may be made of its goal
		items, err := t.Items()
		if err != nil {
			return nil, err
		}
		items[0].Data = r.clean(items[0].Data)
		return append(stale, items...), nil
	}
	item.Title, item.Text, item.Data = r.withoutTerms(redact.String(item.Title)), r.withoutTerms(redact.String(item.Text)), r.clean(item.Data)
	return []logindex.Item{item}, nil
}

// withoutTerms drops the words that are secrets from a text that gives no sign of them.
func (r *redaction) withoutTerms(text string) string {
	words := strings.Fields(text)
	kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.ContainsFunc(index.Terms(word), func(term string) bool { return r.terms[term] })
	})
	if len(kept) == len(words) {
		return text
	}
	return strings.Join(kept, " ")
}

func (r *redaction) findSecretTerms(ctx context.Context) error {
	return r.Logs.EachItem(ctx, r.project, func(_ time.Time, item logindex.Item) error {
		var m decision.Stored
		if strings.HasPrefix(item.Key, decision.Keys) && json.Unmarshal(item.Data, &m) == nil {
			if clean := redact.String(m.Text); clean != m.Text {
				left := index.Terms(clean)
				for _, term := range index.Terms(m.Text) {
					r.terms[term] = r.terms[term] || !slices.Contains(left, term)
				}
			}
		}
		return nil
	})
}

// items writes the clean form of each item that ever held a secret, and then gives that
// form to the earlier entries.
func (r *redaction) items(ctx context.Context) error {
	last := map[string]logindex.Item{}
	for e, err := range r.Logs.Entries(r.project).After(ctx, 0) {
		if err != nil {
			return err
		}
		for _, item := range e.Value.Items {
			if _, held := last[item.Key]; held || !bytes.Equal(r.clean(item.Data), item.Data) || redact.String(item.Text) != item.Text {
				last[item.Key] = item
			}
		}
	}
	for _, item := range last {
		err := r.Logs.Write(ctx, r.project, func(idx *logindex.Index) ([]logindex.Item, error) {
			now, err := idx.Get(item.Key)
			if err != nil || !bytes.Equal(now.Data, item.Data) {
				return nil, cmp.Or(err, code.ErrMoved) // the next pass finds its new form
			}
			return r.cleaned(item)
		})
		if err != nil {
			return err
		}
	}
	if len(last) == 0 {
		return nil
	}
	r.changed = true
	return r.Logs.Scrub(ctx, r.project, slices.Collect(maps.Keys(last))...)
}

func (r *redaction) rows(ctx context.Context) error {
	changed, err := r.rewriteCopies(ctx, r.project, r.clean)
	r.changed = r.changed || changed
	return err
}

// rewriteCopies puts the rows of a project's events and runs through rewrite, and reports
// whether any changed. They keep their lifetimes.
func (s *Service) rewriteCopies(ctx context.Context, p project.Project, rewrite func([]byte) []byte) (changed bool, _ error) {
	for _, kind := range []string{"event/", "run/", "run-log/"} {
		for row, err := range s.DB.Store.Scan(ctx, store.Range{Partition: p.ID, Prefix: kind}) {
			if value := rewrite(row.Value); err == nil && !bytes.Equal(value, row.Value) {
				row.Value, changed = value, true
				_, err = s.DB.Store.Put(ctx, row, store.IfRevision(row.Revision))
			}
			if err != nil {
				return changed, err
			}
		}
	}
	return changed, nil
}

// packTexts blanks those that hold a secret, since a pack's text must match its id.
func (r *redaction) packTexts(ctx context.Context) error {
	blanked, err := r.Packs.Blank(ctx, r.project, func(pack client.StoredPack) bool { return redact.String(pack.Text) != pack.Text })
	r.changed = r.changed || blanked
	return err
}

func (r *redaction) documentTexts(ctx context.Context) error {
	all, err := r.Documents.All(ctx, r.project)
	for i := 0; err == nil && i < len(all); i++ {
		if all[i].Segment.Name != "" {
			err = r.document(ctx, all[i])
		}
	}
	return err
}

func (r *redaction) document(ctx context.Context, d document.Stored) error {
	passages, err := r.Documents.Passages(ctx, d)
	if memory.IsDamage(err) { // a search names it
		return nil
	}
	changed := false
	for i, p := range passages {
		passages[i].Heading, passages[i].Text = redact.String(p.Heading), redact.String(p.Text)
		changed = changed || passages[i].Chunk != p.Chunk
	}
	if err != nil || !changed {
		return err
	}
	segment, err := r.Documents.PutPassages(ctx, r.project, redact.String(d.Title), d.Embedder, passages)
	if err != nil {
		return err
	}
	_, err = r.Documents.Edit(ctx, memory.Place{Project: r.project}, d.Name, func(now *document.Stored) {
		if now.Segment == d.Segment {
			now.Segment = segment
		}
	})
	return err
}

// modelNotes drops those that hold a secret, which an enrichment writes again.
func (r *redaction) modelNotes(ctx context.Context) error {
	holdsSecret := func(n code.Note) bool {
		said := strings.Join(append([]string{n.Purpose}, n.Conventions...), "\n")
		return redact.String(said) != said
	}
	for row, err := range r.Code.Journal(r.project).All(ctx, "") {
		if err == nil && holdsSecret(row.Value) {
			r.changed, err = true, r.Code.Journal(r.project).Delete(ctx, row.Value.Hash)
		}
		if err != nil {
			return err
		}
	}
	was, err := r.Code.Notes(ctx, r.project)
	if err != nil {
		return err
	}
	now := &code.Notes{Files: maps.Clone(was.Files), Project: was.Project}
	maps.DeleteFunc(now.Files, func(_ string, n code.Note) bool { return holdsSecret(n) })
	if holdsSecret(code.Note{Purpose: was.Project.Purpose, Conventions: slices.Collect(maps.Values(was.Project.Components))}) {
		now.Project = code.ProjectNote{}
	} else if len(now.Files) == len(was.Files) {
		return nil
	}
	return r.Code.PublishNotes(ctx, r.project, now)
}
