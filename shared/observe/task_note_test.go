package observe_test

import (
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
)

func TestANoteReachesWhoeverTakesItsTaskOver(t *testing.T) {
	for name, said := range map[string][]string{
		"in one prompt":    {"Can you fix the failing avatar upload? For now, don't add any library."},
		"in the next turn": {"Can you fix the failing avatar upload?", "For now, don't add any library."},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for _, text := range said {
				w.send(w.next("s", client.User, text))
			}
			same, other := w.compile("Finish the avatar upload").Text, w.compile("Translate the pricing page").Text
			if !strings.Contains(same, "add any library") || strings.Contains(other, "add any library") {
				t.Errorf("got %q, and for another task %q", same, other)
			}
		})
	}
}

func TestANoteThatNamesItsTaskTakesNoOther(t *testing.T) {
	w := newWorld(t)
	w.send(w.next("s", client.User, "Can you translate the pricing page?"))
	w.send(w.next("s", client.User, "Don't add a library for this upload fix"))
	if got := w.compile("Translate the pricing page").Text; len(w.held()) != 1 || strings.Contains(got, "library") {
		t.Errorf("got %q, of %q", got, w.held())
	}
}
