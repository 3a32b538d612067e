package people

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/record"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/redact"
)

// Record stores turns, less their secrets. One whose user, conversation and id are
// held already is passed over. If any turn is invalid, none is stored.
func (d *Directory) Record(ctx context.Context, at memory.Place, turns []client.Turn) (client.AddedTurns, error) {
	clean, now, seen := make([]client.Turn, len(turns)), d.app.Memory.Now(), map[string]int{}
	for i, t := range turns {
		if err := checkTurn(&t); err != nil {
			return client.AddedTurns{}, client.Errorf(client.CodeOf(err), "turn %d: %v", i+1, err)
		}
		t.Text = redact.String(strings.ToValidUTF8(t.Text, "\uFFFD"))
		if t.ID == "" { // the same words may be said twice
			digest := record.IDOf(t.UserID, t.ConversationID, t.Speaker, t.Text, t.At.UTC().Format(time.RFC3339Nano))
			seen[digest]++
			t.ID = record.IDOf(digest, strconv.Itoa(seen[digest]))[:16]
		}
		if t.At.IsZero() {
			t.At = now
		}
		clean[i] = t
	}
	added, err := d.app.Memory.AddTurns(ctx, at, clean)
	return client.AddedTurns{Added: added, Repeated: len(turns) - added}, err
}

func checkTurn(t *client.Turn) error {
	switch year := t.At.UTC().Year(); {
	case strings.TrimSpace(t.Text) == "":
		return invalid("text is missing")
	case len(t.Text) > client.MaxTurnBytes:
		return client.Errorf(client.CodeTooLarge, "text has %d bytes; the limit is %d", len(t.Text), client.MaxTurnBytes)
	case year < 1 || year > 9999:
		return invalid("at is in the year %d", year)
	}
	return cmp.Or(userID(&t.UserID), label("id", &t.ID), label("conversation_id", &t.ConversationID), field("speaker", &t.Speaker))
}
