package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/question"
)

// Keyless is what an answer or a summary is made by when no model took part.
const Keyless = "rules"

// listed is how many items an answer names before it only counts them.
const listed = 12

// A reply is an answer in the making.
type reply struct {
	lines   []string
	sources []client.Source
}

func (r *reply) say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

func (r *reply) cite(source client.Source) {
	same := func(s client.Source) bool {
		return s.ID == source.ID && s.Path == source.Path && slices.Equal(s.Lines, source.Lines)
	}
	if !slices.ContainsFunc(r.sources, same) {
		r.sources = append(r.sources, source)
	}
}

// Route answers a question. It tries each way of understanding it, the most
// specific first, and keeps the first that memory can answer; the last is a
// search of the files. It calls no model.
func (s *Service) Route(ctx context.Context, at Place, text string) (client.Answer, error) {
	if err := checkText("question", text); err != nil {
		return client.Answer{}, err
	}
	return read(ctx, s, at, func(snap *Snapshot) (client.Answer, error) {
		answer := client.Answer{Basis: snap.basis(), MadeBy: Keyless, Layers: []client.Layer{}, Sources: []client.Source{}}
		for _, reading := range question.Read(text) {
			var r reply
			layer, err := s.answer(ctx, snap, reading, &r)
			if err != nil {
				return answer, err
			}
			if len(r.lines) > 0 {
				answer.Layers, answer.Intent = []client.Layer{layer}, string(reading.Intent)
				answer.Answer, answer.Sources = strings.Join(r.lines, "\n"), list(r.sources)
				return answer, nil
			}
			if !slices.Contains(answer.Layers, layer) {
				answer.Layers = append(answer.Layers, layer)
			}
		}
		answer.Intent, answer.Answer = "unknown", "Nothing known: this project's memory has nothing that fits the question."
		return answer, nil
	})
}

// answer writes into r what one reading yields, which may be nothing, and
// returns the layer that it consulted.
func (s *Service) answer(ctx context.Context, snap *Snapshot, reading question.Reading, r *reply) (client.Layer, error) {
	switch reading.Intent {
	case question.Definition:
		return client.LayerFile, snap.answerDefinition(r, reading)
	case question.Users:
		return client.LayerFile, snap.answerUsers(r, reading.Subject)
	case question.Importers:
		return client.LayerFile, snap.answerImporters(r, reading.Subject)
	case question.Imports, question.Tests, question.File:
		return client.LayerFile, snap.answerOfFile(r, reading)
	case question.Search:
		return client.LayerFile, snap.answerSearch(r, reading)
	default:
		o, err := s.overview(ctx, snap)
		if err == nil {
			answerOfProject(r, o, reading)
		}
		return client.LayerProject, err
	}
}
