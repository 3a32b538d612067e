// Command sections gives training the signals of the sections that compete for each ticket of some sets,
// from the support agent's own code, as JSON Lines.
//
//	sections HOME CLONES SET...
//
// A ticket is put to its whole help centre, and to a few of its articles, with the local model and without.
// The documents and the vectors are kept in HOME for the next run.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/localrun/eval/tickets"
	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/platform/model/local"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/vector"
)

type row struct {
	ID         string      `json:"id"`
	Centre     string      `json:"centre"`
	Kind       string      `json:"kind"`
	Whole      bool        `json:"whole"`      // the help centre, and not a few of its articles
	Answerable bool        `json:"answerable"` // from those
	Meaning    bool        `json:"meaning"`
	Candidates []candidate `json:"candidates"`
}

type candidate struct {
	ID       string             `json:"id"`
	Topic    string             `json:"topic"`
	Article  string             `json:"article"`
	Right    bool               `json:"right"`
	Context  []string           `json:"context"`   // the ids of the sections that it brings into a draft
	Holds    bool               `json:"holds"`     // one of those is right
	RuledOut bool               `json:"ruled_out"` // the agent escalates if it comes first
	Signals  map[string]float64 `json:"signals"`
}

func main() {
	out := bufio.NewWriter(os.Stdout)
	if err := errors.Join(run(context.Background(), os.Args[1:], json.NewEncoder(out)), out.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, "sections:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out *json.Encoder) error {
	if len(args) < 3 {
		return errors.New("give a folder for the documents, where the clones are, and the sets")
	}
	env := map[string]string{"TOME_HOME": args[0]}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", local.EnvModel} { // which say where the local model is
		env[name] = os.Getenv(name)
	}
	a, err := app.Open(ctx, app.Options{Getenv: func(name string) string { return env[name] }})
	if err != nil {
		return err
	}
	defer a.Close()
	compare, save, err := cachedComparer(ctx, a, filepath.Join(args[0], "vectors.json"))
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, set := range args[2:] {
		all, places, err := tickets.Load(ctx, a, set, args[1])
		if err != nil {
			return err
		}
		for _, t := range all {
			passages, err := a.Searcher.ForCustomers(ctx, places[t.Centre], answer.Wanted(t.Subject+"\n"+t.Text))
			if err != nil {
				return err
			}
			whole := answer.Sections(passages)
			for i, sections := range librariesOf(t, whole, random) {
				if err := errors.Join(out.Encode(rowOf(t, sections, i == 0, compare)), out.Encode(rowOf(t, sections, i == 0, nil))); err != nil {
					return err
				}
			}
		}
	}
	return save()
}

// librariesOf returns a help centre and, unless it is small, one to five of its articles, which mostly have the answer if there is one.
func librariesOf(t tickets.Ticket, whole []answer.Section, random *rand.Rand) [][]answer.Section {
	const small = 5
	paths := slices.Compact(lists.Map(whole, func(s answer.Section) string { return s.Source.Path }))
	if len(paths) <= small {
		return [][]answer.Section{whole}
	}
	random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	if paths = paths[:1+random.IntN(small)]; len(t.Answers) > 0 && random.IntN(3) > 0 {
		paths[0] = t.Answers[0].Path
	}
	return [][]answer.Section{whole, slices.DeleteFunc(slices.Clone(whole), func(s answer.Section) bool { return !slices.Contains(paths, s.Source.Path) })}
}

func rowOf(t tickets.Ticket, sections []answer.Section, whole bool, compare answer.Comparer) row {
	text := t.Subject + "\n" + t.Text
	r := row{ID: t.ID, Centre: t.Centre, Kind: t.Kind, Whole: whole, Meaning: compare != nil, Candidates: []candidate{}}
	isRight := func(s answer.Section) bool { return t.AnsweredBy(s.Source) }
	r.Answerable = slices.ContainsFunc(sections, isRight)
	if compare == nil {
		sections = lists.Map(sections, func(s answer.Section) answer.Section { s.Nearness = 0; return s })
	}
	for _, c := range answer.Candidates(text, sections, compare) {
		advice := strings.Join(lists.Map(c.Context, func(s answer.Section) string { return s.Topic + "\n" + s.Text }), "\n")
		r.Candidates = append(r.Candidates, candidate{
			ID: c.Source.ID, Topic: c.Topic, Article: c.Article, Right: isRight(c.Section), Signals: c.Signals,
			Context: lists.Map(c.Context, func(s answer.Section) string { return s.Source.ID }), Holds: slices.ContainsFunc(c.Context, isRight),
			RuledOut: answer.Incident(text) != "" || answer.Tried(text, advice) || answer.HoldsBack(t.Text, c.Topic),
		})
	}
	return r
}

// cachedComparer returns a comparer that embeds each text once, and what saves its vectors or says why one is missing.
func cachedComparer(ctx context.Context, a *app.App, file string) (answer.Comparer, func() error, error) {
	model, err := a.Memory.LocalEmbedder()
	if model.Name == "" {
		return nil, nil, errors.Join(errors.New("it needs the local model; `tome model pull` fetches it"), err)
	}
	known := map[string]vector.Vector{}
	if data, err := os.ReadFile(file); err == nil {
		_ = json.Unmarshal(data, &known) // what is lost is embedded again
	}
	var failure error
	compare := func(text string, others []string) []float64 {
		key := func(text string) string { return model.Name + " " + text }
		lacking := slices.DeleteFunc(append([]string{text}, others...), func(text string) bool { return known[key(text)] != nil })
		vectors, err := model.Vectors(ctx, lacking)
		failure = cmp.Or(failure, err)
		for i, v := range vectors {
			known[key(lacking[i])] = v
		}
		return lists.Map(others, func(other string) float64 { return vector.Cosine(known[key(text)], known[key(other)]) })
	}
	return compare, func() error {
		data, err := json.Marshal(known)
		return errors.Join(failure, err, os.WriteFile(file, data, 0o600))
	}, nil
}
