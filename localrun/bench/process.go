package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A cost is what a process and its children used.
type cost struct {
	cpu, wall time.Duration
	peak      int64 // bytes resident in the largest of them
}

// command returns a process that sees none of the user's settings.
func (b *bench) command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stderr = dir, new(bytes.Buffer)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.scratch, "TMPDIR=" + b.scratch, "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

// measure runs a command to its end.
func measure(cmd *exec.Cmd) (cost, error) {
	began := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, failure(cmd, err)
	}
	return costOf(cmd, time.Since(began)), nil
}

// measureJSON is [measure] for a command whose output is wanted.
func measureJSON(cmd *exec.Cmd, result any) (cost, error) {
	var out bytes.Buffer
	cmd.Stdout = &out
	c, err := measure(cmd)
	if err != nil {
		return c, err
	}
	return c, json.Unmarshal(out.Bytes(), result)
}

func failure(cmd *exec.Cmd, err error) error { return fmt.Errorf("%s: %w\n%s", cmd, err, cmd.Stderr) }

func costOf(cmd *exec.Cmd, wall time.Duration) cost {
	state := cmd.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{cpu: state.UserTime() + state.SystemTime(), wall: wall, peak: peak}
}

// measureServer starts a server, decodes the first thing that it prints, calls
// use with that, and stops it. The wall time ends when use returns.
func measureServer[Greeting any](cmd *exec.Cmd, use func(Greeting) error) (cost, error) {
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return cost{}, err
	}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	var greeting Greeting
	if err = json.NewDecoder(pipe).Decode(&greeting); err == nil {
		go func() { _, _ = io.Copy(io.Discard, pipe) }() // its log, which ends with it
		err = use(greeting)
	}
	wall := time.Since(began)
	if err = errors.Join(err, cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()); err != nil {
		return cost{}, failure(cmd, err)
	}
	return costOf(cmd, wall), nil
}

// medians runs each job n times, and returns the median cost of each. The jobs
// take turns, so that a change in the machine's load falls on all alike.
func medians(n int, jobs ...func(run int) (cost, error)) ([]cost, error) {
	samples := make([][]cost, len(jobs))
	for run := range n {
		for i, job := range jobs {
			c, err := job(run)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	var costs []cost
	for _, s := range samples {
		costs = append(costs, cost{
			cpu:  median(s, func(c cost) time.Duration { return c.cpu }),
			wall: median(s, func(c cost) time.Duration { return c.wall }),
			peak: median(s, func(c cost) int64 { return c.peak }),
		})
	}
	return costs, nil
}

func median[T cmp.Ordered](costs []cost, of func(cost) T) T {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(of(a), of(b)) })
	return of(costs[len(costs)/2])
}
