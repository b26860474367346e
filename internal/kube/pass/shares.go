package pass

import "sync"

// Shares limits the workers that one namespace can use, so that a hung cluster does not block the others.
type Shares struct {
	mu      sync.Mutex
	each    map[string]int
	running map[share]int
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

// Enter reports whether a reconcile may run now. If so, call leave when the reconcile ends.
func (s *Shares) Enter(kind, namespace string) (leave func(), ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := share{kind, namespace}
	if limit, divided := s.each[kind]; divided && s.running[key] >= limit {
		return nil, false
	}
	if s.running == nil {
		s.running = map[share]int{}
	}
	s.running[key]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.running[key]--; s.running[key] == 0 {
			delete(s.running, key)
		}
	}, true
}
