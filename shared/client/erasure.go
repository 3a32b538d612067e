package client

// The marks that stand in a copy for the words of a memory.
const (
	Forgotten = "[forgotten]" // they have been erased
	Withheld  = "[withheld]"  // they are another person's own
)

// An EventRef names one of the caller's events.
type EventRef struct {
	SessionID string `json:"session_id"`
	EventID   string `json:"event_id"`
}
