package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/cli/progress"
	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/cli/usage"
	"github.com/tome/tome/cmd/tome/internal/conn"
	"github.com/tome/tome/cmd/tome/internal/server"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/laptop"
)

const loopback = "127.0.0.1"

func (a *app) serveCommand() *cobra.Command {
	var addr string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the console, the HTTP API, MCP and the webhook from this machine",
		Long: `Serve the HTTP API, MCP and the webhook from this machine's memory, whatever the login or TOME_URL says,
and print a link that signs in to the console. The link shows what other commands would: an envoy in remote mode.
It works from this machine only, until the server stops.`,
		Example: `  tome serve
  tome serve --addr :0 --json      # any free port, on loopback
  tome serve --addr 0.0.0.0:7420   # for other machines, behind a TLS proxy`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listener, err := listen(addr)
			if err != nil {
				return err
			}
			defer listener.Close()
			if dir, err := a.folder(); err == nil {
				a.dir = laptop.Root(dir) // the console names files from the root, wherever it was started
			}
			return a.withLaptop(cmd.Context(), progress.New(a.Stderr, false), func(l *laptop.Laptop) error {
				return a.serve(cmd.Context(), l, listener)
			})
		},
	}
	cmd.Flags().StringVar(&addr, "addr", loopback+":7420", "listen on `HOST:PORT`")
	return cmd
}

func (a *app) serve(ctx context.Context, l *laptop.Laptop, listener net.Listener) error {
	shown, started := l.Tome(), render.Server{URL: "http://" + listener.Addr().String()}
	envoy, err := a.envoy()
	if err != nil {
		l.App.Log.WarnContext(ctx, "the console shows this machine's memory", "because", err)
	} else if envoy != nil {
		shown, started.Envoy = a.fromCheckout(envoy), envoy.String()
	}
	var here laptop.Checkout
	if dir, err := a.folder(); err == nil {
		here, _ = laptop.Here(ctx, dir) // with none, the console opens on the first project
	}
	owner := server.NewSignIn(shown)
	started.Console = owner.Link(listener.Addr(), cmp.Or(a.project, a.bindings(envoy).Of(started.Envoy, here.ID).Project, here.Project))
	if err := output(a, started, (*render.Page).Server); err != nil {
		return err
	}
	return server.Serve(ctx, l.App, listener, owner)
}

// fromCheckout returns an envoy as commands see it here: on this branch, and quoted from this
// clone. A connection is for one goroutine, so each request has its own.
func (a *app) fromCheckout(envoy *client.HTTP) client.Tome {
	bindings := a.bindings(envoy)
	return client.Relay(func(ctx context.Context, op client.Op, req, reply any) error {
		return op.Call(ctx, conn.Remote(envoy, a.project, a.folder, bindings), req, reply)
	})
}

// listen stays on loopback unless addr names another host.
func listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return nil, usage.Errorf("--addr %q is not HOST:PORT", addr)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, loopback), port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	return listener, nil
}
