package hook

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
)

func TestTheOpeningKeepsLinkedMemoriesTogether(t *testing.T) {
	memory := func(id string, kind client.MemoryType, bytes int, conflicts ...string) client.Memory {
		return client.Memory{ID: id, Type: kind, Text: strings.Repeat("x", bytes), SourceRef: "s:e", ConflictsWith: conflicts}
	}
	const decision, preference, note = client.Decision, client.Preference, client.Note
	amendment := memory("m3", decision, 1900)
	amendment.Amends = []string{"m1"}
	for _, tt := range []struct {
		name   string
		listed []client.Memory
		want   string
	}{
		{"the order given, but files last", []client.Memory{memory("r1", decision, 9), memory("m1", decision, 9), memory("m5", decision, 9)}, "Decisions m1 m5 r1"},
		{"a note ahead of what it may reverse", []client.Memory{memory("m2", note, 9, "m1"), memory("m1", preference, 9, "m2")}, "Preferences m2 m1"},
		{"a file's rule behind its rival", []client.Memory{memory("m2", note, 9, "r1"), memory("r1", decision, 9, "m2"), memory("m1", decision, 9)}, "Decisions m2 r1 m1"},
		{"rivals of two types", []client.Memory{memory("m2", preference, 9, "m1"), memory("m1", decision, 9, "m2")}, "Decisions m2 m1"},
		{
			"room for the older alone",
			[]client.Memory{memory("m9", decision, 4500), memory("m3", note, 1900, "m1"), memory("m1", decision, 9, "m3"), memory("m2", decision, 9)},
			"Decisions m9 m2 more",
		},
		{"no room for an amendment", []client.Memory{memory("m9", decision, 4500), amendment, memory("m1", decision, 9)}, "Decisions m9 more"},
	} {
		text, err := opening(t.Context(), &world{t: t}, tt.listed)
		var got []string
		for _, match := range regexp.MustCompile(`## (Decisions|Preferences)|\[([mr]\d) |There are (more)`).FindAllStringSubmatch(text, -1) {
			got = append(got, match[1]+match[2]+match[3])
		}
		if got := strings.Join(got, " "); err != nil || got != tt.want {
			t.Errorf("%s: got %q (%v), want %q", tt.name, got, err, tt.want)
		}
	}
}
