package wiki

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/wikipage"
)

// finish brings the index up to date, logs what changed, and saves it all.
func (op *operation) finish(ctx context.Context, entry string) (Report, error) {
	if err := op.put(ctx, op.index()); err != nil {
		return Report{}, err
	}
	if err := op.log(entry); err != nil {
		return Report{}, err
	}
	err := op.save()
	return op.report, err
}

func (op *operation) index() draft {
	list := func(kinds ...wikipage.Kind) string {
		paths := op.paths(kinds...)
		slices.SortStableFunc(paths, func(a, b string) int {
			return strings.Compare(strings.ToLower(op.pages[a].Title), strings.ToLower(op.pages[b].Title))
		})
		return bullets(lists.Map(paths, func(path string) string {
			p := op.pages[path]
			return prose.Join(": ", link(wikipage.IndexPath, text(p.Title), path), text(p.Description))
		}))
	}
	return draft{
		Matter: wikipage.Matter{Kind: wikipage.Index, Title: "Wiki"}, path: wikipage.IndexPath,
		lead: "`tome wiki` keeps these pages, and leaves alone any that you edit. The [log](log.md) says what it has done.",
		body: blocks(
			section("Start here", list(wikipage.Architecture, wikipage.Decisions)),
			section("Components", list(wikipage.Component)),
			section("Sources", list(wikipage.Source)),
			section("Entities", list(wikipage.Entity)),
			section("Answers", list(wikipage.Answer)),
		),
	}
}

// log adds an entry to the log if anything has changed. It only ever appends, so
// what a person has written there stays. It names pages without linking to them,
// as they may go.
func (op *operation) log(entry string) error {
	if len(op.pending) == 0 || op.foreign[wikipage.LogPath] {
		return nil
	}
	var lines []string
	for _, verb := range []string{"Wrote", "Removed"} {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(op.pending)), func(name string) bool {
			return (op.pending[name] == nil) != (verb == "Removed")
		})
		if len(names) > 0 {
			lines = append(lines, verb+" "+strings.Join(first(lists.Map(names, code), 10), ", ")+".")
		}
	}
	added := section(entry, bullets(lines))
	if _, ok := op.pages[wikipage.LogPath]; !ok {
		body := blocks("# Log", "What each command changed, the oldest first.", added)
		return op.stage(wikipage.LogPath, wikipage.Matter{Kind: wikipage.Log, Title: "Log"}, body)
	}
	old, err := op.read(wikipage.LogPath)
	added = "\n" + added + "\n"
	if strings.Contains(string(old), "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	op.pending[wikipage.LogPath] = append(old, added...)
	return err
}
