//go:build e2e

package replay

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"golang.org/x/tools/txtar"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

// A stand is what `make serve` leaves running.
type stand struct {
	*story
	origin, link string
	main         client.Scope
}

func startStand(t *testing.T) stand {
	t.Helper()
	listener, err := listen(":0")
	testkit.NoError(t, err)
	ready, ended := make(chan stand, 1), make(chan error, 1)
	go func() {
		defer close(ready)
		defer listener.Close()
		ended <- setup{data: testdata}.host(t.Context(), listener, transcript{io.Discard}, func(sample *story, link string) {
			ready <- stand{sample, "http://" + listener.Addr().String(), link, sample.scope(mainBranch)}
		})
	}()
	s, up := <-ready
	if !up {
		t.Fatal(<-ended)
	}
	t.Cleanup(func() { testkit.NoError(t, <-ended) })
	return s
}

// TestConsole shares one installation, so the tour of the untouched sample comes first.
func TestConsole(t *testing.T) {
	browser, s := startChromium(t), startStand(t)
	for _, tc := range []struct {
		name string
		test func(stand, *testing.T, *tab)
	}{
		{"every page on a desktop", func(_ stand, t *testing.T, b *tab) { tour(t, b, 1280) }},
		{"every page on a phone", func(_ stand, t *testing.T, b *tab) { tour(t, b, 390) }},
		{"the tab notices faults", stand.noticeFaults},
		{"sign in", stand.signIn},
		{"ask", stand.askQuestion},
		{"a pasted link, and a new tab", stand.openNewTab},
		{"follow the code", stand.followCode},
		{"compile a pack", stand.compilePack},
		{"receipts name their tickets", stand.nameTickets},
		{"resolve a conflict", stand.resolveConflict},
		{"a double click acts once", stand.clickTwice},
		{"a stale page is refused", stand.settleWhatIsSettled},
		{"a profile sends only its edits", stand.editProfile},
		{"drafts are kept", stand.keepDrafts},
		{"keep and dismiss notes", stand.settleNotes},
		{"review a note", stand.reviewNote},
		{"approve a step", stand.approveStep},
		{"a list that is drawn again keeps the focus", stand.keepFocus},
		{"find a page of the wiki", stand.findWikiPage},
		{"verify a receipt", stand.verifyReceipt},
		{"upload a document", stand.uploadDocument},
		{"uploads queue", stand.queueUploads},
		{"pay refunds", stand.payRefunds},
		{"confirm a step, and escalate", stand.confirmAndEscalate},
		{"a ticket is escalated", stand.escalateTicket},
		{"the recovery demo", stand.runDemo},
		{"only what is allowed is offered", stand.offerOnlyWhatIsAllowed},
		{"tome serve in remote mode", stand.serveEnvoy},
		{"tome serve on a laptop", stand.serveLaptop},
		{"tome serve with a model", stand.serveWithModel},
		{"markup stays text", stand.showMarkup},
		{"folders open", stand.openFolders},
		{"a document is quoted, and leads to its passage", stand.quoteDocument},
		{"the keyboard keeps its place", stand.keepPlace},
		{"a change keeps the filter", stand.keepFilter},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b := openTab(browser, t, s.origin)
			b.do(chromedp.Navigate(s.link))
			b.sees("h1", "Ask")
			b.settle()
			tc.test(s, t, b)
		})
	}
}

// tour visits each page of the menu, and up to three of each kind that those link to.
func tour(t *testing.T, b *tab, width int64) {
	b.do(chromedp.EmulateViewport(width, 800))
	queue := evaluate[[]string](b, `import('/console/frame.js').then(({pages}) => pages.map(page => '#/' + page.name))`)
	menu, seen := len(queue), map[string]int{}
	queue = append(queue, "#/pack?goal=Retry+a+failed+charge") // only a form leads there
	for i := 0; i < len(queue); i++ {
		kind := kindOf(queue[i])
		if seen[kind]++; seen[kind] > 3 {
			continue
		}
		b.visit(queue[i])
		b.photograph(strings.TrimSuffix(fmt.Sprintf("%d-%s-%d", width, kind, seen[kind]), "-1"))
		if faults := append(b.takeComplaints(), overflow(b)...); len(faults) > 0 {
			t.Errorf("%s: %q", queue[i], faults)
		}
		if got := b.text("main > .notice.bad, main > .stack > .notice.bad"); got != "" {
			t.Errorf("%s shows a failure: %s", queue[i], got)
		}
		for _, link := range evaluate[[]string](b, `[...document.querySelectorAll('main a[href^="#/"]')].map(a => a.getAttribute('href'))`) {
			if !slices.Contains(queue, link) {
				queue = append(queue, link)
			}
		}
	}
	if t.Logf("%d kinds of page, %d of them in the menu", len(seen), menu); menu == 0 || len(seen) <= menu+1 {
		t.Error("the tour found no links to follow")
	}
}

// kindOf names an address by its page, its view and the names of its other parameters.
func kindOf(address string) string {
	page, search, _ := strings.Cut(strings.TrimPrefix(address, "#/"), "?")
	query, _ := url.ParseQuery(search)
	parts := query["view"]
	for name := range query {
		if name != "view" {
			parts = append(parts, name)
		}
	}
	slices.Sort(parts)
	return strings.Join(append([]string{page}, parts...), "-")
}

func overflow(b *tab) []string {
	if extra := evaluate[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); extra > 0 {
		return []string{fmt.Sprintf("it scrolls sideways by %d px", extra)}
	}
	return nil
}

// noticeFaults shows that the checks on every other page can fail.
func (s stand) noticeFaults(t *testing.T, b *tab) {
	evaluate[bool](b, `new Promise(resolve => {
		console.error('logged');
		document.querySelector('h1').style.minWidth = '3000px';
		document.body.append(Object.assign(new Image(), {src: %s, onerror: () => resolve(true)}));
	})`, s.account.EnvoyURL+"/healthz")
	got := strings.Join(append(overflow(b), b.takeComplaints()...), "\n")
	for _, want := range []string{"logged", "Content Security Policy", "a request to " + s.account.EnvoyURL, "sideways"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func (s stand) signIn(t *testing.T, b *tab) {
	if got := perform(b, chromedp.Location()); strings.Contains(got, s.token) {
		t.Error("the link's token is still in the address")
	}
	b.press("Sign out", "")
	b.enter("input[name=token]", "not-a-token")
	b.sees(".sign-in [role=alert]", "oken")
	if b.refused("401"); b.text("nav") != "" {
		t.Errorf("a wrong token got the menu %q", b.text("nav"))
	}
	b.inspect("sign-in")
	b.enter("input[name=token]", s.token)
	b.sees("select[aria-label=Project]", s.project)
	b.settle()
}

func (s stand) askQuestion(t *testing.T, b *tab) {
	const question = "Where is ParseCookie defined?"
	b.enter("input[name=q]", question)
	b.sees(".answer", "internal/session/cookie.go:10")
	for _, source := range ok(t, s.envoy.Route, client.RouteRequest{Scope: s.main, Question: question}).Sources {
		b.sees(".sources a", source.Path)
	}
	b.do(chromedp.Click(chromedp.CSS(".sources a")))
	b.sees("main", "Package session tells which customer is calling")
}

func (s stand) resolveConflict(t *testing.T, b *tab) {
	conflicts := func() []client.Memory {
		queue := ok(t, s.envoy.ListMemories, client.ListMemoriesRequest{Scope: s.main, Review: true}).Memories
		return slices.DeleteFunc(queue, func(m client.Memory) bool { return len(m.ConflictsWith) == 0 })
	}
	rivals := conflicts()
	if len(rivals) != 2 {
		t.Fatalf("got %d memories in conflict, want 2", len(rivals))
	}
	kept, lost := rivals[0], rivals[1]
	b.visit("#/review")
	b.press("Keep this one", kept.Text)
	b.until(`!document.querySelector('main').innerText.includes('Keep this one')`)
	got := ok(t, s.envoy.ShowMemory, client.MemoryRequest{Scope: s.main, ID: lost.ID})
	if got.Status != client.Superseded || !slices.Equal(got.SupersededBy, []string{kept.ID}) || len(conflicts()) > 0 {
		t.Errorf("got %+v, want it superseded by %s and no conflict left", got, kept.ID)
	}
}

func (s stand) approveStep(t *testing.T, b *tab) {
	waiting := ok(t, s.envoy.ListRuns, client.ListRunsRequest{Scope: s.main, Status: client.RunWaiting}).Runs
	if len(waiting) != 1 {
		t.Fatalf("got %d runs that wait, want 1", len(waiting))
	}
	b.visit("#/runs")
	b.until(`document.querySelector('.approval .thread .text')?.innerText`) // the customer's question
	b.press("Approve", "")
	b.sees("#toasts", "Approved")
	r := s.awaitRun(t.Context(), waiting[0].ID, client.RunCompleted)
	testkit.NoError(t, s.err)
	if !slices.ContainsFunc(r.Steps, func(step client.Step) bool {
		return step.Tool == client.ToolReply && step.State == client.StepDone && len(step.Approvals) == 1 && step.Approvals[0].By == "admin"
	}) {
		t.Errorf("got the steps %+v, want a reply that was sent on the admin's approval", r.Steps)
	}
}

func (s stand) verifyReceipt(t *testing.T, b *tab) {
	tasks := ok(t, s.envoy.ListTasks, client.ListTasksRequest{Scope: s.main}).Tasks
	id := tasks[slices.IndexFunc(tasks, func(task client.Task) bool { return task.Status == client.Failed })].ReceiptID
	b.visit("#/receipts?" + url.Values{"id": {id}}.Encode())
	b.press("Verify", "")
	b.sees(".verdict", "Verified")
	b.sees(".verdict", ok(t, s.envoy.ReceiptKeys, client.ReceiptKeysRequest{}).Keys[0].KeyID)

	envelope := ok(t, s.envoy.ShowReceipt, client.ReceiptRequest{Scope: s.main, ID: id})
	statement, err := base64.StdEncoding.DecodeString(envelope.Payload)
	testkit.NoError(t, err)
	for _, tc := range []struct{ outcome, want string }{{`"failed"`, "Verified"}, {`"passed"`, "Verification failed"}} {
		envelope.Payload = base64.StdEncoding.EncodeToString([]byte(strings.Replace(string(statement), `"failed"`, tc.outcome, 1)))
		file, err := json.Marshal(envelope)
		testkit.NoError(t, err)
		b.visit("#/receipts?view=file")
		b.upload("receipt.json", file)
		b.until(`document.querySelector('textarea').value`)
		b.press("Verify", "")
		b.sees(".verdict", tc.want)
	}
	b.retype("textarea", `{"name": "shop"}`)
	b.press("Verify", "")
	b.sees(".verdict", "This is not a receipt")
}

func (s stand) uploadDocument(t *testing.T, b *tab) {
	b.visit("#/documents")
	b.upload("vouchers.md", []byte("# Gift vouchers\n\nA voucher is good for two years.\n"))
	b.sees("table", "Gift vouchers")
	found := ok(t, s.envoy.Search, client.SearchRequest{Scope: s.main, Query: "voucher", Layer: client.LayerDocument}).Results
	if len(found) == 0 || found[0].Path != "vouchers.md" {
		t.Errorf("got %+v, want a passage of vouchers.md", found)
	}
}

func (s stand) showMarkup(t *testing.T, b *tab) {
	const (
		image  = "<img src=x onerror=window.ran=1>"
		markup = image + " <script>window.ran=1</script>"
		file   = "web/" + image + ".ts"
		page   = "wiki/architecture.md"
	)
	memory := ok(t, s.envoy.Remember, client.RememberRequest{Scope: s.main, Text: "The banner must show " + markup}).FinalResult.Memory
	s.note(t, "Leave this alone in the footer: "+markup)
	ok(t, s.envoy.AddDocument, client.AddDocumentRequest{Scope: s.main, Name: image + ".txt", Content: []byte("The banner shows " + markup)})
	built, err := s.host.git(t.Context(), nil, "show", mainBranch+":"+page)
	testkit.NoError(t, err)
	s.push(t.Context(), &txtar.Archive{Comment: []byte(markup), Files: []txtar.File{
		{Name: file, Data: []byte("/** Draws the banner " + markup + " */\nexport function banner() {}\n")},
		{Name: page, Data: []byte(built + "\n\nIt shows " + markup + " and [a link](javascript:window.ran=1).\n\n" + image + "\n")},
	}})
	testkit.NoError(t, s.err)
	for _, tc := range []struct{ page, name, value, want string }{
		{"decisions", "type", "", markup},
		{"decisions", "id", memory.ID, markup},
		{"notes", "", "", markup},
		{"pack", "goal", "Draw the banner", markup},
		{"ask", "q", "What must the banner show? " + image, markup},
		{"code", "folder", "web", image + ".ts"},
		{"code", "path", file, image + ".ts"},
		{"code", "symbol", "banner", markup},
		{"history", "q", file, markup},
		{"impact", "of", file, image + ".ts"},
		{"sharing", "", "", markup},
		{"documents", "q", "banner", image + ".txt"},
		{"wiki", "path", page, markup},
	} {
		address := "#/" + tc.page + "?" + url.Values{tc.name: {tc.value}}.Encode()
		b.visit(address)
		b.sees("main", tc.want)
		if evaluate[bool](b, `'ran' in window || document.querySelector('main :is(img, script, [onerror], a[href^="javascript:"])') !== null`) {
			t.Errorf("%s made elements of the markup", address)
		}
	}
}
