package conn

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tome/tome/shared/client"
)

// queue is an envoy that shows one list of jobs at each poll, and then none.
type queue struct {
	client.Tome
	branch  string
	polls   [][]client.Job
	outages int // polls that fail first
}

func (q *queue) Refresh(context.Context, client.RefreshRequest) (client.Refresh, error) {
	return client.Refresh{Queued: true, Basis: client.Basis{Branch: q.branch, Commit: "old"}}, nil
}

func (q *queue) Status(context.Context, client.StatusRequest) (client.Status, error) {
	if q.outages--; q.outages >= 0 {
		return client.Status{}, client.Errorf(client.CodeUnavailable, "down")
	}
	status := client.Status{Project: client.Project{DefaultBranch: "main"}}
	if len(q.polls) > 0 {
		status.Jobs, q.polls = q.polls[0], q.polls[1:]
	}
	for _, branch := range []string{"dev", "main"} {
		basis := client.Basis{Branch: branch, Commit: fmt.Sprintf("%s with %d polls left", branch, len(q.polls))}
		status.Heads = append(status.Heads, client.Head{Name: branch, Refresh: client.Refresh{Basis: basis}})
	}
	return status, nil
}

func TestRefreshAndWait(t *testing.T) {
	job := func(kind, branch string, state client.JobState, failure string) []client.Job {
		return []client.Job{{Kind: kind, Subject: branch, State: state, Error: failure}}
	}
	extracting := job("extract", "main", client.JobWaiting, "")
	retrying := job("extract", "main", client.JobWaiting, "fetch timed out")
	publishing := job("synthesize", "main", client.JobRunning, "")
	parked := job("synthesize", "main", client.JobParked, "store refused")
	others := slices.Concat(job("enrich", "main", client.JobRunning, ""), job("extract", "dev", client.JobParked, "denied"))
	for _, tt := range []struct {
		envoy queue
		want  string
	}{
		{queue{polls: [][]client.Job{extracting, publishing, others, others}}, "main with 1 polls left<nil>"},
		{queue{branch: "dev", polls: [][]client.Job{extracting, extracting}}, "dev with 1 polls left<nil>"},
		{queue{branch: "gone"}, `nothing indexed for branch "gone"`},
		{queue{polls: [][]client.Job{extracting, retrying, retrying, publishing}}, "main with 0 polls left<nil>"},
		{queue{polls: [][]client.Job{slices.Concat(extracting, parked), publishing}}, "main with 0 polls left<nil>"},
		{queue{outages: 3}, "main with 0 polls left<nil>"},
		{queue{polls: [][]client.Job{extracting, parked}}, "store refused"},
		{queue{polls: slices.Repeat([][]client.Job{retrying}, 1000)}, "how it stands\nthe extract job for main failed: fetch timed out"},
		{queue{outages: 1000}, "not ended after 20 minutes"},
	} {
		synctest.Test(t, func(t *testing.T) {
			result, err := RefreshAndWait(&tt.envoy, t.Context(), client.RefreshRequest{})
			if got := fmt.Sprint(result.Commit, err); !strings.Contains(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
