package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/quote"
)

// Forget takes a forgotten memory's text out of what has yet to be delivered to the
// project of a folder. All else that hooks keep of a conversation is references.
func (r *Runner) Forget(ctx context.Context, dir, text string) error {
	all, err := r.Spool.list(ctx)
	if len(all) == 0 {
		return err
	}
	here, _, lookErr := r.locate(ctx, dir)
	project := r.projectOf(here.Target, here.own.ID, here.own.Project)
	quotes := quote.NewSet(client.Forgotten)
	quotes.AddSentences(text)
	for _, seen := range all {
		if seen.Target.Envoy != here.Envoy || r.projectOf(seen.Target, seen.Checkout, seen.Own) != project {
			continue
		}
		err = errors.Join(err, r.Spool.update(ctx, seen.key, func(c *conversation) {
			quote.Rewrite(&c.Pending, quotes.Replace)
			quote.Rewrite(&c.Held, quotes.Replace)
			quote.Rewrite(&c.Turn, quotes.Replace)
		}))
	}
	// A hook that was killed while it wrote has left a spare.
	spares, _ := filepath.Glob(filepath.Join(r.Spool.Dir, "?.new"))
	for _, spare := range spares {
		err = errors.Join(err, r.Spool.locked(ctx, filepath.Base(spare)[:1], func() error { return os.RemoveAll(spare) }))
	}
	return errors.Join(err, lookErr)
}
