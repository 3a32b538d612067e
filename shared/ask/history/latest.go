package history

import (
	"cmp"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/commitmsg"
)

// Latest returns, for each group of the present files, the last n commits that are news of it, through renames.
// groupOf returns "" for a file that is in none. The commits have no bodies or files.
func (l *Log) Latest(groupOf func(path string) string, n int) map[string][]client.Commit {
	latest, renamed := map[string][]client.Commit{}, map[string]string{} // to the present name
	for _, c := range l.commits {
		changed := map[string]int{}
		for _, p := range c.Entry.Files {
			now := cmp.Or(renamed[p], p)
			changed[groupOf(now)]++
			if from := c.Entry.Renamed[p]; from != "" {
				renamed[from] = now
			}
		}
		if c.Entry.Merge || c.Entry.Excluded || commitmsg.IsRoutine(c.Subject) {
			continue
		}
		for group, files := range changed {
			if all := len(c.Entry.Files); group != "" && len(latest[group]) < n && (all <= sweepingFiles || 2*files >= all) {
				latest[group] = append(latest[group], client.Commit{Commit: c.Hash, At: c.Time, Subject: c.Subject, Files: []string{}})
			}
		}
	}
	return latest
}
