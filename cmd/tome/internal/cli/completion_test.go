package cli

import (
	"io"
	"strings"
	"testing"
)

func printed(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if status := Run(t.Context(), Process{Args: args, LookupEnv: func(string) (string, bool) { return "", false }, Stdout: &out, Stderr: io.Discard}); status != exitSuccess {
		t.Errorf("%q: got status %d", args, status)
	}
	return out.String()
}

func TestCompletion(t *testing.T) {
	const files, noFiles = ":0", ":4" // cobra's directives to the shell
	for _, tt := range []struct{ typed, want string }{
		{"sea", "search " + noFiles},
		{"memory hi", "history " + noFiles},
		{"search x --lay", "--layer " + noFiles},
		{"search x --layer ", "file project task decision document conversation " + noFiles},
		{"remember x --type ", "decision preference lesson note " + noFiles},
		{"memory list --type ", "decision preference lesson note " + noFiles},
		{"memory rej", "rejudge " + noFiles},
		{"token create x --scope ", "read write approve admin " + noFiles},
		{"task log x --status ", "passed failed abandoned unchecked escalated " + noFiles},
		{"status ", noFiles},
		{"status --project ", noFiles},
		{"compile x --budget ", noFiles},
		{"status --env-file ", files},
		{"recall-file ", files},
		{"receipt verify x --key ", files},
	} {
		got := printed(t, append([]string{"__completeNoDesc"}, strings.Split(tt.typed, " ")...)...)
		if got = strings.Join(strings.Fields(got), " "); got != tt.want {
			t.Errorf("%q: got %q, want %q", tt.typed, got, tt.want)
		}
	}
}

func TestCompletionScripts(t *testing.T) {
	for shell, want := range map[string]string{"bash": "-F __start_tome tome", "zsh": "#compdef tome", "fish": "complete -c tome"} {
		if !strings.Contains(printed(t, "completion", shell), want) {
			t.Errorf("the script for %s lacks %q", shell, want)
		}
	}
}
