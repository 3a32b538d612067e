// Package hook is what runs when an agent's hook or a git hook fires.
package hook
