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
// # Reading
//
// [Service.RecallFile], [Service.RecallProject], [Service.Search] and
// [Service.Route] read one head and then only blobs, which are cached. Memory
// never repairs itself: it reports [ErrNotIndexed], [ErrExpired] or [ErrDamaged],
// and the caller asks for the work.
package memory
