// Package year simulates a team of ten that uses Tome for months, by moving the clock, and
// measures what becomes of the store. Everything goes through the handlers that are deployed.
package year

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"path/filepath"
	"time"
)

// A year's work at a scale of 1.
const (
	pushesAYear  = 5000
	promptsAYear = 50_000
	tasksAYear   = 2000
)

const (
	// timerPeriod is that of the deployed sweep.
	timerPeriod = 10 * time.Minute
	// ticksAYear is how many of those periods are in office hours.
	ticksAYear = 261 * 8 * 6
)

// A Plan says what to simulate.
type Plan struct {
	Dir    string // an empty folder
	Cloud  bool   // Tablestore and OSS, on their mocks, in place of SQLite and a folder
	Scale  float64
	Months int
	// SweepEvery is the timer's period in the first month and the last, and SweepBetween in the others.
	SweepEvery, SweepBetween time.Duration
	// Asks is how many answers of each kind are measured.
	Asks     int
	Progress func(Month)
}

// A Month is what one month cost.
type Month struct {
	Number int
	Done   Work // so far
	Bill   Bill
	Sweeps Sweeps
	// Stored and Fresh are set for each third month, and the last.
	Stored, Fresh Storage
}

// Sweeps counts the rows that a month's sweeps read.
type Sweeps struct{ Count, Rows, Most int }

// A Report is the outcome of a plan.
type Report struct {
	Months  []Month
	Answers []Answer // at the end
}

type simulation struct {
	Plan
	team
	clock   time.Time
	address string // of the repository
	ticks   int    // in office hours
	swept   time.Time
}

// Run carries a plan out. The same plan gives the same work.
func Run(ctx context.Context, plan Plan) (report Report, err error) {
	s := &simulation{Plan: plan, clock: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)}
	s.host, s.random = newHost(), rand.New(rand.NewPCG(1, 2))
	s.host.commit(mainBranch, "Begin", s.clock, firstFiles())
	server := httptest.NewServer(s.host)
	defer server.Close()
	s.address = server.URL + "/shop.git"
	s.site, err = s.newSite(ctx, "aged")
	defer s.close()
	if err != nil {
		return report, err
	}
	for n := range s.members {
		s.members[n].tome = s.client(s.envoy, n)
	}
	for n := 1; n <= plan.Months; n++ {
		month, err := s.month(ctx, n)
		if err == nil && (n%3 == 0 || n == plan.Months) {
			err = s.compare(ctx, &month, &report)
		}
		if err != nil {
			return report, fmt.Errorf("on %s: %w\n%s", s.clock.Format(time.DateTime), err, &s.warnings)
		}
		if report.Months = append(report.Months, month); plan.Progress != nil {
			plan.Progress(month)
		}
	}
	return report, nil
}

func (s *simulation) newSite(ctx context.Context, name string) (*site, error) {
	return newSite(ctx, filepath.Join(s.Dir, name), s.Cloud, func() time.Time { return s.clock }, s.address)
}

func (s *simulation) month(ctx context.Context, n int) (m Month, _ error) {
	before, period := s.billSince(Bill{}), s.SweepBetween
	if n == 1 || n == s.Months {
		period = s.SweepEvery
	}
	for tick, end := s.clock, s.clock.AddDate(0, 1, 0); tick.Before(end); s.clock = tick {
		if tick.Sub(s.swept) >= period {
			rows, err := s.fireTimer(ctx)
			if err != nil {
				return m, err
			}
			s.swept, m.Sweeps = tick, Sweeps{m.Sweeps.Count + 1, m.Sweeps.Rows + rows, max(m.Sweeps.Most, rows)}
		}
		if atWork(tick) {
			if err := s.work(ctx); err != nil {
				return m, err
			}
		}
		tick = tick.Add(timerPeriod)
	}
	m.Number, m.Done, m.Bill = n, s.Done, s.billSince(before)
	return m, nil
}

// work does what falls to one period of the timer, a second apart.
func (s *simulation) work(ctx context.Context) error {
	s.ticks++
	for _, kind := range []struct {
		done  *int
		aYear float64
		do    func(context.Context) error
	}{{&s.Done.Prompts, promptsAYear, s.prompt}, {&s.Done.Tasks, tasksAYear, s.task}, {&s.Done.Pushes, pushesAYear, s.push}} {
		for *kind.done < int(kind.aYear*s.Scale*float64(s.ticks)/ticksAYear) {
			s.clock = s.clock.Add(time.Second)
			if err := kind.do(ctx); err != nil {
				return err
			}
			if err := s.settle(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// compare sets the store beside a fresh one, and in the last month its answers too.
func (s *simulation) compare(ctx context.Context, m *Month, report *Report) error {
	fresh, err := s.newSite(ctx, fmt.Sprint("fresh", m.Number))
	defer fresh.close()
	if err == nil {
		err = s.copyLive(ctx, fresh)
	}
	if err == nil {
		m.Stored, err = s.storage(ctx)
	}
	if err == nil {
		m.Fresh, err = fresh.storage(ctx)
	}
	if err == nil && m.Number == s.Months {
		report.Answers, err = compareAnswers(ctx, s.site, fresh, s.Asks)
	}
	return err
}
