// Package judge decides, with no model, whether something that was said is worth
// remembering and what it does to the memories that exist.
package judge

import (
	"time"

	"github.com/tome/tome/shared/client"
)

// A Turn is one event of a session.
type Turn struct {
	Actor client.Actor
	Kind  client.EventKind
	Text  string
}

// A Memory is a candidate: one that the turn may bear on.
type Memory struct {
	ID        string
	Type      client.MemoryType
	Subject   string
	Text      string
	Keywords  string // as its own verdict gave them
	Component string

	// Active is false for one that has been superseded or retired. Such a
	// memory is never a target, but "go back to what we had" may mean it.
	Active bool
	// Note and Personal are as in a [Verdict].
	Note, Personal bool
	// Replaced are the memories that it superseded.
	Replaced []string
	// TurnsAgo is how far back in this session it was made, from 1, or 0 if it
	// was made elsewhere.
	TurnsAgo int
}

// A Case is all that the judge sees.
type Case struct {
	Turn
	Component string
	Earlier   []Turn // the session's last few turns, the oldest first

	// Told says that a person asked for the text to be remembered, so the
	// relation is never Nothing. Type, if set, is then the type that they gave.
	Told bool
	Type client.MemoryType

	// Candidates are the nearest memories and the most recent, the newest first.
	Candidates []Memory
}

// Relation says what a turn is to the memories that exist.
type Relation string

// The relations.
const (
	Nothing    Relation = "nothing" // it is no memory
	New        Relation = "new"
	Duplicate  Relation = "duplicate"  // of the one target
	Amends     Relation = "amends"     // the targets still hold in part
	Supersedes Relation = "supersedes" // the targets no longer hold
	Unsure     Relation = "unsure"     // it may contradict the targets
)

// A Verdict is the judge's answer.
type Verdict struct {
	Relation Relation
	Reason   string
	Targets  []string // ids of active candidates
	Rivals   []string // those that it may contradict, besides its targets

	// The rest describes the memory to write.
	Type    client.MemoryType
	Subject string // a few words
	Text    string // it stands alone, and does not repeat a value that it replaces
	// Keywords are more words to find it by, from the talk around it.
	Keywords string
	// Personal says that it is how one person likes to work.
	Personal bool
	// Note says that it may be for one task only. Type and Personal are then what it
	// would be if it came to stand, and MayLast says that it may well.
	Note, MayLast bool
	// Until is the time at which it says that it ends, if it names one.
	Until time.Time
}
