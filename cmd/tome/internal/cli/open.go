package cli

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"

	"github.com/tome/tome/cmd/tome/internal/render"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/laptop"
	"github.com/tome/tome/shared/outline/treesitter"
)

// ask is the body of most commands: it sends one request and prints the result.
func ask[Request, Result any](
	ctx context.Context, a *app,
	call func(client.Tome, context.Context, Request) (Result, error), req Request,
	show func(*render.Page, Result),
) error {
	var result Result
	err := a.withTome(ctx, func(tome client.Tome) (err error) {
		result, err = call(tome, ctx, req)
		return err
	})
	if err != nil {
		return err
	}
	return output(a, result, show)
}

func output[Result any](a *app, result Result, show func(*render.Page, Result)) error {
	if a.json {
		return client.WriteJSON(a.Stdout, result)
	}
	return render.Write(a.Stdout, a.verbose, show, result)
}

// withTome opens the Tome that commands talk to, for as long as use runs.
func (a *app) withTome(ctx context.Context, use func(client.Tome) error) error {
	bar := newProgress(a.Stderr, a.animated())
	defer bar.clear()
	return a.withLaptop(ctx, bar.update, func(l *laptop.Laptop) error { return use(l.Tome()) })
}

func (a *app) withLaptop(ctx context.Context, progress func(done, total int), use func(*laptop.Laptop) error) (err error) {
	dir, err := filepath.Abs(a.dir)
	if err != nil {
		return err
	}
	level := slog.LevelWarn
	if a.verbose {
		level = slog.LevelDebug
	}
	l, err := laptop.Open(ctx, laptop.Options{
		Getenv:   a.getenv,
		Dir:      dir,
		Grammar:  treesitter.New(),
		Logger:   slog.New(slog.NewTextHandler(a.Stderr, &slog.HandlerOptions{Level: level})),
		Progress: progress,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Close()) }()
	return use(l)
}
