package pass

import (
	"sync"
	"time"
)

// The reconciles that a namespace has no worker for try again one after the other, so that thousands of them cost no
// more than a few.
const minRetry, retrySpacing, maxRetry = 500 * time.Millisecond, 5 * time.Millisecond, 30 * time.Second

// Shares limits the workers that one namespace can use, so that a hung cluster does not block the others.
type Shares struct {
	mu      sync.Mutex
	each    map[string]int
	running map[share]int
	// lastRetry is when the reconcile that was refused last tries again.
	lastRetry map[share]time.Time
}

type share struct{ kind, namespace string }

// Divide lets one namespace use four fifths of a kind's workers. A kind that is not divided has no limit.
func (s *Shares) Divide(kind string, workers int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.each == nil {
		s.each = map[string]int{}
	}
	s.each[kind] = workers * 4 / 5
}

// Enter lets a reconcile run, which must call leave when it ends, or else returns when to try again.
func (s *Shares) Enter(kind, namespace string) (leave func(), retryAfter time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := share{kind, namespace}
	if limit, divided := s.each[kind]; divided && s.running[key] >= limit {
		retryAfter = min(max(minRetry, time.Until(s.lastRetry[key])+retrySpacing), maxRetry)
		s.lastRetry[key] = time.Now().Add(retryAfter)
		return nil, retryAfter
	}
	if s.running == nil {
		s.running, s.lastRetry = map[share]int{}, map[share]time.Time{}
	}
	s.running[key]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.running[key]--; s.running[key] == 0 {
			delete(s.running, key)
			delete(s.lastRetry, key)
		}
	}, 0
}
