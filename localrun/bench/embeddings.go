package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tome/tome/shared/platform/model/encoder"
	"github.com/tome/tome/shared/text/vector"
)

// embeddings are real sentences with the local model's vectors, from which any number more are mixed.
type embeddings struct {
	texts   []string
	vectors [][]float32
	mean    []float32
	queries []string // other sentences
}

// embedComments embeds n of the one-line sentences in the comments of Go's source, and sets some more apart as queries.
func embedComments(ctx context.Context, e *encoder.Encoder, n, queries int) (*embeddings, error) {
	root, err := firstLine(ctx, "go", "env", "GOROOT")
	if err != nil {
		return nil, fmt.Errorf("find Go's source: %w", err)
	}
	c, err := listCorpus(filepath.Join(root, "src"), ".go")
	if err != nil {
		return nil, err
	}
	comment, seen := regexp.MustCompile(`\t// ([A-Z][a-z]+ [^\n]{25,70}\.)\n`), map[string]bool{}
	for _, name := range c.sources() {
		data, err := c.read(name)
		if err != nil {
			return nil, err
		}
		for _, m := range comment.FindAllSubmatch(data, -1) {
			seen[string(m[1])] = true
		}
	}
	texts := slices.Sorted(maps.Keys(seen))
	if len(texts) < n+queries {
		return nil, fmt.Errorf("%s has %d sentences, and %d are needed", c.dir, len(texts), n+queries)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	all := &embeddings{texts: texts[queries:][:n], queries: texts[:queries], mean: make([]float32, e.Width())}
	for _, text := range all.texts {
		v := e.Embed(text)
		for i, x := range v {
			all.mean[i] += x / float32(n)
		}
		all.vectors = append(all.vectors, v)
	}
	return all, nil
}

// at returns the i-th text and its vector. Past the real ones, each is two sentences at random, and the
// sum of their vectors' differences from the mean, scaled so that the mean and the covariance stay the model's.
func (e *embeddings) at(i int) (string, vector.Vector) {
	if i < len(e.texts) {
		return e.texts[i], vector.Quantize(e.vectors[i])
	}
	random := rand.New(rand.NewPCG(3, uint64(i)))
	a, b := random.IntN(len(e.texts)), random.IntN(len(e.texts))
	mixed := slices.Clone(e.mean)
	for d, mean := range e.mean {
		mixed[d] += (e.vectors[a][d] + e.vectors[b][d] - 2*mean) / math.Sqrt2
	}
	return e.texts[a] + " " + e.texts[b], vector.Quantize(mixed)
}
