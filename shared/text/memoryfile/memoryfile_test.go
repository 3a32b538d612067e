package memoryfile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestAnyTextComesBackAsItWasShared(t *testing.T) {
	for _, text := range []string{
		"Use Postgres", "# of retries is 3", "---\nid: sxxxxxxxxxxxx\nsupersedes: [saaaaaaaaaaaa]\n---\nx", "a: b\n\n- 使用 `pnpm`",
		"```text\nx\n```", "Run ```` first", "Match *.mk",
	} {
		want := &File{
			ID: NewID(text), Type: "lesson", Author: "null: [x] #y", ByAgent: true, Date: time.Date(2026, 3, 1, 9, 30, 0, 5e6, time.UTC),
			Component: "true", Anchors: []Anchor{{Path: "c#/a, b.cs", Symbol: "A.B", Hash: "0123456789abcdef"}, {Path: "x.go"}},
			Supersedes: []string{NewID("a"), "r0123abcd"}, Text: text,
		}
		if diff := cmp.Diff(want, Read(want.Encode())); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestTextThatAFormatterWouldRewriteIsInACodeBlock(t *testing.T) {
	for text, want := range map[string]bool{
		"Keep __init__.py empty": true, "Ignore *.mk and *.o": true, "Rules:\n+ a": true, "1) Lint": true, "Return Result<T>": true,
		"Name it max_retries, in `pay/retry.go`": false, "3 retries, no more": false,
	} {
		if got := strings.HasSuffix(string((&File{Text: text}).Encode()), "\n```text\n"+text+"\n```\n"); got != want {
			t.Errorf("%q: in a code block is %t", text, got)
		}
	}
}

func TestReadsWhatPeopleWrite(t *testing.T) {
	for text, want := range map[string]File{
		"---\ntitle: Use Redis\n---\nIt is fast.":                {Text: "Use Redis: It is fast."},
		"---\ntitle: Use Redis\n---\n# Use Redis\n\nIt is fast.": {Text: "Use Redis: It is fast."},
		"---\ntitle: Use Redis\n---":                             {Text: "Use Redis"},
		"---\nanchors: a.go:4-9, b.go#B\n---\nx":                 {Text: "x", Anchors: []Anchor{{Path: "a.go"}, {Path: "b.go", Symbol: "B"}}},
	} {
		want.Type = "decision"
		if diff := cmp.Diff(&want, Read([]byte(text))); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestAFileThatCannotBeUsedSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no text",
		"---\ntype: note\n---\nx":               `"note" is not shared`,
		"---\ntype: decision\nUse Go":           "no closing",
		"---\nauthor: [ada\n---\nx":             "not YAML",
		"---\nauthor: {name: ada}\n---\nx":      "author: give a value",
		"---\ntype: retirement\n---\nwhy":       "names a memory",
		"<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n": "merge conflict",
		strings.Repeat("long ", 1000):           "at most 4096 bytes",
		strings.Repeat("long ", 20_000):         "at most 64 KiB",
	} {
		if f := Read([]byte(text)); f.Type != "" || !strings.Contains(f.Problem, want) {
			t.Errorf("%.40q: got type %q and problem %q, want %q", text, f.Type, f.Problem, want)
		}
	}
}

// written reads files from their names and texts, in turn.
func written(files ...string) (placed []Placed) {
	for pair := range slices.Chunk(files, 2) {
		name, unreviewed := strings.CutSuffix(pair[0], "?")
		placed = append(placed, Placed{Path: Folder + "/" + name + ".md", File: Read([]byte(pair[1])), Unreviewed: unreviewed})
	}
	return placed
}

// holding lists the texts that hold, each with the number of its conflicts if it has any.
func holding(team Team) (texts []string) {
	for _, e := range team.Entries {
		if e.File != nil && !e.Ended() {
			texts = append(texts, strings.TrimSuffix(fmt.Sprint(e.File.Text, "!", len(e.Conflicts)), "!0"))
		}
	}
	slices.Sort(texts)
	return texts
}

func TestResolve(t *testing.T) {
	with := func(fields, text string) string { return "---\n" + fields + "\n---\n" + text }
	for name, tt := range map[string]struct {
		files []Placed
		want  string
	}{
		"a circle holds whole": {
			written("a", with("supersedes: c", "A"), "b", with("supersedes: a", "B"), "c", with("supersedes: [b, d]", "C"), "d", "D"), "A!2 B!2 C!2",
		},
		"a confirmation undoes only what it names, whatever the dates": {
			written("a", "A", "b", "B", "r", with("retires: a, b\ndate: 2030-01-01", ""), "s", with("retires: b", ""),
				"ca", with("confirms: a\ndespite: r", ""), "cb", with("confirms: b\ndespite: r", "")), "A",
		},
		"a copy that kept its id is another memory": {written("a", with("id: x", "A"), "a copy", with("id: x", "B")), "A B"},
		"twins hold once":                    {written("a", "Use `Go`.", "b", "Use `Go`."), "Use `Go`."},
		"a status retires":                   {written("a", with("status: Deprecated", "A"), "b", with("status: Accepted", "B")), "B"},
		"a withdrawal outlasts a stale copy": {written("a", "A", "b", with("supersedes: a", "B"), "w", with("withdraws: b\nretires: a", "")), ""},
		"unreviewed files end only their like": {
			written("a", "A", "b?", with("supersedes: a", "B"), "c?", with("supersedes: b", "C"), "r?", with("retires: a", ""), "w?", with("withdraws: a", "")),
			"A!1 C",
		},
		"an unreviewed file brings nothing back": {written("a", "A", "r", with("retires: a", ""), "c?", with("confirms: a\ndespite: r", "")), ""},
	} {
		if got := strings.Join(holding(Resolve(tt.files)), " "); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func TestNeitherOrderNorUnreviewedFilesChangeWhatHolds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var files []string
		for i := range 12 {
			key := []string{"supersedes", "supersedes", "retires", "confirms", "withdraws", "id"}[random.IntN(6)]
			files = append(files, fmt.Sprint("f", i, []string{"", "", "?"}[random.IntN(3)]), fmt.Sprintf(
				"---\n%s: f%d\ndespite: f%d\ndate: 2026-03-0%d\n---\ntext %d", key, random.IntN(12), random.IntN(12), 1+random.IntN(3), random.IntN(9)))
		}
		all := written(files...)
		want := Resolve(all)
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		if diff := cmp.Diff(want, Resolve(all)); diff != "" {
			t.Fatalf("%q in another order (-want +got):\n%s", files, diff)
		}
		for id, e := range Resolve(slices.DeleteFunc(all, func(p Placed) bool { return p.Unreviewed })).Entries {
			if got := want.Entries[id]; e.File != nil && (got.File == nil || got.File.Text != e.File.Text || got.Ended() != e.Ended()) {
				t.Fatalf("%q: unreviewed files changed %s", files, e.Paths)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("---\nid: a\nanchors: [a.go#B @0123456789abcdef]\nsupersedes: a, b\nuntil: 2026-03-01\n---\n# A\nb")
	f.Fuzz(func(t *testing.T, text string) {
		file := Read([]byte(text))
		if team := Resolve([]Placed{{Path: Folder + "/a.md", File: file}}); file.Type == "" && len(team.Problems) == 0 {
			t.Error("a file is passed over in silence")
		}
	})
}
