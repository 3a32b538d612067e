//go:build e2e

package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/tome/tome/localrun/tests/testkit"
)

// patience bounds each wait. It is long, because a slow machine is no failure.
const patience = time.Minute

// startChromium returns the context of a browser that ends with the test.
func startChromium(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("the browser tests need chromium: %v", err)
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	ctx, quit := chromedp.NewContext(ctx)
	t.Cleanup(quit)
	testkit.NoError(t, chromedp.Do(ctx))
	return ctx
}

// A tab fails its test if a page logs an error, breaks the content security
// policy or calls another origin.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu         sync.Mutex
	complaints []string
}

func openTab(browser context.Context, t *testing.T, origin string) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	b := &tab{t: t, ctx: ctx}
	testkit.NoError(t, chromedp.Listen(ctx, func(event any) {
		if complaint := objection(event, origin); complaint != "" {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.complaints = append(b.complaints, complaint)
		}
	}))
	t.Cleanup(func() {
		for _, complaint := range b.takeComplaints() {
			t.Errorf("the browser reports: %s", complaint)
		}
	})
	b.do(chromedp.EmulateViewport(1280, 800))
	return b
}

func objection(event any, origin string) string {
	switch e := event.(type) {
	case *log.EventEntryAdded: // failed requests, and what the policy refused
		if e.Entry.Level == "error" {
			return e.Entry.Text + " " + e.Entry.URL
		}
	case *runtime.EventExceptionThrown:
		details, _ := json.Marshal(e.ExceptionDetails)
		return string(details)
	case *runtime.EventConsoleAPICalled:
		if args, _ := json.Marshal(e.Args); e.Type == "error" {
			return "console.error " + string(args)
		}
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, origin+"/") && !strings.HasPrefix(e.Request.URL, "data:") { // the browser's own icons
			return "a request to " + e.Request.URL
		}
	}
	return ""
}

func (b *tab) takeComplaints() (taken []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken, b.complaints = b.complaints, nil
	return taken
}

func perform[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	testkit.NoError(b.t, err)
	return result
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	perform(b, chromedp.Steps(steps...))
}

// evaluate returns the value of a JavaScript expression, in which each %s is a string.
func evaluate[T any](b *tab, expression string, texts ...string) T {
	b.t.Helper()
	literals := make([]any, len(texts))
	for i, text := range texts {
		literals[i], _ = json.Marshal(text)
	}
	return perform(b, chromedp.Evaluate[T](fmt.Sprintf(expression, literals...), chromedp.EvalAwaitPromise))
}

// until waits for a condition, which the page tests on every frame.
func (b *tab) until(condition string, texts ...string) {
	b.t.Helper()
	held := evaluate[bool](b, fmt.Sprintf(`new Promise(resolve => {
		const deadline = Date.now() + %d;
		const test = () => (%s) ? resolve(true) : Date.now() > deadline ? resolve(false) : requestAnimationFrame(test);
		test();
	})`, (patience/2).Milliseconds(), condition), texts...)
	if !held {
		b.t.Fatalf("never true: %s with %q. The page says:\n%s", condition, texts, b.text("body"))
	}
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `[...document.querySelectorAll(%s)].map(element => element.innerText).join('\n')`, selector)
}

// sees waits until an element shows a text.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll(%s)].some(element => element.innerText.includes(%s))`, selector, text)
}

// settle waits until a page has all that it asked for.
func (b *tab) settle() {
	b.t.Helper()
	b.until(`document.querySelector('main h1') && !document.querySelector('.spinner, [aria-busy=true]')`)
}

// visit goes to an address such as "#/runs".
func (b *tab) visit(address string) {
	b.t.Helper()
	evaluate[bool](b, `new Promise(resolve => {
		const before = location.href;
		addEventListener('hashchange', () => resolve(true), {once: true});
		location.hash = %s;
		if (location.href === before) dispatchEvent(new Event('hashchange'));
	})`, address)
	b.settle()
}

// press clicks the button with a label, in the smallest element that also has the text near.
func (b *tab) press(label, near string) {
	b.t.Helper()
	b.sees("button", label)
	b.do(chromedp.Click(fmt.Sprintf(`(//*[contains(., %q) and .//button[.=%q]])[last()]//button[.=%[2]q]`, near, label)))
}

func (b *tab) enter(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text+"\r"))
}

// doubleClick clicks the first button with a label twice. The second click comes after the
// page is drawn again, and so lands on the button called next.
func (b *tab) doubleClick(label, gone, next string) {
	b.t.Helper()
	at := evaluate[[2]float64](b, `(box => [box.x + box.width / 2, box.y + box.height / 2])(
		[...document.querySelectorAll('main button')].find(button => button.innerText === %s).getBoundingClientRect())`, label)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.until(`!document.querySelector('main').innerText.includes(%s)`, gone)
	b.settle()
	if under := evaluate[string](b, `document.elementFromPoint(...JSON.parse(%s)).innerText`, fmt.Sprintf("[%f, %f]", at[0], at[1])); under != next {
		b.t.Fatalf("%q is under the pointer, want %s", under, next)
	}
	b.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
	b.settle()
}

// retype replaces what a field holds, as typing does.
func (b *tab) retype(selector, text string) {
	b.t.Helper()
	b.until(`document.querySelector(%s)`, selector)
	evaluate[bool](b, `Object.assign(document.querySelector(%s), {value: %s}).dispatchEvent(new Event('input'))`, selector, text)
}

func (b *tab) holds(selector, text string) {
	b.t.Helper()
	b.until(`document.querySelector(%s)?.value === %s`, selector, text)
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.settle()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// inView waits until every element of a kind can be seen without scrolling.
func (b *tab) inView(selector string) {
	b.t.Helper()
	b.until(`(boxes => boxes.length > 0 && boxes.every(box => box.x >= 0 && box.y >= 0 && box.right <= innerWidth && box.bottom <= innerHeight))(
		[...document.querySelectorAll(%s)].map(element => element.getBoundingClientRect()))`, selector)
}

// offers checks that the page has these buttons and no others.
func (b *tab) offers(labels ...string) {
	b.t.Helper()
	if got := b.text("main button"); got != strings.Join(labels, "\n") {
		b.t.Errorf("got the buttons %q, want %q", got, labels)
	}
}

// refused checks that one request has failed, with a status, and excuses that.
func (b *tab) refused(status string) {
	b.t.Helper()
	if got := b.takeComplaints(); len(got) != 1 || !strings.Contains(got[0], status) {
		b.t.Errorf("got the errors %q, want one %s", got, status)
	}
}

func (b *tab) upload(name string, content []byte) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	testkit.NoError(b.t, os.WriteFile(path, content, 0o600))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

// inspect checks a page that the tour cannot reach: it fits a phone and a desktop, and Tab comes to each control, which then has an outline.
func (b *tab) inspect(name string) {
	b.t.Helper()
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.photograph(fmt.Sprintf("%d-%s", width, name))
		if faults := overflow(b); len(faults) > 0 {
			b.t.Errorf("%s at %d px: %q", name, width, faults)
		}
	}
	stops := evaluate[int](b, `(main => {
		window.unreached = new Set([...main.querySelectorAll('a[href], button, input, textarea, select, summary, [tabindex="0"]')]
			.filter(control => control.checkVisibility() && !control.matches(':disabled')));
		main.addEventListener('focusin', ({target}) => getComputedStyle(target).outlineStyle === 'none' || unreached.delete(target));
		Object.assign(main, {tabIndex: -1}).focus();
		return unreached.size;
	})(document.querySelector('main'))`)
	b.do(chromedp.KeyEvent(strings.Repeat("\t", stops)))
	if left := evaluate[[]string](b, `[...unreached].map(control => control.outerHTML)`); stops == 0 || len(left) > 0 {
		b.t.Errorf("%s has %d controls, and Tab does not show the focus on %q", name, stops, left)
	}
}

// photograph saves the whole page in the folder TOME_SCREENSHOTS, if that is set.
func (b *tab) photograph(name string) {
	b.t.Helper()
	if dir := os.Getenv("TOME_SCREENSHOTS"); dir != "" {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(testdata, "..", dir) // from where make runs
		}
		testkit.NoError(b.t, os.MkdirAll(dir, 0o755))
		testkit.NoError(b.t, os.WriteFile(filepath.Join(dir, name+".png"), perform(b, chromedp.FullScreenshot(100)), 0o644))
	}
}
