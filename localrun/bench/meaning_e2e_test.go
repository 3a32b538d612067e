//go:build e2e

package main

import (
	"testing"

	"github.com/tome/tome/shared/platform/model/local"
	"github.com/tome/tome/shared/platform/model/local/localtest"
)

func TestMeaning(t *testing.T) {
	t.Setenv(local.EnvModel, "off")
	wantRows(t, tiny(t, "meaning,encoder"), `Search by meaning +skipped: there is no local model.*`, `The local encoder +skipped: .*`)

	t.Setenv(local.EnvModel, localtest.Dir(t))
	wantRows(t, tiny(t, "meaning"),
		`Search by meaning among 100 memories .*× at 1 +≤ 3× +(met|MISSED)`,
		`Search by meaning among 200 vectors of one table .*× at 2 +≤ 3× +(met|MISSED)`,
		`  recall@10 +1.000 +≥ 0.95 +met`,
	)
}
