package gitsource

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/platform/birth"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
)

// The bounds of what a position tells of other lines.
const maxCuts, maxTips, maxNames = 8, 8, 8

// A line is a [source.Line] with its reflog.
type line struct {
	source.Line
	entries []logEntry
	first   string // its name when it began
	from    string // what it was made from, as that was typed
}

// Line implements [source.Journal].
func (c *Checkout) Line(ctx context.Context, branch string) (source.Line, error) {
	_, err := c.readReflogs(ctx)
	return c.line(branch).Line, err
}

// line needs the reflogs to have been read.
func (c *Checkout) line(branch string) line {
	l := line{Line: source.Line{Names: []string{branch}}, entries: sinceCreation(c.reflogs[branch]), first: branch}
	for _, e := range slices.Backward(l.entries) {
		if from, _, ok := e.rename(); ok {
			l.Names, l.first = append(l.Names, from), from
		}
	}
	l.Names = l.Names[:min(len(l.Names), maxNames)]
	if len(l.entries) == 0 {
		return l
	}
	start, born := l.entries[0], false
	if l.from, born = start.birth(); !born {
		return l
	}
	l.ID, l.Began = fmt.Sprintf("%d.%08x", start.at.Unix(), crc32.ChecksumIEEE([]byte(l.first+" "+start.commit+" "+start.message))), start.at
	// A script may delete a branch and make it again within git's one second. The file is
	// as old as the branch until git rewrites it.
	made := birth.Of(c.logFile(branch)).Time
	if len(l.entries) == len(c.reflogs[branch]) && made.Sub(start.at.Add(time.Second/2)).Abs() < time.Second {
		l.ID, l.Began = fmt.Sprintf("%s.%d", l.ID, made.Nanosecond()), made
	}
	if l.from == "" || strings.HasSuffix(l.from, "/"+l.first) {
		l.Began = time.Time{}
	}
	return l
}

// parent returns the name that the branch which a line was cut from had at the time.
func (c *Checkout) parent(l line) string {
	if l.from != "HEAD" {
		return l.from
	}
	start := l.entries[0]
	for _, e := range c.reflogs[headLog] {
		if from, to, _ := e.checkout(); to == l.first && e.commit == start.commit && !e.at.Before(start.at) && e.at.Sub(start.at) < time.Minute {
			return from
		}
	}
	return ""
}

// ancestors returns the line that a line was cut from, and the one that that was cut
// from, and so on, each with the commit at which it was left.
func (c *Checkout) ancestors(l line, defaultBranch string) (cuts []source.Cut, bases []string) {
	for len(cuts) < maxCuts && !l.Began.IsZero() {
		name, start := c.parent(l), l.entries[0]
		if name == "" || name == defaultBranch || name == l.first || strings.HasSuffix(name, "/"+defaultBranch) {
			break
		}
		// One that has been deleted is known by its name alone.
		parent, tips := line{Line: source.Line{Names: []string{name}}}, []logEntry{start}
		for _, branch := range c.logged() {
			entries := sinceCreation(c.reflogs[branch])
			for i, e := range entries {
				if e.commit != start.commit || e.at.After(start.at) {
					continue
				}
				if other := c.line(branch); slices.Contains(other.Names, name) && !other.Began.After(l.Began) {
					parent, tips = other, entries[:i+1]
				}
			}
		}
		cuts, bases = append(cuts, cutOf(parent.Line, tips, l.Began)), append(bases, start.commit)
		l = parent
	}
	return cuts, bases
}

// contributors returns the other lines that made commits which a position has, each up to the last of those.
func (c *Checkout) contributors(p *source.Position, except ...string) []source.Cut {
	var cuts []source.Cut
	for _, branch := range c.logged() {
		if slices.Contains(except, branch) {
			continue
		}
		entries := sinceCreation(c.reflogs[branch])
		for i, e := range slices.Backward(entries) {
			if e.makes() && p.Has(e.commit) {
				cuts = append(cuts, cutOf(c.line(branch).Line, entries[:i+1], time.Time{}))
				break
			}
		}
	}
	return cuts
}

// logged returns the branches that have a reflog, in order.
func (c *Checkout) logged() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.reflogs)), func(name string) bool { return name == headLog })
}

func cutOf(l source.Line, entries []logEntry, at time.Time) source.Cut {
	cut := source.Cut{Line: l, At: at}
	for _, e := range entries {
		cut.Tips = append(cut.Tips, source.Short(e.commit))
	}
	cut.Tips = lists.Last(slices.Compact(cut.Tips), maxTips)
	return cut
}
