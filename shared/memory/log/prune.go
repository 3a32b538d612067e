package log

import (
	"context"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
)

// Prune takes out of the n entries after a number every form of the items that have since been
// deleted, if their keys have one of some prefixes. The log means the same afterwards. The entries
// themselves stay, so that no writer can take a number again. It reports whether the log ends there.
func (s *Service) Prune(ctx context.Context, p project.Project, after int64, n int, prefixes ...string) (ended bool, _ error) {
	return Read(ctx, s, p, func(idx *logindex.Index) (bool, error) {
		last := min(idx.Seq, after+int64(n))
		for e, err := range s.Entries(p).Between(ctx, after, last) {
			if err != nil {
				return false, err
			}
			gone := map[string]bool{}
			for _, item := range e.Value.Items {
				if item.Data == nil || !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(item.Key, prefix) }) {
					continue
				}
				if now, err := idx.Get(item.Key); err != nil {
					return false, err
				} else if now.Data == nil {
					gone[item.Key] = true
				}
			}
			if len(gone) == 0 {
				continue
			}
			err := s.Entries(p).Blank(ctx, e.Seq, func(e *Entry) {
				e.Items = slices.DeleteFunc(e.Items, func(item logindex.Item) bool { return item.Data != nil && gone[item.Key] })
			})
			if err != nil {
				return false, err
			}
		}
		return last == idx.Seq, nil
	})
}
