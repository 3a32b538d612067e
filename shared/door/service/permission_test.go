package service

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/access"
)

func among(name, names string) bool { return slices.Contains(strings.Fields(names), name) }

// wantedScope states the rules apart from the declarations, so that loosening one fails a test.
// Unless it is listed here, a GET needs read and a POST needs write, in the project that it names.
func wantedScope(name, method string) (client.Permission, client.Extent) {
	switch {
	case among(name, "AddProject CreateToken ListTokens RevokeToken Doctor SetHelpdesk ShowHelpdesk RemoveHelpdesk"):
		return client.PermitAdmin, client.EveryProject
	case among(name, "RemoveProject Export Import ErasePerson SetPolicy"):
		return client.PermitAdmin, client.NamedProject
	case among(name, "DecideStep ConfirmStep"):
		return client.PermitApprove, client.NamedProject
	case name == "DemoRecovery":
		return client.PermitWrite, client.EveryProject
	case among(name, "ListProjects ReceiptKeys ShowCaller"):
		return client.PermitRead, client.AnyProject
	case method == http.MethodGet, among(name, "Route Search FindImpact Compile WritePassage"):
		return client.PermitRead, client.NamedProject
	default:
		return client.PermitWrite, client.NamedProject
	}
}

// install returns an installation with the given projects, which are empty.
func install(t *testing.T, projects ...string) *app.App {
	t.Helper()
	env := map[string]string{"TOME_HOME": t.TempDir(), "TOME_LOCAL_MODEL": "off"}
	a, err := app.Open(t.Context(), app.Options{Getenv: func(name string) string { return env[name] }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	for _, name := range projects {
		if _, err := a.Projects.Save(t.Context(), name, func(*project.Project) error { return nil }); err != nil {
			t.Fatal(err)
		}
	}
	return a
}

// as returns the Tome of a token. With a nil installation, a call that is not refused panics.
func as(a *app.App, scope client.Permission, projects ...string) client.Tome {
	return New(a, Hosted{App: a}, access.Caller{Name: "ci", Projects: projects, Scopes: []client.Permission{scope}})
}

// try makes a request that has nothing but a project, if it can name one.
func try(t *testing.T, tome client.Tome, op client.Op, projectID string) error {
	req := reflect.New(op.Request)
	if field := req.Elem().FieldByName("ProjectID"); field.IsValid() {
		field.SetString(projectID)
	}
	return op.Call(t.Context(), tome, req.Interface(), reflect.New(op.Reply).Interface())
}

func TestEveryOperationChecksItsScope(t *testing.T) {
	const read, write, approve, admin = client.PermitRead, client.PermitWrite, client.PermitApprove, client.PermitAdmin
	grants := map[client.Permission][]client.Permission{
		read: {read}, write: {read, write}, approve: {read, approve}, admin: {read, write, approve, admin},
	}
	for name, op := range client.Ops() {
		t.Run(name, func(t *testing.T) {
			needs, in := wantedScope(name, op.Method)
			if op.Needs != needs || op.In != in {
				t.Errorf("it declares %s in extent %d, want %s in %d", op.Needs, op.In, needs, in)
			}
			a := install(t, "shop", "other")
			for scope, granted := range grants {
				for _, of := range []string{client.AllProjects, "shop", "other"} {
					covered := of == client.AllProjects || in == client.AnyProject || in == client.NamedProject && of == "shop"
					if !covered || !slices.Contains(granted, needs) {
						if err := try(t, as(nil, scope, of), op, "shop"); client.CodeOf(err) != client.CodeForbidden {
							t.Errorf("with %s on %s: got %v, want forbidden", scope, of, err)
						}
					} else if err := try(t, as(a, scope, of), op, "shop"); among(string(client.CodeOf(err)), "forbidden internal") {
						t.Errorf("with %s on %s: got %v, want it admitted", scope, of, err)
					}
				}
			}
			scopeless := New(nil, Hosted{}, access.Caller{Projects: []string{client.AllProjects}})
			if err := try(t, scopeless, op, "shop"); client.CodeOf(err) != client.CodeForbidden {
				t.Errorf("with no scope: got %v, want forbidden", err)
			}
		})
	}
}

func TestRequestThatNamesNoProject(t *testing.T) {
	only := &service{caller: access.Caller{Projects: []string{"shop"}, Scopes: []client.Permission{client.PermitAdmin}}}
	for name, op := range client.Ops() {
		if op.In != client.NamedProject {
			continue
		}
		if err := try(t, as(nil, client.PermitAdmin, "shop", "other"), op, ""); client.CodeOf(err) != client.CodeInvalid {
			t.Errorf("%s, with a token for two projects: got %v, want to be asked for one", name, err)
		}
		want, wantCode := "shop", client.ErrorCode("")
		if name == "RemoveProject" {
			want, wantCode = "", client.CodeInvalid
		}
		req := reflect.New(op.Request)
		err := only.authorize(op, req.Interface())
		if got := req.Elem().FieldByName("ProjectID").String(); got != want || client.CodeOf(err) != wantCode {
			t.Errorf("%s, with a token for one project: got %q, %v; want %q, %q", name, got, err, want, wantCode)
		}
	}
}

func TestImportChecksTheNameInTheArchive(t *testing.T) {
	req := client.ImportRequest{Page: client.ArchivePage{Header: &client.ArchiveHeader{Name: "vault"}}}
	_, err := as(nil, client.PermitAdmin, "shop", "other").Import(t.Context(), req)
	if client.CodeOf(err) != client.CodeForbidden || !strings.Contains(fmt.Sprint(err), "vault") {
		t.Errorf("got %v, want vault forbidden", err)
	}
}

func TestListProjectsShowsOnlyThoseOfTheToken(t *testing.T) {
	a := install(t, "other", "shop")
	for of, want := range map[string][]string{client.AllProjects: {"other", "shop"}, "shop": {"shop"}, "gone": nil} {
		list, err := as(a, client.PermitRead, of).ListProjects(t.Context(), client.ListProjectsRequest{})
		var got []string
		for _, p := range list.Projects {
			got = append(got, p.ProjectID)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("a token for %s: got %v, %v; want %v", of, got, err, want)
		}
	}
}

// The keys that were imported with a project are found through that project.
func TestReceiptKeysLooksUpNoOtherProject(t *testing.T) {
	caller := access.Caller{Projects: []string{"other"}, Scopes: []client.Permission{client.PermitRead}}
	tome := New(install(t, "shop"), nil, caller) // with no Site, looking a project up panics
	if _, err := tome.ReceiptKeys(t.Context(), client.ReceiptKeysRequest{Scope: client.Scope{ProjectID: "shop"}}); err != nil {
		t.Error(err)
	}
}
