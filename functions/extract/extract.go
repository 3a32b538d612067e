// Package extract is the function that needs file bodies: it fetches a branch
// and turns its changed files into cards and segments, and it reads documents.
package extract

import (
	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/kb"
	"github.com/tome/tome/shared/outline/treesitter"
	"github.com/tome/tome/shared/pdf"
	"github.com/tome/tome/shared/refresh"
)

// Handler works the job that an event names.
func Handler(a *app.App) job.Invoker {
	pipeline := &refresh.Pipeline{
		Refresher: refresh.Refresher{Memory: a.Memory, Log: a.Log, Grammar: treesitter.New()},
		Jobs:      a.Jobs,
		Repo:      a.Repo,
	}
	handlers := kb.New(a).Handlers(pdf.New(a.Settings.CacheDir()))
	handlers[job.Extract] = pipeline.Extract
	return a.Jobs.Invoker(handlers)
}
