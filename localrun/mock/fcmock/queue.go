package fcmock

import (
	"context"
	"time"

	"github.com/tome/tome/localrun/mock/chaos"
)

const (
	retries = 3
	pause   = 20 * time.Millisecond // before a retry or a late delivery
)

// Drain waits until no event is queued or running, those that events cause
// included.
func (s *Server) Drain(ctx context.Context) error {
	s.mu.Lock()
	idle := s.idle
	s.mu.Unlock()
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// enqueue delivers an event in the background. Events run at the same time, as
// they do when instances scale out.
func (s *Server) enqueue(name string, payload []byte) {
	copies, late := 1, false
	switch s.config.Chaos.Next() {
	case chaos.Duplicate, chaos.LoseReply:
		copies = 2
	case chaos.Reorder, chaos.Throttle:
		late = true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queued == 0 {
		s.idle = make(chan struct{})
	}
	s.queued += copies
	for range copies {
		go s.deliver(name, payload, late)
	}
}

func (s *Server) deliver(name string, payload []byte, late bool) {
	defer s.dequeue()
	for attempt := range 1 + retries {
		if late || attempt > 0 {
			time.Sleep(pause)
		}
		if s.life.Err() != nil || !failed(s.event(s.life, name, payload)) {
			return
		}
	}
	s.count(func(stats *Stats) { stats.Discarded++ })
}

func (s *Server) dequeue() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queued--; s.queued == 0 {
		close(s.idle)
	}
}
