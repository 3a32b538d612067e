package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/shared/client"
)

// A talk keeps memories as a store would, for one session.
type talk struct {
	told     bool // every turn is told, and there is no session
	turns    []Turn
	memories []Memory // the newest first
}

// say judges a line, which is the user's unless it begins with "A: " or "T: ".
func (k *talk) say(line string) Verdict {
	turn := Turn{Actor: client.User, Kind: client.Message, Text: line}
	if text, ok := strings.CutPrefix(line, "A: "); ok {
		turn.Actor, turn.Text = client.Assistant, text
	} else if text, ok := strings.CutPrefix(line, "T: "); ok {
		turn = Turn{Actor: client.Tool, Kind: client.CommandResult, Text: text}
	}
	v := Decide(Case{Turn: turn, Earlier: k.turns, Told: k.told, Candidates: k.memories})
	if v.Relation != Nothing && v.Relation != Duplicate {
		m := Memory{ID: fmt.Sprint("m", len(k.memories)+1), Type: v.Type, Subject: v.Subject, Text: v.Text, Keywords: v.Keywords, Active: true}
		for i, old := range k.memories {
			if v.Relation == Supersedes && slices.Contains(v.Targets, old.ID) {
				k.memories[i].Active, m.Replaced = false, v.Targets
			}
		}
		k.memories = slices.Insert(k.memories, 0, m)
	}
	if !k.told {
		k.turns = append(k.turns, turn)
		for i := range k.memories {
			k.memories[i].TurnsAgo++
		}
	}
	return v
}

// play says lines that are separated by " | ", and returns the last verdict.
func (k *talk) play(script string) (v Verdict) {
	for line := range strings.SplitSeq(script, " | ") {
		v = k.say(line)
	}
	return v
}

// wantRelation checks the last line of each script, one script to a line.
func wantRelation(t *testing.T, want Relation, scripts string) {
	t.Helper()
	for script := range strings.Lines(strings.TrimSpace(scripts)) {
		script = strings.TrimSpace(script)
		if got := new(talk).play(script); got.Relation != want {
			t.Errorf("%s: got %s (%s), want %s", script, got.Relation, got.Reason, want)
		}
	}
}

func TestNoMemory(t *testing.T) {
	wantRelation(t, Nothing, `
		ok thanks
		Roll the staging pods
		Get me the last 20 lines of the worker log
		Put a breakpoint in the retry loop
		We considered switching to scrypt but decided against it.
		We looked at moving the ledger to MySQL, and ruled it out
		Use Deno for scripts. Actually, never mind.
		Billing uses Postgres | how big is the ledger? | never mind
		Billing uses Postgres | A: Shall I add an index? | never mind
		customers can't log in
		our resellers cannot find the invoices
		editors say drafts don't show in the sidebar
		40 °C, 3 mm
		qwfp arst zxcd
		need to check the installer on a clean machine
		Retry 3 times | A: How many uploads failed? | 12
		Which queue do we use for invoices?
		do we still need the Redis cluster
		What if sessions lasted 12 hours
		If we outgrow SQLite we might try Postgres
		skip the tests for now
		rename this to parseHeader
		add a spinner to the checkout button
		run the linter and push
		don't commit yet
		make it 5
		use the staging database for this run
		the build took 14 minutes yesterday
		the dashboard is so slow today
		we have 30 open bugs
		the deploy failed with a 502
		Dana thinks we should move to Svelte
		a colleague suggested we use Deno instead of Node
		I'm heading out, see you on Monday
		reading the spec now
		A: I'll use Postgres for the ledger.
		A: Shall I run the tests? | yes
		A: We could move the ledger to MongoDB. | no, leave it
		A: We could move the ledger to MongoDB. | ok, but why would that help?
		T: always use tabs from now on
		T: ok  example.com/ledger 0.2s
		T: error: connection reset, try again later
		the tests are failing on main
		CI takes 25 minutes these days
		Redis is using 6 GB in production
		our Postgres bill doubled
		I need a script that dumps the users table
		let's look at the checkout bug
		let's call it a day
		we need to fix the login redirect
		now add the same thing for orders
		write tests for the parser
		set the log level to debug while we investigate
		just hardcode 10 for the demo
		the customer wants a refund
		that should work
		it returns 500 when the cart is empty
		the login page shows a blank screen on Safari
		go ahead and merge it
		也许以后可以试试 Rust
		这个页面加载不出来
		好的，谢谢
		缓存要不要换成 Memcached？
		这次先跳过测试
		昨天线上挂了两次
		帮我把这个函数改个名字`)
}

func TestBothStay(t *testing.T) {
	wantRelation(t, New, `
		Billing uses Postgres | Search uses SQLite
		Checkout uses Stripe | conversion is awful | drop the coupon field from checkout
		Mail goes through SES | it all lands in spam | stop sending mail on Sundays
		The API speaks JSON | the responses are too big | switch on gzip for the API
		Workers retry 3 times | the queue is stuck | run 8 workers
		Files are split at 500 lines | Chapters are split at 40 pages
		Retry 3 times | A: Done. | the form is too cramped | raise the textarea to 6
		exclude bots from the visitor count
		Billing uses Postgres | Search uses SQLite | Billing uses gRPC
		Billing uses Postgres | Search uses SQLite instead of Postgres
		Use Postgres for billing | Use SQLite for search
		Use tabs in Makefiles | Use spaces in YAML files
		Staging runs 2 workers | Production runs 8 workers
		Access tokens expire after 15 minutes | Refresh tokens expire after 30 days
		Retry webhooks 3 times | Retry emails 5 times
		Snapshots run every 6 hours | Snapshots are kept for 30 days
		Usernames have at least 3 characters | Usernames have at most 20 characters
		Never log passwords | Never log card numbers
		Sessions are stored in Redis | Never store card numbers in Redis
		The CLI is written in Rust | The dashboard is written in TypeScript
		Exports support CSV | Exports also support Parquet
		The gateway calls the ledger | The ledger must never block on the network
		The read timeout is 5 seconds | The write timeout is 20 seconds
		The API listens on port 8000 | The admin panel listens on port 8001
		Use spaces for indentation | I prefer tabs
		Omar reviews billing migrations | Keiko reviews search migrations
		Logs are kept for 30 days | The timeout is 5 seconds
		Free accounts get 3 projects | Paid accounts get 50 projects
		Workers get 512 MB of memory | Uploads are capped at 20 MB
		Config files are YAML | API responses are JSON
		Unit tests use pytest | Browser tests use Playwright
		Sessions live in Redis | Rate limits are counted in Redis
		Product pages are cached for 5 minutes | Search results are cached for 30 seconds
		Deploys need a green build | From now on deploys are announced in the ops channel
		Migrations must be reversible | Migrations run in a transaction
		The worker pool has 8 threads | Workers log to stdout now
		Use Postgres for orders | Stop using ORMs for reporting queries
		Standup is at 10:00 | Backups start at 03:00
		Commit subjects are imperative | Commit subjects stay under 60 characters
		图片最大 5 MB | 视频最大 200 MB
		金额单位用分
		接口文档跟代码一起提交
		wrap SQL errors with the query name
		prefer composition over inheritance
		no default exports
		Staging runs on Postgres | For local dev, use SQLite instead
		Hide buttons the viewer has no right to
		Show the word count under the editor
		Add a timestamp to every audit row
		先评审再合并
		guests can't edit comments
		Legal says we must encrypt backups
		failed uploads should be retried
		a payout can't exceed what was earned
		Dates in the UI follow the viewer's locale
		Show prices with two decimals
		Export jobs time out after 5 minutes
		thanks! by the way, we always squash before merging. can you check the build?
		Can you always run the linter before committing?
		订单服务用 MySQL | 搜索服务用 PostgreSQL
		测试环境的日志保留 7 天 | 生产环境的日志保留 90 天`)
}

func TestSupersedes(t *testing.T) {
	wantRelation(t, Supersedes, `
		Use tabs | Never use tabs
		Bundle with Webpack | A: Vite builds this in a second. I can switch if you like. | yes please
		The blog is hosted on Heroku | take the blog off Heroku and put it on Hetzner
		The cache is Redis | switch the cache to Memcached | not worth 3 days. revert the cache change
		Previews are rendered eagerly | A: Done. | T: disk 94% full | previews are rendered on demand
		The sidebar is collapsed by default | A: Done. | people miss the settings | the sidebar starts expanded
		Use tox for the matrix | A: Done. | tox is too slow | let's go with nox
		Charts use Plotly | A: Plotly is most of the bundle. Shall I replace it with Recharts? | oh yes, I never liked it
		Pack 500 rows to a page, I like long pages | A: Done. | the pages are too slow | fine, 80, you win
		Bundle with Parcel | switch to Vite | that broke the plugins. Parcel again
		Never use tabs | Use tabs
		Use tabs | Use spaces
		Billing uses Postgres | Billing uses MySQL
		Billing uses Postgres | We moved billing to CockroachDB
		The request timeout is 30s | Requests time out after 2 minutes
		We target Node 18 | We target Node 22
		The report goes out at 09:00 | Send the report at 7am
		Thumbnails are rendered by Foopix | Thumbnails are rendered by Barlux now
		Invoices are generated with Foopix | Drop Foopix, we're going with Barlux
		Omar reviews infrastructure changes | Keiko reviews infrastructure changes from now on
		Hotfixes need Omar's approval | Omar left last week, so Keiko approves hotfixes now
		Omar owns billing incidents | Keiko is taking over billing incidents from Omar
		The data team owns the ingest pipeline | The infra team owns the ingest pipeline now
		Force pushes are not allowed | Force pushes are fine now
		Every commit needs a sign-off line | Commits no longer need a sign-off line
		New screens ship behind a Flagsmith toggle | no more toggles
		The default branch is master | The default branch is main now
		Fixtures live in tests/data | Fixtures go in testdata/fixtures
		Mail goes through Postmark | We signed with Brevo last week, all mail goes through them
		Photos max out at 4 MB | Photos must be JPEG | raise the cap to 9 MB, the other photo rules don't change
		On a parse error, skip the record | On a parse error, abort the import instead
		Use npm for installs | let's move everything over to pnpm
		Lines are at most 80 characters | 120 characters is the new line limit
		Use Jest | A: How about switching to Vitest? It starts faster. | sounds good
		Passwords are hashed with bcrypt | argon2id for passwords going forward
		The primary button colour is blue | The primary button colour is green
		Docs are hosted on Netlify | Netlify got too pricey. Docs are on Cloudflare Pages now.
		Branch names start with the ticket number | Forget the ticket number in branch names
		We deploy on Tuesdays | Deploys move to Wednesday
		PRs need two approvals | One approval is enough for PRs now
		The page size is 20 | Lists are too short. Page size 50.
		The worker runs with concurrency 4 | let's do 16 for the worker concurrency
		Cache avatars for an hour | Cache avatars for a day
		Use date-fns for dates | date-fns is out, use Luxon
		Tracing is enabled in production | Disable tracing in production
		Sort results by date | Sort results by relevance instead
		Errors are reported to Rollbar | Can we move error reporting to Sentry? | A: Yes. I'd swap Rollbar for Sentry in one PR. | do it
		The mobile app is built with Flutter | We're rewriting the mobile app in React Native
		Use moment for dates | we don't use moment anymore
		The cleanup job runs hourly | Run the cleanup job every 15 minutes
		The cleanup job runs every day at 3am | cleanup job at 5am from now on
		The health endpoint is /health | The health endpoint is /healthz
		No merges on Fridays | The Friday merge ban is lifted
		分页默认每页 20 条 | 每页改成 50 条
		接口超时 3 秒 | 超时时间放宽到 10 秒
		周报每周五发 | 周报改到周一发
		所有接口都要写单元测试 | 以后不用写单元测试了
		Digests go out daily | could you change digests to weekly please?
		Thumbnails are made with Foopix | the thumbnails look blurry | scrap that, do it in Barlux
		Drain connections for 20 seconds | wait, slow clients. 60
		Use Jest | A: I'd switch to Vitest. | how long will it take? | A: Ten minutes. | sold
		心跳每 5 秒发一次 | 那就两分钟一次
		日志保留 7 天 | 日志保留三十天
		前端用 Vue | 前端改用 React
		值班表由老王维护 | 以后值班表由小李维护
		允许周五发布 | 周五禁止发布`)
}

func TestAmends(t *testing.T) {
	wantRelation(t, Amends, `
		Receipts come in English, French and German | Dutch too
		All handlers require a login | except the health check
		Use tabs everywhere | Use spaces for generated files only
		The timeout is 5 seconds | The upload timeout is 90 seconds
		Sessions are stored in Redis, expire after 20 minutes, and renew on use | Sessions expire after 2 hours
		Receipts carry the order id, the address and a 30-day return window | shorten the return window to 10 days
		Logs are kept for 30 days | Staging logs are kept for 2 days
		PINs need 4+ digits, no repeats, and a yearly reset | the minimum length goes up to 6; the other PIN rules are unchanged`)
}

func TestDuplicate(t *testing.T) {
	wantRelation(t, Duplicate, `
		Billing uses Postgres | billing uses PostgreSQL.
		Billing uses Postgres | we use Postgres for billing
		The timeout is 60 seconds | The timeout is 1 minute
		Never log passwords | reminder: don't log passwords
		接口返回 JSON | 再说一遍，接口返回 JSON`)
}

func TestUnsure(t *testing.T) {
	wantRelation(t, Unsure, `Billing uses Foopix | Billing uses Barlux`)
}

func TestTextStandsAlone(t *testing.T) {
	tests := []struct {
		script, want string
		alsoTold     bool
	}{
		{"Retry 3 times | make it 5", "Retry 5 times", true},
		{"Retry 3 times | make it 5 | make it 7", "Retry 7 times", true},
		{"Retry 3 times | Billing uses Postgres | make it 5", "Retry 5 times", true},
		{"Alert at 90 percent | Keep 2 spare nodes | lower it to 70", "Alert at 70 percent", false},
		{"The poll interval is 30s | make that 45", "The poll interval is 45s", true},
		{"the cluster runs in us-west-2 | no wait, ap-south-1", "the cluster runs in ap-south-1", true},
		{"Bundle with Webpack | switch to Vite | go back to what we had", "Bundle with Webpack", true},
		{"Billing uses Postgres | A: Done. | Actually, never mind.", "Billing: withdrawn, nothing is decided", false},
		{"Retry 3 times | make it 5 | scratch that", "Retry 3 times", false},
		{"Passwords are hashed with bcrypt | Legal says we can't keep bcrypt, go with argon2id.", "Passwords: Legal says we can't keep bcrypt, go with argon2id", false},
		{"最多重试 3 次 | 改成 5 次", "最多重试 5 次", true},
		{"ok so, invoices are immutable because auditors need the history. thanks!", "invoices are immutable because auditors need the history", false},
		{"Reports use MySQL | Reports use DuckDB instead of MySQL", "Reports use DuckDB", false},
		{"A: I suggest storing receipts in S3. Shall I? | yes", "storing receipts in S3", false},
		{"A: Two options for the job queue:\n1. Use SQS\n2. Use RabbitMQ | go with the second one", "the job queue: Use RabbitMQ", false},
		{"T: FAIL TestLoad: no such table | A: I ran the migrations first. | T: ok 12 passed", `After "FAIL TestLoad: no such table", this made it pass: I ran the migrations first.`, false},
		{"T: error: lockfile is out of date; run `make lock`", "error: lockfile is out of date; run `make lock`", false},
	}
	for _, tt := range tests {
		for _, told := range slices.Compact([]bool{false, tt.alsoTold}) {
			if got := (&talk{told: told}).play(tt.script); got.Text != tt.want {
				t.Errorf("%s (told: %t): got %q (%s), want %q", tt.script, told, got.Text, got.Reason, tt.want)
			}
		}
	}
}

func TestTypes(t *testing.T) {
	tests := []struct {
		text        string
		given, want client.MemoryType
		personal    bool
	}{
		{"Billing uses Postgres", "", client.Decision, false},
		{"I prefer small commits", "", client.Preference, true},
		{"keep your answers short", "", client.Preference, true},
		{"回答尽量简短", "", client.Preference, true},
		{"always run the linter before pushing", "", client.Preference, false},
		{"turns out the emulator needs a cold boot after updates", "", client.Lesson, false},
		{"Small commits", client.Preference, client.Preference, true},
		{"We write small commits", client.Preference, client.Preference, false},
	}
	for _, tt := range tests {
		got := Decide(Case{Turn: Turn{Actor: client.User, Kind: client.Message, Text: tt.text}, Told: tt.given != "", Type: tt.given})
		if got.Type != tt.want || got.Personal != tt.personal {
			t.Errorf("%s: got %q, personal %t; want %q, %t", tt.text, got.Type, got.Personal, tt.want, tt.personal)
		}
	}
}

func TestKeywordsCarryTheTopicButNotTheOldValue(t *testing.T) {
	got := new(talk).play("The invoice archive is in MongoDB | Drop MongoDB, Postgres from here on").Keywords
	if !strings.Contains(got, "database") || !strings.Contains(got, "invoice") || strings.Contains(got, "mongo") {
		t.Errorf("got keywords %q", got)
	}
}

func TestOtherComponentsStay(t *testing.T) {
	for component, want := range map[string]Relation{"billing": Supersedes, "search": New} {
		got := Decide(Case{
			Turn: Turn{Text: "The database is SQLite"}, Told: true, Component: component,
			Candidates: []Memory{{ID: "m1", Text: "The database is Postgres", Component: "billing", Active: true}},
		})
		if got.Relation != want {
			t.Errorf("%s: got %s, want %s", component, got.Relation, want)
		}
	}
}

func TestRecordsNeedStrongEvidence(t *testing.T) {
	body := strings.Repeat(" The team weighed cost, support and the effort of running it.", 6)
	old := "Use Mailgun for email." + body
	for text, retires := range map[string]bool{
		"Use Postmark for email. We will stop using Mailgun." + body:   true,
		"Keep an audit trail. Mailgun events are copied there." + body: false,
	} {
		if got := (&talk{told: true}).play(old + " | " + text); (got.Relation == Supersedes) != retires || got.Text != text {
			t.Errorf("%.50s: got %s (%s) with text %.50q", text, got.Relation, got.Reason, got.Text)
		}
	}
}

func FuzzDecide(f *testing.F) {
	f.Add("Retry 3 times", "A: 1. Use SQS 2. Use NATS", "make it 5", false)
	f.Add("日志保留 7 天", "T: error: run `x`", "改成三十天，其他不变", true)
	f.Add("?", "A: I suggest", "- , \xff .", true)
	f.Add("Use `tabs`", "A: or", "the first one, never 3 tabs", false)
	f.Fuzz(func(t *testing.T, first, second, third string, told bool) {
		play := func() (*talk, Verdict) {
			k := &talk{told: told}
			k.say(first)
			k.say(second)
			return k, k.say(third)
		}
		k, got := play()
		if _, again := play(); !cmp.Equal(got, again) {
			t.Errorf("got %+v, and then %+v", got, again)
		}
		if got.Reason == "" || told && got.Relation == Nothing || (len(got.Targets) == 0) != (got.Relation == New || got.Relation == Nothing) {
			t.Errorf("got %+v", got)
		}
		if utf8.ValidString(first+" "+second+" "+third) && !utf8.ValidString(got.Text+got.Subject+got.Keywords) {
			t.Errorf("a character was cut in %+v", got)
		}
		for _, id := range got.Targets {
			if !slices.ContainsFunc(k.memories, func(m Memory) bool { return m.ID == id }) {
				t.Errorf("the target %s is no candidate", id)
			}
		}
	})
}

func BenchmarkLargeEvent(b *testing.B) {
	c := Case{Turn: Turn{Actor: client.User, Kind: client.Message, Text: strings.Repeat("Retry 3 times, and never log tokens. ", 7000)}}
	for b.Loop() {
		Decide(c)
	}
}
