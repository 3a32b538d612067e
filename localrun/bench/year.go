package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tome/tome/localrun/bench/year"
)

// agedLimit is how many times a fresh store's cost an aged one may have.
const agedLimit = 1.5

// yearOnSQLite and yearInCloud take minutes, and run only when they are named.
func (b *bench) yearOnSQLite(ctx context.Context) error { return b.year(ctx, "SQLite", false) }
func (b *bench) yearInCloud(ctx context.Context) error  { return b.year(ctx, "Tablestore", true) }

func (b *bench) year(ctx context.Context, store string, cloud bool) error {
	if b.scale <= 0 || b.scale > 100 || b.months < 1 {
		return errors.New("-scale must be above 0 and at most 100, and -months at least 1")
	}
	report, err := year.Run(ctx, year.Plan{
		Dir: b.folder("year"), Cloud: cloud, Scale: b.scale, Months: b.months, Asks: b.runs,
		// Only one sweep in seven finds the hourly pass due, and the others delete nothing.
		SweepEvery: 10 * time.Minute, SweepBetween: 70 * time.Minute,
		Progress: func(m year.Month) {
			fmt.Fprintf(os.Stderr, "%s    month %d\n", time.Now().Format(time.TimeOnly), m.Number)
		},
	})
	for _, m := range report.Months {
		at := fmt.Sprintf("%s, month %d: ", store, m.Number)
		if m.Number == 1 || m.Number == b.months {
			b.monthsCost(at, m, cloud)
		}
		if m.Stored.Rows != nil {
			b.stored(at+"rows", m.Stored.Rows, m.Fresh.Rows)
			b.stored(at+"blobs", m.Stored.Blobs, m.Fresh.Blobs)
		}
		if aged, fresh := m.Stored.File, m.Fresh.File; aged > 0 {
			b.table.ratio(at+"the file", megabytes(aged)+"; fresh, "+megabytes(fresh), float64(aged)/float64(fresh), "fresh", agedLimit)
		}
	}
	for _, a := range report.Answers {
		heat, each := map[bool]string{true: "cold", false: "warm"}[a.Cold], int64(b.runs)
		b.table.cpu(fmt.Sprintf("%s, %s %s", store, heat, a.Kind), a.Aged.CPU/time.Duration(each), a.Fresh.CPU/time.Duration(each), "fresh", agedLimit)
		b.table.ratio("  rows read", humanize.Comma(a.Aged.Rows/each), float64(a.Aged.Rows)/float64(a.Fresh.Rows), "fresh", agedLimit)
		b.table.ratio("  bytes read", humanize.Comma(a.Aged.Bytes/each), float64(a.Aged.Bytes)/float64(a.Fresh.Bytes), "fresh", agedLimit)
	}
	return err
}

func (b *bench) monthsCost(at string, m year.Month, cloud bool) {
	d, bill := m.Done, m.Bill
	b.table.report(at+"work so far", fmt.Sprintf("%s pushes, %s prompts, %s tasks", count(d.Pushes), count(d.Prompts), count(d.Tasks)))
	b.table.report("  which gave", fmt.Sprintf("%s conversations, %s notes, %s standing", count(d.Conversations), count(d.Notes), count(d.Standing)))
	b.table.report("  rows that sweeps read", fmt.Sprintf("%s in %s, at most %s in one", count(m.Sweeps.Rows), count(m.Sweeps.Count), count(m.Sweeps.Most)))
	b.table.report("  invocations", count(bill.Invocations))
	if cloud {
		b.table.report("  capacity units", fmt.Sprintf("%s read, %s write", count(bill.ReadUnits), count(bill.WriteUnits)))
		b.table.report("  OSS requests",
			fmt.Sprintf("%s put, %s get, %s list, %s delete", count(bill.Puts), count(bill.Gets), count(bill.Lists), count(bill.Deletes)))
		b.table.report("  OSS traffic", megabytes(bill.Uploaded)+" up, "+megabytes(bill.Downloaded)+" down")
	}
}

// stored adds a total, and each kind that is at least a hundredth of it.
func (b *bench) stored(work string, aged, fresh map[string]year.Size) {
	describe := func(aged, fresh year.Size) string {
		return fmt.Sprintf("%s of %s; fresh, %s of %s",
			count(aged.Count), humanize.Bytes(uint64(aged.Bytes)), count(fresh.Count), humanize.Bytes(uint64(fresh.Bytes)))
	}
	total, live := year.Sum(aged), year.Sum(fresh)
	b.table.ratio(work, describe(total, live), float64(total.Bytes)/float64(live.Bytes), "fresh", agedLimit)
	for _, kind := range slices.Sorted(maps.Keys(aged)) {
		if aged[kind].Bytes*100 >= total.Bytes {
			b.table.report("  "+kind, describe(aged[kind], fresh[kind]))
		}
	}
}
