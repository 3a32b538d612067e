package replay

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"sync"

	"github.com/tome/tome/functions/envoy"
	"github.com/tome/tome/functions/extract"
	"github.com/tome/tome/functions/synthesize"
	"github.com/tome/tome/functions/webhook"
	"github.com/tome/tome/shared/access"
	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/job/localjob"
)

// An installation is the deployed handlers, running and empty.
type installation struct {
	envoy client.Tome // over HTTP, as an admin
	stop  func()
}

// startInstallation keeps its data in home, and reads none of the user's
// settings. The webhook and the envoy each get a port, as when deployed.
func startInstallation(ctx context.Context, home string, log *slog.Logger) (installation, error) {
	hooks := httptest.NewUnstartedServer(nil)
	env := map[string]string{"TOME_HOME": home, "TOME_WEBHOOK_URL": "http://" + hooks.Listener.Addr().String()}
	a, err := app.Open(ctx, app.Options{Getenv: func(name string) string { return env[name] }, Log: log})
	if err != nil {
		hooks.Close()
		return installation{}, err
	}
	hooks.Config.Handler = webhook.Handler(a)
	hooks.Start()
	api := httptest.NewServer(envoy.Handler(a))

	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	workers.Go(func() {
		a.Runner.Run(ctx, localjob.Workers{job.Extractor: extract.Handler(a), job.Synthesizer: synthesize.Handler(a)})
	})
	tome := installation{stop: func() {
		hooks.Close()
		api.Close()
		cancel()
		workers.Wait()
		a.Close()
	}}

	admin := client.CreateTokenRequest{Name: "localrun", Scopes: []client.Permission{client.PermitAdmin}}
	token := access.NewSecret(admin.Name)
	if _, err = a.Tokens.Create(ctx, admin, token); err == nil {
		tome.envoy, err = client.New(api.URL, token)
	}
	if err != nil {
		tome.stop()
		return installation{}, err
	}
	return tome, nil
}
