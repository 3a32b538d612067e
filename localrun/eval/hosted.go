package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tome/tome/localrun/eval/chats"
	"github.com/tome/tome/localrun/eval/corpora"
	"github.com/tome/tome/localrun/eval/unseen"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/model/local"
)

// A sample is some of one repository's labelled prompts, in order, without their replies.
type sample struct {
	repo    string
	prompts []chats.Prompt
	lasting map[string]bool // by SHA-1
}

// compareHosted plays the same samples with no model, and with the one that the environment names.
func (b *evaluation) compareHosted(ctx context.Context, out io.Writer) error {
	if settings, err := app.ReadSettings(os.Getenv); err != nil || settings.Qwen == nil {
		return errors.Join(err, errors.New("-hosted needs a model: set QWEN_API_KEY or QWEN_BASE_URL"))
	}
	samples, err := b.samples()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	b.out = table
	fmt.Fprintln(table, "judge\tprompts\tstanding: precision\trecall\tlasting kept\tnew notes\tpassing prompts that retire\tcalls")
	return errors.Join(b.scoreSamples(ctx, samples, false), b.scoreSamples(ctx, samples, true), table.Flush())
}

// samples takes the first prompts of the random stratum, with lasting ones making up half if there are so many.
func (b *evaluation) samples() (samples []sample, _ error) {
	labels, err := corpora.ReadRows[promptLabel](filepath.Join(b.data, "prompt_labels.jsonl"))
	if err != nil {
		return nil, err
	}
	sources, err := chats.ReadSources(filepath.Join(b.data, "prompt_sources.tsv"))
	if err != nil {
		return nil, err
	}
	for repo := range strings.SplitSeq(b.authors, ",") {
		i := slices.IndexFunc(sources, func(s chats.Source) bool { return s.Repo == repo })
		if i < 0 {
			return nil, fmt.Errorf("prompt_sources.tsv lacks %s", repo)
		}
		prompts, err := sources[i].Prompts(b.repos)
		if err != nil {
			return nil, err
		}
		s := sample{repo: repo, lasting: map[string]bool{}}
		for _, want := range []struct {
			label string
			upTo  int
		}{{"lasting", b.sample / 2}, {"passing", b.sample}} {
			for _, p := range prompts {
				if len(s.lasting) < want.upTo && slices.Contains(labels, promptLabel{repo, p.SHA1, want.label, "random"}) {
					s.lasting[p.SHA1] = want.label == "lasting"
				}
			}
		}
		for _, p := range prompts {
			if _, chosen := s.lasting[p.SHA1]; chosen && !slices.ContainsFunc(s.prompts, func(o chats.Prompt) bool { return o.SHA1 == p.SHA1 }) {
				p.Reply = ""
				s.prompts = append(s.prompts, p)
			}
		}
		samples = append(samples, s)
	}
	return samples, nil
}

// scoreSamples writes one row, from a new installation that has no local model.
func (b *evaluation) scoreSamples(ctx context.Context, samples []sample, hosted bool) error {
	weights, err := judge.LoadWeights(unseen.Judge)
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "tome-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	b.app, err = app.Open(ctx, app.Options{Getenv: func(name string) string {
		if hosted && strings.HasPrefix(name, "QWEN_") {
			return os.Getenv(name)
		}
		return map[string]string{"TOME_HOME": home, local.EnvModel: "off"}[name]
	}})
	if err != nil {
		return err
	}
	defer b.app.Close()
	name := "no model"
	if chat := b.app.Hosted.Chat; chat != nil {
		name, b.app.Memory.Hosted = chat.Info().Careful, model.Set{Chat: unhurried{chat}}
	}
	var prompts, lasting, stood, right, kept, notes, retiring, calls int
	for _, s := range samples {
		h, err := b.playPrompts(ctx, s.repo, s.prompts, weights)
		if err != nil {
			return err
		}
		prompts, notes, calls = prompts+h.prompts, notes+h.notes, calls+h.calls
		for digest, r := range h.results {
			lasts := s.lasting[digest]
			lasting, stood, right = lasting+one(lasts), stood+one(r.fate == standing), right+one(lasts && r.fate == standing)
			kept, retiring = kept+one(lasts && r.fate != dropped), retiring+one(!lasts && r.retires)
		}
	}
	fmt.Fprintf(b.out, "%s\t%d\t%s\t%s\t%s\t%d\t%d\t%d\n",
		name, prompts, share(right, stood), share(right, lasting), share(kept, lasting), notes, retiring, calls)
	return nil
}

type chat = model.Chat

// unhurried waits for every reply, so that the figures are the model's and not the machine's.
type unhurried struct{ chat }

func (u unhurried) Chat(ctx context.Context, p model.Prompt) (string, model.Usage, error) {
	return u.chat.Chat(context.WithoutCancel(ctx), p)
}
