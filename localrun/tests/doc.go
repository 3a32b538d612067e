// Package tests groups the tests of a whole installation, and the helpers that test
// packages share. It has no code itself.
//
// crash checks that nothing acknowledged is lost, moving that old data and archives
// still open, and soak that many clients can work at once.
//
// agents, hosts and llama run real coding agents, Gitea and llama.cpp, which programs installs and isolates.
//
// fixture is an installation in memory, testkit has Must and Check, and residue
// searches an installation for a word that should be gone.
package tests
