// Package synthesize is the function that turns cards into project memory and
// a published snapshot.
package synthesize

import (
	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/refresh"
)

// Handler works the job that an event names.
func Handler(a *app.App) job.Invoker {
	pipeline := &refresh.Pipeline{Refresher: refresh.Refresher{Memory: a.Memory, Log: a.Log}, Jobs: a.Jobs}
	return a.Jobs.Invoker(job.Handlers{job.Synthesize: pipeline.Synthesize})
}
