package answer

import (
	"slices"
	"testing"

	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

func TestALaterHeadingIsNoTitle(t *testing.T) {
	var passages []search.HelpPassage
	for i, heading := range []string{"", "Fix it", "Tell us"} {
		passages = append(passages, search.HelpPassage{Source: client.Source{Path: "a/typos.md", Heading: heading}, Text: "Words.", Title: "Fix it", Number: i + 1})
	}
	want := []string{"typos", "typos > Fix it", "typos > Tell us"}
	if got := lists.Map(Sections(passages), func(s Section) string { return s.Topic }); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
