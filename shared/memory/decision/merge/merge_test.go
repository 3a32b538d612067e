package merge_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/refresh"
	"github.com/tome/tome/shared/memory/decision/merge"
	"github.com/tome/tome/shared/memory/project"
)

const (
	retries = "We retry uploads five times."
	queue   = "Invoices go through RabbitMQ."

	work   = "edit retries=3 retries=5;"
	onMain = "switch main;"
	squash = "merge --squash feat; commit -m Squash;"

	byTip, byChanges = "its tip", "changes"
)

func everywhere(t *testing.T, test func(*testing.T, *world)) {
	for name, open := range map[string]func(*testing.T) *world{"laptop": onLaptop, "envoy": onEnvoy, "by name": onEnvoyByName} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

func TestWhatBecomesOfABranch(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"merge commit":            {work, "seen;" + onMain + "merge --no-ff feat", byTip},
		"merged unseen, deleted":  {"", work + onMain + "merge --no-ff feat; branch -d feat", byTip},
		"merged in other words":   {"", work + onMain + "merge --no-ff -m Retries feat", byTip},
		"fast-forward":            {"", work + "seen;" + onMain + "merge feat; branch -d feat", byTip},
		"squash":                  {"", work + "edit a A;" + onMain + squash, byChanges},
		"squash, deleted":         {work, "seen;" + onMain + squash + "branch -D feat", byChanges},
		"squash among edits":      {work, onMain + "edit timeout=1 timeout=2;" + squash + "edit retries=5 retries=6", byChanges},
		"rebase":                  {work, "seen;" + onMain + "edit timeout=1 timeout=2; cherry-pick feat; branch -D feat", byChanges},
		"no commits":              {"", "seen;" + onMain + "merge feat; edit a A", "waiting"},
		"only fast-forwarded":     {"", "seen;" + onMain + work + "switch feat; merge main;" + onMain + "edit a A", "waiting"},
		"only rebased":            {"", "seen;" + onMain + work + "switch feat; rebase main;" + onMain, "waiting"},
		"main merged into it":     {work, onMain + "edit timeout=1 timeout=2; switch feat; merge main;" + onMain, "waiting"},
		"on top of another":       {"switch -c lower;" + work + "switch -C feat", "seen;" + onMain + "merge --no-ff lower; branch -d lower", "waiting"},
		"only its earlier commit": {work + "edit f F", "seen;" + onMain + "merge --no-ff feat~1", "waiting"},
		"abandoned":               {work, "seen;" + onMain + "edit retries=3 retries=4; branch -D feat", "vanished"},
	} {
		t.Run(name, func(t *testing.T) {
			everywhere(t, func(_ *testing.T, w *world) {
				w.do("switch -c feat;" + c.before)
				id := w.remember(retries)
				w.do(c.after + "; seen; seen")
				w.expect(id, c.want)
			})
		})
	}
}

func TestADecisionAfterAMergeWaitsForTheNext(t *testing.T) {
	for name, merging := range map[string]string{"commit": "merge --no-ff feat;", "fast-forward": "merge feat;", "squash": squash} {
		t.Run(name, func(t *testing.T) {
			everywhere(t, func(_ *testing.T, w *world) {
				w.do("switch -c feat;" + work)
				first := w.remember(retries)
				w.do("seen;" + onMain + merging + "switch feat")
				if w.app != nil { // a laptop needs no read in between
					w.seen()
				}
				second := w.remember(queue)
				w.do("seen;" + onMain + "commit --allow-empty -m Other; seen; switch feat; rebase main; seen")
				w.expect(first, "feat merged into main")
				w.expect(second, "waiting")
				w.do("edit timeout=1 timeout=2; seen;" + onMain + merging + "seen")
				w.expect(second, "feat merged into main")
			})
		})
	}
}

func TestTwoBranchesReplaceOneDecision(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		old := w.remember("We retry uploads three times.")
		w.do("switch -c feat;" + work)
		five := w.remember(retries, old)
		w.do("switch -c other main; edit timeout=1 timeout=2")
		never := w.remember("Uploads are never retried.", old)
		w.do("seen;" + onMain + squash + "merge other; seen")
		for id, rival := range map[string]string{five: never, never: five} {
			if got := w.show(id); got.Status == client.Superseded || !slices.Equal(got.ConflictsWith, []string{rival}) {
				t.Errorf("%s: got %s in conflict with %v, want it in conflict with %s", id, got.Status, got.ConflictsWith, rival)
			}
		}
		if got := w.show(old).Status; got != client.Superseded {
			t.Errorf("the old decision is %s, want it superseded", got)
		}
	})
}

func TestAWorktreeThatIsGoneByTheNextCommand(t *testing.T) {
	for name, c := range map[string]struct {
		edited      bool // by the time of the decision
		after, want string
	}{
		"merge commit":     {false, "merge --no-ff feat; branch -d feat", byTip},
		"fast-forward":     {false, "merge feat; branch -d feat", byTip},
		"squash":           {false, squash, byChanges},
		"squash, deleted":  {true, squash + "branch -D feat", byChanges},
		"read elsewhere":   {false, "merge feat; switch -c next HEAD~1", byTip},
		"nothing to go by": {false, squash + "branch -D feat", "vanished"},
		"abandoned":        {true, "edit a A; branch -D feat", "vanished"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, tree := onLaptop(t), filepath.Join(t.TempDir(), "feat")
			w.Git("worktree", "add", "-b", "feat", tree)
			in := *w.Repo
			in.Dir, w.dir = tree, tree
			if c.edited {
				in.Write("settings.txt", settings+"backoff=2\n")
				in.Write("scratch.txt", "notes\n")
			}
			id := w.remember(retries)
			in.Remove("scratch.txt")
			in.Write("settings.txt", settings+"backoff=2\njitter=1\n")
			in.Commit("Back off")
			w.Git("worktree", "remove", tree)
			w.dir = w.Dir
			w.do(c.after + "; seen")
			w.expect(id, c.want)
		})
	}
}

func TestTheReflogOfHeadOutlivesABranch(t *testing.T) {
	w := onLaptop(t)
	w.do("switch -c feat")
	id := w.remember(retries)
	w.do(work + onMain + squash + "branch -D feat; seen")
	w.expect(id, byChanges)
}

func TestAnUnusualDefaultBranchStays(t *testing.T) {
	w := onLaptop(t)
	w.do("branch -m stable; seen; switch -c feat;" + work)
	id := w.remember(retries)
	w.expect(id, "waiting")
	w.do("switch stable; merge feat; seen")
	w.expect(id, "feat merged into stable")
}

func TestAFollowedBranchFastForwards(t *testing.T) {
	w := onEnvoyByName(t)
	w.project = testkit.Must(w.app.Projects.Save(t.Context(), "shop", func(p *project.Project) error {
		p.Branches = []string{"*"}
		return nil
	}))
	w.do("switch -c feat;" + work + "seen")
	id := w.remember(retries)
	w.do(onMain + "merge feat; branch -d feat; seen")
	w.expect(id, byTip)
}

func TestTheHostsWord(t *testing.T) {
	w := onEnvoy(t)
	w.do("switch -c feat")
	before := w.remember(retries)
	deliver := func() {
		testkit.Check(merge.Record(t.Context(), w.app.Decisions, w.project, merge.Event{Branch: "feat", Request: 7, At: w.now()}))
		testkit.Check(refresh.Ask(t.Context(), w.app.Jobs, w.project, "main", false))
		w.work(t.Context())
	}
	deliver()
	after := w.remember(queue)
	deliver()
	w.expect(before, "the host reported it for request 7")
	w.expect(after, "waiting")
}

func TestTheHostIsLeftAlone(t *testing.T) {
	w := onEnvoy(t)
	merges := merge.Check{Decisions: w.app.Decisions, Project: w.project, Repo: testkit.Must(w.app.Repo(t.Context(), w.project))}
	count := func(when string, want int32) {
		w.requests.Store(0)
		testkit.Check(merges.Run(t.Context()))
		if w.status().Unmerged == nil || w.requests.Load() != want {
			t.Errorf("%s: got %d requests, want %d and a list", when, w.requests.Load(), want)
		}
	}
	count("nothing waits", 0)
	w.do("switch -c feat;" + work)
	w.remember(retries)
	w.seen()
	count("nothing moved", 1)
	if heads := w.status().Heads; len(heads) != 1 {
		t.Errorf("got %d heads, want only the default branch indexed", len(heads))
	}
}

func TestABranchThatTheHostDeletedStaysVanishedWhenItsNameIsUsedAgain(t *testing.T) {
	w := onEnvoy(t)
	w.do("switch -c feat; edit a A; tag abandoned")
	id := w.remember(retries)
	w.do("seen; switch main; branch -D feat; seen")
	w.expect(id, "vanished")
	w.do("switch -c feat; edit b B; seen")
	w.expect(id, "vanished")
	w.do("reset --hard abandoned; seen")
	w.expect(id, "waiting")
}
