package task

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
)

// closedWithin is how many entries after its first a task is looked for. A later form,
// as an erasure may leave, goes when the sweep's round of the log comes to it.
const closedWithin = 256

// Prefixes returns those of the keys of tasks and their indexes.
func Prefixes() []string { return []string{Keys, idKeys, nameKeys, endKeys} }

// DropExpired removes from the log and its checkpoints some hundreds of the
// tasks that expired before today. It reads only the part of the log in which they were
// written. A task's place in the index of expiry goes last, so that the next call finishes what a crash left.
func (s *Service) DropExpired(ctx context.Context, p project.Project) error {
	const most = 500
	var ends []string
	err := s.Logs.Write(ctx, p, func(idx *logindex.Index) (items []logindex.Item, err error) {
		if ends, err = idx.Keys(endKeys); err != nil {
			return nil, err
		}
		due, _ := slices.BinarySearch(ends, endKeys+s.Now().Format(time.DateOnly))
		ends = ends[:min(due, most)]
		for _, end := range ends {
			removals, err := removalOf(idx, end)
			if err != nil {
				return nil, err
			}
			items = append(items, removals...)
		}
		return items, nil
	})
	if err != nil || len(ends) == 0 {
		return err
	}
	first, last := int64(math.MaxInt64), int64(0)
	for _, end := range ends {
		seq, _ := strconv.ParseInt(end[strings.LastIndexByte(end, '/')+1:], 10, 64) // failing that, from the start
		first, last = min(first, max(1, seq)), max(last, seq)
	}
	if _, err := s.Logs.Prune(ctx, p, first-1, int(last-first)+closedWithin, Prefixes()...); err != nil {
		return err
	}
	if err := s.Logs.ReplaceCheckpoints(ctx, p); err != nil {
		return err
	}
	return s.Logs.Write(ctx, p, func(*logindex.Index) ([]logindex.Item, error) { return logindex.Removals(ends...), nil })
}

// removalOf returns the items that delete the task which a key of the index of expiry points at, but for that key.
func removalOf(idx *logindex.Index, end string) (items []logindex.Item, _ error) {
	key, _, err := logindex.Value[string](idx, end)
	if err != nil {
		return nil, err
	}
	t, held, err := logindex.Value[Stored](idx, key)
	if err != nil || !held {
		return nil, err
	}
	t.Key = key
	for _, index := range t.IndexKeys() {
		item, err := idx.Get(index)
		if err != nil {
			return nil, err
		}
		// An idempotency key may have been used again since, and with it the id.
		if target, _ := json.Marshal(key); index != end && slices.Equal(item.Data, target) {
			items = append(items, logindex.Item{Key: index})
		}
	}
	return append(items, logindex.Item{Key: key}), nil
}
