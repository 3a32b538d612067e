// Package app turns the environment into drivers and memory, and serves a
// function's handler. It imports no workflow: each main composes what it needs.
package app

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/tome/tome/shared/access"
	"github.com/tome/tome/shared/blob"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/job/localjob"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/store"
)

// Options are what an [App] takes from its process.
type Options struct {
	Getenv func(string) string
	Log    *slog.Logger     // nothing is logged by default
	Now    func() time.Time // the real time by default
}

// An App is one installation, opened.
type App struct {
	Settings Settings
	Log      *slog.Logger
	Memory   *memory.Service
	Tokens   *access.Tokens
	Jobs     *job.Queue

	// Runner holds the jobs that this process has asked for, until it is told
	// to work them.
	Runner *localjob.Runner

	store store.Store
}

// drivers are the parts that differ between a laptop and the cloud.
type drivers struct {
	store     store.Store
	blobs     blob.Bucket
	secretKey func() ([]byte, error)
}

// Open reads the settings and opens the drivers that they name.
func Open(_ context.Context, opts Options) (*App, error) {
	settings, err := ReadSettings(opts.Getenv)
	if err != nil {
		return nil, err
	}
	d, err := openHome(settings)
	if err != nil {
		return nil, err
	}
	now := opts.Now
	if now == nil {
		now = time.Now
	}
	a := &App{Settings: settings, Log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler)), store: d.store}
	a.Runner = localjob.New(a.Log)
	a.Memory = memory.New(memory.Config{Store: d.store, Blobs: d.blobs, Now: now, Lifetimes: settings.Lifetimes, SecretKey: d.secretKey})
	a.Tokens = access.NewTokens(d.store, now)
	a.Jobs = job.NewQueue(d.store, now, a.Runner, a.Log)
	return a, nil
}

// Close releases the drivers.
func (a *App) Close() error { return a.store.Close() }
