//go:build e2e

package replay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/tools/txtar"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

const retryFile = "internal/retry/retry.go"

// followCode goes from an answer to the lines, the symbol, its impact and its history, on an envoy, which has no checkout.
func (s stand) followCode(t *testing.T, b *tab) {
	b.enter("input[name=q]", "Where is Backoff defined?")
	b.sees("main", "this server has no checkout")
	b.click(".sources a")
	b.sees(".lines", "func Backoff(n int)")
	b.inView(".lines .symbol")
	b.click(".lines .symbol a")
	b.sees("h2", "Uses (")
	b.sees("main", "in Do")
	b.sees(".commits", "Cap the backoff at a second")
	b.click(`.page-header a[href^="#/impact"]`)
	impact := ok(t, s.envoy.FindImpact, client.ImpactRequest{Scope: s.main, Targets: []string{retryFile + "#Backoff"}})
	for _, want := range []string{impact.Files[0].Path, impact.Tests[0], "The backoff doubles each time"} {
		b.sees("main .card", want)
	}
	b.visit("#/history?q=" + retryFile)
	for _, c := range ok(t, s.envoy.ListCommits, client.ListCommitsRequest{Scope: s.main, Query: retryFile}).Commits {
		b.sees(".commits", c.Subject)
	}
}

// openFolders gives the project more components than a summary calls main.
func (s stand) openFolders(t *testing.T, b *tab) {
	plugins := &txtar.Archive{Comment: []byte("Add plugins")}
	for i := range 30 {
		plugins.Files = append(plugins.Files,
			txtar.File{Name: fmt.Sprintf("plugins/p%d/go.mod", i), Data: fmt.Appendf(nil, "module example.com/p%d\n", i)},
			txtar.File{Name: fmt.Sprintf("plugins/p%d/p.go", i), Data: []byte("package p\n\nfunc Run() {\n" + strings.Repeat("\tprintln()\n", 80) + "}\n")})
	}
	s.push(t.Context(), plugins)
	testkit.NoError(t, s.err)
	components := ok(t, s.envoy.RecallProject, client.RecallProjectRequest{Scope: s.main}).AllComponents()
	for _, width := range []int64{1280, 390} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.visit("#/ask")
		b.inView(".side nav a")
		b.visit("#/code")
		b.sees(".box.folder", "plugins/")
		for b.text(".box.folder") != "" {
			b.do(chromedp.Focus(chromedp.CSS(".box.folder button")), chromedp.KeyEvent("\r"))
			b.until(`document.activeElement.closest('.box')`)
		}
		drawn := evaluate[[]string](b, `[...document.querySelectorAll('.box')].map(box => box.dataset.path)`)
		if len(drawn) != len(components) || slices.ContainsFunc(components, func(c client.Component) bool { return !slices.Contains(drawn, c.Path) }) {
			t.Errorf("at %d px the picture has %q, want each of %d components once", width, drawn, len(components))
		}
		evaluate[bool](b, `!document.activeElement.blur()`)
		b.until(`(arrows => arrows.height > 0 && arrows.x >= 0 && arrows.x + arrows.width <= document.querySelector('.map').offsetWidth)(
			document.querySelector('.map g').getBBox())`)
		b.click(`[aria-label="Close plugins"]`)
		b.until(`document.activeElement.closest('.folder[data-path=plugins]')`)
	}
	internal := components[slices.IndexFunc(components, func(c client.Component) bool { return c.Path == "internal" })]
	sources := strconv.Itoa(internal.Files) + " source files"
	b.click(".box[data-path=internal] summary")
	b.sees(".box details a", "retry/")
	b.sees(".box[data-path=internal]", sources)
	b.click(".box[data-path=internal] > a")
	b.sees(".files", sources)
	b.sees(".files", "files in all")
}

func (s stand) compilePack(_ *testing.T, b *tab) {
	b.visit("#/pack?goal=Retry+a+failed+charge")
	b.until(`document.querySelector('.omitted')?.textContent.includes('more than 5 times')`)
	b.until(`[...document.querySelectorAll('.omitted li')].every(item => item.querySelector('a'))`)
	b.retype("input[name=goal]", "Parse the session cookie")
	b.do(chromedp.Focus(chromedp.CSS("input[type=range]")), chromedp.KeyEvent(kb.ArrowRight))
	b.sees(".pack", "cookie.go")
	b.sees("main", "of 1,500 tokens")
}

func (s stand) findWikiPage(t *testing.T, b *tab) {
	b.visit("#/wiki")
	b.sees(".map", "source file")
	if got := b.text("article"); strings.Contains(got, "three at most") {
		t.Errorf("the map has the caption of the diagram that it replaces:\n%s", got)
	}
	b.do(chromedp.KeyEvent("\t"), chromedp.KeyEvent("\r"), chromedp.KeyEvent("decisions"), chromedp.KeyEvent("\t"), chromedp.KeyEvent("\r"))
	b.sees("h1", "Decisions")
}
