package run

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/text/redact"
)

const (
	defaultSteps = 50
	maxSteps     = 500
	maxPatterns  = 200
	maxDepth     = 64

	maxNameBytes     = 200
	maxReasonBytes   = 2 << 10
	maxTextBytes     = 8 << 10
	maxContractBytes = 16 << 10
	maxArgsBytes     = 64 << 10
	maxResultBytes   = 128 << 10
	maxContextBytes  = 128 << 10
	// maxTraceBytes stops new steps. The result of one that has begun is never
	// refused for it.
	maxTraceBytes = 1 << 20

	toolMarks   = "_-.:"
	workerMarks = toolMarks + "@/"
)

// isName reports whether s is a short run of letters, digits and marks, which
// can be stored as it is.
func isName(s, marks string) bool {
	return s != "" && len(s) <= maxNameBytes && redact.String(s) == s && !strings.ContainsFunc(s, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(marks, c)
	})
}

func checkWorker(worker string) error {
	if !isName(worker, workerMarks) {
		return memory.Invalid("name the worker, in up to %d letters, digits and %q", maxNameBytes, workerMarks)
	}
	return nil
}

func checkPattern(pattern string) error {
	if !isName(pattern, toolMarks+"*") {
		return memory.Invalid("%.40q is neither a tool's name nor a pattern such as get_*", redact.String(pattern))
	}
	return nil
}

// checkSize measures v as it would be stored.
func checkSize(what string, v any, limit int) error {
	data, err := json.Marshal(v)
	switch {
	case err != nil:
		return memory.Invalid("%s is not valid JSON: %v", what, errors.Unwrap(err))
	case len(data) > limit:
		return client.Errorf(client.CodeTooLarge, "%s is %d bytes of JSON, and the limit is %d", what, len(data), limit)
	}
	return nil
}

// checkStart refuses a faulty request, and gives a sound one its defaults.
func checkStart(req *client.StartRunRequest) error {
	c := &req.Contract
	req.Name, c.MaxSteps = cmp.Or(req.Name, req.Key), cmp.Or(c.MaxSteps, defaultSteps)
	c.AllowedTools = slices.Compact(slices.Sorted(slices.Values(c.AllowedTools)))
	switch {
	case strings.TrimSpace(req.Key) == "" || len(req.Key) > maxNameBytes:
		return memory.Invalid("a run needs an idempotency_key of up to %d bytes", maxNameBytes)
	case strings.TrimSpace(req.Name) == "" || len(req.Name) > maxNameBytes || strings.ContainsFunc(req.Name, unicode.IsControl):
		return memory.Invalid("a run's name is one line of up to %d bytes", maxNameBytes)
	case strings.TrimSpace(c.Goal) == "":
		return memory.Invalid("the contract needs a goal")
	case len(c.AllowedTools) > maxPatterns:
		return memory.Invalid("a contract has at most %d allowed_tools; use patterns such as get_*", maxPatterns)
	case c.MaxSteps < 0 || c.MaxSteps > maxSteps:
		return memory.Invalid("max_steps is from 1 to %d, not %d", maxSteps, c.MaxSteps)
	}
	for _, pattern := range c.AllowedTools {
		if err := checkPattern(pattern); err != nil {
			return err
		}
	}
	err := cmp.Or(checkSize("goal", c.Goal, maxTextBytes), checkSize("contract", c, maxContractBytes), checkSize("context", req.Context, maxContextBytes))
	if err != nil {
		return err
	}
	return checkChecks(*c)
}
