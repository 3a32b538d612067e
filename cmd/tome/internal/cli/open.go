package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"reflect"

	"github.com/tome/tome/cmd/tome/internal/render"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/kb"
	"github.com/tome/tome/shared/laptop"
	"github.com/tome/tome/shared/outline/treesitter"
	"github.com/tome/tome/shared/pdf"
)

// A method is one of [client.Tome]'s, or a function of the same shape.
type method[Request, Result any] = func(client.Tome, context.Context, Request) (Result, error)

// ask is the body of most commands: it sends one request and prints the result.
func ask[Request, Result any](ctx context.Context, a *app, call method[Request, Result], req Request, show func(*render.Page, Result)) error {
	result, err := send(ctx, a, call, req)
	if err != nil {
		return err
	}
	return output(a, result, show)
}

// send makes one request, on a connection of its own.
func send[Request, Result any](ctx context.Context, a *app, call method[Request, Result], req Request) (result Result, err error) {
	err = a.connect(ctx, func(c *connection) (err error) {
		result, err = sendOver(ctx, c, call, req)
		return err
	})
	return result, err
}

// A connection is memory, opened for any number of requests.
type connection struct {
	project string      // for a request that names none
	local   client.Tome // nil if remote is set
	remote  *remote

	hideProgress func() // for good, so that results are not drawn over
}

// connect is the one way from a command to memory, on an envoy or on this machine.
func (a *app) connect(ctx context.Context, use func(*connection) error) error {
	envoy, err := a.envoy()
	if err != nil {
		return err
	}
	if envoy != nil {
		return use(&connection{project: a.project, remote: &remote{HTTP: envoy, folder: a.folder}, hideProgress: func() {}})
	}
	bar := newProgress(a.Stderr, a.animated())
	defer bar.clear()
	return a.withLaptop(ctx, bar, func(l *laptop.Laptop) error {
		return use(&connection{project: a.project, local: l.Stream(), hideProgress: bar.clear})
	})
}

// sendOver fills in the [client.Scope] of any request that embeds one, and sends it.
func sendOver[Request, Result any](ctx context.Context, c *connection, call method[Request, Result], req Request) (Result, error) {
	if scope := embedded[client.Scope](&req); scope != nil {
		scope.ProjectID = cmp.Or(scope.ProjectID, c.project)
	}
	if c.remote != nil {
		return sendRemotely(ctx, c.remote, call, req)
	}
	return call(c.local, ctx, req)
}

// folder returns the folder to work on, absolute and with no symlink in it.
func (a *app) folder() (string, error) {
	dir, err := filepath.Abs(a.dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// embedded returns the Part that a struct embeds, or nil.
func embedded[Part, Whole any](whole *Whole) *Part {
	v := reflect.ValueOf(whole).Elem()
	if v.Kind() != reflect.Struct {
		return nil
	}
	field := v.FieldByName(reflect.TypeFor[Part]().Name())
	if !field.IsValid() {
		return nil
	}
	part, _ := reflect.TypeAssert[*Part](field.Addr())
	return part
}

func output[Result any](a *app, result Result, show func(*render.Page, Result)) error {
	if a.json {
		return client.WriteJSON(a.Stdout, result)
	}
	return render.Write(a.Stdout, a.verbose, show, result)
}

func (a *app) withLaptop(ctx context.Context, bar *progress, use func(*laptop.Laptop) error) (err error) {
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
		PDF:      func(cacheDir string) kb.PDFReader { return pdf.New(cacheDir) },
		Logger:   slog.New(slog.NewTextHandler(bar, &slog.HandlerOptions{Level: level})),
		Progress: bar.update,
		Notify:   bar.notify,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Close()) }()
	return use(l)
}
