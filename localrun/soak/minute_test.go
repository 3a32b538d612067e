//go:build e2e

package soak

import (
	"os"
	"runtime"
	"testing"
	"time"
)

// A footprint is what the process holds while it is idle.
type footprint struct{ heapKiB, files, goroutines int }

func (s *site) footprint() footprint {
	s.http.CloseIdleConnections()
	for range 3 { // a blob's file closes after the collection that finds it dropped
		runtime.GC()
		time.Sleep(100 * time.Millisecond)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	files, err := os.ReadDir("/dev/fd")
	s.must(err)
	return footprint{int(stats.HeapAlloc >> 10), len(files), runtime.NumGoroutine()}
}

func TestCrowdForAMinute(t *testing.T) {
	s := newSite(t)
	visitors, start := newCrowd(s), time.Now()
	after := func(span time.Duration) footprint {
		s.hold(visitors, func() bool { return time.Since(start) > span })
		return s.footprint()
	}
	early := after(15 * time.Second)
	late := after(time.Minute)
	t.Logf("early %+v, late %+v", early, late)
	// Each envoy's caches may still be filling: they keep up to 96 segments open, and
	// blocks of a checkpoint that grows with each write. Each core gets a compressor.
	allowedKiB := 6<<10 + runtime.GOMAXPROCS(0)<<10
	for _, v := range visitors {
		allowedKiB += len(v.memories) + len(v.tasks)
	}
	if late.heapKiB > early.heapKiB+allowedKiB || late.files > early.files+2*96 || late.goroutines > early.goroutines+10 {
		t.Error("the footprint has grown")
	}
	s.wantWrites(visitors)
}
