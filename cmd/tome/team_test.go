package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

// "as NAME" goes to that person's laptop, which has a store of its own and a clone of $WORK/origin.git.
func as(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	clone := filepath.Join(work, args[0])
	if _, err := os.Stat(clone); err != nil {
		ts.Check(ts.Exec("git", "clone", "-q", filepath.Join(work, "origin.git"), clone))
	}
	ts.Check(ts.Chdir(clone))
	ts.Setenv("USER", args[0])
	ts.Setenv("TOME_HOME", clone+"-home")
	ts.Setenv("STORE", clone+"-home")
}

// "push" commits all that has changed, and pushes the branch.
func push(ts *testscript.TestScript, _ bool, _ []string) {
	commit(ts, false, nil)
	ts.Check(ts.Exec("git", "push", "-q", "origin", "HEAD"))
}

// "memories" prints every shared memory in a form that does not depend on the store: its uid, and
// its status, text and links, with the texts of others for their ids.
func memories(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("tome", "memory", "list", "--all", "--json"))
	var all client.Memories
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &all))
	text := map[string]string{}
	for _, m := range all.Memories {
		text[m.ID] = m.Text
	}
	texts := func(ids []string) []string {
		return slices.Sorted(slices.Values(lists.Map(ids, func(id string) string { return text[id] })))
	}
	var lines []string
	for _, m := range all.Memories {
		if len(m.Files) > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s; by %q; against %q; review %t; %s %s\n",
				m.Text, m.Status, texts(m.SupersededBy), texts(m.ConflictsWith), m.NeedsReview, m.UID, m.Unshared))
		}
	}
	slices.Sort(lines)
	for _, line := range lines {
		fmt.Fprint(ts.Stdout(), line)
	}
}
