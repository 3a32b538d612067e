package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/text/lazy"
)

var (
	wordStart = lazy.Regexp(`\B[A-Z]`)
	notAlnum  = lazy.Regexp(`[^a-zA-Z0-9]`)
)

// switches are the settings by which Claude Code, Qwen Code and Gemini CLI leave hooks out.
type switches struct {
	DisableAllHooks bool `json:"disableAllHooks"`
	HooksConfig     struct {
		Enabled *bool `json:"enabled"`
	} `json:"hooksConfig"`
	Security struct {
		FolderTrust struct {
			Enabled *bool `json:"enabled"`
		} `json:"folderTrust"`
	} `json:"security"`
}

func isOff(setting *bool) bool { return setting != nil && !*setting }

// examineSettings returns what in a client's own settings keeps Tome's hooks or server from running.
func (r *run) examineSettings(a agent, hooks []installedHook) (findings []finding) {
	if a.name == "codex" {
		return r.examineCodex(a, hooks)
	} else if a.hooks != "settings.json" {
		return nil
	}
	var s switches
	_, shared := r.files(a, false)
	_, own := r.files(a, true)
	for _, file := range []string{own, shared, r.personalFile(a)} { // the last counts
		_ = decodeFile(file, &s)
	}
	if s.DisableAllHooks {
		findings = append(findings, finding{"disableAllHooks is set", "Take it out of " + a.title + "'s settings."})
	} else if isOff(s.HooksConfig.Enabled) {
		findings = append(findings, finding{"hooksConfig.enabled is false", "Take it out of " + a.title + "'s settings."})
	}
	// Gemini CLI asks for trust by default, and Qwen Code only if it is told to.
	if asks := s.Security.FolderTrust.Enabled; a.rootOnly && !isOff(asks) && (asks != nil || a.name == "gemini") && !r.trustsRoot(a) {
		findings = append(findings, finding{a.title + " does not trust this folder", "Start it here, and trust the folder when it asks."})
	}
	if a.name == "qwen" && slices.ContainsFunc(hooks, func(h installedHook) bool { return h.file == shared }) {
		var approvals map[string]map[string]struct{ Status string }
		_ = decodeFile(filepath.Join(r.userFolder(a), "mcpApprovals.json"), &approvals)
		if approvals[r.report.Root][serverName].Status != "approved" {
			findings = append(findings, finding{"the MCP server is not approved, so the agent cannot ask Tome", "Run 'qwen mcp approve tome' in the repository's root."})
		}
	}
	return findings
}

// trustsRoot reads trustedFolders.json, in which the rule of the nearest folder counts.
func (r *run) trustsRoot(a agent) (trusted bool) {
	var rules map[string]string
	_ = decodeFile(filepath.Join(r.userFolder(a), "trustedFolders.json"), &rules)
	nearest := -1
	for path, rule := range rules {
		folder := path
		if rule == "TRUST_PARENT" {
			folder = filepath.Dir(path)
		}
		if within(r.report.Root, folder) && len(path) > nearest {
			nearest, trusted = len(path), rule != "DO_NOT_TRUST"
		}
	}
	return trusted
}

func (r *run) examineCodex(a agent, hooks []installedHook) (findings []finding) {
	var config struct {
		Features struct{ Hooks *bool }
		Projects map[string]struct {
			Trust string `toml:"trust_level"`
		}
		Hooks struct {
			State map[string]struct {
				Hash    string `toml:"trusted_hash"`
				Enabled *bool
			}
		}
	}
	file, own := r.files(a, true)
	if err := decodeFile(file, &config); err != nil {
		return []finding{{file + " cannot be read: " + err.Error(), "Mend that file."}}
	}
	if isOff(config.Features.Hooks) {
		return []finding{{"features.hooks is false", "Take it out of " + file + "."}}
	}
	trusted := config.Projects[r.report.Root].Trust == "trusted" || config.Projects[r.mainRoot()].Trust == "trusted"
	if !trusted && slices.ContainsFunc(hooks, func(h installedHook) bool { return h.file != own }) {
		findings = append(findings, finding{"Codex does not trust this project", "Start it here, and trust the project when it asks."})
	}
	skipped := slices.DeleteFunc(slices.Clone(hooks), func(h installedHook) bool {
		event := strings.ToLower(wordStart().ReplaceAllString(h.event, "_$0"))
		state := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", h.file, event, h.group, h.index)]
		return state.Hash != "" && !isOff(state.Enabled)
	})
	if len(skipped) > 0 {
		detail := fmt.Sprintf("Codex skips %d of the %d, which are not trusted or are turned off", len(skipped), len(hooks))
		findings = append(findings, finding{detail, "Start Codex here, and trust them under /hooks."})
	}
	return findings
}

// examineStarts warns of a subfolder in which an agent has been started lately, or would be now.
func (r *run) examineStarts(a agent) []finding {
	if _, own := r.files(a, true); !a.rootOnly || len(r.installed(a, own)) > 0 {
		return nil
	}
	fix := "Start it in the repository's root, or run 'tome setup " + a.name + " --global'."
	below := func(dir string) (string, bool) {
		dir, _ = filepath.EvalSymlinks(dir)
		rel, _ := filepath.Rel(r.report.Root, dir)
		return rel, rel != "." && filepath.IsLocal(rel) && len(r.installed(a, filepath.Join(dir, "."+a.name, a.hooks))) == 0
	}
	for _, dir := range r.startedIn(a) {
		if rel, ok := below(dir); ok {
			return []finding{{a.title + " was started in the subfolder " + rel + " lately, where it loads no hooks and records nothing", fix}}
		}
	}
	if rel, ok := below(r.Dir); ok {
		return []finding{{a.title + " loads no hooks and records nothing if it is started in the subfolder " + rel, fix}}
	}
	return nil
}

// startedIn returns folders in which Gemini CLI or Qwen Code has had a conversation in the last week. Gemini CLI
// names the folder beside its chats, and Qwen Code in each of their lines.
func (r *run) startedIn(a agent) (dirs []string) {
	pattern := "tmp/*/chats/*"
	if a.name == "qwen" {
		pattern = "projects/" + notAlnum().ReplaceAllString(r.report.Root, "-") + "-*/chats/*.jsonl"
	}
	chats, _ := filepath.Glob(filepath.Join(r.userFolder(a), pattern))
	for _, chat := range chats {
		if info, err := os.Stat(chat); err != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()) > 7*lately {
			continue
		}
		var first struct {
			Dir string `json:"cwd"`
		}
		if first.Dir, _, _ = read(filepath.Join(chat, "../../.project_root")); first.Dir == "" {
			if file, err := os.Open(chat); err == nil {
				_ = json.NewDecoder(file).Decode(&first)
				_ = file.Close()
			}
		}
		dirs = append(dirs, strings.TrimSpace(first.Dir))
	}
	return dirs
}
