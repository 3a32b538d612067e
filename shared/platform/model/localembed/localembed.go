// Package localembed is the [model.Embedder] for an encoder that runs in the process.
package localembed

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/model/encoder"
	"github.com/tome/tome/shared/platform/model/local"
)

// These were measured for the default model, as docs/figures.md describes.
// Its cosines are about 0.5 for texts that have nothing in common, and higher in Chinese.
const (
	floor       = 0.65
	rise        = 0.04
	chineseRise = 0.025
)

// An Embedder embeds with an open encoder.
type Embedder struct {
	encoder *encoder.Encoder
	name    string
}

// New returns the embedder of an encoder, which stays the caller's to close.
func New(e *encoder.Encoder) *Embedder {
	return &Embedder{encoder: e, name: fmt.Sprintf("%s%s@%d", model.LocalPrefix, local.NameOf(e), e.Width())}
}

// EmbedderInfo implements [model.Embedder].
func (e *Embedder) EmbedderInfo() model.EmbedderInfo {
	return model.EmbedderInfo{Name: e.name, Floor: floor, Rise: rise, ChineseRise: chineseRise}
}

// Embed implements [model.Embedder]. It leaves half of the processors to other work.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, model.Usage, error) {
	vectors := make([][]float32, len(texts))
	var group errgroup.Group
	group.SetLimit(max(1, runtime.GOMAXPROCS(0)/2))
	for i, text := range texts {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if vectors[i] = e.encoder.Embed(text); vectors[i] == nil {
				return fmt.Errorf("%w: a file changed while it was open; `tome model status` checks them", model.ErrDamaged)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, model.Usage{}, err
	}
	return vectors, model.Usage{Model: e.name}, nil
}
