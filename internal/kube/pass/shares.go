package pass

import "sync"

// Shares keeps a namespace whose passes block from taking all of a controller's workers.
type Shares struct {
	// Each is the most passes that run at once for one kind in one namespace.
	Each int

	mu      sync.Mutex
	running map[share]int
}

type share struct{ kind, namespace string }

// Enter reports whether a pass may run now. If so, call leave when it ends.
func (s *Shares) Enter(kind, namespace string) (leave func(), ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := share{kind, namespace}
	if s.running[key] >= s.Each {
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
