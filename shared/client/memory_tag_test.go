package client_test

import (
	"testing"

	"github.com/tome/tome/shared/client"
)

func TestTag(t *testing.T) {
	got := client.Memory{
		ID: "m7", Author: "ada", SourceRef: "0b9f6c1e-52aa-4c0e:41", Text: "Keep Do in retry.go small.", ConflictsWith: []string{"m2"},
		Anchors: []client.Anchor{{Path: "net/backoff.go", Symbol: "Do"}}, Reviews: []client.Review{{Reason: "Do changed", Commit: "0123456789"}},
	}.Tag()
	if want := "m7 ada 0b9f6c1e-52aa-4c0e:41; CONFLICTS with m2, newer first; see net/backoff.go#Do; NEEDS REVIEW: Do changed in 0123456"; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
