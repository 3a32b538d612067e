//go:build e2e

package main

import "testing"

func TestColdStarts(t *testing.T) {
	var rows []string
	for _, call := range firstCalls() {
		rows = append(rows, `Cold start of `+call.function+` .* CPU`)
	}
	wantRows(t, tiny(t, "functions"), rows...)
}
