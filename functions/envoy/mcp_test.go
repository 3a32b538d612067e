package envoy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
)

// An mcpReply has what these tests read of any result.
type mcpReply struct {
	status int
	Result struct {
		Tools []struct {
			Name        string
			Annotations struct{ ReadOnlyHint bool }
		}
		Content []struct{ Text string }
		IsError bool
	}
}

func (r mcpReply) text() string {
	if len(r.Result.Content) == 0 {
		return ""
	}
	return r.Result.Content[0].Text
}

func (s *site) mcp(query, token, method, params string) mcpReply {
	s.t.Helper()
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	status, data := s.send("POST /mcp", call{query: query, body: body}, token)
	reply := mcpReply{status: status}
	s.must(json.Unmarshal([]byte(data), &reply))
	return reply
}

func (s *site) tool(query, token, name, arguments string) mcpReply {
	s.t.Helper()
	return s.mcp(query, token, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
}

func TestEveryToolChecksItsToken(t *testing.T) {
	s := newSite(t)
	s.add()
	s.work()
	reader, writer := s.token("reader", client.PermitRead, "shop"), s.token("writer", client.PermitWrite, "shop")
	approver, stranger := s.token("approver", client.PermitApprove, "shop"), s.token("stranger", client.PermitAdmin, "other")
	revoked := s.token("revoked", client.PermitAdmin, client.AllProjects)
	_, err := s.admin.RevokeToken(t.Context(), client.RevokeTokenRequest{Name: "revoked"})
	s.must(err)
	s.tool("", writer, "remember", `{"text":"Totals are in cents"}`)
	s.tool("", writer, "log_task", `{"name":"add up","status":"passed"}`)

	calls := map[string][]string{
		"ask": {`{"question":"Where is Total defined?"}`}, "search": {`{"query":"total"}`}, "compile": {`{"goal":"Add tax to the total"}`},
		"recall":   {`{"kind":"project"}`, `{"kind":"file","name":"cart.go"}`, `{"kind":"task","name":"add up"}`, `{"kind":"memory","name":"m1"}`},
		"remember": {`{"text":"Logs go to stdout"}`}, "log_task": {`{"name":"add tax","status":"failed"}`},
	}
	tools := s.mcp("", reader, "tools/list", "{}").Result.Tools
	if len(tools) != len(calls) {
		t.Fatalf("got the tools %v, want one for each entry in calls", tools)
	}
	for _, method := range []string{"initialize", "tools/list", "ping"} {
		for _, token := range []string{"", revoked} {
			if got := s.mcp("", token, method, "{}"); got.status != http.StatusUnauthorized {
				t.Errorf("%s with a dead token: got %d, want 401", method, got.status)
			}
		}
	}
	head := s.repo.Git("rev-parse", "HEAD")[:12]
	for _, tool := range tools {
		holder, refused := reader, []string{stranger}
		if !tool.Annotations.ReadOnlyHint {
			holder, refused = writer, append(refused, reader, approver)
		}
		if len(calls[tool.Name]) == 0 {
			t.Errorf("%s needs an entry in calls", tool.Name)
		}
		for _, arguments := range calls[tool.Name] {
			for _, token := range []string{"", revoked, writer + "x"} {
				if got := s.tool("?project_id=shop", token, tool.Name, arguments); got.status != http.StatusUnauthorized {
					t.Errorf("%s with a dead token: got %d %q, want 401", tool.Name, got.status, got.text())
				}
			}
			for _, token := range refused {
				for query, arguments := range map[string]string{"?project_id=shop": arguments, "": `{"project_id":"shop",` + arguments[1:]} {
					if got := s.tool(query, token, tool.Name, arguments); !got.Result.IsError || !strings.HasPrefix(got.text(), "Failed (forbidden)") {
						t.Errorf("%s %s: got %q, want it forbidden", tool.Name, arguments, got.text())
					}
				}
			}
			if got := s.tool("", holder, tool.Name, arguments); got.Result.IsError || !strings.Contains(got.text(), "At commit "+head) {
				t.Errorf("%s %s: got %q, want a reply at %s", tool.Name, arguments, got.text(), head)
			}
		}
	}
}

func TestAToolSaysHowToNameTheProject(t *testing.T) {
	s := newSite(t)
	s.add()
	token := s.token("reader", client.PermitRead, client.AllProjects)
	for _, query := range []string{"", "?project_id=shoq"} {
		if got := s.tool(query, token, "search", `{"query":"total"}`); !got.Result.IsError || !strings.Contains(got.text(), "?project_id=NAME to the server's URL. Projects: shop") {
			t.Errorf("%q: got %q", query, got.text())
		}
	}
}

func TestAnAgentCannotRetireWhatTheRepositoryStates(t *testing.T) {
	s := newSite(t)
	s.repo.Write("AGENTS.md", "- Always retry uploads 3 times.\n")
	s.repo.Commit("Add a rule")
	s.add()
	s.work()
	list := func() []client.Memory {
		listed, err := s.admin.ListMemories(t.Context(), client.ListMemoriesRequest{Scope: client.Scope{ProjectID: "shop"}})
		s.must(err)
		return listed.Memories
	}
	rule := list()[0].ID
	got := s.tool("", s.token("writer", client.PermitWrite, "shop"), "remember", `{"text":"Retry uploads 9 times","supersedes":["`+rule+`"]}`).text()
	if want := "`tome memory confirm m1 --over " + rule + "`"; !strings.Contains(got, want) {
		t.Errorf("got %q, want %s", got, want)
	}
	if active := list(); len(active) != 2 || !active[0].ByAgent || fmt.Sprint(active[1].ConflictsWith) != "[m1]" {
		t.Errorf("got %+v, want the agent's memory and the rule, in conflict", active)
	}
}
