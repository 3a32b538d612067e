package main

import (
	"net/http"
	"net/http/httptest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tome/tome/localrun/mock/helpdesks"
)

// "helpdesks SECRET" serves the mocks on loopback, and sets $ZENDESK,
// $FRESHDESK and $REFUNDS.
func serveHelpdesks(ts *testscript.TestScript, _ bool, args []string) {
	c := helpdesks.Config{Secret: args[0], ClientID: "tome", Email: "agent@example.com"}
	for name, mock := range map[string]http.Handler{
		"ZENDESK": helpdesks.NewZendesk(c), "FRESHDESK": helpdesks.NewFreshdesk(c), "REFUNDS": helpdesks.NewRefunds(c),
	} {
		server := httptest.NewServer(mock)
		ts.Defer(server.Close)
		ts.Setenv(name, server.URL)
	}
}
