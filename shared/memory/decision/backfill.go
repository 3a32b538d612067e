package decision

import (
	"encoding/json"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/decisionfile"
	"github.com/tome/tome/shared/text/lists"
)

// StatedVectorKeys is followed by the digest of a text that a file of the repository
// states. The text itself is never logged.
const StatedVectorKeys = "statedvector/"

func statedVectorKey(text string) string { return StatedVectorKeys + record.IDOf(text) }

// memoryText is the [log.ItemReader] for any item that a memory is found by.
func memoryText(idx *logindex.Index, key string) (logindex.Item, memory.EmbedInput, error) {
	item, err := idx.Get(key)
	if err != nil || item.Text == "" {
		return item, memory.EmbedInput{}, err
	}
	m, err := Load(idx, IDIn(key))
	if err != nil || m == nil {
		return item, memory.EmbedInput{}, err
	}
	return item, memory.EmbedInput{Text: m.Text}, nil
}

// Backlog returns the memories that lack an embedder's vector. It includes superseded
// ones, since a search finds their successors through them.
func Backlog(idx *logindex.Index, by memory.Embedder) (log.Backlog, error) {
	var keys []string
	for _, prefix := range []string{Keys, noteKeys} {
		for key, err := range idx.Lacking(prefix, by.Name) {
			var in memory.EmbedInput
			if err == nil {
				_, in, err = memoryText(idx, key)
			}
			if err != nil {
				return log.Backlog{}, err
			} else if in.Text != "" {
				keys = append(keys, key)
			}
		}
	}
	return log.ItemBacklog(by, keys, memoryText), nil
}

// StatedBacklog is [Backlog] for the memories that the repository's files state or share.
func (v *View) StatedBacklog(by memory.Embedder) (log.Backlog, error) {
	records, err := v.Records()
	if err != nil {
		return log.Backlog{}, err
	}
	stated := lists.Map(records, func(r decisionfile.Record) string { return r.Text })
	for _, e := range v.team.newest {
		stated = append(stated, e.File.Text)
	}
	var keys []string
	texts := map[string]string{}
	for _, text := range stated {
		key := statedVectorKey(text)
		item, err := v.Logged.Get(key)
		if err != nil {
			return log.Backlog{}, err
		}
		if item.Embedder != by.Name && text != "" && texts[key] == "" {
			keys, texts[key] = append(keys, key), text
		}
	}
	return log.ItemBacklog(by, keys, func(idx *logindex.Index, key string) (logindex.Item, memory.EmbedInput, error) {
		item, err := idx.Get(key)
		item.Key, item.Data = key, json.RawMessage("true")
		return item, memory.EmbedInput{Text: texts[key]}, err
	}), nil
}
