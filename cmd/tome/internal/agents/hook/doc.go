// Package hook is what runs when an agent's hook or a git hook fires.
//
// [Runner.Agent] takes a client's payload through five steps, each in the file of
// its name:
//
//  1. read turns the payload into an event that is the same for every client.
//  2. locate finds the repository, its branch and its uncommitted files.
//  3. enqueue adds the prompt, reply, test result or task to the conversation's queue.
//  4. answer fetches any context that the agent is waiting for: the opening, a pack, a
//     question, or what is known of a file.
//  5. deliver sends the queue to memory, from a background process.
//
// The event is on disk before memory is asked anything, so a slow or absent memory
// loses nothing. No error reaches the agent: errors go to the queue's log.
//
// [Runner.Git] only starts a background job. clients.go lists each client's events,
// and [ReadTestRun] recognises a run of tests in a shell command and its output.
// Package queue is the folder on disk, worktree finds which files a turn changed,
// and excerpt redacts and shortens text.
package hook
