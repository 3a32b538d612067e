package envoy_test

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/shared/client"
)

// A call is a well-formed request about the project shop.
type call struct {
	query, body string
	needs       client.Permission
}

// calls has one for each route that wants a token. They name the memory m1,
// and the pack whose id is given.
func calls(s *site, pack string) map[string]call {
	const shop = "?project_id=shop"
	observe := call{shop, `{"session_id": "s", "event_id": 1, "sequence_no": 1, "actor": "user", "text": "Hello"}`, client.PermitWrite}
	compile := call{shop, `{"goal": "Total a cart", "budget_tokens": 500}`, client.PermitRead}
	return map[string]call{
		"POST /api/observe":          observe,
		"POST /observe":              observe,
		"POST /api/compile":          compile,
		"POST /compile":              compile,
		"GET /api/memories":          {shop, "", client.PermitRead},
		"GET /api/memories/show":     {shop + "&id=m1", "", client.PermitRead},
		"GET /api/memories/history":  {shop + "&id=m1", "", client.PermitRead},
		"GET /api/events":            {shop, "", client.PermitRead},
		"GET /api/packs":             {shop + "&compile_id=" + pack, "", client.PermitRead},
		"POST /api/remember":         {shop, `{"text": "Prices include tax."}`, client.PermitWrite},
		"POST /api/memories/change":  {shop, `{"id": "m1", "action": "confirm"}`, client.PermitWrite},
		"POST /api/memories/promote": {shop, `{"target": "m1"}`, client.PermitWrite},
		"POST /api/route":            {shop, `{"question": "Where is Total defined?"}`, client.PermitRead},
		"POST /api/search":           {shop, `{"query": "cart"}`, client.PermitRead},
		"GET /api/recall/file":       {shop + "&path=cart.go", "", client.PermitRead},
		"GET /api/recall/project":    {shop, "", client.PermitRead},
		"GET /api/status":            {shop, "", client.PermitRead},
		"GET /api/projects":          {"", "", client.PermitRead},
		"POST /api/recall/project":   {shop, "{}", client.PermitWrite},
		"POST /api/refresh":          {shop, "{}", client.PermitWrite},
		"POST /api/projects":         {shop, `{"url": "` + s.hostURL + `/shop.git"}`, client.PermitAdmin},
		"POST /api/projects/remove":  {shop, "{}", client.PermitAdmin},
		"GET /api/doctor":            {"", "", client.PermitAdmin},
		"GET /api/tokens":            {"", "", client.PermitAdmin},
		"POST /api/tokens":           {"", `{"name": "new"}`, client.PermitAdmin},
		"POST /api/tokens/revoke":    {"", `{"name": "spare"}`, client.PermitAdmin},
	}
}

func (s *site) send(route string, c call, token string) (status int, body string) {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path+c.query, strings.NewReader(c.body))
	s.must(err)
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := http.DefaultClient.Do(req)
	s.must(err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	s.must(err)
	return resp.StatusCode, string(data)
}

func TestOpenAPIListsEveryRoute(t *testing.T) {
	s := newSite(t)
	status, body := s.send("GET /openapi.json", call{}, "")
	var document struct {
		OpenAPI string
		Paths   map[string]map[string]struct{ Security []json.RawMessage }
	}
	s.must(json.Unmarshal([]byte(body), &document))
	if status != http.StatusOK || !strings.HasPrefix(document.OpenAPI, "3.") {
		t.Fatalf("got %d and version %q, want an OpenAPI 3 document", status, document.OpenAPI)
	}
	var guarded []string
	for path, methods := range document.Paths {
		for method, operation := range methods {
			if len(operation.Security) > 0 {
				guarded = append(guarded, strings.ToUpper(method)+" "+path)
			} else if path != "/healthz" {
				t.Errorf("%s %s wants no token", method, path)
			}
		}
	}
	slices.Sort(guarded)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(calls(s, ""))), guarded); diff != "" {
		t.Errorf("every route needs an entry in calls (-calls +document):\n%s", diff)
	}
}

func TestEveryRouteChecksItsToken(t *testing.T) {
	s := newSite(t)
	s.add()
	s.work()
	revoked := s.token("revoked", client.PermitAdmin, client.AllProjects)
	_, err := s.admin.RevokeToken(t.Context(), client.RevokeTokenRequest{Name: "revoked"})
	s.must(err)
	s.token("spare", client.PermitRead, "shop")
	shop := client.Scope{ProjectID: "shop"}
	_, err = s.admin.Remember(t.Context(), client.RememberRequest{Scope: shop, Text: "A cart's total is in cents."})
	s.must(err)
	pack, err := s.admin.Compile(t.Context(), client.CompileRequest{Scope: shop, Goal: "Total a cart", BudgetTokens: 500})
	s.must(err)
	stranger := s.token("stranger", client.PermitAdmin, "other")
	ranks := []client.Permission{client.PermitRead, client.PermitWrite, client.PermitAdmin}
	holders := map[client.Permission]string{}
	for _, scope := range ranks {
		holders[scope] = s.token("may-"+string(scope), scope, client.AllProjects)
	}

	// The project is removed after the last call that needs it.
	all := calls(s, pack.CompileID)
	routes := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(route string) bool { return route == "POST /api/projects/remove" })
	for _, route := range append(routes, "POST /api/projects/remove") {
		c := all[route]
		expect := func(who, token string, want int) string {
			got, body := s.send(route, c, token)
			if got != want {
				t.Errorf("%s with %s token: got %d %s, want %d", route, who, got, body, want)
			}
			return body
		}
		expect("no", "", http.StatusUnauthorized)
		expect("a revoked", revoked, http.StatusUnauthorized)
		expect("an altered", holders[client.PermitAdmin]+"x", http.StatusUnauthorized)
		if route != "GET /api/projects" {
			expect("another project's", stranger, http.StatusForbidden)
		} else if body := expect("another project's", stranger, http.StatusOK); strings.Contains(body, "shop") {
			t.Errorf("another project's token is shown %s", body)
		}
		for _, scope := range ranks[:slices.Index(ranks, c.needs)] {
			expect("a "+string(scope), holders[scope], http.StatusForbidden)
		}
		expect("the right", holders[c.needs], http.StatusOK)
	}
}
