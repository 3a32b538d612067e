// Command bench measures Tome beside universal-ctags and ripgrep, on a repository
// made from Go's own source, and prints one table. Ratios are of CPU time: user
// and system, children included. A missed target is reported and is no failure.
//
// It builds what it measures, so the working folder must be in Tome's repository.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// options are what the flags say.
type options struct {
	only                       string
	source, python, typescript string
	tome                       string
	runs, requests             int
	pushes, memories           int
	months                     int
	scale                      float64
}

// A section adds its rows to the table.
type section struct {
	name  string
	needs []program
	run   func(*bench, context.Context) error
}

func sections() []section {
	return []section{
		{"refresh", []program{ctags}, onBaseline((*bench).refreshes)},
		{"search", []program{ripgrep}, onBaseline((*bench).searches)},
		{"refs", []program{ripgrep}, onBaseline((*bench).references)},
		{"tenfold", nil, onBaseline((*bench).tenfold)},
		{"pushes", nil, onBaseline((*bench).afterPushes)},
		{"languages", []program{ctags}, (*bench).languages},
		{"functions", nil, (*bench).coldStarts},
		// These are last, as Linux counts what this process holds in a child's peak memory.
		{"writers", nil, onBaseline((*bench).writers)},
		{"hook", nil, onBaseline((*bench).hooks)},
		{"memories", nil, (*bench).manyMemories},
		{"meaning", nil, (*bench).meaning},
		{"encoder", nil, (*bench).localEncoder},
		{"year-sqlite", nil, (*bench).yearOnSQLite},
		{"year-cloud", nil, (*bench).yearInCloud},
	}
}

func sectionNames() (names []string) {
	for _, s := range sections() {
		names = append(names, s.name)
	}
	return names
}

func main() {
	var o options
	flag.StringVar(&o.only, "only", "", "run only these `sections`, separated by commas: "+strings.Join(sectionNames(), ", "))
	flag.StringVar(&o.source, "source", "", "the `folder` to make the repository from (default: src in Go's root)")
	flag.StringVar(&o.python, "python", "", "a `folder` of Python (default: python3's standard library)")
	flag.StringVar(&o.typescript, "typescript", "", "a `folder` of TypeScript")
	flag.StringVar(&o.tome, "tome", "", "measure this `binary`, and do not build one")
	flag.IntVar(&o.runs, "runs", 15, "take the median of `N` runs of what is short")
	flag.IntVar(&o.requests, "requests", 1000, "send `N` different requests to what is warm")
	flag.IntVar(&o.pushes, "pushes", 1000, "age the index by `N` pushes")
	flag.IntVar(&o.memories, "memories", 100_000, "compare `N` memories with a hundredth as many")
	flag.IntVar(&o.months, "months", 12, "simulate a team for `N` months, in the sections year-sqlite and year-cloud")
	flag.Float64Var(&o.scale, "scale", 1, "give that team this `share` of its work")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run prints the rows that it has, also when a section fails.
func run(ctx context.Context, o options, out, progress io.Writer) error {
	if min(o.runs, o.requests, o.pushes, o.memories/100) < 1 {
		return errors.New("-runs, -requests and -pushes must be at least 1, and -memories at least 100")
	}
	chosen, err := choose(o.only)
	if err != nil {
		return err
	}
	for _, s := range chosen {
		for _, p := range append(s.needs, git) {
			if err := p.check(ctx); err != nil {
				return err
			}
		}
	}
	b := &bench{options: o}
	if b.scratch, err = os.MkdirTemp("", "tome-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	defer b.table.print(ctx, out)
	for _, s := range chosen {
		fmt.Fprintf(progress, "%s  %s\n", time.Now().Format(time.TimeOnly), s.name)
		if err := s.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// choose returns the sections that a list names, or for an empty one all but the years.
func choose(list string) ([]section, error) {
	names := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' })
	for _, name := range names {
		if !slices.Contains(sectionNames(), name) {
			return nil, fmt.Errorf("there is no section %q; choose from %s", name, strings.Join(sectionNames(), ", "))
		}
	}
	return slices.DeleteFunc(sections(), func(s section) bool {
		return !slices.Contains(names, s.name) && (len(names) > 0 || strings.HasPrefix(s.name, "year-"))
	}), nil
}
