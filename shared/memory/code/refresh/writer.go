package refresh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tome/tome/shared/memory/code/filetext"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

const (
	// segmentSource is how much source goes into one new segment. It bounds
	// the memory of a refresh, and the work that a crash can lose.
	segmentSource = 24 << 20
	// maxParsers bounds the syntax trees that are in memory at once.
	maxParsers = 8
	// queuedBlobs is how many may wait for a parser, so that the reader and the parsers do
	// not take turns at every blob.
	queuedBlobs = 32
	// ballastPerFile and maxBallast size a block that a refresh holds and never touches. Parsing makes
	// much garbage and keeps little, and with the block the collector runs less often.
	ballastPerFile = 16 << 10
	maxBallast     = 64 << 20
)

// extractProgress lets an extraction stop between segments and go on in a later run.
type extractProgress struct {
	Done  []blob.Ref `json:"done"`
	Cards int        `json:"cards"` // in Done

	deadline time.Time // zero if there is no hurry
}

// A writer reads blobs, makes their cards and stores them as new segments.
type writer struct {
	*Refresher
	project  project.Project
	known    *known
	keys     map[string]string   // of the cards, by path
	outcomes map[string]*outcome // by card key; it fills in those of the blobs that it reads
	progress *extractProgress

	builder *index.Builder
	bytes   int // of source in builder
}

// write returns [job.ErrMore] if it stopped at the deadline.
func (w *writer) write(ctx context.Context, tree source.Tree, entries []source.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	defer runtime.KeepAlive(make([]byte, min(len(entries)*ballastPerFile, maxBallast)))
	w.builder = index.NewBuilder()
	tick, started := w.ticker(len(entries)), w.progress.Cards
	parsers := min(runtime.GOMAXPROCS(0)+1, maxParsers, len(entries))
	queue, wait := w.startParsers(parsers, tick)
	err := filetext.ReadBlobs(ctx, tree, entries, func(b source.Blob) error {
		if w.bytes >= segmentSource {
			if err := w.flush(ctx, wait); err != nil {
				return err
			}
			// Skips are not kept, so a slice that made no card would only be repeated.
			if deadline := w.progress.deadline; w.progress.Cards > started && !deadline.IsZero() && w.Now().After(deadline) {
				return job.ErrMore
			}
			queue, wait = w.startParsers(parsers, tick)
		}
		w.bytes += len(b.Data)
		queue <- b
		return ctx.Err()
	})
	if err != nil {
		return cmp.Or(err, wait())
	}
	return w.flush(ctx, wait)
}

// startParsers starts n goroutines that make the cards of what is queued. They outlast a blob,
// since a new one for each would grow its stack again. wait ends them, and returns the first error.
func (w *writer) startParsers(n int, tick func()) (_ chan<- source.Blob, wait func() error) {
	queue := make(chan source.Blob, queuedBlobs)
	var parsers errgroup.Group
	for range n {
		parsers.Go(func() (err error) {
			for b := range queue {
				err = cmp.Or(err, w.add(b))
				tick()
			}
			return err
		})
	}
	return queue, sync.OnceValue(func() error {
		close(queue)
		return parsers.Wait()
	})
}

// ticker returns a function that reports one more file as done.
func (w *writer) ticker(total int) func() {
	var (
		mu   sync.Mutex
		done int
	)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		if done++; w.Progress != nil {
			w.Progress(done, total)
		}
	}
}

func (w *writer) add(b source.Blob) error {
	key := w.keys[b.Path]
	o := w.outcomes[key]
	text, skip := filetext.Of(b, outline.Detect(b.Path))
	if skip != "" {
		if o.skip = skip; !errors.Is(b.Err, source.ErrMissing) {
			o.hash = b.Hash
		}
		return nil
	}
	card, doc, err := w.makeCard(b.Path, b.Data, text)
	if err != nil {
		return fmt.Errorf("make the card of %s: %w", b.Path, err)
	}
	doc.Key, o.detail = key, card.Detail(b.Hash)
	w.builder.Add(doc)
	return nil
}

// flush stores what has been queued as a segment, once the parsers are done.
func (w *writer) flush(ctx context.Context, wait func() error) error {
	w.bytes = 0
	if err := wait(); err != nil || w.builder.Len() == 0 {
		return err
	}
	ref, err := w.PutBlob(ctx, w.project, "segment", w.builder.Bytes())
	if err != nil {
		return err
	}
	w.builder = index.NewBuilder()
	segment, err := w.Code.OpenSegment(ctx, ref)
	if err != nil {
		return err
	}
	keys, err := segment.Keys()
	if err != nil {
		return err
	}
	for doc, key := range keys {
		w.outcomes[key].card = index.Ref{Segment: len(w.known.refs), Doc: doc}
	}
	w.known.refs = lists.With(w.known.refs, ref)
	w.progress.Done = append(w.progress.Done, ref)
	w.progress.Cards += len(keys)
	return nil
}
