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

func (c call) withProjectInBody() (moved call, ok bool) {
	if c.query == "" || c.body == "" {
		return c, false
	}
	return call{body: strings.Replace(`{"project_id": "shop", `+c.body[1:], ", }", "}", 1)}, true
}

// subjects are what the calls name, besides the memory m1 and the task "tidy".
type subjects struct {
	pack, receipt string
	// Runs of the worker w: with no step, to complete, in step 1, and waiting on it.
	fresh, ending, busy, waiting string
	argsDigest                   string // of the step that waits
	cutOff, cutOffDigest         string // a run whose step has an unknown outcome, and that step's
}

// prepare makes the subjects, as the holder of a token.
func (s *site) prepare(token string) (made subjects) {
	s.t.Helper()
	ctx, shop := s.t.Context(), client.Scope{ProjectID: "shop"}
	tome, err := client.New(s.url, token)
	s.must(err)
	_, err = s.admin.Remember(ctx, client.RememberRequest{Scope: shop, Text: "A cart's total is in cents."})
	s.must(err)
	_, err = s.admin.AddDocument(ctx, client.AddDocumentRequest{Scope: shop, Name: "old.txt", Content: []byte("Hello")})
	s.must(err)
	pack, err := tome.Compile(ctx, client.CompileRequest{Scope: shop, Goal: "Total a cart", BudgetTokens: 500})
	s.must(err)
	_, err = tome.LogTask(ctx, client.TaskReport{Attempt: client.Attempt{Scope: shop, Name: "tidy"}})
	s.must(err)
	s.work()
	task, err := tome.RecallTask(ctx, client.RecallTaskRequest{Scope: shop, Name: "tidy"})
	s.must(err)
	made.pack, made.receipt = pack.CompileID, task.ReceiptID

	contract := client.Contract{Goal: "Refund an order", AllowedTools: []string{"get_order", "refund_order"}}
	for key, id := range map[string]*string{"fresh": &made.fresh, "ending": &made.ending, "busy": &made.busy, "waiting": &made.waiting} {
		lease, err := tome.StartRun(ctx, client.StartRunRequest{Scope: shop, Key: key, Worker: "w", Contract: contract})
		s.must(err)
		*id = lease.ID
	}
	_, err = tome.BeginStep(ctx, client.BeginStepRequest{Scope: shop, RunID: made.busy, Worker: "w", Number: 1, Tool: "get_order"})
	s.must(err)
	step, err := tome.BeginStep(ctx, client.BeginStepRequest{Scope: shop, RunID: made.waiting, Worker: "w", Number: 1, Tool: "refund_order"})
	s.must(err)
	made.argsDigest = step.ArgsDigest

	start := client.StartRunRequest{Scope: shop, Key: "cut off", Worker: "w", Contract: contract}
	lease, err := tome.StartRun(ctx, start)
	s.must(err)
	step, err = tome.BeginStep(ctx, client.BeginStepRequest{Scope: shop, RunID: lease.ID, Worker: "w", Number: 1, Tool: "get_order"})
	s.must(err)
	_, err = tome.StartRun(ctx, start) // as after a crash
	s.must(err)
	made.cutOff, made.cutOffDigest = lease.ID, step.ArgsDigest
	return made
}

// calls has one for each route that wants a token.
func calls(s *site, of subjects) map[string]call {
	const shop = "?project_id=shop"
	observe := call{shop, `{"session_id": "s", "event_id": 1, "sequence_no": 1, "actor": "user", "text": "Hello"}`, client.PermitWrite}
	compile := call{shop, `{"goal": "Total a cart", "budget_tokens": 500}`, client.PermitRead}
	onRun := func(id, rest string) string { return `{"worker": "w", "run_id": "` + id + `"` + rest + "}" }
	check := `{"command": ["true"], "exit_status": 0, "output_digest": "` + strings.Repeat("0", 64) + `", "output_tail": "", "duration_ms": 1}`
	return map[string]call{
		"POST /api/tasks":              {shop, `{"name": "rename"}`, client.PermitWrite},
		"POST /api/tasks/attest":       {shop, `{"name": "test", "check": ` + check + "}", client.PermitWrite},
		"GET /api/wiki/guides":         {shop, "", client.PermitRead},
		"GET /api/files":               {shop, "", client.PermitRead},
		"GET /api/wiki/pages":          {shop, "", client.PermitRead},
		"GET /api/wiki/page":           {shop + "&path=wiki/index.md", "", client.PermitRead},
		"POST /api/passages":           {shop, `{"topic": "Carts", "sources": [{"name": "a", "text": "A cart has a total."}]}`, client.PermitRead},
		"GET /api/tasks":               {shop, "", client.PermitRead},
		"GET /api/recall/task":         {shop + "&name=tidy", "", client.PermitRead},
		"GET /api/receipts":            {shop, "", client.PermitRead},
		"GET /api/receipts/show":       {shop + "&id=" + of.receipt, "", client.PermitRead},
		"GET /api/receipts/keys":       {"", "", client.PermitRead},
		"POST /api/runs":               {shop, `{"idempotency_key": "new", "worker": "w", "contract": {"goal": "Read", "allowed_tools": ["get_*"]}}`, client.PermitWrite},
		"POST /api/runs/resume":        {shop, onRun(of.fresh, ""), client.PermitWrite},
		"POST /api/runs/steps/begin":   {shop, onRun(of.fresh, `, "number": 1, "tool": "get_order"`), client.PermitWrite},
		"POST /api/runs/steps/finish":  {shop, onRun(of.busy, `, "number": 1`), client.PermitWrite},
		"POST /api/runs/steps/confirm": {shop, onRun(of.cutOff, `, "args_digest": "`+of.cutOffDigest+`"`), client.PermitApprove},
		"POST /api/runs/complete":      {shop, onRun(of.ending, ""), client.PermitWrite},
		"POST /api/runs/decide":        {shop, onRun(of.waiting, `, "approve": true, "args_digest": "`+of.argsDigest+`"`), client.PermitApprove},
		"GET /api/runs":                {shop, "", client.PermitRead},
		"GET /api/runs/show":           {shop + "&run_id=" + of.fresh, "", client.PermitRead},
		"GET /api/policy":              {shop, "", client.PermitRead},
		"POST /api/policy":             {shop, `{"rules": []}`, client.PermitAdmin},

		"POST /api/media/read":  {shop, `{"content": "iVBORw0KGgo="}`, client.PermitWrite},
		"POST /api/media/speak": {shop, `{"text": "Hello"}`, client.PermitWrite},

		"POST /api/documents":          {shop, `{"name": "new.txt", "content": "SGVsbG8="}`, client.PermitWrite},
		"GET /api/documents":           {shop, "", client.PermitRead},
		"POST /api/documents/audience": {shop, `{"name": "old.txt", "audience": "customers"}`, client.PermitWrite},
		"POST /api/documents/remove":   {shop, `{"name": "old.txt"}`, client.PermitWrite},

		"POST /api/conversations": {shop, `{"turns": [{"user_id": "mei", "text": "Hello"}]}`, client.PermitWrite},
		"POST /api/people":        {shop, `{"user_id": "mei", "plan": "pro"}`, client.PermitWrite},
		"POST /api/people/erase":  {shop, `{"user_id": "mei"}`, client.PermitAdmin},
		"GET /api/people":         {shop, "", client.PermitRead},
		"GET /api/people/show":    {shop + "&user_id=ada", "", client.PermitRead},

		"GET /api/helpdesk":         {shop, "", client.PermitAdmin},
		"POST /api/helpdesk":        {shop, `{"refund_url": "` + s.hostURL + `/refunds"}`, client.PermitAdmin},
		"POST /api/helpdesk/remove": {shop, "{}", client.PermitAdmin},

		"POST /api/tasks/run":             {shop, `{"goal": "My cart is empty"}`, client.PermitWrite},
		"POST /api/demo/failure-recovery": {"", "{}", client.PermitWrite},

		"POST /api/observe":          observe,
		"POST /observe":              observe,
		"POST /api/compile":          compile,
		"POST /compile":              compile,
		"GET /api/memories":          {shop, "", client.PermitRead},
		"GET /api/memories/show":     {shop + "&id=m1", "", client.PermitRead},
		"GET /api/memories/history":  {shop + "&id=m1", "", client.PermitRead},
		"GET /api/events":            {shop, "", client.PermitRead},
		"GET /api/packs":             {shop + "&compile_id=" + of.pack, "", client.PermitRead},
		"POST /api/remember":         {shop, `{"text": "Prices include tax."}`, client.PermitWrite},
		"POST /api/memories/change":  {shop, `{"id": "m1", "action": "confirm"}`, client.PermitWrite},
		"POST /api/memories/promote": {shop, `{"target": "m1"}`, client.PermitWrite},
		"POST /api/memories/share":   {shop, `{"ids": ["m1"]}`, client.PermitWrite},
		"POST /api/memories/unshare": {shop, `{"id": "m1"}`, client.PermitWrite},
		"POST /api/memories/rejudge": {shop, "{}", client.PermitWrite},
		"POST /api/route":            {shop, `{"question": "Where is Total defined?"}`, client.PermitRead},
		"POST /api/search":           {shop, `{"query": "cart"}`, client.PermitRead},
		"GET /api/recall/file":       {shop + "&path=cart.go", "", client.PermitRead},
		"GET /api/refs":              {shop + "&symbol=Total", "", client.PermitRead},
		"POST /api/impact":           {shop, `{"targets": ["cart.go"]}`, client.PermitRead},
		"GET /api/history":           {shop + "&query=cart.go", "", client.PermitRead},
		"GET /api/recall/project":    {shop, "", client.PermitRead},
		"GET /api/status":            {shop, "", client.PermitRead},
		"GET /api/caller":            {"", "", client.PermitRead},
		"GET /api/projects":          {"", "", client.PermitRead},
		"POST /api/recall/project":   {shop, "{}", client.PermitWrite},
		"POST /api/refresh":          {shop, "{}", client.PermitWrite},
		"POST /api/projects":         {shop, `{"url": "` + s.hostURL + `/shop.git"}`, client.PermitAdmin},
		"POST /api/projects/remove":  {shop, "{}", client.PermitAdmin},
		"GET /api/export":            {shop, "", client.PermitAdmin},
		"POST /api/import":           {shop, `{"replace": true, "page": {"header": {"format": 1, "name": "shop", "lineage": "00000000000000000000"}}}`, client.PermitAdmin},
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
	if diff := cmp.Diff(slices.Sorted(maps.Keys(calls(s, subjects{}))), guarded); diff != "" {
		t.Errorf("every route needs an entry in calls (-calls +document):\n%s", diff)
	}
}

func TestEveryRouteChecksItsToken(t *testing.T) {
	s := newSite(t)
	s.repo.Write("wiki/index.md", "---\ntome_wiki: index\n---\n# Wiki\n")
	s.repo.Commit("Add a wiki")
	s.add()
	s.work()
	revoked := s.token("revoked", client.PermitAdmin, client.AllProjects)
	_, err := s.admin.RevokeToken(t.Context(), client.RevokeTokenRequest{Name: "revoked"})
	s.must(err)
	s.token("spare", client.PermitRead, "shop")
	stranger := s.token("stranger", client.PermitAdmin, "other")
	shopAdmin := s.token("shop-admin", client.PermitAdmin, "shop")
	tooWeak := map[client.Permission][]client.Permission{
		client.PermitRead:    nil,
		client.PermitWrite:   {client.PermitRead, client.PermitApprove},
		client.PermitApprove: {client.PermitRead, client.PermitWrite},
		client.PermitAdmin:   {client.PermitRead, client.PermitWrite, client.PermitApprove},
	}
	holders := map[client.Permission]string{}
	for scope := range tooWeak {
		holders[scope] = s.token("may-"+string(scope), scope, client.AllProjects)
	}

	// The project is removed after the last call that needs it.
	all := calls(s, s.prepare(holders[client.PermitWrite]))
	_, err = s.admin.SetPerson(t.Context(), client.SetPersonRequest{Scope: client.Scope{ProjectID: "shop"}, Person: client.Person{UserID: "ada"}})
	s.must(err)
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
		if !slices.Contains([]string{"GET /api/projects", "GET /api/receipts/keys", "GET /api/caller"}, route) {
			expect("another project's", stranger, http.StatusForbidden)
		} else if body := expect("another project's", stranger, http.StatusOK); strings.Contains(body, "shop") {
			t.Errorf("another project's token is shown %s", body)
		}
		if moved, ok := c.withProjectInBody(); ok {
			if got, body := s.send(route, moved, stranger); got != http.StatusForbidden {
				t.Errorf("%s with another project's token, and shop in the body: got %d %s, want 403", route, got, body)
			}
		}
		if c.needs == client.PermitAdmin && (c.query == "" || route == "POST /api/projects") {
			expect("one project's admin", shopAdmin, http.StatusForbidden)
		}
		if path, ok := strings.CutPrefix(route, "GET "); ok {
			if got, _ := s.send("HEAD "+path, c, ""); got != http.StatusUnauthorized {
				t.Errorf("HEAD %s with no token: got %d, want 401", path, got)
			}
		}
		for _, scope := range tooWeak[c.needs] {
			expect("a "+string(scope), holders[scope], http.StatusForbidden)
		}
		admitted := http.StatusOK
		if strings.HasPrefix(route, "POST /api/media/") { // the site has no model
			admitted = client.CodeNoModel.Status()
		}
		expect("the right", holders[c.needs], admitted)
	}
}

// An id names something within a project, so a token that gives its own project
// must find nothing under another project's ids.
func TestAnotherProjectsIDsFindNothing(t *testing.T) {
	s := newSite(t)
	s.add()
	_, err := s.admin.AddProject(t.Context(), client.AddProjectRequest{ProjectID: "other", URL: s.hostURL + "/shop.git", GitToken: s.gitToken})
	s.must(err)
	s.work()
	of := s.prepare(s.token("writer", client.PermitWrite, "shop"))
	stranger, tried := s.token("stranger", client.PermitAdmin, "other"), 0
	ids := []string{of.pack, of.receipt, of.fresh, of.ending, of.busy, of.waiting, of.cutOff, "m1", "tidy", "old.txt"}
	for route, c := range calls(s, of) {
		if !slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(c.query+c.body, id) }) {
			continue
		}
		tried++
		c.query = strings.Replace(c.query, "=shop", "=other", 1)
		// Promote takes what is no memory's id for a branch, which has none.
		if got, body := s.send(route, c, stranger); got != http.StatusNotFound && body != `{"memories":[]}`+"\n" {
			t.Errorf("%s: got %d %s, want nothing found", route, got, body)
		}
	}
	if tried < len(ids) {
		t.Errorf("only %d calls name an id", tried)
	}
}
