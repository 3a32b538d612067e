package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/tome/tome/localrun/bench/cputime"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/door/service"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/cache"
	"github.com/tome/tome/shared/platform/model/encoder"
	"github.com/tome/tome/shared/platform/model/local"
	"github.com/tome/tome/shared/platform/model/localembed"
	"github.com/tome/tome/shared/text/index/container"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/vector"
)

const (
	// memoriesPerSentence keeps the embedding short: it is how many memories there are for each real sentence.
	memoriesPerSentence = 32
	meaningQueries      = 200
	recallDepth         = 10
	leastRecall         = 0.95
)

// A vectorStore holds the first n of some embeddings.
type vectorStore struct {
	n       int
	search  func(text string) error                      // all of a search, the embedding of its query included
	nearest func(query vector.Vector) ([]float64, error) // the first recallDepth cosines
}

// meaning measures search by meaning, in a project's memories and in a bare table of twice as many vectors.
func (b *bench) meaning(ctx context.Context) error {
	e, err := local.Load(os.Getenv)
	if e == nil {
		b.table.report("Search by meaning", noModel)
		return err
	}
	defer e.Close()
	all, err := embedComments(ctx, e, max(2, b.memories/memoriesPerSentence), min(b.requests, meaningQueries))
	if err != nil {
		return err
	}
	b.table.note("Vectors of %s comments in Go's source, and mixtures of two of them; %d other comments as queries", count(len(all.texts)), len(all.queries))

	env := map[string]string{"TOME_HOME": b.folder("home"), local.EnvModel: modelFolder()}
	a, err := app.Open(ctx, app.Options{Getenv: func(name string) string { return env[name] }})
	if err != nil {
		return err
	}
	defer a.Close()
	m := meaningBench{bench: b, encoder: e, embeddings: all, app: a, embedder: localembed.New(e).EmbedderInfo().Name}
	if err := m.compare(ctx, "memories", b.memories, m.project); err != nil {
		return err
	}
	return m.compare(ctx, "vectors of one table", 2*b.memories, m.bareTable)
}

type meaningBench struct {
	*bench
	*embeddings
	encoder  *encoder.Encoder
	embedder string
	app      *app.App
}

// compare sets a store of n vectors against one of a hundredth as many.
func (m meaningBench) compare(ctx context.Context, what string, n int, fill func(context.Context, int) (vectorStore, error)) error {
	few, err := fill(ctx, n/100)
	if err != nil {
		return err
	}
	many, err := fill(ctx, n)
	if err != nil {
		return err
	}
	queries := lists.Map(m.queries, func(text string) vector.Vector { return vector.Quantize(m.encoder.Embed(text)) })
	whole := func(s vectorStore) func(int) (cost, error) {
		return timed(func(i int) error { return s.search(m.queries[i]) })
	}
	step := func(s vectorStore) func(int) (cost, error) {
		return timed(func(i int) error { _, err := s.nearest(queries[i]); return err })
	}
	runtime.GC()
	costs, err := medians(len(queries), whole(many), whole(few), step(many), step(few))
	if err != nil {
		return err
	}
	recall, err := m.recall(many, queries)
	of := "at " + count(few.n)
	m.table.cpu(fmt.Sprintf("Search by meaning among %s %s", count(n), what), costs[0].cpu, costs[1].cpu, of, 3)
	m.table.cpu("  finding the ten nearest vectors, alone", costs[2].cpu, costs[3].cpu, of, 3)
	m.table.rows = append(m.table.rows, []string{"  recall@10", fmt.Sprintf("%.3f", recall), "", fmt.Sprint("≥ ", leastRecall), verdict(recall >= leastRecall)})
	return err
}

// timed makes a job for [medians] of work in this process.
func timed(work func(run int) error) func(int) (cost, error) {
	return func(run int) (cost, error) {
		before := cputime.Used()
		err := work(run)
		return cost{cpu: cputime.Used() - before}, err
	}
}

// recall returns the share of the truly nearest vectors that a store finds. Of two that tie, either will do.
func (m meaningBench) recall(s vectorStore, queries []vector.Vector) (float64, error) {
	var w vector.Writer
	for i := range s.n {
		_, v := m.at(i)
		w.Add(i, v, m.embedder)
	}
	table, exact, depth, found := w.Table(), make([]float64, s.n), min(recallDepth, s.n), 0
	for _, query := range queries {
		got, err := s.nearest(query)
		if err := cmp.Or(err, table.Scan(m.embedder, query, 0, s.n, func(id int, cosine float64) { exact[id] = cosine })); err != nil {
			return 0, err
		}
		for _, cosine := range got {
			nearer := 0
			for _, other := range exact {
				if other > cosine {
					nearer++
				}
			}
			if nearer < depth {
				found++
			}
		}
	}
	return float64(found) / float64(depth*len(queries)), nil
}

// project writes n decisions one by one, as events would. Its search is the operation, by words and by meaning.
func (m meaningBench) project(ctx context.Context, n int) (s vectorStore, _ error) {
	p, err := m.app.Projects.Save(ctx, fmt.Sprint("meaning", n), func(*project.Project) error { return nil })
	for i := 0; i < n && err == nil; i++ {
		j := decision.Judgment{MadeBy: memory.Keyless, Embedder: m.embedder}
		j.Relation, j.Type = "new", client.Decision
		j.Text, j.Vector = m.at(i)
		origin := decision.Origin{Session: "crowd", Event: strconv.Itoa(i), ObservedAt: time.Now(), Actor: client.User}
		at := memory.Place{Project: p, Reader: memory.Reader{Name: "author"}}
		_, err = m.app.Decisions.Record(ctx, at, origin, func(*decision.View) (decision.Judgment, error) { return j, nil })
	}
	if err != nil {
		return s, err
	}
	idx, err := m.app.Logs.Current(ctx, p)
	tome := service.New(m.app, service.Hosted{App: m.app}, access.Owner("bench"))
	return vectorStore{n, func(text string) error {
		found, err := tome.Search(ctx, client.SearchRequest{Scope: client.Scope{ProjectID: p.Name}, Query: text, Layer: client.LayerDecision})
		if found.Notice != "" {
			return errors.New(found.Notice)
		}
		return err
	}, func(query vector.Vector) (cosines []float64, _ error) {
		for h, err := range idx.Nearest(decision.Keys, m.embedder, query) {
			if cosines = append(cosines, h.Score); err != nil || len(cosines) == recallDepth {
				return cosines, err
			}
		}
		return cosines, nil
	}}, err
}

// bareTable stores n vectors in a file, as a model's notes of files are. Its search is to embed the query and find the nearest.
func (m meaningBench) bareTable(ctx context.Context, n int) (s vectorStore, _ error) {
	var w vector.Writer
	for i := range n {
		_, v := m.at(i)
		w.Add(i, v, m.embedder)
	}
	var out container.Writer
	w.AddTo(&out)
	name := fmt.Sprintf("bench/%d.vectors", n)
	if err := m.app.Blobs.Put(ctx, name, out.Bytes()); err != nil {
		return s, err
	}
	table, err := cache.Open(ctx, m.app.Logs.Cache, name, 0, func(r io.ReaderAt, size int64) (vector.Table, error) {
		file, err := container.Open(r, size)
		if err != nil {
			return vector.Table{}, err
		}
		return vector.Open(file)
	})
	nearest := func(query vector.Vector) (cosines []float64, _ error) {
		for match, err := range table.Nearest(m.embedder, query, 0, n) {
			if cosines = append(cosines, match.Cosine); err != nil || len(cosines) == recallDepth {
				return cosines, err
			}
		}
		return cosines, nil
	}
	return vectorStore{n, func(text string) error { _, err := nearest(vector.Quantize(m.encoder.Embed(text))); return err }, nearest}, err
}
