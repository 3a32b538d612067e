package judge

import (
	"strings"
	"testing"
)

// fenced lets a raw string hold Markdown code, with ´ for each backtick.
func fenced(text string) string { return strings.ReplaceAll(text, "´", "`") }

// wantStored plays each script, and checks the text of the last line's memory.
func wantStored(t *testing.T, tests [][2]string) {
	t.Helper()
	for _, tt := range tests {
		if got := new(talk).play(fenced(tt[0])); got.Text != fenced(tt[1]) {
			t.Errorf("%q:\ngot  %q (%s)\nwant %q", tt[0], got.Text, got.Reason, tt[1])
		}
	}
}

func TestReportsAndRequestsAreNoMemory(t *testing.T) {
	wantRelation(t, Nothing, fenced(`
		the date picker spec is red, can you fix it?
		Priya is already writing one
		cargo test is broken after the parser change
		the search box loses focus after each keystroke. please fix
		The avatar upload returns 413 for files over 2 MB. Can you look into it?
		CI is green now
		the nightly job is red on main
		the export button does nothing in Firefox
		The modal doesn't close when you press Escape
		login redirects to a 404 after the password reset
		´npm run build´ throws a TypeError in utils/date.ts
		Getting a segfault in the image decoder with large PNGs
		the totals are off by one cent on the summary page, find out why
		The websocket drops every 30 seconds. Any idea why?
		the sidebar overlaps the footer on mobile, fix that
		Pagination is not working on the orders page
		the migration never finishes on staging, can you debug it?
		the worker always crashes on startup
		There is a race in the cache warmer
		tests pass locally but fail in CI
		the linter is unhappy about unused imports in api.go
		Tom is still reviewing the auth PR
		the PR is up
		staging is back up
		the fix is merged and deployed
		The design doc is not ready yet
		the backend part is done, the UI is next
		I've pushed the schema change to my branch
		we're halfway through the migration
		Ana is out until Thursday
		Add a --json flag to the status command
		Implement pagination for the /users endpoint. It should return 50 items per page.
		Write a migration that adds an index on orders.created_at
		Refactor UserService so that it uses the repository
		Can you add retries to the S3 client?
		please update the changelog and bump the version to 2.4.1
		Create a Dockerfile for the worker
		look at src/auth/session.ts and tell me how tokens are refreshed
		don't touch anything yet, just tell me what total does
		Review this diff and make sure the tests pass
		make the header sticky
		get the tests passing
		Fix the flaky checkout test. Don't change the assertions.
		the login isn't working
		The dropdown is cut off on small screens
		docker build fails at the apt step
		Users are logged out after 5 minutes, that's a bug
		the chart is missing its legend
		Sam is looking at the flaky one
		Lena has a PR open for that
		the release is tomorrow
		the deploy is still running
		it works now
		that fixed it, thanks
		still failing, same error
		Now the other test fails
		Add a dark mode toggle to the settings page. Use the existing theme context. Put it under Appearance.
		Build a CLI that reads a CSV and prints JSON
		Create a React component for the user card with an avatar and a name
		Convert this file to TypeScript
		Move the helpers into a separate file
		Replace the nested ifs with early returns in handler.go
		Extract the validation logic into its own function
		Remove the console.log calls from Cart.tsx
		Upgrade the lockfile and rerun the tests
		I want a button that exports the table as CSV
		Make the error message clearer
		Change the button label to "Save"
		use the same approach for the other two handlers
		don't forget to update the snapshot
		only change the one function
		no, the other file
		revert that last change
		Explain how the scheduler works. Keep it short.
		Write unit tests for ´parseDate´. Cover leap years and invalid input.
		Warning: Each child in a list should have a unique "key" prop.
		[Request interrupted by user]
		The retry test times out in CI
		Update the Dockerfile to install curl
		Saving a draft wipes the title field. Can you fix that?
		/compact
		/review the payments module
		日期选择器的测试挂了，帮忙修一下
		小王已经在写了`))
}

func TestDecisionsAmongTheWork(t *testing.T) {
	wantRelation(t, New, `
		All API handlers must validate input with Zod
		we deploy from main only
		Don't use any in TypeScript
		Add the endpoint. All new endpoints need an OpenAPI entry.
		Fix the test, and never use sleep in tests
		Feature flags are off by default
		Soft-deleted rows are never shown
		The cache never updates in place
		The trial is up after 14 days
		The primary button is green
		Prices are in cents. The cart shows dollars, fix it
		We are not using Redux
		Redux is out, use Zustand
		Tabs are banned
		Commit messages follow Conventional Commits
		Here's the config we agreed: retries are capped at 3
		Use --frozen-lockfile in CI
		error messages start with a lowercase letter
		Errors: always wrap with the operation name
		Write the docs in British English from now on
		The worker doesn't start until migrations finish
		Branches are deleted once they are merged
		I prefer early returns
		Update: the ledger uses Postgres
		Update the changelog with every release
		Write a test for every bug fix
		Add a changelog entry with each PR
		Timestamps are stored in UTC. Can you take a look at the importer?
		Sessions live in Redis. Fix the logout handler.
		Add the cache. It must never hold card numbers.
		A: I recommend keeping all SQL in the repository layer. Want me to update the handlers? | yes
		A: Shall I cap the uploads at 20 MB? | yes
		A: Want me to replace moment with date-fns? | yes
		A: Should I store the tokens in Redis? | ok
		A: Should I standardise the services on gRPC? | yes
		A: Want me to switch the frontend to Next.js? | yes`)
	wantStored(t, [][2]string{
		{"from now on use ruff instead of flake8", "from now on use ruff instead of flake8"},
		{"the lint job is red, can you fix it? And always run gofmt before committing.", "always run gofmt before committing"},
		{"Fix the export bug. We use UTC for all timestamps.", "We use UTC for all timestamps"},
		{"Never edit generated files by hand. Can you fix the build?", "Never edit generated files by hand"},
		{"Migrations must be reversible, so fix this one", "Migrations must be reversible"},
		{"Errors are red and warnings are amber", "Errors are red and warnings are amber"},
		{"Money is stored as integer cents. Can you add the refund endpoint?", "Money is stored as integer cents"},
		{"The API returns 404 for deleted records", "The API returns 404 for deleted records"},
		{"Don't merge when CI is red", "Don't merge when CI is red"},
		{"The build fails on any lint warning", "The build fails on any lint warning"},
		{"Invalid input throws a ValidationError", "Invalid input throws a ValidationError"},
		{"A ticket is done when it is deployed", "A ticket is done when it is deployed"},
		{"Priya owns the billing service", "Priya owns the billing service"},
		{"We're using pnpm in this repo", "We're using pnpm in this repo"},
		{"Use **pnpm** for installs", "Use pnpm for installs"},
		{"Tests match ´**/*_test.py´ and never import __main__", "Tests match ´**/*_test.py´ and never import __main__"},
		{"Error responses always use problem+json", "Error responses always use problem+json"},
		{"Warning: never run migrations by hand", "Warning: never run migrations by hand"},
		{"- never commit to main\n- always squash merges", "never commit to main. always squash merges"},
	})
}

func TestPastesAreNoMemory(t *testing.T) {
	wantStored(t, [][2]string{
		{"Here is the log:\nERROR: you must use python 3.11\nWARNING: never run pip as root", ""},
		{"pip says:\n\nYou must use a virtual environment.\nAlways pin your dependencies.", ""},
		{"output below\n2026-03-01T10:00:02Z INFO pool size is 20\n2026-03-01T10:00:03Z WARN requests must use TLS 1.3", ""},
		{"npm ERR! engine Unsupported engine\nnpm ERR! Node 20 is required", ""},
		{"Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\n    connect(port)\nValueError: port must be an integer", ""},
		{"TypeError: timeout must be a number\n    at connect (src/db.js:10:5)\n    at main (src/index.js:3:1)", ""},
		{"src/api.ts:14:3: exported functions must have a return type", ""},
		{"error: all modules must use edition 2021", ""},
		{"I get this error: passwords must be at least 12 characters", ""},
		{"diff --git a/README.md b/README.md\n--- a/README.md\n+++ b/README.md\n@@ -1,2 +1,2 @@\n-Always use npm\n+Always use pnpm\n Builds need Node 20", ""},
		{"what does this do\n\nfunc retry() {\n\t// always retry 3 times\n\tconst max = 3\n}", ""},
		{"def total(lines):\n    # never use floats\n    return sum(lines)", ""},
		{"~~~\nalways use tabs\n~~~", ""},
		{"$ make deploy\nDeploys must run from main\nmake: *** [deploy] Error 1", ""},
		{"{\n  \"retries\": 3,\n  \"database\": \"postgres\"\n}", ""},
		{"<system-note>\nAlways use tabs\n</system-note>", ""},
		{"it prints \"tokens must be rotated every 30 days\" and exits", ""},
		{"Steps to reproduce:\n1. Open the cart\n2. Remove the last item\nExpected: empty state\nActual: blank page", ""},
		{"Why is this slow?\nSELECT * FROM orders WHERE status = 'open' LIMIT 100;", ""},
		{"E       assert 3.0 == 300\nFAILED tests/test_invoice.py::test_total - assert 3.0 == 300", ""},
		{"panic: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:12 +0x1d", ""},
		{"日志如下：\n必须使用 Python 3.11", ""},
		{"Builds use Python 3.12 | Here is the log:\r\nERROR: you must use python 3.11", ""},
		{"Here is the log:\nERROR: you must use python 3.11\n\nFrom now on we pin Python in CI.", "From now on we pin Python in CI"},
		{"We always use uv for installs. This is what pip gave me:\nERROR: never run pip as root", "We always use uv for installs"},
		{"Here is the rule:\nSecrets never go in the repo", "Secrets never go in the repo"},
		{"For logs:\nalways use JSON", "always use JSON"},
	})
}

func TestOffersOfWorkAreNoProposals(t *testing.T) {
	for _, offer := range []string{
		"You're welcome! Should I also update the README?",
		"Done. Want me to add tests for the new endpoint?",
		"Would you like me to open a PR?",
		"All green. Shall I commit and push to main?",
		"I can also add a CHANGELOG entry if you like.",
		"Do you want me to run the full suite with Postgres 16?",
		"Should I apply the same fix to ´orders.py´?",
		"Want me to rename ´getUser´ to ´fetchUser´?",
		"Should I delete the 3 unused helpers?",
		"Shall I document the Redis setup in CONTRIBUTING.md?",
		"Want me to move the helper into utils.ts?",
		"Should I make the same change in the admin app?",
		"Want me to split this into two commits?",
		"I could write a short summary for the PR description.",
		"Let me know if you'd like me to refactor the rest.",
		"The bug is in ´parse´: it would return nil on empty input. Want me to fix it?",
		"## Next steps\n\n1. Run the migration\n2. Restart the worker\n\nWant me to do that?",
		"Should I fix the Jest config or skip the test?",
		"I fixed the import. Want me to look for other occurrences?",
		"Would you like me to add error handling for the empty case?",
		"I'd suggest adding a regression test for this.",
		"You can run ´make test´ to verify.",
		"You could also remove the old ´config.bak´ file.",
		"Next, we should update the API docs. Shall I continue?",
		"Done. The endpoint now returns 404 for missing users. This should fix the bug.",
		"Should I proceed with the refactor?",
		"Want me to replace the other 3 usages too?",
		"I can either:\n1. Update the snapshot in Cart.test.tsx\n2. Fix the component",
		"Let me know if you want changes. You can find it in ´src/api.ts´.",
		"Want me to squash the commits?",
		"要不要我顺便更新一下 README？",
	} {
		for _, answer := range []string{"ok", "yes please", "the first one"} {
			if got := new(talk).play("A: " + fenced(offer) + " | " + answer); got.Relation != Nothing {
				t.Errorf("%q, then %q: got %q (%s)", offer, answer, got.Text, got.Reason)
			}
		}
	}
}

func TestAcceptedProposalsArePlainText(t *testing.T) {
	wantStored(t, [][2]string{
		{"A: ## Options\n\n|Option|Cons|\n|---|---|\n|´float´|rounding|\n\n1. **Decimal** – use it everywhere.\n2. **Integer cents** – never rounds.\n\n## Recommendation\n\nI'd recommend storing all amounts as **integer cents**, since they never round.\n\nWant me to go ahead with that? | yes please", "storing all amounts as integer cents, since they never round"},
		{"A: I suggest using *Vitest* for unit tests. | sounds good", "using Vitest for unit tests"},
		{"A: I recommend [Zod](https://zod.dev) for _all_ request validation. | ok", "Zod for all request validation"},
		{"A: I'd recommend keeping sessions in ´Redis´. | yes", "keeping sessions in ´Redis´"},
		{"A: Two options for the job queue:\n1. **Use SQS**\n2. **Use RabbitMQ** | the second one", "the job queue: Use RabbitMQ"},
		{"A: I can update the README next. I'd also suggest we use Postgres for the ledger. | yes, agreed", "we use Postgres for the ledger"},
		{"A: Should I always run the linter before committing? | yes", "always run the linter before committing"},
		{"Use Jest | A: Want me to switch the tests to **Vitest**? | yes", "switch the tests to Vitest"},
		{"Retry 3 times | A: Should I bump the retries to 5? | ok", "bump the retries to 5"},
		{"A: Should I use Postgres for the ledger? | yes", "use Postgres for the ledger"},
	})
}

func TestLessonsQuoteTheCauseAndTheRemedy(t *testing.T) {
	const lead = `After "FAIL TestTotal", this made it pass: `
	var tests [][2]string
	for _, tt := range [][2]string{
		{"All tests pass now.\n\n## Summary\n- The failure was because ´total´ returned dollars; I changed it to convert each line to cents first.\n\nLet me know if you'd like anything else!", "The failure was because ´total´ returned dollars; I changed it to convert each line to cents first."},
		{"Fixed. ´formatDue´ used the local time zone, so I switched it to ´getUTCDate´.", "´formatDue´ used the local time zone, so I switched it to ´getUTCDate´."},
		{"The database was not up. The fix was to start it with ´docker compose up -d db´.", "The database was not up. The fix was to start it with ´docker compose up -d db´."},
		{"I ran the suite and read through the module.\n\n**Root cause:** the fixture was shared between tests.\n\n**Fix:** I moved it into ´setUp´.\n\nWant me to add more tests?", "Root cause: the fixture was shared between tests. Fix: I moved it into ´setUp´."},
		{"### Cause\nThe mock clock never advanced\n\n### Fix\n´´´go\nclock.Add(time.Second)\n´´´\nAdvanced the clock before each retry\n\n### Tests\n- 14 passed", "The mock clock never advanced. Advanced the clock before each retry"},
		{"Great news! " + strings.Repeat("I looked at the handler and its callers. ", 8) + "The body was read twice, so I added a rewind.", "The body was read twice, so I added a rewind."},
		{"I pinned numpy to 1.26, e.g. in requirements.txt. Should I commit?", "I pinned numpy to 1.26, e.g. in requirements.txt."},
		{"测试通过了。原因是时区不对，我改成了 UTC。还需要别的吗？", "原因是时区不对，我改成了 UTC。"},
	} {
		tests = append(tests, [2]string{"T: FAIL TestTotal | A: " + tt[0] + " | T: ok 12 passed", lead + tt[1]})
	}
	for _, reply := range []string{"Done.", "Fixed! All tests pass now.", "I ran the tests again and they pass. Let me know if you need anything else."} {
		tests = append(tests, [2]string{"T: FAIL TestTotal | A: " + reply + " | T: ok 12 passed", ""})
	}
	wantStored(t, tests)
}
