//go:build e2e

package replay

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"golang.org/x/tools/txtar"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

// keyOn gives the first element of a kind the focus, and types.
func (b *tab) keyOn(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// showsFocus waits until an element has the focus and an outline, and is in sight with nothing over it.
func (b *tab) showsFocus(selector string) {
	b.t.Helper()
	b.until(`(element => element.matches(%s) && getComputedStyle(element).outlineStyle !== 'none' && [...element.getClientRects()].some(
		box => element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))))(document.activeElement)`, selector)
}

func (b *tab) goBack() {
	b.t.Helper()
	evaluate[bool](b, `new Promise(resolve => addEventListener('hashchange', () => resolve(true), {once: true}) ?? history.back())`)
	b.settle()
}

func (s stand) keepPlace(t *testing.T, b *tab) {
	b.do(chromedp.EmulateViewport(390, 500))
	b.enter("input[name=q]", "Where is Backoff defined")
	b.sees(".sources", retryFile)
	b.do(chromedp.KeyEvent("?"))
	b.holds("input[name=q]", "Where is Backoff defined?")
	b.keyOn(".sources a", "\r")
	b.sees("h1", "retry.go")
	b.goBack()
	b.showsFocus(".sources a")

	b.visit("#/impact?of=" + retryFile)
	b.keyOn(".chip:last-child", "\r")
	b.showsFocus(".chip:last-child[aria-current]")
	b.keyOn("input[name=of]", "\r")
	b.settle()
	b.showsFocus("input[name=of]")
	b.sees(".chip[aria-current]", "5")

	b.do(chromedp.EmulateViewport(1280, 500))
	ok(t, s.envoy.Remember, client.RememberRequest{Scope: s.main, Type: client.Decision, Text: "Sweep the chimneys in autumn"})
	b.visit("#/sharing")
	b.keyOn(".tick input", " ")
	b.keyOn(".tick a", "\r")
	b.sees("h1", "History of")
	b.goBack()
	b.showsFocus(".tick:has(:checked) a")
	b.keyOn(".offer button", "\r")
	b.until(`document.querySelector('#toasts .notice')`)
	b.showsFocus(".offer button")
}

func (s stand) keepFilter(t *testing.T, b *tab) {
	b.visit("#/decisions")
	b.enter("input[name=text]", "Varnish the canoes in spring")
	b.sees(".timeline", "canoes")
	b.showsFocus("input[name=text]")
	b.keyOn("input[type=search]", "CANOES")
	b.keyOn(".timeline button", "\r")
	b.showsFocus(".retired .card")
	b.offers("Remember", "Restore")
	b.enter("input[name=text]", "Oil the gate hinges monthly")
	b.sees(".timeline", "hinges")

	rules := []byte("# Rules\n\n")
	for i := range 101 {
		rules = fmt.Appendf(rules, "- Never rename the table ledger_%d.\n", i)
	}
	s.push(t.Context(), &txtar.Archive{Comment: []byte("Add many rules"), Files: []txtar.File{{Name: "CLAUDE.md", Data: rules}}})
	testkit.NoError(t, s.err)
	b.visit("#/decisions")
	b.keyOn(".timeline + div button", "\r")
	b.showsFocus(".timeline > :nth-child(101) .card")
}

func (s stand) quoteDocument(t *testing.T, b *tab) {
	const passage = "发票抬头可以在账单页面修改。\n\n已经开出的发票不能修改。"
	ok(t, s.envoy.AddDocument, client.AddDocumentRequest{Scope: s.main, Name: "发票.md", Content: []byte("# 修改发票抬头\n\n" + passage + "\n")})
	b.visit("#/documents")
	b.until(`[...document.querySelectorAll('tr')].some(row => /发票.*ready/s.test(row.innerText))`)
	b.keyOn("tr:last-child .audience button", "\r")
	b.showsFocus("tr:last-child")
	b.visit("#/ask?q=怎么修改发票抬头")
	if b.sees(".answer blockquote", passage); strings.Contains(b.text(".sources"), "不能修改") {
		t.Error("the source repeats what the answer quotes")
	}
	b.click(".sources a")
	b.sees("h1", "Documents")
	b.sees(".list", passage)
}
