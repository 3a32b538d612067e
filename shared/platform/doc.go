// Package platform groups what Tome runs on. Most of its packages are a small interface, with
// a folder beneath for each driver and one for the tests that every driver passes.
//
//   - store keeps rows, and record puts typed values with lifetimes in them.
//   - blob keeps write-once files, and cache those that are open. wholefile replaces a file on disk safely.
//   - job is a queue of work with leases, and retry the loop in which drivers repeat a call.
//   - source reads repositories. origin parses their addresses, and birth tells a folder
//     from a copy of it.
//   - model calls hosted models and runs the local one.
//   - helpdesk reads and answers tickets, and pays refunds.
//   - access has tokens and their scopes, seal encrypts credentials, and aliyun holds the
//     cloud's.
package platform
