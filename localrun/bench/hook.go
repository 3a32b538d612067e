package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tome/tome/localrun/bench/synthetic"
	"github.com/tome/tome/shared/admin/backfill"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/platform/model/local"
)

// Prompts, as people write them about Go's source.
var (
	shortPrompts = []string{
		"Why does http.Transport keep an idle connection after the request is cancelled?",
		"Add a test for json.Decoder with a number that overflows",
		"fix the data race in the sql connection pool",
		"Where is the retry limit for a failed DNS query set?",
		"Make archive/zip report an error for a file name that is too long. Don't change the exported API.",
	}
	longPrompt = `Since we upgraded, the upload service leaks goroutines whenever a client goes away in the middle of a request body.
It takes about a day to run out of memory. I have a dump, and nearly all of them look like this:

goroutine 48211 [select, 212 minutes]:
net/http.(*persistConn).writeLoop(0xc0004a2000)
	/usr/local/go/src/net/http/transport.go:2590 +0xe7
created by net/http.(*Transport).dialConn in goroutine 48190
	/usr/local/go/src/net/http/transport.go:1945 +0x1785

We use httputil.ReverseProxy with a custom Transport: MaxIdleConnsPerHost is 64, IdleConnTimeout is 90 seconds, and HTTP/2 is off.
My guess is that the error from reading the body never reaches the loop that would close the connection, but I may be wrong.
Please find the cause, and write a test that fails before you fix it. Keep the change small, since it has to be backported.
Always run the tests of net/http with the race detector before you say that you are done.
`
	laterPrompts = []string{
		"yes, go ahead", "Now run the tests again, and tell me what still fails", "Use a table for those cases, and keep the timeout at 5 seconds.",
	}
)

// hooks measures what an agent waits for, in a checkout with many memories and notes.
func (b *bench) hooks(ctx context.Context, base *baseline) error {
	in := *base.installation
	in.home = b.folder("home")
	if err := os.CopyFS(in.home, os.DirFS(base.home)); err != nil {
		return err
	}
	empty, err := in.conversations(ctx, "off")
	if err != nil {
		return err
	}
	n := b.memories / 20
	if err := in.withApp(ctx, "off", func(a *app.App) error { return in.fillWithNotes(ctx, a, base.corpus, n) }); err != nil {
		return err
	}
	full, err := in.conversations(ctx, "off")
	if err != nil {
		return err
	}
	full.addTo(&b.table, fmt.Sprintf("A prompt's hook, at %s memories and notes", count(n)), 80*time.Millisecond)
	b.table.report("  the first with no memories: short, long", twoTimes(empty.short, empty.long))

	const withModel = "The same with the local model"
	if !local.Default().Status(os.Getenv).Ready {
		b.table.report(withModel, noModel)
		return nil
	}
	model := modelFolder()
	if err := in.withApp(ctx, model, func(a *app.App) error {
		p, err := a.Projects.Get(ctx, in.report.ProjectID)
		if err == nil {
			_, err = a.Vectors.Backfill(ctx, memory.Place{Project: p}, backfill.Options{})
		}
		return err
	}); err != nil {
		return err
	}
	if full, err = in.conversations(ctx, model); err == nil {
		full.addTo(&b.table, withModel, 300*time.Millisecond)
	}
	return err
}

// hookCosts are the CPU times of a conversation's hooks.
type hookCosts struct {
	start, short, long, later, edited time.Duration
	shortDelivery, longDelivery       time.Duration
}

func (c hookCosts) addTo(t *table, work string, limit time.Duration) {
	within := func(work string, cpu time.Duration) {
		t.size(work, int64(cpu), int64(limit), func(d int64) string { return duration(time.Duration(d)) + " CPU" })
	}
	within(work+": the first, short", c.short)
	within("  the first, long", c.long)
	within("  a later one", c.later)
	within("  a later one, with an uncommitted file", c.edited)
	t.report("  the conversation's start", duration(c.start)+" CPU")
	t.report("  delivery in the background: short, long", twoTimes(c.shortDelivery, c.longDelivery))
}

func twoTimes(a, b time.Duration) string { return duration(a) + ", " + duration(b) + " CPU" }

// withApp opens the installation in this process. model is the setting of the local model.
func (in *installation) withApp(ctx context.Context, model string, use func(*app.App) error) error {
	env := map[string]string{"TOME_HOME": in.home, local.EnvModel: model}
	a, err := app.Open(ctx, app.Options{Getenv: func(name string) string { return env[name] }})
	if err != nil {
		return err
	}
	return errors.Join(use(a), a.Close())
}

// fillWithNotes writes n memories. A fifth are the owner's notes, in the words of the source.
func (in *installation) fillWithNotes(ctx context.Context, a *app.App, c *corpus, n int) error {
	words, err := c.queries(n / 5)
	if err = cmp.Or(err, synthetic.Fill(ctx, a, in.report.ProjectID, n-len(words))); err != nil {
		return err
	}
	for i, subject := range words {
		p, err := a.Projects.Get(ctx, in.report.ProjectID)
		if err != nil {
			return err
		}
		j := decision.Judgment{MadeBy: memory.Keyless}
		j.Relation, j.Type, j.Note, j.Subject = "new", client.Decision, true, subject
		j.Text = fmt.Sprintf("For now leave %s as it is, and change only %s.", subject, words[spread(i, len(words))])
		origin := decision.Origin{Session: fmt.Sprint("notes", i/10), Event: fmt.Sprint(i), Turn: int64(i%10 + 1), ObservedAt: time.Now(), Actor: client.User}
		at := memory.Place{Project: p, Reader: memory.Reader{Name: "owner"}}
		if _, err := a.Decisions.Record(ctx, at, origin, func(*decision.View) (decision.Judgment, error) { return j, nil }); err != nil {
			return err
		}
	}
	return nil
}

// conversations measures hooks. model is the setting of the local model.
func (in *installation) conversations(ctx context.Context, model string) (none hookCosts, _ error) {
	tome := func(stdin string, args ...string) (cost, error) {
		cmd := in.bench.command(ctx, in.dir, in.bench.tome, append([]string{"hook"}, args...)...)
		cmd.Env, cmd.Stdin = append(cmd.Env, "TOME_HOME="+in.home, local.EnvModel+"="+model), strings.NewReader(stdin)
		return measure(cmd)
	}
	const start, prompt = "SessionStart", "UserPromptSubmit"
	series := rand.Text()
	hook := func(event, session string, prompts ...string) func(int) (cost, error) {
		return func(run int) (cost, error) {
			payload, _ := json.Marshal(map[string]string{ // strings always encode
				"hook_event_name": event, "session_id": fmt.Sprint(series, session, run), "prompt": prompts[run%len(prompts)],
			})
			return tome(string(payload), "claude")
		}
	}
	deliver := func(int) (cost, error) { return tome("", "flush") }
	edited := filepath.Join(in.dir, "edited.go")
	edit := func(int) (cost, error) { return cost{}, os.WriteFile(edited, []byte("package edited\n"), 0o600) }
	undo := func(int) (cost, error) { return cost{}, os.Remove(edited) }

	// A hook leaves delivery to a process that nobody can wait for, unless one is waiting
	// already. So this holds the lock of one that waits, and delivers by a command.
	if _, err := hook(start, "first", "")(0); err != nil {
		return none, err
	}
	locks, _ := filepath.Glob(filepath.Join(in.home, "hooks", "locks", "deliver-*.next"))
	if len(locks) != 1 {
		return none, fmt.Errorf("found %d locks of a delivery that waits, not one", len(locks))
	}
	lock := flock.New(locks[0])
	if err := lock.Lock(); err != nil {
		return none, err
	}
	defer lock.Close()

	c, err := medians(in.bench.runs,
		hook(start, "short", ""), hook(prompt, "short", shortPrompts...), deliver,
		hook(prompt, "long", longPrompt), deliver,
		hook(prompt, "short", laterPrompts...), deliver,
		edit, hook(prompt, "long", laterPrompts...), undo, deliver,
	)
	if err != nil {
		return none, err
	}
	var status struct{ Problems []json.RawMessage } // a hook that fails exits with 0
	if _, err := measureJSON(in.command(ctx, "hook", "status"), &status); err != nil || len(status.Problems) > 0 {
		return none, cmp.Or(err, fmt.Errorf("the hooks had problems: %s", status.Problems))
	}
	return hookCosts{start: c[0].cpu, short: c[1].cpu, shortDelivery: c[2].cpu, long: c[3].cpu, longDelivery: c[4].cpu, later: c[5].cpu, edited: c[8].cpu}, nil
}
