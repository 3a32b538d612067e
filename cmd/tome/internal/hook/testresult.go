package hook

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxCommandBytes = 4 << 10   // of a command, that are read
	maxOutputBytes  = 128 << 10 // of its output, that are read
	maxResultBytes  = 4 << 10   // of a failure's output, that are kept
	summaryLines    = 5         // of a pass's output, that are kept
)

var (
	// failing and passing match the verdicts that test runners print.
	failing = lazy(`(?m)^\s*(?:--- FAIL|FAIL(?:ED|URES)?\b|not ok\b|panic:|error(?:\[\w+\])?:|npm (?:ERR!|error)|g?make\S* \*\*\*)|\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|errors?)\b|(?:Failures|Errors|Failed|# fail):? +[1-9]|BUILD FAIL|\bFAILED\b|command not found`)
	passing = lazy(`(?m)^\s*(?:ok|OK|PASS)\b|(?i:\bpass(?:ed|ing)\b|\b0 fail|BUILD SUCCESS|fail(?:ures|ed)?:? +0\b)`)
	// reason matches a line that says why a test failed.
	reason = lazy(`(?i)\b(?:expected|want|got|undefined|cannot|not found|no such|refused|timed out)\b|(?:error|exception)(?:\[\w+\]| \w+)?: \S`)
	// alarming matches what a reader could take for a failure.
	alarming = lazy(`(?i)fail|err[o!]|panic|fatal|exception|traceback|cannot|not found|denied|refused|timed out|exit (?:status|code) [1-9]|失败|错误|报错`)
	// noise matches banners, progress, and the exit status that a client puts first.
	noise    = lazy(`^(?:=== (?:RUN|PAUSE|CONT|NAME) .*|[=_⎯-]{3,} ?(?:FAILURES|ERRORS|test session starts)? ?[=_⎯-]*|Exit code \d+|)$`)
	duration = lazy(` \([\d.]+ ?m?s\)`)
)

// TestResult reports whether a shell command runs tests, and if so returns the
// text of its test_result event: bounded, without secrets, and with the line
// that a lesson should quote first. failed is what the exit status says; where a
// pipe hides that of the tests, the output decides.
func TestResult(command, output string, failed bool) (text string, ok bool) {
	r, ok := readResult(command, output, failed, true)
	return r.text(nil), ok
}

// A result is one run of tests.
type result struct {
	Command string   `json:"command"`
	Run     []string `json:"run"` // the part of it that runs the tests
	Failed  bool     `json:"failed"`
	report  string
}

// readResult also refuses a run whose outcome neither the exit status, if that is
// known, nor the output gives.
func readResult(command, output string, failed, known bool) (result, bool) {
	command = clean(command, maxCommandBytes)
	run, masked := testRun(command)
	if run == nil {
		return result{}, false
	}
	if output = clean(output, maxOutputBytes); masked || !known {
		switch {
		case failing().MatchString(output):
			failed = true
		case passing().MatchString(output):
			failed = false
		case !known:
			return result{}, false
		}
	}
	lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return noise().MatchString(strings.TrimSpace(line)) })
	r := result{Command: clip(command, 300), Run: run, Failed: failed}
	if failed {
		r.report = headline(lines) + "\n" + ends(strings.Join(lines, "\n"), maxResultBytes)
		return r, true
	}
	// Tests of error handling print errors when they pass.
	lines = lines[max(0, len(lines)-summaryLines):]
	r.report = ends(strings.Join(append(slices.DeleteFunc(lines, alarming().MatchString), "The tests passed."), "\n"), maxResultBytes)
	return r, true
}

// headline says in one line what failed and why.
func headline(lines []string) string {
	first := func(matches func(string) bool) string {
		if i := slices.IndexFunc(lines, matches); i >= 0 {
			return clip(duration().ReplaceAllString(strings.Trim(lines[i], "-= \t"), ""), 160)
		}
		return ""
	}
	what, why := first(failing().MatchString), first(reason().MatchString)
	if !alarming().MatchString(what) {
		what = strings.TrimSpace("Failed: " + cmp.Or(what, why, first(func(string) bool { return true })))
	}
	if strings.Contains(what, why) {
		return what
	}
	return what + ": " + why
}

// text is the result as an event. edited are the files that have changed since
// the tests failed, which is all that a lesson can name if the agent says no more.
func (r result) text(edited []string) string {
	if r.Run == nil {
		return ""
	}
	line := "$ " + r.Command
	if len(edited) > 0 {
		line += " # after edits to " + clip(strings.Join(edited, ", "), 200)
	}
	return strings.TrimSpace(line + "\n" + r.report)
}
