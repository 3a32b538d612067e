package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// queries returns n different queries, the same in every run: one to six words
// in a row from a line of a source file, so that rare and common words come up as
// often as they do in the source.
func (c *corpus) queries(n int) ([]string, error) {
	random, word := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`[A-Za-z][A-Za-z0-9_]{2,40}`)
	sources, seen := c.sources(), map[string]bool{}
	var queries []string
	for try := 0; len(queries) < n; try++ {
		if try == 100*n {
			return nil, fmt.Errorf("%s has too few words for %d different queries", c.dir, n)
		}
		data, err := c.read(sources[random.IntN(len(sources))])
		if err != nil {
			return nil, err
		}
		lines := strings.Split(string(data), "\n")
		words, length := word.FindAllString(lines[random.IntN(len(lines))], -1), 1+len(queries)%6
		if len(words) < length {
			continue
		}
		if query := strings.Join(words[len(words)-length:], " "); !seen[query] {
			seen[query], queries = true, append(queries, query)
		}
	}
	return queries, nil
}
