package hook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/excerpt"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/shared/memory/decision/observe"
	"github.com/tome/tome/shared/text/lazy"
)

const (
	maxCommandBytes = 4 << 10   // of a command, that are read
	maxOutputBytes  = 128 << 10 // of its output, that are read
	maxResultBytes  = 4 << 10   // of a failure's output, that are kept
	summaryLines    = 5         // of a pass's output, that are kept
)

var (
	// failing and passing match the verdicts that test runners print.
	failing = lazy.Regexp(`(?m)^\s*(?:--- FAIL|FAIL(?:ED|URES)?\b|not ok\b|panic:|error(?:\[\w+\])?:|npm (?:ERR!|error)|g?make\S* \*\*\*)` +
		`|\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|errors?)\b|(?:Failures|Errors|Failed|# fail):? +[1-9]` +
		`|BUILD FAIL|\bFAILED\b|command not found`)
	passing = lazy.Regexp(`(?m)^\s*(?:ok|OK|PASS)\b|(?i:\bpass(?:ed|ing)\b|\b0 fail|BUILD SUCCESS|fail(?:ures|ed)?:? +0\b)`)
	// assertion matches a line in which pytest, Rust or Jest says why a test failed,
	// and reason one that may, in any runner.
	assertion = lazy.Regexp(`^\s*(?:E {3,}\S|panicked at |Expected\b.*: )`)
	reason    = lazy.Regexp(`(?i)\b(?:expected|want|got|undefined|cannot|not found|no such|refused|timed out)\b` +
		`|(?:error|exception)(?:\[\w+\]| \w+)?: \S`)
	// title matches the heading that Jest gives a test that failed.
	title = lazy.Regexp(`^\s*● .* › `)
	// passedTest matches the line of one test that passed, whose name may say anything.
	passedTest = lazy.Regexp(`^\s*(?:[✓✔√] |--- (?:PASS|SKIP)|ok \d+ )|\.\.\. ok$|::.* PASSED\b`)
	// alarming matches what a reader could take for a failure.
	alarming = lazy.Regexp(`(?i)fail|err[o!]|panic|fatal|exception|traceback|cannot|not found|denied|refused|timed out` +
		`|exit (?:status|code) [1-9]|失败|错误|报错`)
	// noise matches banners, progress, the exit status that a client puts first, and
	// the advice that Cargo gives after every failure.
	noise = lazy.Regexp(`^(?:=== (?:RUN|PAUSE|CONT|NAME) .*|[=_⎯-]{3,} ?(?:FAILURES|ERRORS|test session starts)? ?[=_⎯-]*` +
		`|Exit code \d+|error: .*, to rerun pass .*|note: run with .*|)$`)
	thread   = lazy.Regexp(`(?m)^thread '.*' (?:\(\d+\) )?(panicked at )`)
	ornament = lazy.Regexp(`^[-=●\s]+|^E {3,}|[-=\s]+$| \([\d.]+ ?m?s\)`)
)

// A TestRun is one run of tests, bounded and without secrets.
type TestRun struct {
	queue.TestRun
	report string // what is kept of its output
}

// ReadTestRun reports false unless a shell command runs tests. failed is what the
// exit status says; where a pipe hides that of the tests, the output decides.
func ReadTestRun(command, output string, failed bool) (TestRun, bool) {
	return readResult(command, output, failed, true)
}

// readResult also refuses a run whose outcome neither the exit status, if that is
// known, nor the output gives.
func readResult(command, output string, failed, known bool) (TestRun, bool) {
	command = excerpt.Clean(command, maxCommandBytes)
	run, masked := testRun(command)
	if run == nil {
		return TestRun{}, false
	}
	if output = excerpt.Clean(output, maxOutputBytes); masked || !known {
		switch {
		case failing().MatchString(output):
			failed = true
		case passing().MatchString(output):
			failed = false
		case !known:
			return TestRun{}, false
		}
	}
	output = thread().ReplaceAllString(output, "$1")
	lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return noise().MatchString(strings.TrimSpace(line)) })
	r := TestRun{TestRun: queue.TestRun{Command: excerpt.Clip(command, 300), Run: run, Failed: failed}}
	if failed {
		lines = slices.DeleteFunc(lines, passedTest().MatchString)
		r.report = headline(lines) + "\n" + excerpt.Ends(strings.Join(lines, "\n"), maxResultBytes)
		return r, true
	}
	// Tests of error handling print errors when they pass.
	lines = lines[max(0, len(lines)-summaryLines):]
	r.report = excerpt.Ends(strings.Join(append(slices.DeleteFunc(lines, alarming().MatchString), "The tests passed."), "\n"), maxResultBytes)
	return r, true
}

// headline says in one line what failed and why.
func headline(lines []string) string {
	plain := func(line string) string { return ornament().ReplaceAllString(line, "") }
	first := func(matches func(string) bool) string {
		i := slices.IndexFunc(lines, matches)
		if i < 0 {
			return ""
		}
		text := plain(lines[i])
		if i+1 < len(lines) && (strings.HasSuffix(text, ":") || strings.HasPrefix(plain(lines[i+1]), "Received")) {
			text += " " + plain(lines[i+1])
		}
		return excerpt.Clip(text, 160)
	}
	what := strings.TrimSpace(first(failing().MatchString) + " " + first(title().MatchString))
	why := cmp.Or(first(assertion().MatchString), first(reason().MatchString))
	if !alarming().MatchString(what) {
		what = strings.TrimSpace("Failed: " + cmp.Or(what, why, first(func(string) bool { return true })))
	}
	if strings.Contains(what, why) {
		return what
	}
	return what + ": " + why
}

// Settles reports whether a pass resolves the failure of an earlier Run: files
// were edited since, or it ran those tests again. The judge would take any other
// pass for the fix.
func (r TestRun) Settles(failed, edited []string) bool {
	return len(edited) > 0 || selectionOf(r.Run).covers(selectionOf(failed))
}

// Text is the run as an event, with the line that a lesson should quote first.
// edited are the files that have changed since the tests failed. The lesson is
// anchored to them, and names them if the agent says no more.
func (r TestRun) Text(edited []string) string {
	line := "$ " + r.Command
	if len(edited) > 0 {
		line += observe.AfterEdits + excerpt.Clip(strings.Join(edited, ", "), 200)
	}
	return strings.TrimSpace(line + "\n" + r.report)
}
