// Package enrich has a model add to a snapshot that is already published: a
// purpose, conventions and a vector for each file, and a summary of the project.
//
// The most central files go first, under a cap on calls and tokens, and the next
// run goes on where this one stopped. Notes are keyed by content and journaled
// as they arrive, so no content is paid for twice. The model sees cards, which
// are redacted, and never file bodies.
package enrich

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/record"
)

// sliceTime is how long a job works before it hands over to a fresh invocation.
const sliceTime = 3 * time.Minute

// An Enricher enriches projects.
type Enricher struct {
	*memory.Core
	Code   *code.Service
	Budget model.Budget // for one run

	// Announce is told how many files are to go to which host, before the
	// first does.
	Announce func(files int, host string)
	// Progress, if set, is told how many of them are done.
	Progress func(done, total int)
}

// A run is one enrichment of one project.
type run struct {
	*Enricher
	project  project.Project
	session  *model.Session
	deadline time.Time // zero if there is no hurry

	notes    *code.Notes
	changed  bool
	embedder string // "" if embeddings are off
}

// Run enriches a project until nothing remains, the budget is spent or the model
// fails. The last two are not errors: the report says why it stopped. Memory
// must have a model that writes.
func (e *Enricher) Run(ctx context.Context, p project.Project) (client.Enrichment, error) {
	r := &run{Enricher: e, session: e.ChatSession(e.Budget)}
	stopped, err := r.work(ctx, p.Name)
	if err != nil {
		return client.Enrichment{}, err
	}
	report, err := r.report(ctx)
	report.Calls = e.Budget.Calls - r.session.Left().Calls
	if stopped != nil {
		report.Stopped = stopped.Error()
	}
	if errors.Is(stopped, model.ErrCapped) && report.Calls == 0 {
		report.Stopped += " before one call; raise TOME_MAX_MODEL_CALLS or TOME_MAX_MODEL_TOKENS"
	}
	return report, err
}

// Handle is the handler of [job.Enrich], whose subject is the project's name.
// All the slices and tries of one job share one budget.
func (e *Enricher) Handle(ctx context.Context, j *job.Job) error {
	if !e.HasChat() {
		return nil // it was switched off after the job was asked for
	}
	budget, err := job.Unpack[*model.Budget](j.Progress)
	if err != nil {
		return job.Permanent(err)
	} else if budget == nil {
		budget = &e.Budget
	}
	r := &run{Enricher: e, session: e.ChatSession(*budget), deadline: e.Now().Add(sliceTime)}
	stopped, err := r.work(ctx, j.Subject)
	if client.CodeOf(err) == client.CodeUnknownProject || err == nil && (errors.Is(stopped, model.ErrCapped) || errors.Is(stopped, model.ErrUnfit)) {
		return nil
	} else if errors.Is(stopped, model.ErrDenied) {
		stopped = job.Permanent(stopped)
	}
	progress, packErr := job.Pack(r.session.Left())
	j.Progress = progress
	if err = errors.Join(err, packErr); err != nil {
		return err
	}
	return stopped
}

// work publishes what it got, however it ends. stopped is the model's reason
// for ending early, or [job.ErrMore] at the deadline.
func (r *run) work(ctx context.Context, project string) (stopped, err error) {
	snapshots, err := r.open(ctx, project)
	if err != nil {
		return nil, err
	}
	began, err := r.Code.Exclusions(ctx, r.project)
	if err != nil {
		return nil, err
	}
	files, err := survey(snapshots)
	if err != nil {
		return nil, err
	}
	r.expire(files)
	pending := slices.DeleteFunc(files, func(f file) bool { return !r.lacks(r.notes.Files[f.hash]) })
	if err = r.session.Admit(ctx, false); err == nil {
		err = r.enrich(ctx, snapshots, pending)
	}
	if slices.ContainsFunc(stops, func(stop error) bool { return errors.Is(err, stop) }) {
		stopped, err = err, nil
	}
	_, traceErr := r.Trace(ctx, r.project, r.session)
	if err = errors.Join(err, traceErr); r.changed && ctx.Err() == nil {
		err = errors.Join(err, r.Code.PublishNotes(ctx, r.project, r.notes))
	}
	return stopped, errors.Join(err, r.Code.RecheckNotes(context.WithoutCancel(ctx), r.project, began))
}

// enrich has the model describe the pending files, and the project.
func (r *run) enrich(ctx context.Context, snapshots []*code.Snapshot, pending []file) (err error) {
	if n := min(len(pending), r.session.Left().Calls); n > 0 {
		r.Announce(n, r.session.Info().Host)
	}
	// A repository that takes many runs should not wait for all of them to get
	// its summary.
	if left := r.session.Left().Calls; len(pending) > left && left >= 50 {
		err = r.summarize(ctx, snapshots[0])
	}
	if err == nil || errors.Is(err, model.ErrRejected) {
		err = r.annotate(ctx, pending)
	}
	if (err == nil || errors.Is(err, model.ErrRejected)) && len(snapshots) > 0 {
		err = cmp.Or(r.summarize(ctx, snapshots[0]), err)
	}
	return err
}

// stops are the errors that end a run without failing it.
var stops = []error{job.ErrMore, model.ErrCapped, model.ErrUnavailable, model.ErrDenied, model.ErrRejected, model.ErrUnfit, model.ErrUnsupported}

// open reads the project's notes, and opens the snapshots of what is committed.
func (r *run) open(ctx context.Context, name string) (snapshots []*code.Snapshot, err error) {
	if r.project, err = r.Projects.Get(ctx, name); err != nil {
		return nil, err
	}
	if r.notes, err = r.Code.Notes(ctx, r.project); err != nil {
		return nil, err
	}
	r.embedder = r.session.EmbedderInfo().Name

	heads, err := r.Code.Heads(ctx, r.project)
	for i := 0; err == nil && i < len(heads); i++ {
		if !heads[i].Dirty {
			var snap *code.Snapshot
			snap, err = r.Code.Open(ctx, r.project, heads[i])
			snapshots = append(snapshots, snap)
		}
	}
	return snapshots, err
}

// expire drops the notes whose content no file has had for a card's lifetime.
func (r *run) expire(files []file) {
	used := make(map[string]bool, len(files))
	for _, f := range files {
		used[f.hash] = true
	}
	now := r.Now()
	for hash, note := range r.notes.Files {
		switch {
		case used[hash] == note.Unused.IsZero():
			if !used[hash] && record.Expired(note.Unused, r.Lifetimes.Card, now) {
				delete(r.notes.Files, hash)
				r.changed = true
			}
		case used[hash]:
			note.Unused = time.Time{}
			r.keep(note)
		default:
			note.Unused = now
			r.keep(note)
		}
	}
}

func (r *run) keep(note code.Note) {
	r.notes.Files[note.Hash], r.changed = note, true
}

// refused reports whether the model is not to be asked about some content. An
// invalid reply holds only against the model that gave it.
func (r *run) refused(n code.Note) bool {
	if n.Refused == model.ErrInvalid.Error() {
		return n.Model == r.session.Info().Chat
	}
	return n.Refused != ""
}

// lacks reports whether the model has more to add to a note.
func (r *run) lacks(n code.Note) bool {
	return !r.refused(n) && (n.Purpose == "" || r.embedder != "" && n.Embedder != r.embedder)
}
