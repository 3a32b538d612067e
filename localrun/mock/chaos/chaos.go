// Package chaos makes a mock service misbehave as a network and a busy service
// do.
package chaos

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// A Fault is one way to mistreat a request.
type Fault int

// The faults.
const (
	None      Fault = iota
	LoseReply       // it is carried out, and the connection drops
	Throttle        // it is refused as the service refuses when busy
	Duplicate       // it is carried out twice, and the second reply is sent
	Reorder         // it is held back, so that later ones overtake it
	faults
)

// holdBack is how long a reordered request waits.
const holdBack = 15 * time.Millisecond

// A Plan decides the fault of each request. It is safe for concurrent use, and
// a nil plan has no faults.
type Plan struct {
	mu       sync.Mutex
	random   *rand.Rand
	rate     float64
	forced   []Fault
	injected int
}

// New returns a plan that mistreats the given share of requests. The same seed
// gives the same sequence of faults.
func New(seed uint64, rate float64) *Plan {
	return &Plan{random: rand.New(rand.NewPCG(seed, 0)), rate: rate}
}

// Force fixes the faults of the next requests.
func (p *Plan) Force(next ...Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forced = append(p.forced, next...)
}

// Next draws the fault of one request.
func (p *Plan) Next() Fault {
	if p == nil {
		return None
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	fault := None
	if len(p.forced) > 0 {
		fault, p.forced = p.forced[0], p.forced[1:]
	} else if p.random.Float64() < p.rate {
		fault = 1 + Fault(p.random.IntN(int(faults)-1))
	}
	if fault != None {
		p.injected++
	}
	return fault
}

// Injected returns how many faults have been drawn.
func (p *Plan) Injected() int {
	if p == nil {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.injected
}

// Wrap applies the plan to a service. busy writes the service's own refusal.
func (p *Plan) Wrap(service, busy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch p.Next() {
		case LoseReply:
			service.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		case Throttle:
			busy.ServeHTTP(w, r)
			return
		case Duplicate:
			body, err := io.ReadAll(r.Body)
			if err != nil {
				panic(http.ErrAbortHandler)
			}
			first := r.Clone(r.Context())
			first.Body, r.Body = io.NopCloser(bytes.NewReader(body)), io.NopCloser(bytes.NewReader(body))
			service.ServeHTTP(httptest.NewRecorder(), first)
		case Reorder:
			time.Sleep(holdBack)
		}
		service.ServeHTTP(w, r)
	})
}
