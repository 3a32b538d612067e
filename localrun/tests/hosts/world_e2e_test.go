//go:build e2e

package hosts

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

// The ports are free, since the network is the test's own.
const (
	giteaURL = "http://127.0.0.1:3300"
	tomeURL  = "http://127.0.0.1:7420"
	password = "made-up-password"
	origin   = "http://ada:" + password + "@127.0.0.1:3300/ada/shop.git"
	shop     = "/repos/ada/shop"
)

const appINI = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3300
ROOT_URL = http://127.0.0.1:3300/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 60
[log]
LEVEL = Warn
`

// A world is Gitea with the private repository ada/shop, `tome serve` with that as a project, and Ada's clone.
type world struct {
	t       *testing.T
	clone   string
	giteaDB *sql.DB
	env     []string // with which the command line reaches the server
	seen    int      // deliveries that have been checked
}

func newWorld(t *testing.T) *world {
	w := &world{t: t}
	w.initClone()
	w.startGitea()
	w.startTome()
	w.api("POST", "/user/repos", object{"name": "shop", "private": true}, nil)
	w.git("remote", "add", "origin", origin)
	w.push("README.md", "# Shop\n")

	var token struct{ SHA1 string }
	w.api("POST", "/users/ada/tokens", object{"name": "tome", "scopes": []string{"read:repository"}}, &token)
	w.await("Gitea to take in the first push", func() bool {
		var activities []struct {
			Kind string `json:"op_type"`
		}
		w.api("GET", shop+"/activities/feeds", nil, &activities)
		return len(activities) > 2 // the repository, the branch and its commit
	})
	added := tome[client.AddedProject](w, "project", "add", giteaURL+"/ada/shop.git", "--git-token", token.SHA1)
	w.api("POST", shop+"/hooks", object{
		"type": "gitea", "active": true, "events": []string{"push", "delete", "pull_request"},
		"config": object{"url": added.WebhookURL, "content_type": "json", "secret": added.WebhookSecret},
	}, nil)
	w.awaitJobs()
	return w
}

func (w *world) initClone() {
	w.clone = w.t.TempDir()
	w.git("init", "-b", "main")
	w.git("config", "user.name", "ada")
	w.git("config", "user.email", "ada@example.com")
}

func (w *world) startGitea() {
	dir := w.t.TempDir()
	config := filepath.Join(dir, "app.ini")
	testkit.NoError(w.t, os.WriteFile(config, []byte(appINI), 0o600))
	gitea := func(args ...string) *exec.Cmd { // it refuses to run as root
		return exec.Command("unshare", append([]string{"--map-user=65534", "--map-group=65534", "gitea", "--work-path", dir, "--config", config}, args...)...)
	}
	w.run(gitea("migrate"))
	w.run(gitea("admin", "user", "create", "--username", "ada", "--password", password, "--email", "ada@example.com", "--must-change-password=false"))
	w.serve(gitea("web"), giteaURL)
	w.giteaDB = testkit.Must(sql.Open("sqlite", "file:"+filepath.Join(dir, "data", "gitea.db")+"?mode=ro&_pragma=busy_timeout(60000)"))
	w.t.Cleanup(func() { w.giteaDB.Close() })
}

func (w *world) startTome() {
	w.env = []string{"TOME_HOME=" + w.t.TempDir()}
	token := tome[client.CreatedToken](w, "token", "create", "ada", "--scope", "admin")
	server := exec.Command("tome", "serve")
	server.Env = append(os.Environ(), w.env...)
	w.serve(server, tomeURL)
	w.env = []string{"TOME_URL=" + tomeURL, "TOME_TOKEN=" + token.Secret}
}

// serve starts a server for the rest of the test, and shows its log if that fails.
func (w *world) serve(server *exec.Cmd, url string) {
	log := testkit.Must(os.Create(filepath.Join(w.t.TempDir(), "log")))
	server.Stdout, server.Stderr = log, log
	testkit.NoError(w.t, server.Start())
	w.t.Cleanup(func() {
		_, _, _ = server.Process.Kill(), server.Wait(), log.Close()
		if w.t.Failed() {
			w.t.Logf("%s\n%s", server, testkit.Must(os.ReadFile(log.Name())))
		}
	})
	w.await(url, func() bool {
		reply, err := http.Get(url)
		return err == nil && reply.Body.Close() == nil
	})
}

func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	for start := time.Now(); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			w.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (w *world) awaitJobs() {
	w.t.Helper()
	w.await("Tome's jobs to finish", func() bool { return len(tome[client.Status](w, "status").Jobs) == 0 })
}

func (w *world) run(cmd *exec.Cmd) string {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = w.clone, &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (w *world) git(args ...string) string {
	w.t.Helper()
	return w.run(exec.Command("git", args...))
}

// commit writes files, each given as a name and a text.
func (w *world) commit(files ...string) {
	w.t.Helper()
	for file := range slices.Chunk(files, 2) {
		name := filepath.Join(w.clone, file[0])
		testkit.NoError(w.t, os.MkdirAll(filepath.Dir(name), 0o755))
		testkit.NoError(w.t, os.WriteFile(name, []byte(file[1]), 0o644))
	}
	w.git("add", ".")
	w.git("commit", "-m", "Write "+files[0])
}

// push commits files, and pushes the branch.
func (w *world) push(files ...string) {
	w.t.Helper()
	w.commit(files...)
	w.git("push", "origin", "HEAD")
}

// tome runs the command line in Ada's clone.
func tome[Reply any](w *world, args ...string) (reply Reply) {
	w.t.Helper()
	cmd := exec.Command("tome", append(args, "--json")...)
	cmd.Env = append(os.Environ(), w.env...)
	testkit.NoError(w.t, json.Unmarshal([]byte(w.run(cmd)), &reply))
	return reply
}

type object = map[string]any

// api calls Gitea as Ada, and reads the answer into reply unless that is nil.
func (w *world) api(method, path string, body object, reply any) {
	w.t.Helper()
	w.await(method+" "+path, func() bool {
		req := testkit.Must(http.NewRequest(method, giteaURL+"/api/v1"+path, bytes.NewReader(testkit.Must(json.Marshal(body)))))
		req.Header.Set("Content-Type", "application/json")
		req.SetBasicAuth("ada", password)
		resp, err := http.DefaultClient.Do(req)
		testkit.NoError(w.t, err)
		defer resp.Body.Close()
		text := testkit.Must(io.ReadAll(resp.Body))
		switch {
		case bytes.Contains(text, []byte("try again later")): // it has yet to check that a pull request can be merged
			return false
		case resp.StatusCode >= 300:
			w.t.Fatalf("%s %s: %s: %s", method, path, resp.Status, text)
		case reply != nil:
			testkit.NoError(w.t, json.Unmarshal(text, reply))
		}
		return true
	})
}

// delivered waits for Gitea's next deliveries, which may come in any order, and for the work that they cause.
// Each is written as its event, its action or ref, and the status of Tome's answer, in a pattern of [path.Match].
func (w *world) delivered(want ...string) {
	w.t.Helper()
	var got []string
	w.await(fmt.Sprint("the deliveries ", want), func() bool {
		got = w.deliveries()
		return len(got) >= len(want)
	})
	w.seen += len(got)
	slices.Sort(got)
	if slices.Sort(want); !slices.EqualFunc(got, want, func(got, want string) bool { return testkit.Must(path.Match(want, got)) }) {
		w.t.Fatalf("got the deliveries %q, want %q", got, want)
	}
	w.awaitJobs()
}

// deliveries returns those since the last check, up to the first that has no answer yet. Only Gitea's database has them.
func (w *world) deliveries() (all []string) {
	rows := testkit.Must(w.giteaDB.Query(`
		SELECT event_type, coalesce(payload_content ->> 'action', payload_content ->> 'ref'), nullif(response_content, '') ->> 'status'
		FROM hook_task ORDER BY id LIMIT -1 OFFSET ?`, w.seen))
	defer rows.Close()
	for rows.Next() {
		var event, subject string
		var status sql.NullString
		if testkit.Check(rows.Scan(&event, &subject, &status)); !status.Valid {
			break
		}
		all = append(all, event+" "+subject+" "+status.String)
	}
	testkit.Check(rows.Err())
	return all
}
