package hook

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/rulefiles"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/task"
)

// packTokens leaves room for a question: clients cut a hook's context at about 2,500 tokens.
const packTokens = 1500

// answer returns the context that the agent is waiting for: the opening at a
// conversation's start, and later any pack and question that are due.
func (r *Runner) answer(ctx context.Context, e event, here place, due followUp) (string, error) {
	if !due.opening && due.goal.EventID == "" && len(due.questions) == 0 {
		return "", nil
	}
	return ask(ctx, r, here, func(ctx context.Context, m Memory) (string, error) {
		loaded := ""
		if here.checkout != nil {
			loaded = strings.Join(rulefiles.Loaded(ctx, e.client, here.Dir, e.dir), ",")
		}
		opened, openErr := r.open(ctx, m, e, due, loaded) // one failing does not cost the others
		asked, askErr := question(ctx, m, due.questions)
		packed, packErr := r.pack(ctx, m, due, loaded)
		return opened + packed + asked, errors.Join(openErr, askErr, packErr)
	})
}

// ask gets from memory something that the agent is waiting for.
func ask[T any](ctx context.Context, r *Runner, here place, get func(context.Context, Memory) (T, error)) (T, error) {
	answer, err := within(ctx, r.limit(answerTimeout), func(ctx context.Context) (answer T, err error) {
		err = r.Connect(ctx, here.Target, func(m Memory) (err error) {
			answer, err = get(ctx, m)
			return err
		})
		return answer, err
	})
	// A local memory that is too slow is most likely reading the repository. Let it
	// finish that in the background.
	if errors.Is(err, context.DeadlineExceeded) && here.Envoy == "" {
		err = errors.Join(err, r.start(ctx, refreshJob, here.Dir))
	}
	return answer, err
}

// open returns the opening if it is due, and notes the memories that it gives.
func (r *Runner) open(ctx context.Context, m Memory, e event, due followUp, loaded string) (string, error) {
	if !due.opening {
		return "", nil
	}
	memories, err := openingMemories(ctx, m, loaded)
	if err != nil {
		return "", err
	}
	text, err := opening(ctx, m, memories)
	if given := idsIn(text, memories); len(given) > 0 {
		err = errors.Join(err, r.Queue.Update(ctx, due.key, func(c *queue.Conversation) { c.Give(e.agent, nil, given) }))
	}
	return text, err
}

// idsIn returns the ids of those memories that a text has a line on.
func idsIn(text string, memories []client.Memory) (ids []string) {
	for _, m := range memories {
		if strings.Contains(text, " ["+m.ID+" ") {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// pack compiles the pack that is due, if any, and notes it for the conversation's tasks.
func (r *Runner) pack(ctx context.Context, m Memory, due followUp, loaded string) (string, error) {
	prompt, err := due.prompt(ctx, m)
	if prompt = task.GoalOf(prompt); prompt == "" {
		return "", err
	}
	compiled, err := m.Compile(ctx, client.CompileRequest{Goal: prompt, BudgetTokens: packTokens, Temporary: true, Unasked: true, Loaded: loaded})
	if err != nil {
		return "", err
	}
	if len(compiled.Pack.Memories)+len(compiled.Pack.Files) == 0 {
		return "", r.Queue.Update(ctx, due.key, func(c *queue.Conversation) { c.PackTries, c.Unmatched = 0, append(c.Unmatched, due.goal.EventID) })
	}
	return compiled.Text, r.Queue.Update(ctx, due.key, func(c *queue.Conversation) {
		c.CompileID = compiled.CompileID
		c.Give("", nil, idsIn(compiled.Text, compiled.Pack.Memories))
	})
}

// prompt returns the goal's text, or "" if there is none or it has been dropped or forgotten.
func (f followUp) prompt(ctx context.Context, m Memory) (string, error) {
	if f.goal.SessionID == "" {
		return f.goalText, nil
	}
	sent, err := m.ListEvents(ctx, client.ListEventsRequest{SessionID: f.goal.SessionID})
	for _, e := range sent.Events {
		if e.EventID == f.goal.EventID {
			return e.Text, nil
		}
	}
	return "", err
}

// reply returns what the client expects on standard output, which may be nothing.
func (e event) reply(text string) []byte {
	type specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	var reply struct {
		Specific specific `json:"hookSpecificOutput,omitzero"`
		Context  string   `json:"additional_context,omitempty"`
		Continue bool     `json:"continue,omitempty"`
	}
	switch {
	case dialectOf(e.client).flat:
		reply.Context, reply.Continue = text, e.name == cursorPrompt
	case text == "":
		return nil
	default:
		reply.Specific = specific{e.name, text}
	}
	data, _ := json.Marshal(reply) // strings always encode
	return append(data, '\n')
}
