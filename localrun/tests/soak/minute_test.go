//go:build e2e

package soak

import (
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/tome/tome/shared/platform/cache"
)

// cacheBound is the most that an envoy's cache of blobs may hold.
var cacheBound = cache.Size{Files: 128, Bytes: 192 << 20, PageBytes: 16 << 20}

// A footprint is what the process holds while it is idle. The heap is measured after the
// envoys have dropped their cached pages, which have a bound of their own.
type footprint struct{ heapKiB, cachedKiB, files, goroutines int }

func (s *site) footprint() footprint {
	s.http.CloseIdleConnections()
	whole, counted := liveHeap(), 0
	for _, a := range s.apps {
		size := a.Logs.Cache.Size()
		if counted += size.PageBytes; size.Files > cacheBound.Files || size.Bytes > cacheBound.Bytes || size.PageBytes > cacheBound.PageBytes {
			s.Errorf("an envoy caches %+v, want at most %+v", size, cacheBound)
		}
		a.Logs.Cache.Pages.Keep(cacheBound.PageBytes, func() {}) // which leaves no room for any page
	}
	heap := liveHeap()
	if whole-heap > counted+counted/10 {
		s.Errorf("the cached pages took %d bytes, and were counted as %d", whole-heap, counted)
	}
	files, err := os.ReadDir("/dev/fd")
	s.must(err)
	return footprint{heap >> 10, (whole - heap) >> 10, len(files), runtime.NumGoroutine()}
}

func liveHeap() int {
	for range 3 { // a replaced blob's file closes after the collection that finds it dropped
		runtime.GC()
		time.Sleep(100 * time.Millisecond)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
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
	// Each envoy's cache may still be filling with segments, though not to its bound, and each
	// core gets a compressor.
	allowedKiB := 6<<10 + runtime.GOMAXPROCS(0)<<10
	if late.heapKiB > early.heapKiB+allowedKiB || late.files > early.files+2*96 || late.goroutines > early.goroutines+10 {
		t.Error("the footprint has grown")
	}
	s.wantWrites(visitors)
}

// With no push to change a snapshot, whatever the heap gains is owed to the writes.
func TestHeapDoesNotGrowWithWrites(t *testing.T) {
	const warmUp, measured, allowedKiB = 2000, 10_000, 2 << 10
	s := newSite(t)
	visitors := newCrowd(s)[:4]
	after := func(writes int) footprint {
		var busy sync.WaitGroup
		for _, v := range visitors {
			busy.Go(func() {
				for i := 0; i < writes/len(visitors) && !s.Failed(); i++ {
					err := v.write(s.Context())
					if err == nil && i%10 == 0 {
						_, err = v.read(s.Context())
					}
					if err != nil {
						s.Errorf("visitor %d: %v", v.id, err)
					}
				}
			})
		}
		busy.Wait()
		s.awaitJobs()
		return s.footprint()
	}
	early := after(warmUp)
	late := after(measured)
	t.Logf("early %+v, late %+v", early, late)
	if late.heapKiB > early.heapKiB+allowedKiB || late.files > early.files+20 || late.goroutines > early.goroutines+10 {
		t.Error("the footprint has grown")
	}
	s.wantWrites(visitors)
}
