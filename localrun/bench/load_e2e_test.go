//go:build e2e

package main

import "testing"

func TestWritersAndHook(t *testing.T) {
	t.Setenv("TOME_LOCAL_MODEL", "off")
	wantRows(t, tiny(t, "writers,hook"),
		`remember from six clients of tome serve +\d+ a second +≥ 100 a second +(met|MISSED)`,
		`  through three envoys on the mock Tablestore .* row writes each`,
		`A prompt's hook, at 5 memories and notes: the first, short .* ≤ 80 ms CPU +(met|MISSED)`,
		`The same with the local model +skipped: .*`,
	)
}
