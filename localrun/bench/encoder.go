package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/localrun/bench/cputime"
	"github.com/tome/tome/shared/platform/model/encoder"
	"github.com/tome/tome/shared/platform/model/local"
)

//go:embed encoder_onnx.py
var onnxScript string

const (
	sentence = "Retry a failed charge three times, and then tell the customer by email."
	noModel  = "skipped: there is no local model; run `tome model pull`"

	// warmRuns is how many runs each side makes in a turn. Only the last counts, as the others fill the processor's caches.
	warmRuns = 3
)

// An onnxRun is what the script says of one run.
type onnxRun struct {
	Version string        `json:"version"`
	CPU     time.Duration `json:"cpu"`
	State   []float32     `json:"state"` // of the first token
}

// modelFolder returns where the local model is, given that it has loaded.
func modelFolder() string {
	chosen, _ := local.Chosen(os.Getenv)
	pulled, _ := local.Default().Dir(os.Getenv)
	return cmp.Or(chosen, pulled)
}

// localEncoder compares the local encoder with ONNX Runtime, each on one thread.
func (b *bench) localEncoder(ctx context.Context) (err error) {
	const work = "The local encoder"
	if exec.CommandContext(ctx, "python3", "-c", "import onnx, onnxruntime").Run() != nil {
		b.table.report(work, "skipped: python3 lacks the packages onnx and onnxruntime")
		return nil
	}
	e, err := local.Load(os.Getenv)
	if e == nil {
		b.table.report(work, noModel)
		return err
	}
	defer e.Close()

	cmd := exec.CommandContext(ctx, "python3", "-c", onnxScript, modelFolder())
	cmd.Stderr = new(strings.Builder)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	defer func() {
		if stopped := errors.Join(in.Close(), cmd.Wait()); stopped != nil {
			err = errors.Join(err, fmt.Errorf("ONNX Runtime: %w\n%s", stopped, cmd.Stderr))
		}
	}()
	requests, replies := json.NewEncoder(in), json.NewDecoder(out)

	for _, pieces := range [][]int32{e.Tokens(sentence), e.Tokens(strings.Repeat(sentence+" ", 20))[:126]} {
		ids := slices.Concat([]int32{encoder.BOS}, pieces, []int32{encoder.EOS})
		var ours []float32
		var theirs onnxRun
		costs, err := medians(3*b.runs, func(int) (c cost, _ error) {
			for range warmRuns {
				before := cputime.Used()
				ours = e.Run(ids, nil)
				c.cpu = cputime.Used() - before
			}
			return c, nil
		}, func(int) (cost, error) {
			for range warmRuns {
				if err := cmp.Or(requests.Encode(ids), replies.Decode(&theirs)); err != nil {
					return cost{}, err
				}
			}
			return cost{cpu: theirs.CPU}, nil
		})
		if err != nil {
			return err
		}
		if !slices.EqualFunc(ours[:e.Width()], theirs.State, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
			return fmt.Errorf("ONNX Runtime gives another vector for %d tokens", len(ids))
		}
		b.table.cpu(fmt.Sprintf("%s, on %d tokens", work, len(ids)), costs[0].cpu, costs[1].cpu, "ONNX Runtime "+theirs.Version, 2)
	}
	return nil
}
