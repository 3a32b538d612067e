package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/tome/tome/cmd/tome/internal/render"
)

// progressDelay keeps the bar from flashing up during quick work.
const progressDelay = 400 * time.Millisecond

// animated reports whether a bar may be drawn: on a terminal that can redraw a
// line, and that no debug log is writing to.
func (a *app) animated() bool {
	_, ok := terminal(a.Stderr)
	return ok && a.getenv("TERM") != "dumb" && !a.verbose
}

// A progress is a bar that counts files, and that leaves nothing on the screen.
// Lines for standard error go through it, so that none is drawn over.
type progress struct {
	out  io.Writer
	from time.Time // nothing is drawn before this

	mu          sync.Mutex
	enabled     bool
	done, total int
	screen      *mpb.Progress
	bar         *mpb.Bar
}

func newProgress(out io.Writer, enabled bool) *progress {
	return &progress{out: out, enabled: enabled, from: time.Now().Add(progressDelay)}
}

// update may be called from any goroutine.
func (p *progress) update(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.enabled || time.Now().Before(p.from) {
		return
	}
	if p.bar == nil {
		p.screen = mpb.New(mpb.WithOutput(p.out), mpb.WithWidth(40))
		p.bar = p.screen.AddBar(0,
			mpb.PrependDecorators(decor.Name("Files")),
			mpb.AppendDecorators(decor.CountersNoUnit("%d of %d")))
	}
	if total != p.total {
		p.done, p.total = 0, total
	}
	p.done = max(p.done, done) // workers report out of order
	p.bar.SetTotal(int64(total), false)
	p.bar.SetCurrent(int64(p.done))
}

// notify prints a line that announces new work, which is counted from nothing.
func (p *progress) notify(text string) {
	fmt.Fprintln(p, render.Clean(text))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = 0, 0
}

// Write takes the bar off the screen first. The next update draws a new one.
func (p *progress) Write(line []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	return p.out.Write(line)
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.enabled = false
	p.erase()
}

func (p *progress) erase() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.screen.Wait()
		p.bar, p.screen = nil, nil
	}
}
