// Package envoy is the function that people and agents talk to: the HTTP API,
// behind bearer tokens.
package envoy

import (
	"context"
	"net/http"

	"github.com/tome/tome/shared/api"
	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/service"
)

// Handler serves the API.
func Handler(a *app.App) http.Handler {
	return api.New(api.Config{
		Logger:  a.Log,
		Version: app.Version(),
		Authenticate: func(ctx context.Context, token string) (client.Tome, error) {
			caller, err := a.Tokens.Authenticate(ctx, token)
			if err != nil {
				return nil, err
			}
			return service.New(a, service.Hosted{App: a}, caller), nil
		},
	})
}
