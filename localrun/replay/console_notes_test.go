//go:build e2e

package replay

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/tome/tome/shared/client"
)

// note tells a note, and settles any conflict that the judge finds by chance.
func (s stand) note(t *testing.T, text string) client.Memory {
	m := *ok(t, s.envoy.Remember, client.RememberRequest{Scope: s.main, Text: text, Type: client.Note}).FinalResult.Memory
	for _, id := range m.ConflictsWith {
		if s.memory(t, id).Type != client.Note {
			ok(t, s.envoy.ChangeMemory, client.ChangeMemoryRequest{Scope: s.main, ID: id, Action: client.Confirm})
		}
	}
	return m
}

func (s stand) memory(t *testing.T, id string) client.Memory {
	return ok(t, s.envoy.ShowMemory, client.MemoryRequest{Scope: s.main, ID: id})
}

func (s stand) settleNotes(t *testing.T, b *tab) {
	left, dismissed, kept := s.note(t, "Leave the sitemap alone"), s.note(t, "Load 5 thumbnails at a time"), s.note(t, "Write headlines in sentence case")
	b.visit("#/notes")
	b.photograph("notes")
	dates := evaluate[[]string](b, `[...document.querySelectorAll('.timeline li:first-child time')].map(time => time.dateTime)`)
	if want := []string{kept.SaidAt.Format(time.RFC3339Nano), kept.ExpiresAt.Format(time.RFC3339Nano)}; !slices.Equal(dates, want) {
		t.Errorf("got the dates %q, want %q", dates, want)
	}
	b.doubleClick("Keep", kept.Text, "Keep")
	b.doubleClick("Dismiss", dismissed.Text, "Dismiss")
	if m := s.memory(t, kept.ID); m.Type == client.Note || m.Confirmations != 1 {
		t.Errorf("got %+v, want it standing, and confirmed once", m)
	}
	if m := s.memory(t, dismissed.ID); m.Type != client.Note || m.Status != client.Retired {
		t.Errorf("got %+v, want a retired note", m)
	}
	if m := s.memory(t, left.ID); m.Type != client.Note || m.Status != client.Active {
		t.Errorf("got %+v, want it untouched", m)
	}
	b.visit("#/decisions")
	if b.sees("main", kept.Text); strings.Contains(b.text("main"), left.Text) {
		t.Error("a note is among the decisions")
	}
	b.do(chromedp.EmulateViewport(390, 800))
	b.visit("#/notes")
	b.photograph("notes-phone")
	if faults := overflow(b); faults != nil {
		t.Error(faults)
	}
}

func (s stand) reviewNote(t *testing.T, b *tab) {
	old := ok(t, s.envoy.Remember, client.RememberRequest{Scope: s.main, Text: "Invoices carry the year in their number", Type: client.Decision}).FinalResult.Memory
	note := s.note(t, "Try a plain running sequence on till slips")
	// Restoring what was replaced makes a conflict, whatever the judge thinks.
	ok(t, s.envoy.ChangeMemory, client.ChangeMemoryRequest{Scope: s.main, ID: old.ID, Action: client.Confirm, Over: note.ID})
	ok(t, s.envoy.ChangeMemory, client.ChangeMemoryRequest{Scope: s.main, ID: note.ID, Action: client.Restore})
	b.visit("#/review")
	b.photograph("review-note")
	b.press("Keep this one", note.Text)
	b.until(`!document.querySelector('main').innerText.includes(%s)`, note.Text)
	if m := s.memory(t, note.ID); m.Type == client.Note || !slices.Equal(m.Supersedes, []string{old.ID}) {
		t.Errorf("got %+v, want it standing in place of %s", m, old.ID)
	}
}
