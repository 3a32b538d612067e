package year

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tome/tome/localrun/bench/synthetic"
	"github.com/tome/tome/shared/client"
)

const (
	teamSize        = 10
	files           = 48
	maxPrompts      = 23 // of a conversation, so twelve on average
	pushesPerBranch = 3  // before the one that merges it
	abandonOneIn    = 10 // branches
	toldOneIn       = 90 // prompts is also told to Remember
	packTokens      = 2000
)

// A team does its work on a site, as the hooks of its agents and its git host report it.
type team struct {
	*site
	host    *host
	random  *rand.Rand
	members [teamSize]member
	serial  int // numbers whatever is made up
	Done    Work
}

// Work counts what a team has done, and what Tome made of its prompts.
type Work struct {
	Pushes, Prompts, Tasks, Conversations int
	Notes, Standing                       int
}

type member struct {
	tome client.Tome

	branch string // "" between two
	pushes int
	edits  map[string]string

	session   string
	began     time.Time
	events    int64
	left      int // prompts in the session
	prompt    client.EventRef
	compileID string
}

func (m *member) scope() client.Scope { return client.Scope{ProjectID: projectName, Branch: m.branch} }

// talking reports whether the member has a conversation that has not been given up.
func (m *member) talking(now time.Time) bool { return now.Before(m.began.AddDate(0, 0, 14)) }

func (t *team) next() int {
	t.serial++
	return t.serial
}

func (t *team) anyone() *member { return &t.members[t.random.IntN(teamSize)] }

// firstFiles returns the repository as it starts. It keeps its size.
func firstFiles() map[string]string {
	texts := map[string]string{}
	for n := range files {
		path, text := synthetic.File(n, 0)
		texts[path] = text
	}
	return texts
}

// push adds a commit to a member's branch, or squashes that into the default one.
func (t *team) push(ctx context.Context) error {
	m := t.anyone()
	t.Done.Pushes++
	if m.pushes == pushesPerBranch {
		branch := m.branch
		m.branch, m.pushes = "", 0
		var err error
		if t.random.IntN(abandonOneIn) > 0 {
			hash := t.host.commit(mainBranch, synthetic.Goal(t.next()), t.now(), m.edits)
			err = errors.Join(t.pushed(ctx, mainBranch), t.deliver(ctx, "pull_request", fmt.Sprintf(
				`{"action":"closed","pull_request":{"number":%d,"merged":true,"merge_commit_sha":%q,"head":{"ref":%q},"base":{"ref":%q}}}`,
				t.next(), hash, branch, mainBranch)))
		}
		t.host.remove(branch)
		return errors.Join(err, t.pushed(ctx, branch))
	}
	if m.pushes++; m.branch == "" {
		m.branch, m.edits = fmt.Sprint("topic-", t.next()), map[string]string{}
	}
	path, text := synthetic.File(t.random.IntN(files), t.next())
	m.edits[path] = text
	t.host.commit(m.branch, synthetic.Goal(t.next()), t.now(), map[string]string{path: text})
	return t.pushed(ctx, m.branch)
}

func (t *team) pushed(ctx context.Context, branch string) error {
	return t.deliver(ctx, "push", fmt.Sprintf(`{"ref":"refs/heads/%s"}`, branch))
}

// prompt is one turn of a member's conversation, with its reply.
func (t *team) prompt(ctx context.Context) error {
	m, n := t.anyone(), t.next()
	t.Done.Prompts++
	text := synthetic.Prompt(n)
	if m.left == 0 || !m.talking(t.now()) {
		if err := t.converse(ctx, m, synthetic.Goal(n)); err != nil {
			return err
		}
	}
	m.left--
	m.prompt = client.EventRef{SessionID: m.session, EventID: fmt.Sprint(m.events + 1)}
	err := errors.Join(t.say(ctx, m, client.User, text), t.say(ctx, m, client.Assistant, synthetic.Reply(n)))
	if err != nil || t.random.IntN(toldOneIn) > 0 {
		return err
	}
	told, err := m.tome.Remember(ctx, client.RememberRequest{Scope: m.scope(), Text: synthetic.Told(n)})
	t.tally(told)
	return err
}

// converse opens a conversation: its agent is given what stands and a pack, and makes a search.
func (t *team) converse(ctx context.Context, m *member, goal string) error {
	t.Done.Conversations++
	m.session, m.events, m.left = fmt.Sprint("conversation-", t.next()), 0, 1+t.random.IntN(maxPrompts)
	openErr := opening(ctx, m.tome, m.scope())
	pack, packErr := m.tome.Compile(ctx, packRequest(m.scope(), goal))
	_, err := m.tome.Search(ctx, client.SearchRequest{Scope: m.scope(), Query: goal})
	m.compileID, m.began = pack.CompileID, t.now()
	return errors.Join(openErr, packErr, err)
}

// opening asks what a hook does at the start of a conversation.
func opening(ctx context.Context, tome client.Tome, scope client.Scope) error {
	for _, kind := range []client.MemoryType{client.Decision, client.Preference} {
		if _, err := tome.ListMemories(ctx, client.ListMemoriesRequest{Scope: scope, Type: kind, Opening: true, Limit: 200}); err != nil {
			return err
		}
	}
	_, err := tome.RecallProject(ctx, client.RecallProjectRequest{Scope: scope})
	return err
}

func packRequest(scope client.Scope, goal string) client.CompileRequest {
	return client.CompileRequest{Scope: scope, Goal: goal, BudgetTokens: packTokens, Temporary: true, Unasked: true}
}

func (t *team) say(ctx context.Context, m *member, actor client.Actor, text string) error {
	m.events++
	observed, err := m.tome.Observe(ctx, client.Event{
		Scope: m.scope(), SessionID: m.session, EventID: fmt.Sprint(m.events), SequenceNo: m.events, Actor: actor, Text: text,
	})
	t.tally(observed)
	return err
}

func (t *team) tally(observed client.Observed) {
	for _, r := range append(observed.OtherResults, observed.FinalResult) {
		if r.Operation == client.Write && r.Memory.Type == client.Note {
			t.Done.Notes++
		} else if r.Operation == client.Write {
			t.Done.Standing++
		}
	}
}

// task logs a member's last turn as one that changed files.
func (t *team) task(ctx context.Context) error {
	m, n := t.anyone(), t.next()
	t.Done.Tasks++
	report := client.TaskReport{Status: client.Passed, Attempt: client.Attempt{
		Scope: m.scope(), Key: fmt.Sprint(n), Name: "agent-turn", Summary: synthetic.Reply(n), Files: slices.Sorted(maps.Keys(m.edits)),
	}}
	if t.random.IntN(8) == 0 {
		report.Status = client.Failed
	}
	if m.talking(t.now()) {
		report.Prompt, report.CompileID = &m.prompt, m.compileID
	}
	_, err := m.tome.LogTask(ctx, report)
	return err
}

// atWork reports whether a time is in the team's office hours.
func atWork(at time.Time) bool {
	return at.Weekday() != time.Saturday && at.Weekday() != time.Sunday && at.Hour() >= 9 && at.Hour() < 17
}
