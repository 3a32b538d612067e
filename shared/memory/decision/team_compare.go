package decision

import (
	"context"
	"slices"
	"strconv"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
)

// comparedAtOnce keeps one entry within a row.
const comparedAtOnce = 250

// comparedKey changes when a memory's words do, and when it is merged.
func comparedKey(e *memoryfile.Entry) string {
	return comparedKeys + record.IDOf(e.ID, e.File.Text, strconv.FormatBool(e.Unreviewed))
}

// compareShared sets each shared memory that is new to this store against the others, as its
// author could not, and returns the view that has the outcome. That is logged, so it is done once.
// If it cannot be logged, the view does without and the next read tries again.
func (s *Service) compareShared(ctx context.Context, at memory.Place, v *View) (*View, error) {
	for len(v.team.uncompared) > 0 {
		items, err := v.compare(v.team.uncompared[:min(comparedAtOnce, len(v.team.uncompared))])
		if err != nil {
			return nil, err
		}
		after, err := s.Logs.AppendItems(ctx, at.Project, v.Logged, items)
		if err == nil && after == nil {
			after, err = s.Logs.Current(ctx, at.Project)
		}
		if err != nil {
			return v, ctx.Err()
		}
		if v, err = s.newView(at, v.Snapshot, after, v.reaches, v.files); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func (v *View) compare(entries []*memoryfile.Entry) (items []logindex.Item, _ error) {
	anyone := *v
	anyone.Reader = memory.Reader{}
	var adopted []string
	for _, e := range entries {
		same, err := anyone.loggedAs(e)
		if err != nil {
			return nil, err
		} else if same != "" && !slices.Contains(adopted, same) {
			adopted, items = append(adopted, same), append(items, teamItem(aliasKeys+e.ID, same))
		}
		m, err := Load(v.Index, v.team.here(e.ID))
		if err != nil {
			return nil, err
		}
		rivals, err := anyone.sureConflicts(m)
		if err != nil {
			return nil, err
		}
		// Two that were said here have been judged together, unless both have come back as files.
		rivals = slices.DeleteFunc(rivals, func(id string) bool {
			return (same != "" || v.team.aliases[e.ID] != "") && v.team.file(id) == nil || slices.Contains(m.Supersedes, id)
		})
		items = append(items, teamItem(comparedKey(e), lists.NonNil(rivals)))
	}
	return items, nil
}

// loggedAs returns the id of an unshared memory of this store that says the same as a file, or "". One that
// was said after the file's had ended is another, and so is one that has ended itself.
func (v *View) loggedAs(e *memoryfile.Entry) (string, error) {
	if acted, err := Load(v.Logged, e.ID); err != nil || acted != nil || e.Unreviewed || v.team.aliases[e.ID] != "" {
		return "", err
	}
	looked := 0
	for hit, err := range v.Logged.Ranked(Keys+"m", index.QueryTerms(e.File.Text), nearestCandidates) {
		if looked++; err != nil || looked > nearestCandidates {
			return "", err
		}
		m, err := v.Active(IDIn(hit.Key))
		if err != nil {
			return "", err
		} else if m == nil || m.InFiles || m.Sharing != nil || string(m.Type) != e.File.Type || m.Scope.Component != e.File.Component {
			continue
		}
		endedFirst := slices.ContainsFunc(e.Changes, func(c client.Change) bool { return c.Action != client.Confirm && c.At.Before(m.ObservedAt) })
		if !endedFirst && m.Until.Equal(e.File.Until) && memoryfile.Wording(m.Text) == memoryfile.Wording(e.File.Text) {
			return m.ID, nil
		}
	}
	return "", nil
}
