// Command eval measures Tome's quality, with no model, on labelled sets. It
// runs each set whose files are in the data folder. docs/figures.md and
// docs/people.md give their formats.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/plaintext"
)

// A bench is what every set is run with.
type bench struct {
	data   string
	repos  string
	only   string
	misses bool
	app    *app.App
	out    io.Writer // aligns tab-separated columns
}

// sets pairs the file that marks a set with the function that scores it.
var sets = []struct {
	file string
	run  func(context.Context, *bench, string) error
}{
	{"locate.jsonl", locate},
	{"supersede_chat.jsonl", supersedeChat},
	{"supersede_real.jsonl", supersedeReal},
	{"conv_questions.jsonl", conversations},
	{"testdata/handoff", handoffs}, // a path, so it is not sought in the data folder
}

func main() {
	var b bench
	flag.StringVar(&b.data, "data", "testdata/eval", "the `folder` of the sets")
	flag.StringVar(&b.repos, "repos", "", "the `folder` that holds a clone of each repository, by name; or a path with {owner} and {name} in it")
	flag.StringVar(&b.only, "only", "", "run only the sets whose file names hold this `word`")
	flag.BoolVar(&b.misses, "misses", false, "also list the rows that fail")
	flag.Parse()
	if err := b.run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, out io.Writer) error {
	home, err := os.MkdirTemp("", "tome-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	env := map[string]string{"TOME_HOME": home}
	if b.app, err = app.Open(ctx, app.Options{Getenv: func(name string) string { return env[name] }}); err != nil {
		return err
	}
	defer b.app.Close()

	var failures []error
	ran := 0
	for _, set := range sets {
		path := set.file
		if !strings.Contains(path, "/") {
			path = filepath.Join(b.data, path)
		}
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || !strings.Contains(set.file, b.only) {
			continue
		}
		if path != set.file || b.only != "" { // a mistyped data folder is still an error
			ran++
		}
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		b.out = table
		fmt.Fprintf(out, "\n%s\n", set.file)
		failures = append(failures, set.run(ctx, b, path), table.Flush())
	}
	if ran == 0 {
		return fmt.Errorf("%s holds no set that this program knows", b.data)
	}
	return errors.Join(failures...)
}

// newPlace returns a place in a project that is new, or has the same name.
func (b *bench) newPlace(ctx context.Context, name string) (memory.Place, error) {
	p, err := b.app.Memory.SaveProject(ctx, name, func(*memory.Project) error { return nil })
	return memory.Place{Project: p, Reader: memory.Reader{Name: "eval"}}, err
}

// share formats a ratio with its counts.
func share(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f (%d/%d)", float64(part)/float64(whole), part, whole)
}

// readRows reads a file of JSON Lines.
func readRows[T any](path string) ([]T, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = plaintext.Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var rows []T
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var row T
		if err := decoder.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s, row %d: %w", path, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
