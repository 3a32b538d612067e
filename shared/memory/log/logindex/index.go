// Package logindex is the index of a log: the present form of its items, found by key, by words
// or by vector.
//
// An [Index] is a checkpoint under a tail of the items that the log has changed
// since. The checkpoint is a stack of [Tier] blobs, each read in place, in which
// an item hides any of the same key below it. An Index is immutable: [Index.With]
// returns another. What it holds and how it ranks do not depend on when
// checkpoints were made, except that [Index.Nearest] is approximate in a large tier.
//
// Damage gives an error that wraps the ErrCorrupt of package container.
package logindex

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"

	"github.com/tome/tome/shared/text/vector"
)

// An Item is a value with the words and the vector by which it is found.
type Item struct {
	Key  string          `json:"key"`
	Data json.RawMessage `json:"data,omitempty"` // none deletes the item

	Title    string        `json:"title,omitempty"`
	Text     string        `json:"text,omitempty"`
	Vector   vector.Vector `json:"vector,omitempty"`
	Embedder string        `json:"embedder,omitempty"`
}

// Removals returns the items that delete some keys.
func Removals(keys ...string) (items []Item) {
	for _, key := range keys {
		items = append(items, Item{Key: key})
	}
	return items
}

// An Index is the items as of one entry of a log. It is safe for concurrent use.
type Index struct {
	Seq int64 // of the last entry that it reflects

	base *stack
	tail *tail
}

// Empty returns the index of a log with no entries.
func Empty() *Index { return Of(nil) }

// Of returns the index that a checkpoint's tiers hold, the lowest first. It leaves
// out any from the first that does not start where the one below it ends.
func Of(tiers []*Tier) *Index {
	base := newStack(tiers)
	return &Index{Seq: base.seq, base: base, tail: newTail(map[string]*change{})}
}

// Tiers returns those of the index's checkpoint, the lowest first.
func (s *Index) Tiers() []*Tier { return slices.Clone(s.base.tiers) }

// With returns the index after the entries up to seq, which put these items.
func (s *Index) With(seq int64, items []Item) *Index {
	changed := maps.Clone(s.tail.changed)
	for _, item := range items {
		changed[item.Key] = &change{Item: item}
	}
	return &Index{Seq: seq, base: s.base, tail: newTail(changed)}
}

// Behind returns how many entries and items the checkpoint lacks, whichever is
// more.
func (s *Index) Behind() int { return max(len(s.tail.changed), int(s.Seq-s.base.seq)) }

// Get returns an item, which has no Data if there is none. Its bytes are shared.
func (s *Index) Get(key string) (Item, error) {
	if c, ok := s.tail.changed[key]; ok {
		return c.Item, nil
	}
	at, live, err := s.base.find(key)
	if err != nil || !live {
		return Item{}, err
	}
	return s.base.tiers[at.layer].item(at.doc, key)
}

// Value decodes the item that has a key, and reports whether there is one.
func Value[T any](s *Index, key string) (value T, ok bool, err error) {
	item, err := s.Get(key)
	if err != nil || item.Data == nil {
		return value, false, err
	}
	return value, true, json.Unmarshal(item.Data, &value)
}

// Values decodes the items under a prefix, in order of key.
func Values[T any](s *Index, prefix string) (values []T, _ error) {
	keys, err := s.Keys(prefix)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		value, _, err := Value[T](s, key)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// Keys returns the keys that start with prefix, in order.
func (s *Index) Keys(prefix string) ([]string, error) {
	var keys []string
	for key, err := range s.Backward(prefix) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	slices.Reverse(keys)
	return keys, nil
}

// Backward yields the keys that start with prefix, from the last, and reads no
// more than it yields. It stops after an error.
func (s *Index) Backward(prefix string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for e, err := range backward(s.layers(), prefix) {
			if (e.live || err != nil) && !yield(e.key, err) {
				return
			}
		}
	}
}

// Count returns the number of items under a prefix.
func (s *Index) Count(prefix string) (int, error) {
	sc, err := s.scope(prefix)
	if err != nil {
		return 0, err
	}
	return sc.items, nil
}

// Lacking yields the keys under a prefix whose items have not been given to an embedder, from
// the last. It reads no item, and stops after an error.
func (s *Index) Lacking(prefix, embedder string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		layers := s.layers()
		for e, err := range backward(layers, prefix) {
			if (err != nil || e.live && !layers[e.layer].vectors().Has(embedder, e.doc, e.doc+1)) && !yield(e.key, err) {
				return
			}
		}
	}
}

// layers returns the tiers and then the tail.
func (s *Index) layers() []layer {
	layers := make([]layer, 0, len(s.base.tiers)+1)
	for _, t := range s.base.tiers {
		layers = append(layers, t)
	}
	return append(layers, s.tail)
}
