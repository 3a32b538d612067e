package year

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"time"

	"github.com/tome/tome/functions/envoy"
	"github.com/tome/tome/functions/extract"
	"github.com/tome/tome/functions/sweep"
	"github.com/tome/tome/functions/synthesize"
	"github.com/tome/tome/functions/tasklog"
	"github.com/tome/tome/functions/webhook"
	"github.com/tome/tome/localrun/mock/ossmock"
	"github.com/tome/tome/localrun/mock/otsmock"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/platform/job/localjob"
)

const (
	projectName = "shop"
	mainBranch  = "main"
)

// A site is one installation with one project, and the deployed handlers on it.
type site struct {
	*app.App // the envoy's
	meter    meter
	dir      string
	now      func() time.Time
	settings map[string]string
	warnings strings.Builder
	closers  []func()

	table  *otsmock.Server // nil for SQLite
	bucket *ossmock.Server

	envoy, webhook http.Handler
	sweep          func(context.Context) error
	runner         *localjob.Runner
	workers        localjob.Workers
	invocations    int

	hookSecret string
	tokens     []string // of the team's members
}

// newSite returns an installation that has indexed the repository at an address. In the
// cloud each function has its own process's caches; `tome serve` has one set for all.
func newSite(ctx context.Context, dir string, cloud bool, now func() time.Time, address string) (s *site, err error) {
	key := strings.Repeat("ab", 32)
	s = &site{dir: dir, now: now, settings: map[string]string{
		"TOME_SECRET_KEY": key, "TOME_SIGNING_KEY": key, "TOME_RATE_LIMIT": "0", "TOME_LOCAL_MODEL": "off",
	}}
	s.runner = localjob.New(s.log())
	if cloud {
		s.startMocks()
	}
	var apps [6]*app.App
	for i := range apps {
		if apps[i] = apps[0]; i == 0 || cloud {
			if apps[i], err = s.open(ctx); err != nil {
				return s, err
			}
		}
	}
	s.App, s.envoy, s.webhook, s.sweep = apps[0], envoy.Handler(apps[0]), webhook.Handler(apps[1]), sweep.Handler(apps[2])
	s.workers = localjob.Workers{}
	for worker, invoke := range (localjob.Workers{
		job.Extractor: extract.Handler(apps[3]), job.Synthesizer: synthesize.Handler(apps[4]), job.Tasklog: tasklog.Handler(apps[5]),
	}) {
		s.workers[worker] = func(ctx context.Context, id string) error {
			s.invocations++
			return invoke(ctx, id)
		}
	}
	if _, err := s.Provision(ctx); err != nil {
		return s, err
	}
	return s, s.install(ctx, address)
}

func (s *site) startMocks() {
	const instance, region, secret = "acme", "ap-southeast-1", "mock-secret"
	secretOf := func(string, string) (string, bool) { return secret, true }
	s.table, s.bucket = otsmock.New(otsmock.Config{Instance: instance, Secret: secretOf}), ossmock.New(ossmock.Config{Region: region, Secret: secretOf})
	table, bucket := httptest.NewServer(s.table), httptest.NewServer(s.bucket)
	s.closers = append(s.closers, table.Close, bucket.Close)
	for name, value := range map[string]string{
		"REGION": region, "ACCESS_KEY_ID": "mock", "ACCESS_KEY_SECRET": secret,
		"OTS_INSTANCE": instance, "OTS_ENDPOINT": table.URL, "OSS_BUCKET": "acme-tome", "OSS_ENDPOINT": bucket.URL,
	} {
		s.settings["ALIYUN_"+name] = value
	}
}

func (s *site) log() *slog.Logger {
	return slog.New(slog.NewTextHandler(&s.warnings, &slog.HandlerOptions{Level: slog.LevelWarn}))
}

// open starts a process with nothing cached. In the cloud its disk is empty too.
func (s *site) open(ctx context.Context) (*app.App, error) {
	if s.settings["TOME_HOME"] = s.dir; s.table != nil {
		s.settings["TOME_HOME"] = filepath.Join(s.dir, fmt.Sprint(len(s.closers)))
	}
	a, err := app.Open(ctx, app.Options{Getenv: func(name string) string { return s.settings[name] }, Log: s.log(), Now: s.now})
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, func() { a.Close() })
	a.Store, a.Blobs, a.Dispatcher = meteredStore{a.Store, &s.meter}, meteredBucket{a.Blobs, &s.meter}, s.runner
	a.Connect()
	return a, nil
}

func (s *site) close() {
	for _, done := range s.closers {
		done()
	}
}

func memberName(n int) string { return fmt.Sprint("dev", n) }

// install makes the tokens, the last of them an admin's, and adds the project.
func (s *site) install(ctx context.Context, address string) error {
	for n := range teamSize + 1 {
		req := client.CreateTokenRequest{Name: memberName(n), Scopes: []client.Permission{client.PermitRead, client.PermitWrite}}
		if n == teamSize {
			req.Scopes = []client.Permission{client.PermitAdmin}
		}
		s.tokens = append(s.tokens, access.NewSecret(req.Name))
		if _, err := s.Tokens.Create(ctx, req, s.tokens[n]); err != nil {
			return err
		}
	}
	added, err := s.client(s.envoy, teamSize).AddProject(ctx, client.AddProjectRequest{ProjectID: projectName, URL: address, Branches: []string{"*"}})
	s.hookSecret = added.WebhookSecret
	return errors.Join(err, s.settle(ctx))
}

func (s *site) project(ctx context.Context) (project.Project, error) {
	return s.Projects.Get(ctx, projectName)
}

// settle works the jobs that wait, and fails if anything has been warned of.
func (s *site) settle(ctx context.Context) error {
	if err := s.runner.Drain(ctx, s.workers); err != nil || s.warnings.Len() == 0 {
		return err
	}
	return errors.New("there were warnings")
}

// A caller invokes a handler in place of sending a request.
type caller struct {
	site    *site
	handler http.Handler
}

func (c caller) RoundTrip(r *http.Request) (*http.Response, error) {
	c.site.invocations++
	r = r.Clone(r.Context())
	if r.Body == nil {
		r.Body = http.NoBody
	}
	reply := httptest.NewRecorder()
	c.handler.ServeHTTP(reply, r)
	return reply.Result(), nil
}

// client returns a member's client of an envoy.
func (s *site) client(envoy http.Handler, member int) client.Tome {
	tome, _ := client.New("http://127.0.0.1", s.tokens[member], client.WithHTTPClient(&http.Client{Transport: caller{s, envoy}})) // the address is sound
	return tome
}

// deliver sends one of GitHub's events to the webhook.
func (s *site) deliver(ctx context.Context, event, body string) error {
	mac := hmac.New(sha256.New, []byte(s.hookSecret))
	mac.Write([]byte(body))
	r, reply := httptest.NewRequestWithContext(ctx, http.MethodPost, webhook.Prefix+projectName, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("X-GitHub-Event", event)
	r.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	s.invocations++
	if s.webhook.ServeHTTP(reply, r); reply.Code != http.StatusAccepted {
		return fmt.Errorf("the webhook answered %d: %s", reply.Code, reply.Body)
	}
	return nil
}

// fireTimer makes one sweep, and returns the number of rows that it read.
func (s *site) fireTimer(ctx context.Context) (rows int, err error) {
	s.invocations++
	before := s.meter.rows.Load()
	err = s.sweep(ctx)
	return int(s.meter.rows.Load() - before), cmp.Or(err, s.settle(ctx))
}

// A Bill is what the cloud's services have counted. SQLite has only the invocations.
type Bill struct {
	ReadUnits, WriteUnits      int // of Tablestore
	Puts, Gets, Lists, Deletes int // of OSS
	Uploaded, Downloaded       int64
	Invocations                int
}

// billSince returns what has been used since an earlier total.
func (s *site) billSince(b Bill) Bill {
	if b.Invocations = s.invocations - b.Invocations; s.table == nil {
		return b
	}
	rows, blobs := s.table.Stats(), s.bucket.Stats()
	return Bill{
		ReadUnits: rows.ReadUnits - b.ReadUnits, WriteUnits: rows.WriteUnits - b.WriteUnits,
		Puts: blobs.Puts - b.Puts, Gets: blobs.Gets - b.Gets, Lists: blobs.Lists - b.Lists, Deletes: blobs.Deletes - b.Deletes,
		Uploaded: blobs.Uploaded - b.Uploaded, Downloaded: blobs.Downloaded - b.Downloaded, Invocations: b.Invocations,
	}
}
