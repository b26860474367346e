package kube

import (
	"context"
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Signal wakes reconcilers for something in a namespace that the cache does not see.
type Signal struct {
	mu        sync.RWMutex
	listeners []func(namespace string)
}

// Send tells every listener.
func (s *Signal) Send(namespace string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, listen := range s.listeners {
		listen(namespace)
	}
}

// Source queues what requests returns for each namespace that is sent.
func (s *Signal) Source(requests func(ctx context.Context, namespace string) []reconcile.Request) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.listeners = append(s.listeners, func(namespace string) {
			for _, request := range requests(ctx, namespace) {
				queue.Add(request)
			}
		})
		return nil
	})
}
