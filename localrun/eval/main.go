// Command eval measures Tome's quality on labelled sets, without the local model
// and with it. It runs each set whose files are in the data folder.
// docs/figures.md gives their formats.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/model/local"
)

// An evaluation is what every set is run with.
type evaluation struct {
	data   string
	repos  string
	only   string
	model  string // which runs to make: "without", "with" or "both"
	misses bool
	home   string // if set, what is indexed is kept there for the next run

	authors string // the repositories whose prompts a hosted model judges
	sample  int    // how many prompts of each

	// These belong to one run of one set, which has an empty installation to itself.
	app *app.App
	out io.Writer // aligns tab-separated columns
}

// A set is the file that marks it, and the function that scores it.
type set struct {
	file  string
	score func(context.Context, *evaluation, string) error
	local bool // whether the local model bears on it, so that it is run with that too
	code  bool // it stores nothing but indexes, so one run can use another's
}

var sets = []set{
	{file: "locate.jsonl", score: locate, local: true, code: true},
	{file: "issues.jsonl", score: locate, local: true, code: true},
	{file: "questions.jsonl", score: locate, local: true, code: true},
	{file: "localrun/train/data/newcomers.jsonl", score: locate, local: true, code: true},
	{file: "references.jsonl", score: references, code: true},
	{file: "prompt_labels.jsonl", score: realPrompts, local: true},
	{file: "supersede_chat.jsonl", score: supersedeChat, local: true},
	{file: "testdata/eval/fresh_chats.jsonl", score: supersedeChat, local: true},
	{file: "supersede_real.jsonl", score: supersedeReal, local: true},
	{file: "conv_questions.jsonl", score: conversations, local: true},
	{file: "localrun/train/data/families.jsonl", score: statements, local: true},
	{file: "testdata/eval/support/tickets_small.jsonl", score: supportTickets, local: true},
	{file: "testdata/eval/support/tickets_tuning.jsonl", score: supportTickets, local: true},
	{file: "testdata/eval/support/tickets_heldout.jsonl", score: supportTickets, local: true},
	{file: "testdata/eval/support/tickets_tried_heldout.jsonl", score: supportTickets, local: true},
	{file: "testdata/handoff", score: handoffs}, // a path, so it is not sought in the data folder
}

func main() {
	var b evaluation
	flag.StringVar(&b.data, "data", "testdata/eval", "the `folder` of the sets")
	flag.StringVar(&b.repos, "repos", "", "the `folder` that holds a clone of each repository, by name; or a path with {owner} and {name} in it")
	flag.StringVar(&b.only, "only", "", "run only the sets whose file names hold this `word`")
	flag.StringVar(&b.model, "model", "both", "run the sets `without` the local model, with it, or both")
	flag.BoolVar(&b.misses, "misses", false, "also list the rows that fail")
	flag.StringVar(&b.home, "home", "", "a `folder` in which to keep the indexes of the sets of code, for a quicker run next time")
	flag.StringVar(&b.authors, "hosted", "", "only compare the model in QWEN_* with none, on the real prompts of these `repositories`, with commas between")
	flag.IntVar(&b.sample, "sample", 10, "with -hosted, the `number` of prompts from each repository")
	flag.Parse()
	if err := b.run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func (b *evaluation) run(ctx context.Context, out io.Writer) error {
	if !slices.Contains([]string{"without", "with", "both"}, b.model) {
		return fmt.Errorf("-model is without, with or both, not %q", b.model)
	}
	if b.authors != "" {
		return b.compareHosted(ctx, out)
	}
	missing := sync.OnceValue(whyNoLocalModel)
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
		if !set.local {
			fmt.Fprintf(out, "\n%s, which the local model has no part in\n", set.file)
			failures = append(failures, b.runSet(ctx, set, path, false, out))
			continue
		}
		if b.model != "with" {
			fmt.Fprintf(out, "\n%s, without the local model\n", set.file)
			failures = append(failures, b.runSet(ctx, set, path, false, out))
		}
		if b.model != "without" {
			fmt.Fprintf(out, "\n%s, with the local model\n", set.file)
			if why := missing(); why != "" {
				fmt.Fprintln(out, "Not run:", why)
			} else {
				failures = append(failures, b.runSet(ctx, set, path, true, out))
			}
		}
	}
	if ran == 0 {
		return fmt.Errorf("%s holds no set that this program knows", b.data)
	}
	return errors.Join(failures...)
}

// whyNoLocalModel returns "" if the local model is ready.
func whyNoLocalModel() string {
	switch info := local.Status(os.Getenv); info.State {
	case local.Absent:
		return "no local model is pulled; `tome model pull` fetches it"
	case local.Off:
		return local.EnvModel + " is off"
	default:
		return info.Problem
	}
}

// runSet scores a set in a new installation, which has no hosted model.
func (b evaluation) runSet(ctx context.Context, s set, path string, withLocal bool, out io.Writer) error {
	home, err := os.MkdirTemp("", "tome-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if b.home != "" && s.code {
		home = b.home
	}
	env := map[string]string{"TOME_HOME": home, local.EnvModel: "off"}
	if withLocal {
		if env[local.EnvModel], _ = local.Chosen(os.Getenv); env[local.EnvModel] == "" {
			if env[local.EnvModel], err = local.Default().Dir(os.Getenv); err != nil {
				return err
			}
		}
	}
	if b.app, err = app.Open(ctx, app.Options{Getenv: func(name string) string { return env[name] }}); err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	b.out = table
	return errors.Join(s.score(ctx, &b, path), table.Flush(), b.app.Close())
}

// newPlace returns a place in a project that is new, or has the same name.
func (b *evaluation) newPlace(ctx context.Context, name string) (memory.Place, error) {
	p, err := b.app.Projects.Save(ctx, name, func(*project.Project) error { return nil })
	return memory.Place{Project: p, Reader: memory.Reader{Name: "eval"}}, err
}

// share formats a ratio with its counts.
func share(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f (%d/%d)", float64(part)/float64(whole), part, whole)
}
