package hook

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/laptop"
	"github.com/tome/tome/shared/platform/source/gitsource"
)

// Memory is what hooks ask of [client.Tome].
type Memory interface {
	Observe(context.Context, client.Event) (client.Observed, error)
	ListEvents(context.Context, client.ListEventsRequest) (client.Events, error)
	LogTask(context.Context, client.TaskReport) (client.Task, error)
	RecallProject(context.Context, client.RecallProjectRequest) (client.Overview, error)
	ListMemories(context.Context, client.ListMemoriesRequest) (client.Memories, error)
	ShowMemory(context.Context, client.MemoryRequest) (client.Memory, error)
	Compile(context.Context, client.CompileRequest) (client.Compiled, error)
	Refresh(context.Context, client.RefreshRequest) (client.Refresh, error)
}

// A Runner runs hooks for one user.
type Runner struct {
	Queue    queue.Queue
	Envoy    string // as in [queue.Target]
	Project  string // as in [queue.Target]
	Bindings laptop.Bindings
	UserHome string // which is never taken for a project, even under git
	GitCache string // as [gitsource.Checkout.CacheDir]

	// Connect opens a target's memory, which is on this machine or at Envoy.
	Connect func(ctx context.Context, to queue.Target, use func(Memory) error) error
	// Detach starts a job in a folder, in a process that outlives this one. If it
	// is nil, hooks do their jobs themselves and take as long as they need.
	Detach func(job Job, dir string) error
}

// Agent handles one payload from a client, and writes the reply that the client
// expects. It returns in time, whatever hangs.
func (r *Runner) Agent(ctx context.Context, clientName string, in io.Reader, out io.Writer) {
	reply, err := within(ctx, r.limit(hookTimeout), func(ctx context.Context) ([]byte, error) { return r.handle(ctx, clientName, in) })
	if len(reply) > 0 {
		_, writeErr := out.Write(reply)
		err = errors.Join(err, writeErr)
	}
	r.Queue.Report(clientName, err)
}

// handle takes a payload through every step. The reply is valid even with an error.
func (r *Runner) handle(ctx context.Context, clientName string, in io.Reader) (reply []byte, _ error) {
	e, err := read(clientName, in)
	if err != nil {
		return nil, err
	}
	if e.kind == ignored {
		return e.reply(""), nil
	}
	later := ctx // a delivery looks at the checkout again
	ctx = gitsource.AtOneMoment(ctx)
	here, ok, err := r.locate(ctx, e.dir)
	if !ok {
		return e.reply(""), err
	}
	if e.kind == usedFile { // which is most events, and leaves nothing to record
		text, err := r.aboutFiles(ctx, e, here)
		return e.reply(text), err
	}
	r.inspect(ctx, e, &here)
	due, queueErr := r.enqueue(ctx, e, here)
	text, answerErr := r.answer(ctx, e, here, due)
	if due.delivery {
		err = r.start(later, deliverJob, here.Dir)
	}
	if text == "" && answerErr == nil && !due.repeated { // a client cuts what is more than a pack
		text, answerErr = r.aboutFiles(ctx, e, here)
	}
	return e.reply(text), errors.Join(queueErr, err, answerErr)
}

// LastRun returns when a client's hooks last recorded anything in the checkout at root, or the zero time.
func LastRun(ctx context.Context, q queue.Queue, clientName, root string) (time.Time, error) {
	all, err := q.List(ctx)
	for _, c := range all {
		if sameFolder(c.Target.Dir, root) && c.Key == conversationKey(clientName, c.Name, c.Target) {
			return c.Active, err
		}
	}
	return time.Time{}, err
}

func conversationKey(clientName, session string, to queue.Target) string {
	return queue.Key(clientName, session, to.Envoy, to.Project, to.Dir)
}
