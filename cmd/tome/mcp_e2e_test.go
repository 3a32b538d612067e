//go:build e2e

package main

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tome/tome/shared/client"
)

// TestMCPWithTheTypeScriptClient needs node, npm and npm's registry.
func TestMCPWithTheTypeScriptClient(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "mcpclient"))); err != nil {
		t.Fatal(err)
	}
	install := exec.CommandContext(t.Context(), "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--prefer-offline")
	install.Dir = dir
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("npm install: %v\n%s", err, out)
	}
	for name, settings := range map[string]func(d desk, project string) []string{
		"stdio":                func(d desk, _ string) []string { return d.env },
		"stdio in remote mode": func(d desk, _ string) []string { return d.remote().env },
		"HTTP": func(d desk, project string) []string {
			envoy, token := d.serve()
			return append(d.env, "MCP_URL="+envoy+"/mcp?project_id="+url.QueryEscape(project), "MCP_TOKEN="+token)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			var refreshed client.Refresh
			d.run(&refreshed, "refresh")
			d.run(new(client.Observed), "remember", "Retry a failed charge 3 times")
			node := exec.CommandContext(t.Context(), "node", filepath.Join(dir, "client.js"))
			node.Env = append(settings(d, refreshed.ProjectID), "CHECKOUT="+d.repo.Dir)
			if out, err := node.CombinedOutput(); err != nil || string(out) != "called 6 tools\n" {
				t.Errorf("got %v:\n%s", err, out)
			}
		})
	}
}
