package envoy_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
)

func TestUnknownProjectOrPath(t *testing.T) {
	s := newSite(t)
	expect := func(project, path string, want client.ErrorCode) {
		t.Helper()
		_, err := s.admin.RecallFile(t.Context(), client.RecallFileRequest{Scope: client.Scope{ProjectID: project}, Path: path})
		if got := client.CodeOf(err); got != want {
			t.Errorf("%q in %q: got %q (%v), want %q", path, project, got, err, want)
		}
	}
	s.add()
	expect("shop", "cart.go", client.CodeNotIndexed)
	s.work()
	expect("shop", "cart.go", "")
	expect("shop", "absent.go", client.CodeNotFound)
	expect("", "cart.go", client.CodeInvalid)

	_, err := s.admin.Refresh(t.Context(), client.RefreshRequest{Scope: client.Scope{ProjectID: "other"}})
	if got := client.CodeOf(err); got != client.CodeUnknownProject {
		t.Errorf("refresh of an unknown project: got %q, want %q", got, client.CodeUnknownProject)
	}
	expect("other", "cart.go", client.CodeUnknownProject)
}

func TestOpenEnvoySeesARefreshFromElsewhere(t *testing.T) {
	s := newSite(t)
	s.add()
	s.work()
	shop := client.Scope{ProjectID: "shop"}
	expect := func(commit, place string) {
		t.Helper()
		got, err := s.admin.Route(t.Context(), client.RouteRequest{Scope: shop, Question: "Where is Total defined?"})
		s.must(err)
		if got.Commit != commit || !strings.Contains(got.Answer, place) {
			t.Errorf("got %q at %s, want %s at %s", got.Answer, got.Commit, place, commit)
		}
	}
	first := s.repo.Git("rev-parse", "HEAD")
	expect(first, "cart.go:4")

	s.repo.Git("mv", "cart.go", "total.go")
	second := s.repo.Commit("Rename the cart")
	_, err := s.admin.Refresh(t.Context(), client.RefreshRequest{Scope: shop})
	s.must(err)
	expect(first, "cart.go:4")
	s.work()
	expect(second, "total.go:4")
}

func TestAddProjectRefusals(t *testing.T) {
	s := newSite(t)
	shop := s.hostURL + "/shop.git"
	for _, tc := range []struct {
		name string
		req  client.AddProjectRequest
		code client.ErrorCode
		says string
	}{
		{"no git token", client.AddProjectRequest{URL: shop}, client.CodeRepository, "needs a git token"},
		{"wrong git token", client.AddProjectRequest{URL: shop, GitToken: s.gitToken + "x"}, client.CodeRepository, "needs a git token"},
		{"empty repository", client.AddProjectRequest{URL: s.hostURL + "/empty.git", GitToken: s.gitToken}, client.CodeRepository, "is empty"},
		{"no repository", client.AddProjectRequest{URL: s.hostURL + "/absent.git", GitToken: s.gitToken}, client.CodeRepository, "cannot be reached"},
		{"local path", client.AddProjectRequest{URL: s.repo.Dir}, client.CodeInvalid, "not a repository's address"},
		{"file URL", client.AddProjectRequest{URL: "file://" + s.repo.Dir}, client.CodeInvalid, "not a repository's address"},
		{"token in the URL", client.AddProjectRequest{URL: strings.Replace(shop, "://", "://git:"+s.gitToken+"@", 1)}, client.CodeInvalid, "holds a password"},
		{"unknown branch", client.AddProjectRequest{URL: shop, GitToken: s.gitToken, Branches: []string{"trunk"}}, client.CodeInvalid, "no branch"},
	} {
		_, err := s.admin.AddProject(t.Context(), tc.req)
		if text := fmt.Sprint(err); client.CodeOf(err) != tc.code || !strings.Contains(text, tc.says) || strings.Contains(text, s.gitToken) {
			t.Errorf("%s: got %s %q, want %s with %q and no token", tc.name, client.CodeOf(err), text, tc.code, tc.says)
		}
	}
	listed, err := s.admin.ListProjects(t.Context(), client.ListProjectsRequest{})
	if err != nil || len(listed.Projects) > 0 {
		t.Errorf("got %v, %v, want no project", listed.Projects, err)
	}
}

func TestCredentialsAreInNoStoredByte(t *testing.T) {
	s := newSite(t)
	added := s.add()
	s.work()
	if again := s.add(); added.WebhookSecret == "" || again.WebhookSecret != "" {
		t.Fatalf("got the webhook secrets %q and %q, want one the first time only", added.WebhookSecret, again.WebhookSecret)
	}
	secrets := map[string]string{"git token": s.gitToken, "webhook secret": added.WebhookSecret, "bearer token": s.token("reader", client.PermitRead, "shop")}

	var stored strings.Builder
	s.must(filepath.WalkDir(s.home, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		stored.Write(data)
		return err
	}))
	if !strings.Contains(stored.String(), added.URL) {
		t.Fatal("the project's URL is not in the stored bytes, so searching them proves nothing")
	}
	for name, secret := range secrets {
		for _, form := range []string{secret, hex.EncodeToString([]byte(secret)), base64.RawStdEncoding.EncodeToString([]byte(secret))} {
			if strings.Contains(stored.String(), form) {
				t.Errorf("the %s is stored as %s", name, form)
			}
		}
	}
}
