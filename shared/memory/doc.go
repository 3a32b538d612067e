// Package memory holds what Tome knows, and the rules by which it is read.
// Every function and command shares it.
//
// # Projects
//
// A [Project] is one body of memory, with a partition of rows and a folder of
// blobs to itself. Its credentials are stored encrypted.
//
// # Snapshots
//
// The memory of a tree is an immutable [Snapshot]: a manifest that says which
// card each path has, index segments that hold the cards, and a summary of the
// project. A [Head] is the row that points at the latest snapshot of a branch or
// a worktree. [Service.Publish] moves it only if its generation is the one that
// the writer started from, so a reader sees the old commit or the new, never a
// mix.
//
// # Decisions and tasks
//
// What people say and do is a log, whose sum is a checkpoint and a short tail.
// [Service.Record] judges an event and writes the memory with all that it
// supersedes as one entry. A memory is active until it is superseded or retired,
// and [Service.Change] undoes either. Its status is never stored: a [View] works
// it out for one reader, branch and time, and every read goes through one. Tasks,
// people and the list of documents are items of the same log.
//
// # Reading
//
// [Service.RecallFile], [Service.RecallProject], [Service.Search], [Service.Route]
// and [Service.Compile] read one head and the log's tail, and then only blobs,
// which are cached. Memory never repairs a snapshot: it reports [ErrNotIndexed],
// [ErrExpired] or [ErrDamaged], and the caller asks for the work.
package memory
