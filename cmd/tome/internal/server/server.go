// Package server runs every function in one process, behind one port.
package server

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tome/tome/functions/envoy"
	"github.com/tome/tome/functions/extract"
	"github.com/tome/tome/functions/synthesize"
	"github.com/tome/tome/functions/webhook"
	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/job/localjob"
)

// sweepEvery is how often the server looks for jobs that another process left.
const sweepEvery = time.Minute

// Serve answers on the listener and works jobs, until ctx ends.
func Serve(ctx context.Context, a *app.App, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()

	background.Go(func() {
		a.Runner.Run(ctx, localjob.Workers{job.Extractor: extract.Handler(a), job.Synthesizer: synthesize.Handler(a)})
	})
	background.Go(func() {
		for ctx.Err() == nil {
			if _, err := a.Jobs.Resume(ctx, 0); err != nil && ctx.Err() == nil {
				a.Log.WarnContext(ctx, "sweep failed", "error", err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(sweepEvery):
			}
		}
	})

	hooks, api := webhook.Handler(a), envoy.Handler(a)
	return app.Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, webhook.Prefix) {
			hooks.ServeHTTP(w, r)
		} else {
			api.ServeHTTP(w, r)
		}
	}))
}
