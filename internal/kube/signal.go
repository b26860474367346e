package kube

import (
	"context"
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Signal triggers reconciles in a namespace, for a change that no watch of the cache reports.
type Signal struct {
	mu        sync.RWMutex
	listeners []func(namespace string)
}

// Send triggers the reconciles for a namespace.
func (s *Signal) Send(namespace string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, listen := range s.listeners {
		listen(namespace)
	}
}

// Source returns a source that queues the requests for each namespace that is sent.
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
