package buildfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// maxBrackets bounds nesting, since the JSON and TOML parsers recurse.
const maxBrackets = 5000

// maxParts limits the total count of opening brackets and "=". The depth check alone is not enough: a
// closing bracket in a comment can hide nesting, and the TOML parser compares each key with every earlier
// one.
const maxParts = 30_000

func checkNesting(data []byte) error {
	depth := 0
	for _, c := range data {
		switch c {
		case '[', '{':
			if depth++; depth > maxBrackets {
				return fmt.Errorf("nested more than %d deep", maxBrackets)
			}
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("=")) > maxParts {
		return fmt.Errorf("more than %d keys, tables and lists", maxParts)
	}
	return nil
}

// decodeJSON allows comments and trailing commas. A field of an unexpected type is left empty, and the
// other fields are still read.
func decodeJSON(data []byte, v any) error {
	if err := checkNesting(data); err != nil {
		return err
	}
	data, err := hujson.Standardize(append(bytes.Clone(data), '\n'))
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, v)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil
	}
	return err
}

func readPackageJSON(data []byte) (Facts, error) {
	var p struct {
		Name, Description, PackageManager       string
		Source, Module, Main, Types             string
		Scripts, Dependencies, PeerDependencies map[string]string
		Bin, Exports, Imports, Workspaces       any // a string, a list or an object
		ESLintConfig, Prettier, Jest            json.RawMessage
	}
	if err := decodeJSON(data, &p); err != nil {
		return Facts{}, err
	}
	facts := Facts{Name: p.Name, Description: p.Description}
	if table, ok := p.Workspaces.(map[string]any); ok { // Yarn's longer form
		p.Workspaces = table["packages"]
	}
	facts.Members = targets(p.Workspaces)
	facts.Manager, _, _ = strings.Cut(p.PackageManager, "@")
	facts.Requires = sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(p.Dependencies)), maps.Keys(p.PeerDependencies)))
	for tool, settings := range map[string]json.RawMessage{"eslint": p.ESLintConfig, "prettier": p.Prettier, "jest": p.Jest} {
		if settings != nil {
			facts.Tools = sortedSet(append(facts.Tools, tool))
		}
	}

	if strings.Contains(p.Scripts["test"], "no test specified") { // what "npm init" writes
		delete(p.Scripts, "test")
	}
	facts.Commands = append([]Command{{Action: Setup, Run: "npm install"}}, taskCommands("npm run", slices.Collect(maps.Keys(p.Scripts)))...)
	for i, c := range facts.Commands {
		facts.Commands[i].Action = cmp.Or(lineAction(strings.Fields(c.Run)), c.Action)
		if c.Run == "npm run test" || c.Run == "npm run start" {
			facts.Commands[i].Run = strings.Replace(c.Run, " run", "", 1)
		}
	}

	switch bin := p.Bin.(type) {
	case string:
		facts.Entries = []Entry{{Program: path.Base(p.Name), Target: bin}}
	case map[string]any:
		facts.Entries = programs(bin)
	}
	facts.Aliases = append(aliases(p.Exports, "."), aliases(p.Imports, "#")...)
	var library []string
	if len(facts.Aliases) == 0 {
		library = targets(p.Exports)
	} else if facts.Aliases[0].Pattern == "." {
		library = facts.Aliases[0].Targets
	}
	for _, target := range slices.Concat([]string{p.Source}, library, []string{p.Module, p.Main, p.Types}) {
		if entry := (Entry{Target: path.Clean(target)}); target != "" && !slices.Contains(facts.Entries, entry) {
			facts.Entries = append(facts.Entries, entry)
		}
	}
	return facts, nil
}

// programs reads a table of programs' names and their targets, in order of name.
func programs(table map[string]any) (entries []Entry) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if target, ok := table[name].(string); ok {
			entries = append(entries, Entry{Program: name, Target: target})
		}
	}
	return entries
}

// aliases reads the keys of "exports" or "imports" that start with prefix.
func aliases(v any, prefix string) []Alias {
	var all []Alias
	object, _ := v.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if to := targets(object[key]); strings.HasPrefix(key, prefix) && len(to) > 0 {
			all = append(all, Alias{Pattern: key, Targets: to})
		}
	}
	return all
}

// targets flattens a string, a list, or an object of conditions.
func targets(v any) []string {
	var all []string
	switch v := v.(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			all = append(all, targets(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			all = append(all, targets(v[key])...)
		}
	}
	return slices.Compact(all)
}

func readTSConfig(data []byte) (Facts, error) {
	var config struct {
		Extends         any
		CompilerOptions struct {
			BaseURL string
			Paths   map[string]any
		}
	}
	if err := decodeJSON(data, &config); err != nil {
		return Facts{}, err
	}
	facts := Facts{Extends: targets(config.Extends), Aliases: aliases(config.CompilerOptions.Paths, "")}
	if base := config.CompilerOptions.BaseURL; base != "" {
		facts.Roots = []string{path.Clean(base)}
	}
	return facts, nil
}

// sortedSet returns the distinct items in order, or nil if there are none.
func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
