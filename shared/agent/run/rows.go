package run

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/appendlog"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/record"
)

const logRows = "run-log/"

// Rows returns the kinds of this package's rows that move with a project. The watches
// over unfinished runs stay behind, so that nothing in an archive starts by itself.
func Rows() []record.Shape {
	return []record.Shape{
		record.ShapeOf("policy/", func(_ string, rules []client.Rule) bool { return checkRules(rules) == nil }),
		record.ShapeOf("run-key/", func(_, id string) bool { return isName(id, "") }),
		record.ShapeOf("run/", func(name string, l listing) bool { return strings.HasSuffix(name, "-"+l.Run.ID) }),
		record.ShapeOf(logRows, func(name string, e appendlog.Entry[entry]) bool {
			return e.Seq > 0 && name == fmt.Sprintf("%s/%012d", path.Dir(name), e.Seq) && isName(path.Dir(name), "")
		}),
		record.ShapeOf("run-person/", func(name string, s personRun) bool { return path.Base(name) == s.RunID }),
	}
}

// CheckLogs reads the log of each run that has an entry among the rows, which have just been
// imported. It refuses one in which an entry cannot follow those before it.
func (r *Runner) CheckLogs(ctx context.Context, p project.Project, rows []client.ArchivedRow) error {
	runs, checked := &Runs{Runner: r, at: memory.Place{Project: p}}, map[string]bool{}
	for _, row := range rows {
		name, isEntry := strings.CutPrefix(row.Name, logRows)
		s := &state{id: path.Dir(name)}
		if !isEntry || checked[s.id] {
			continue
		}
		checked[s.id] = true
		for e, err := range runs.log(s.id).After(ctx, 0) {
			if err != nil && e.Seq == 0 { // or else there is a gap before it
				return err
			} else if err != nil || !s.canApply(e.Value) {
				return memory.Invalid("entry %d of the archive's run %s is missing, or is not one that Tome writes there", s.seq+1, s.id)
			}
			s.apply(e.Value)
		}
	}
	return nil
}

// canApply reports whether an entry has what its kind needs, and can be the run's next.
func (s *state) canApply(e entry) bool {
	if s.seq == 0 || e.Kind == started {
		return s.seq == 0 && e.Kind == started && e.Origin != nil
	}
	switch e.Kind {
	case intended:
		return e.Intent != nil && (e.Intent.Plan != nil || s.open() != nil)
	case finished:
		return e.Result != nil && s.open() != nil
	case confirmed:
		return e.Result != nil && e.Confirmation != nil && s.open() != nil
	case decided:
		return e.Decision != nil && s.open() != nil
	case ended:
		return e.End != nil
	default:
		return e.Kind != ""
	}
}
