package wiki

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
	"github.com/tome/tome/shared/text/wikipage"
)

// A File is a source to ingest.
type File struct {
	Path string // on this machine
	Name string // a later file of the same name replaces its summary
	// InRepository says that Name is its path there. Its pages then go stale when it changes.
	InRepository bool
}

// Ingest copies files to raw/, writes a summary of each, and merges what all the
// sources say into pages on the entities that they name. A file that cannot be
// read holds up no other, and is in the report's Failed.
func (w *Wiki) Ingest(ctx context.Context, files []File) (Report, error) {
	op, err := w.begin()
	if err != nil {
		return Report{}, err
	}
	var sources []*source
	for _, f := range files {
		if i := slices.IndexFunc(files, func(o File) bool { return o.Name == f.Name }); files[i].Path != f.Path {
			op.fail(f.Path, fmt.Errorf("it and %s would both be called %s; rename one", files[i].Path, f.Name))
			continue
		}
		if slices.ContainsFunc(sources, func(s *source) bool { return s.name == oneLine(f.Name) }) {
			continue
		}
		if s, err := op.admit(ctx, f); err != nil {
			op.fail(f.Path, err)
		} else {
			sources = append(sources, s)
		}
	}
	if len(sources) == 0 || ctx.Err() != nil {
		return op.report, ctx.Err()
	}
	entry := "ingest " + strings.Join(first(lists.Map(sources, func(s *source) string { return code(s.name) }), 5), ", ")
	if sources, err = op.withEarlier(ctx, sources); err != nil {
		return Report{}, err
	}
	entities := findEntities(sources)
	for _, e := range entities {
		e.page = op.pathFor(wikipage.Entity, strings.ToLower(e.name), "entities", e.name)
	}
	drafts := lists.Map(sources, func(s *source) draft { return s.summary(entities) })
	drafts = append(drafts, lists.Map(entities, (*entity).draft)...)
	if err := op.replace(ctx, drafts, wikipage.Entity); err != nil {
		return Report{}, err
	}
	return op.finish(ctx, entry)
}

func (op *operation) fail(file string, err error) {
	op.report.Failed = append(op.report.Failed, Failure{File: file, Error: err.Error()})
}

// admit reads a new source, and stages its copy.
func (op *operation) admit(ctx context.Context, f File) (*source, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, client.MaxDocumentBytes+1))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	doc, err := doctext.Read(ctx, f.Name, data, op.PDF)
	if err != nil {
		return nil, err
	}
	s := &source{name: oneLine(f.Name)}
	s.page = op.pathFor(wikipage.Source, s.name, "sources", strings.TrimSuffix(s.name, path.Ext(s.name)))
	copied, ending := copyOf(s.name, data, doc)
	redacted := !bytes.Equal(copied, data)
	if f.InRepository && op.Repository != "" {
		if s.original = wikipage.SourceDigest(data); redacted || doc.Pages > 0 {
			s.original = wikipage.OriginalDigest(data)
		}
	}
	if data = copied; redacted { // it is read as it will be from now on
		if doc, err = doctext.Read(ctx, readAs(s.name, ending), data, nil); err != nil {
			return nil, err
		}
	}
	s.take(doc)
	s.digest = wikipage.SourceDigest(data)
	stem := strings.TrimSuffix(path.Base(s.name), path.Ext(s.name))
	for n := 1; ; n++ {
		s.raw = path.Join(wikipage.RawFolder, slug(stem)+ending)
		if n > 1 {
			s.raw = path.Join(wikipage.RawFolder, fmt.Sprint(slug(stem), "-", n, ending))
		}
		switch there, err := op.read(s.raw); {
		case errors.Is(err, fs.ErrNotExist) && !op.names[s.raw]:
			if op.pending[s.raw] = data; redacted && bytes.Contains(data, []byte(redact.Marker)) {
				op.report.Redacted = append(op.report.Redacted, s.raw)
			}
			return s, nil
		case err == nil && wikipage.SourceDigest(there) == s.digest:
			return s, nil
		case err != nil && !op.names[s.raw]:
			return nil, err
		}
	}
}

// withEarlier adds the sources that the wiki has already, read from their copies,
// and puts all in order. One whose copy is gone is left out, as lint reports.
func (op *operation) withEarlier(ctx context.Context, sources []*source) ([]*source, error) {
	for _, page := range op.paths(wikipage.Source) {
		p := op.pages[page]
		for key := range p.RestsOn {
			raw, ok := strings.CutPrefix(key, wikipage.SourcePrefix)
			if !ok || slices.ContainsFunc(sources, func(s *source) bool { return s.name == p.Subject }) {
				continue
			}
			data, err := op.read(raw)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return nil, err
			}
			doc, err := doctext.Read(ctx, readAs(p.Subject, path.Ext(raw)), data, op.PDF)
			if err != nil {
				op.fail(filepath.Join(op.Dir, raw), err)
				continue
			}
			s := &source{name: p.Subject, page: page, raw: raw, digest: wikipage.SourceDigest(data), original: p.RestsOn[wikipage.OriginalPrefix+p.Subject]}
			s.take(doc)
			sources = append(sources, s)
		}
	}
	slices.SortFunc(sources, func(a, b *source) int { return strings.Compare(a.page, b.page) })
	return sources, ctx.Err()
}

// summary drafts a source's page: how it opens, and how each of its parts does.
func (s *source) summary(entities []*entity) draft {
	const opening, mostPoints = 3, 30
	d := draft{path: s.page, topic: "A summary of " + s.title, Matter: wikipage.Matter{
		Kind: wikipage.Source, Title: s.title, Subject: s.name, RestsOn: s.restsOn(),
	}}
	said := slices.DeleteFunc(slices.Clone(s.sentences), func(st statement) bool { return !st.isWhole() })
	if len(said) == 0 {
		said = s.paragraphs
	}
	var lead, points []statement
	for i, st := range said {
		switch {
		case i == len(lead) && i < opening && st.place() == said[0].place():
			lead = append(lead, st)
		case st.place() != said[i-1].place() || said[0].place() == said[len(said)-1].place():
			points = append(points, st)
		}
	}
	if n := len(points); n > mostPoints { // from all through the source
		for i := range mostPoints {
			points[i] = points[i*n/mostPoints]
		}
		points = points[:mostPoints]
	}
	for _, st := range slices.Concat(lead, points) {
		e := st.evidence()
		e.target = s.raw
		d.evidence = append(d.evidence, e)
	}
	if len(lead) > 0 {
		d.Description = clip(lead[0].text, 160)
	}
	d.lead = text(strings.Join(lists.Map(lead, func(st statement) string { return clip(st.text, 500) }), " "))
	var named []string
	for _, e := range entities {
		if slices.Contains(e.sources(), s) {
			named = append(named, link(s.page, text(e.name), e.page))
		}
	}
	origin := "From " + link(s.page, code(s.name), s.raw)
	if s.pages > 0 {
		origin += ", " + prose.Count(s.pages, "page")
	}
	d.body = blocks(origin+".",
		section("Main points", bullets(lists.Map(points, func(st statement) string {
			if st.place() == "" {
				return text(clip(st.text, 500))
			}
			return "**" + text(st.place()) + "**: " + text(clip(st.text, 500))
		}))),
		section("Entities", strings.Join(named, ", ")),
	)
	return d
}
