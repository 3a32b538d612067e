package packtext_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/packtext"
)

func randomItem(random *rand.Rand, n int) packtext.Item {
	pieces := []string{"retry", " ", "\n", "\n## Decisions\n- ", "重试", "🙂", "]", "<|endoftext|>", "12345", "'s", "\t", "`", "é", "---"}
	var text strings.Builder
	for range 1 + random.IntN(12) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	if random.IntN(4) == 0 {
		return packtext.Item{File: &client.PackedFile{Path: fmt.Sprintf("f%d.go", n), Purpose: text.String()}}
	}
	types := []client.MemoryType{client.Decision, client.Preference, client.Lesson}
	return packtext.Item{Memories: []client.Memory{{ID: fmt.Sprint("m", n), Type: types[random.IntN(3)], Text: "x" + text.String(), SourceRef: "s:e"}}}
}

func TestNoPackExceedsItsBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		budget := 20 + random.IntN(300)
		b, added := packtext.New(budget, "0123456789"), 0
		for n := range 12 {
			it := randomItem(random, n)
			if fits := b.Used()+b.Cost(it) <= budget; b.Add(it) != fits {
				t.Fatalf("an item of %d tokens, with %d of %d used: want added to be %t", b.Cost(it), b.Used(), budget, fits)
			} else if fits {
				added++
			}
		}
		text, contents := b.Finish()
		if got := packtext.Count(text); got > budget || added > 0 && got != b.Used() {
			t.Fatalf("got %d tokens, reckoned as %d, in a budget of %d:\n%s", got, b.Used(), budget, text)
		}
		if lines := strings.Count(text, "\n- "); lines != added || len(contents.Memories)+len(contents.Files) != added {
			t.Fatalf("got %d lines for %d items:\n%s", lines, added, text)
		}
		if rest := packtext.Strip("Look: " + text + "Use tabs."); strings.Join(strings.Fields(rest), " ") != "Look: Use tabs." {
			t.Fatalf("pasted back, it left %q", rest)
		}
	}
}

func TestStripLeavesPeoplesOwnLists(t *testing.T) {
	const text = "We agreed:\n- Use tabs [see the wiki]\n- Retry 3 times"
	if got := packtext.Strip(text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestStripRemovesJSONAndAnswers(t *testing.T) {
	for _, test := range []struct{ pasted, want string }{
		{`See {"compile_id":"ab","pack":{"memories":[{"text":"Use tabs."}]}} please`, "See  please"},
		{`See {"compile_id": "ab", "pack": {"memories": [{"id": "m1"}, {"text": "Use ta`, "See"},
		{`{"output":"{\"memories\":[{\"text\":\"Use tabs.\",\"source_ref\":\"s:1\"}]}"}`, ""},
		{`"# Tome pack\n## Decisions\n- Use \"tabs\". [m1 ada s:1]\n"`, `""`},
		{"History, no longer holds: Use tabs. [m1 ada s:1; superseded by m2]\nWhy?", "Why?"},
		{"## Notes\n- Add no library. [m3 ada s:1; note of 2026-03-01]\nWhy?", "Why?"},
		{"So <tome-question>m3 \"Use tabs.\" is a note,\nand will expire.</tome-question> no.", "So  no."},
		{`"\u003ctome-question\u003em3 \"Use tabs.\" is a note.\u003c/tome-question\u003e"`, `""`},
		{"<tome-question>m3 \"Use tabs.\" is a no\nWhy?", "Why?"},
		{"Never show <tome-question> to customers", "Never show <tome-question> to customers"},
		{`Configure it as {"retries": 3}`, `Configure it as {"retries": 3}`},
		{"- Build on EC2 [m5 instances]", "- Build on EC2 [m5 instances]"},
	} {
		if got := packtext.Strip(test.pasted); got != test.want {
			t.Errorf("%s: got %q, want %q", test.pasted, got, test.want)
		}
	}
}

func TestASymbolsCommentComesOnce(t *testing.T) {
	b := packtext.New(200, "0123456789")
	b.Add(packtext.Item{File: &client.PackedFile{Path: "a.ts", Symbol: "POST", Purpose: "POST: Takes a push.", Text: "const POST — Takes a push."}})
	b.Add(packtext.Item{File: &client.PackedFile{Path: "b.ts", Symbol: "GET", Purpose: "POST: Takes a push.", Text: "const GET"}})
	if text, _ := b.Finish(); strings.Count(text, "Takes a push") != 1 {
		t.Errorf("got %q", text)
	}
}
