// Package decision keeps decisions, preferences, lessons and notes, and the rules by which
// they hold.
//
// [Service.Record] writes a memory with all that it supersedes as one entry of the log. A
// memory is active until it is superseded, retired or expired, and [Service.Change] undoes
// each. Its status is never stored: a [View] works it out for one reader, branch and time,
// and every read goes through one.
//
// A memory "holds" while it is active. It is "standing" unless it is a note, which is its
// author's own and expires. It was "told" if it came through Remember, "overheard" if the
// judge took it from a prompt, and "stated" if a file of the repository has it.
//
// A memory is "shared" if a file of .tome/memory has it. share.go makes those files, and
// team.go and its neighbours lay what they say over the log.
//
// Beneath it, observe turns a session's events into memories, judge weighs each sentence,
// reach says where a branch's decision holds, and merge finds the branches that have merged.
package decision

import (
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/log"
)

// A Service keeps the memories. It is safe for concurrent use.
type Service struct {
	*memory.Core
	Logs *log.Service
	Code *code.Service

	admitted, judging queues
}
