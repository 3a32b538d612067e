package setup

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
	"github.com/tome/tome/shared/text/lazy"
)

// An installedHook is one of Tome's, as a client's file has it.
type installedHook struct {
	event, matcher, program string
	file                    string
	group, index            int // its place among the event's
}

var pluginHook = lazy.Regexp(`(?m)^const hookCommand = (\[.*\])`)

// installed returns Tome's hooks in one of an agent's files, and none if that cannot be read.
func (r *run) installed(a agent, file string) (found []installedHook) {
	if a.hooks == pluginFile {
		var words []string
		text, _, _ := read(file)
		if m := pluginHook().FindStringSubmatch(text); m == nil || json.Unmarshal([]byte(m[1]), &words) != nil || len(words) == 0 {
			return nil
		}
		for _, s := range hook.Subscriptions(a.name) {
			found = append(found, installedHook{event: s.Event, matcher: s.Matcher, program: words[0], file: file})
		}
		return found
	}
	var settings struct {
		Hooks map[string][]handler `json:"hooks"`
	}
	_ = decodeFile(file, &settings)
	for event, groups := range settings.Hooks {
		for i, group := range groups {
			if group.Hooks == nil {
				group.Hooks = []handler{group}
			}
			for j, h := range group.Hooks {
				if r.isHook(h.Command) {
					found = append(found, installedHook{event, group.Matcher, hookProgram(h.Command), file, i, j})
				}
			}
		}
	}
	return found
}

// decodeFile fills in as much of v as a client's JSON or TOML file fits. It returns an
// error only if the file is there, and is not valid.
func decodeFile(file string, v any) error {
	text, _, _ := read(file) // one that cannot be read sets nothing
	if text = strings.TrimPrefix(text, bom); strings.TrimSpace(text) == "" || tooDeep(text) {
		return nil
	}
	if filepath.Ext(file) == ".toml" {
		return toml.Unmarshal([]byte(text), v)
	}
	plain, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return fmt.Errorf("%s is not valid JSON", file)
	}
	_ = json.Unmarshal(plain, v)
	return nil
}
