package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
)

// forwarded names the settings that Codex is to pass on, since it starts a server
// with next to no environment. Their values stay out of the file.
const forwarded = "TOME_HOME TOME_URL TOME_TOKEN TOME_PROJECT XDG_CONFIG_HOME XDG_DATA_HOME QWEN_API_KEY QWEN_BASE_URL " +
	"QWEN_CHAT_MODEL QWEN_JUDGE_MODEL QWEN_EMBEDDING_MODEL QWEN_EMBEDDING_DIMENSIONS QWEN_RERANK_MODEL QWEN_RERANK_URL QWEN_EMBEDDING_URL QWEN_EXAM"

// tomlServer adds, updates or removes [mcp_servers.tome] in Codex's config.toml.
func (r *run) tomlServer(text string, want command) (string, error) {
	got, present, err := readTOMLServer(text)
	switch {
	case err != nil:
		return "", err
	case present && !r.isServer(got):
		return "", errForeign
	case r.Remove && !present, !r.Remove && got.String() == want.String():
		return text, nil
	}
	program, args := "command = "+string(hujson.String(want.Program)), "args = "+stringList(want.Args)
	if !present {
		nl := lineEnd(text)
		table := strings.Join([]string{"[mcp_servers." + serverName + "]", program, args, "env_vars = " + stringList(strings.Fields(forwarded))}, nl)
		switch {
		case text == "":
			text = table + nl
		case strings.HasSuffix(text, "\n"):
			text += nl + table + nl
		default:
			text += nl + table
		}
	}
	for _, s := range slices.Backward(serverStatements(text)) {
		switch {
		case r.Remove:
			text = cutStatement(text, s)
		case s.key == "command":
			text = text[:s.start] + program + text[s.end:]
		case s.key == "args":
			text = text[:s.start] + args + text[s.end:]
		}
	}
	if got, present, err = readTOMLServer(text); err != nil || present == r.Remove || present && got.String() != want.String() {
		return "", errors.New("mcp_servers is written inline or with dotted keys: give each server a [mcp_servers.NAME] table")
	}
	return text, nil
}

func readTOMLServer(text string) (server command, present bool, err error) {
	var config struct {
		Servers map[string]command `toml:"mcp_servers"`
	}
	err = toml.Unmarshal([]byte(text), &config)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := fault.Position()
		err = fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	if err != nil {
		return command{}, false, fmt.Errorf("not valid TOML: %w", err)
	}
	server, present = config.Servers[serverName]
	return server, present, nil
}

// stringList writes strings as JSON does, which TOML and JavaScript read alike.
func stringList(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = string(hujson.String(word))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// A statement is a table's header, or a key with its value.
type statement struct {
	start, end int
	header     bool
	key        string // if it is a key of the server's own table
}

// serverStatements returns those of the server's table and the tables below it.
func serverStatements(text string) (found []statement) {
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		expression := parser.Expression()
		var keys []string
		raw := expression.Raw
		for it := expression.Key(); it.Next(); {
			if keys = append(keys, string(it.Node().Data)); expression.Kind != unstable.KeyValue {
				raw = it.Node().Raw
			}
		}
		s := statement{start: int(raw.Offset), end: int(raw.Offset + raw.Length), header: expression.Kind != unstable.KeyValue}
		if s.header {
			table = keys
		} else if len(table) == 2 && len(keys) == 1 {
			s.key = keys[0]
		}
		if len(table) >= 2 && table[0] == "mcp_servers" && table[1] == serverName {
			found = append(found, s)
		}
	}
	return found
}

// cutStatement removes a statement's lines, and a blank one before a header.
func cutStatement(text string, s statement) string {
	before := text[:strings.LastIndexByte(text[:s.start], '\n')+1]
	_, after, ended := strings.Cut(text[s.end:], "\n")
	shorter := strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	if !ended || s.header && (shorter == "" || strings.HasSuffix(shorter, "\n")) {
		before = shorter
	}
	return before + after
}
