package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// references measures `tome refs` beside ripgrep's search for the same word.
func (b *bench) references(ctx context.Context, base *baseline) error {
	functions, err := base.corpus.functions(b.runs)
	if err != nil {
		return err
	}
	costs, err := medians(b.runs, func(run int) (cost, error) {
		name := functions[run][strings.LastIndexByte(functions[run], '#')+1:]
		cmd := b.command(ctx, base.repo.dir, string(ripgrep), "--word-regexp", "--line-number", name, ".")
		cmd.Stdout = new(strings.Builder) // given none, ripgrep could stop at the first match
		return measure(cmd)
	}, func(run int) (cost, error) { return measure(base.command(ctx, "refs", functions[run])) })
	if err != nil {
		return err
	}
	b.table.report("ripgrep, for a function's name", duration(costs[0].cpu)+" CPU")
	b.table.cpu("tome refs, whole process", costs[1].cpu, costs[0].cpu, "ripgrep", 0.25)
	return nil
}

// functions returns n as PATH#NAME: the first of each of some Go files that lie far apart.
func (c *corpus) functions(n int) (found []string, _ error) {
	sources, function := c.sources(), regexp.MustCompile(`(?m)^func ([A-Za-z]\w*)\(.*\{`)
	for k := 0; len(found) < n; k++ {
		if k == 100*n {
			return nil, fmt.Errorf("%s has too few Go functions", c.dir)
		}
		name := sources[spread(k, len(sources))]
		data, err := c.read(name)
		if err != nil {
			return nil, err
		}
		if m := function.FindSubmatch(data); m != nil && len(data) < 100_000 { // a very large file is not indexed
			found = append(found, name+"#"+string(m[1]))
		}
	}
	return found, nil
}
