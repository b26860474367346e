package kube

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Single watches one object by name, whether or not it exists.
type Single[T client.Object] struct {
	what     string
	store    cache.Store
	informer cache.Controller
}

// NewSingle prepares a watch, which Run starts. changed is called after every change. Each function in trims removes
// fields that need not stay in memory.
func NewSingle[T client.Object](
	api rest.Interface, resource string, key client.ObjectKey, changed func(), trims ...func(T),
) *Single[T] {
	byName := fields.OneTermEqualSelector("metadata.name", key.Name)
	var zero T
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(api, resource, key.Namespace, byName),
		ObjectType:    emptyLike(zero),
		Transform: func(item any) (any, error) {
			if obj, ok := item.(T); ok {
				for _, trim := range trims {
					trim(obj)
				}
			}
			return item, nil
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(any) { changed() },
			UpdateFunc: func(_, _ any) { changed() },
			DeleteFunc: func(any) { changed() },
		},
	})
	return &Single[T]{what: KindOf(zero) + " " + key.Name, store: store, informer: informer}
}

// Run watches until ctx ends.
func (s *Single[T]) Run(ctx context.Context) { s.informer.RunWithContext(ctx) }

// Get returns a copy of the object, once the watch has caught up.
func (s *Single[T]) Get(ctx context.Context) (obj T, found bool, err error) {
	select {
	case <-s.informer.HasSyncedChecker().Done():
	case <-ctx.Done():
		return obj, false, fmt.Errorf("read %s: %w", s.what, context.Cause(ctx))
	}
	for _, item := range s.store.List() {
		if obj, ok := item.(T); ok {
			return Copy(obj), true, nil
		}
	}
	return obj, false, nil
}

// If no reconcile has used a watch for this long, no resource refers to the object any more.
const namedIdleLimit = 5 * time.Minute

// NamedObjects watches the Secrets, ConfigMaps and ServiceAccounts that resources refer to, one by one,
// so that the operator need not cache all the others.
type NamedObjects struct {
	// Changes sends the namespace of each object that changes.
	Changes Signal

	core       rest.Interface
	mu         sync.Mutex
	stopped    bool
	running    sync.WaitGroup
	secrets    watches[*corev1.Secret]
	configMaps watches[*corev1.ConfigMap]
	accounts   watches[*corev1.ServiceAccount]
}

type watches[T client.Object] map[client.ObjectKey]*namedWatch[T]

type namedWatch[T client.Object] struct {
	*Single[T]
	stop context.CancelFunc
	used time.Time
}

// NewNamedObjects takes a client for the core API group.
func NewNamedObjects(core rest.Interface) *NamedObjects {
	return &NamedObjects{
		core: core, secrets: watches[*corev1.Secret]{}, configMaps: watches[*corev1.ConfigMap]{},
		accounts: watches[*corev1.ServiceAccount]{},
	}
}

// Secret reads a Secret and keeps watching it.
func (n *NamedObjects) Secret(ctx context.Context, namespace, name string) (*corev1.Secret, bool, error) {
	return n.secrets.get(ctx, n, "secrets", client.ObjectKey{Namespace: namespace, Name: name})
}

// Value reads one key of a Secret, without the newline that `echo` and most editors put at its end.
func (n *NamedObjects) Value(ctx context.Context, namespace, name, key string) (string, bool, error) {
	secret, found, err := n.Secret(ctx, namespace, name)
	if !found {
		return "", false, err
	}
	raw, found := secret.Data[key]
	return strings.TrimRight(string(raw), "\r\n"), found, nil
}

// ConfigMap reads a ConfigMap and keeps watching it.
func (n *NamedObjects) ConfigMap(ctx context.Context, namespace, name string) (*corev1.ConfigMap, bool, error) {
	return n.configMaps.get(ctx, n, "configmaps", client.ObjectKey{Namespace: namespace, Name: name})
}

// ServiceAccount reads a ServiceAccount and keeps watching it.
func (n *NamedObjects) ServiceAccount(
	ctx context.Context, namespace, name string,
) (*corev1.ServiceAccount, bool, error) {
	return n.accounts.get(ctx, n, "serviceaccounts", client.ObjectKey{Namespace: namespace, Name: name})
}

// Start stops idle watches periodically, and all watches when ctx ends.
func (n *NamedObjects) Start(ctx context.Context) error {
	tick := time.NewTicker(namedIdleLimit)
	defer tick.Stop()
	for !n.stopped {
		select {
		case <-tick.C:
		case <-ctx.Done():
		}
		n.mu.Lock()
		n.stopped = ctx.Err() != nil
		n.secrets.stopIdle(n.stopped)
		n.configMaps.stopIdle(n.stopped)
		n.accounts.stopIdle(n.stopped)
		n.mu.Unlock()
	}
	n.running.Wait()
	return nil
}

func (w watches[T]) get(
	ctx context.Context, n *NamedObjects, resource string, key client.ObjectKey,
) (obj T, found bool, err error) {
	n.mu.Lock()
	if n.stopped {
		n.mu.Unlock()
		return obj, false, context.Canceled
	}
	watch := w[key]
	if watch == nil {
		life, stop := context.WithCancel(context.WithoutCancel(ctx)) //nolint:gosec // stopIdle calls stop
		single := NewSingle[T](n.core, resource, key, func() { n.Changes.Send(key.Namespace) })
		watch = &namedWatch[T]{Single: single, stop: stop}
		w[key] = watch
		n.running.Go(func() { watch.Run(life) })
	}
	watch.used = time.Now()
	n.mu.Unlock()
	return watch.Get(ctx)
}

func (w watches[T]) stopIdle(all bool) {
	for key, watch := range w {
		if all || time.Since(watch.used) > namedIdleLimit {
			watch.stop()
			delete(w, key)
		}
	}
}
