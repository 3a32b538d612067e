package main

import (
	"net/http"
	"net/http/httptest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tome/tome/localrun/mock/helpdesks"
	"github.com/tome/tome/shared/helpdesk"
)

// "helpdesks SECRET" serves the mocks on loopback, and sets $ZENDESK,
// $FRESHDESK and $REFUNDS. Zendesk has the ticket 4711.
func serveHelpdesks(ts *testscript.TestScript, _ bool, args []string) {
	c := helpdesks.Config{Secret: args[0], ClientID: "tome", Email: "agent@example.com"}
	zendesk := helpdesks.NewZendesk(c)
	zendesk.Add(helpdesk.Ticket{ID: "4711", Subject: "Export", Requester: helpdesk.Contact{Name: "Ada", Email: "ada@example.com"}, Messages: []helpdesk.Message{
		{Text: "My CSV export times out.", FromCustomer: true, Public: true}, {Text: "This is OPS-4411."},
	}})
	for name, mock := range map[string]http.Handler{
		"ZENDESK": zendesk, "FRESHDESK": helpdesks.NewFreshdesk(c), "REFUNDS": helpdesks.NewRefunds(c),
	} {
		server := httptest.NewServer(mock)
		ts.Defer(server.Close)
		ts.Setenv(name, server.URL)
	}
}
