package run

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/person"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/record"
)

const (
	defaultListed = 200
	maxListed     = 1000
)

// A listing is a run in brief, as of an entry. It is written after the log: the
// next call or sweep updates one that a crash left out of date.
type listing struct {
	Seq    int64      `json:"seq"`
	Run    client.Run `json:"run"`
	Person person.Key `json:"person,omitempty"`
}

func (r *Runs) listings() record.Table[listing] {
	return record.NewTable[listing](r.DB, r.at.Project.ID, "run")
}

// listingName sorts the newest first.
func (s *state) listingName() string {
	return fmt.Sprintf("%019d-%s", math.MaxInt64-s.startedAt.UnixMilli(), s.id)
}

// updateListing writes a run's listing if its status has changed.
func (r *Runs) updateListing(ctx context.Context, s *state) error {
	_, err := r.listings().Update(ctx, s.listingName(), func(l *record.Record[listing]) error {
		if was := l.Value; was.Seq >= s.seq || was.Run.Status == s.status() && was.Run.TaskID == s.taskID {
			return record.ErrUnchanged
		}
		l.Value = listing{Seq: s.seq, Run: s.brief(), Person: s.PersonKey}
		return nil
	})
	return cmp.Or(err, r.undoIfErased(ctx, s))
}

// LastActive returns when each owner last had a run that had not ended.
func (r *Runner) LastActive(ctx context.Context, p project.Project) (map[string]time.Time, error) {
	last := map[string]time.Time{}
	for l, err := range r.For(memory.Place{Project: p}, access.Caller{}).listings().All(ctx, "") {
		if err != nil {
			return nil, err
		}
		at := l.SavedAt
		if !l.Value.Run.Status.Ended() {
			at = r.Now()
		}
		if owner := l.Value.Run.Owner; at.After(last[owner]) {
			last[owner] = at
		}
	}
	return last, nil
}

// ShowRun implements [client.Runs].
func (r *Runs) ShowRun(ctx context.Context, req client.RunRequest) (client.Run, error) {
	s, err := r.load(ctx, req.RunID)
	if err != nil {
		return client.Run{}, err
	}
	return r.withReceipt(ctx, s.view())
}

// ListRuns implements [client.Runs]. A run's UpdatedAt is when its status last changed.
func (r *Runs) ListRuns(ctx context.Context, req client.ListRunsRequest) (list client.RunList, err error) {
	if !req.Status.Ended() && !slices.Contains([]client.RunStatus{"", client.RunRunning, client.RunWaiting, client.RunInterrupted}, req.Status) {
		return list, memory.Invalid("a run's status is running, waiting_approval, interrupted, completed, failed or escalated, not %.40q", req.Status)
	}
	if req.Limit < 0 || req.Limit > maxListed {
		return list, memory.Invalid("limit is from 1 to %d, not %d", maxListed, req.Limit)
	}
	if r.at.Project.ID == "" { // a laptop's folder that has no project yet
		return list, nil
	}
	for l, err := range r.listings().All(ctx, "") {
		if err == nil {
			l.Value.Run.Status, err = r.listedStatus(ctx, l.Value.Run)
		}
		if err != nil {
			return client.RunList{}, err
		}
		if req.Status != "" && l.Value.Run.Status != req.Status {
			continue
		}
		if erased, err := r.People.Erased(ctx, r.at.Project, l.Value.Person); err != nil {
			return client.RunList{}, err
		} else if erased {
			continue
		}
		v, err := r.withReceipt(ctx, l.Value.Run)
		if err != nil {
			return client.RunList{}, err
		}
		if list.Runs = append(list.Runs, v); len(list.Runs) == cmp.Or(req.Limit, defaultListed) {
			break
		}
	}
	return list, nil
}

// listedStatus asks the log about a failed run that Tome drove, since earlier
// versions listed escalations as failures.
func (r *Runs) listedStatus(ctx context.Context, v client.Run) (client.RunStatus, error) {
	if v.Agent == "" || v.Status != client.RunFailed {
		return v.Status, nil
	}
	s, err := r.load(ctx, v.ID)
	if client.CodeOf(err) == client.CodeNotFound { // its person has been erased
		return v.Status, nil
	} else if err != nil {
		return "", err
	}
	return s.status(), nil
}
