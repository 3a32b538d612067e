package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
)

// How the story waits for jobs.
const (
	pollEvery  = 20 * time.Millisecond
	settleTime = 15 * time.Minute
)

// A question comes with what makes its answer right.
type question struct {
	text  string
	says  string   // the answer holds this
	cites []string // its sources include these paths
	// unknown says that the answer must point at no declaration.
	unknown bool
}

func definedIn(symbol, place string) question {
	return question{text: "Where is " + symbol + " defined?", says: "is defined at " + place}
}

func undefined(symbol string) question {
	return question{text: "Where is " + symbol + " defined?", unknown: true}
}

// fault returns what is wrong with an answer, or "".
func (q question) fault(a client.Answer, commit string) string {
	switch {
	case a.Commit != commit:
		return fmt.Sprintf("it rests on commit %.7s, not %.7s", a.Commit, commit)
	case !strings.Contains(a.Answer, q.says):
		return fmt.Sprintf("it does not say %q", q.says)
	case q.unknown && slices.ContainsFunc(a.Sources, func(s client.Source) bool { return len(s.Lines) > 0 }):
		return "it points at a declaration, and there is none"
	case !q.unknown && len(a.Sources) == 0:
		return "it has no source"
	}
	for _, path := range q.cites {
		if !slices.ContainsFunc(a.Sources, func(s client.Source) bool { return s.Path == path }) {
			return "it does not cite " + path
		}
	}
	return ""
}

// fail keeps the story's first failure.
func (s *story) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// ask shows the answer to a question about main, and checks it.
func (s *story) ask(ctx context.Context, q question) {
	if s.err != nil {
		return
	}
	answer, err := s.envoy.Route(ctx, client.RouteRequest{Scope: s.scope(mainBranch), Question: q.text})
	if err != nil {
		s.fail("ask %q: %w", q.text, err)
		return
	}
	s.out.answer(q.text, answer)
	if fault := q.fault(answer, s.want[mainBranch]); fault != "" {
		s.fail("wrong answer to %q: %s", q.text, fault)
	}
	s.answers++
}

// deliver sends an event, and checks the reply and then every snapshot.
func (s *story) deliver(ctx context.Context, d delivery) {
	if s.err != nil {
		return
	}
	if status, reply, err := s.send(ctx, d); err != nil {
		s.fail("%s: %w", d.title, err)
	} else if status != d.status {
		s.fail("%s: the webhook answered %d, not %d: %s", d.title, status, d.status, reply)
	}
	if s.settle(ctx, d.title); s.err == nil {
		s.out.delivery(d)
		s.deliveries++
	}
}

// settle waits until the project has no job left, and returns its heads after
// checking that they are the wanted ones.
func (s *story) settle(ctx context.Context, after string) []client.Head {
	ctx, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	for s.err == nil {
		status, err := s.envoy.Status(ctx, client.StatusRequest{Scope: s.scope("")})
		parked := slices.IndexFunc(status.Jobs, func(j client.Job) bool { return j.State == client.JobParked })
		switch {
		case err != nil:
			s.fail("wait for %s: %w", after, err)
		case parked >= 0:
			s.fail("%s: the %s job failed: %s", after, status.Jobs[parked].Kind, status.Jobs[parked].Error)
		case len(status.Jobs) > 0:
			time.Sleep(pollEvery)
		default:
			got := map[string]string{}
			for _, head := range status.Heads {
				got[head.Name] = head.Commit
			}
			if !maps.Equal(got, s.want) {
				s.fail("wrong snapshots after %s: got %v, want %v", after, got, s.want)
			}
			return status.Heads
		}
	}
	return nil
}

// expectCard checks whether a branch's snapshot has a file.
func (s *story) expectCard(ctx context.Context, branch, path string, want bool) {
	if s.err != nil {
		return
	}
	card, err := s.envoy.RecallFile(ctx, client.RecallFileRequest{Scope: s.scope(branch), Path: path})
	switch {
	case err != nil && (want || client.CodeOf(err) != client.CodeNotFound):
		s.fail("recall %s on %s: %w", path, branch, err)
	case !want && card.Path == path:
		s.fail("%s has a card on %s, and is not in its tree", path, branch)
	}
}
