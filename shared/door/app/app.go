// Package app turns the environment into drivers and [Services], and serves a
// function's handler. Package workflow builds what only some processes need.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/platform/job/localjob"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/model/qwen"
	"github.com/tome/tome/shared/platform/store"
)

// Options are what an [App] takes from its process.
type Options struct {
	Getenv func(string) string
	Log    *slog.Logger     // nothing is logged by default
	Now    func() time.Time // the real time by default
}

// An App is one installation, opened.
type App struct {
	*Services
	Settings Settings
	Log      *slog.Logger
	Tokens   *access.Tokens
	Jobs     *job.Queue

	Store      store.Store
	Blobs      blob.Bucket
	Hosted     model.Set
	Dispatcher job.Dispatcher
	Now        func() time.Time

	// Runner holds the jobs that this process has asked for, until it is told
	// to work them. It is the Dispatcher unless jobs go to Function Compute, and
	// then it stays empty.
	Runner *localjob.Runner

	cloud     *cloud // nil on a laptop
	local     localModel
	secretKey func() ([]byte, error)
}

// Open reads the settings and opens the drivers that they name. It makes no
// request to any service.
func Open(_ context.Context, opts Options) (*App, error) {
	settings, err := ReadSettings(opts.Getenv)
	if err != nil {
		return nil, err
	}
	a := &App{Settings: settings, Log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler)), Now: opts.Now, local: localModel{getenv: opts.Getenv}}
	a.local.log = a.Log
	if a.Now == nil {
		a.Now = time.Now
	}
	if settings.Qwen != nil {
		m, err := qwen.New(*settings.Qwen)
		if err != nil {
			return nil, fmt.Errorf("check the QWEN_* settings: %w", err)
		}
		// A guess would displace the local model, and then be refused.
		if a.Hosted = m.Set(); a.Hosted != m.Named() && a.local.encoder() != nil {
			a.Hosted = m.Named()
		}
	}
	if settings.Home == "" {
		return nil, errNoHome
	}
	a.Runner = localjob.New(a.Log)
	a.Dispatcher = a.Runner
	open := a.openHome
	if settings.Cloud != nil {
		open = a.openCloud
	}
	if err := open(settings); err != nil {
		return nil, err
	}
	a.Connect()
	return a, nil
}

// Connect builds the tokens, the queue and the services afresh on the App's drivers.
func (a *App) Connect() {
	a.Tokens = access.NewTokens(a.Store, a.Now)
	a.Jobs = job.NewQueue(a.Store, a.Now, a.Dispatcher, a.Log)
	a.Services = NewServices(memory.Config{
		Store: a.Store, Blobs: a.Blobs, Jobs: a.Jobs, Logger: a.Log, Now: a.Now, Lifetimes: a.Settings.Lifetimes, SecretKey: a.secretKey,
		Hosted: a.Hosted, ModelBudget: a.Settings.ModelBudget, Local: a.local.embedder, Encoder: a.local.encoder,
	})
	a.Notary.SigningKey, a.Notary.MakesKey = a.SigningKey, a.Settings.Cloud == nil
}

// Close releases the drivers.
func (a *App) Close() error { return errors.Join(a.Store.Close(), a.local.close()) }
