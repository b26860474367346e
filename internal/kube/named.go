package kube

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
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

// A resource that has not read an object for this long no longer refers to the object.
const namedIdleLimit = 5 * time.Minute

// NamedObjects watches the Secrets, ConfigMaps and ServiceAccounts that resources refer to, one by one,
// so that the operator need not cache all the others.
type NamedObjects struct {
	core       rest.Interface
	mu         sync.Mutex
	stopped    bool
	running    sync.WaitGroup
	secrets    watches[*corev1.Secret]
	configMaps watches[*corev1.ConfigMap]
	accounts   watches[*corev1.ServiceAccount]
	// queues has the queue of each kind whose resources are reconciled when an object that they read changes.
	queues map[string]workqueue.TypedInterface[reconcile.Request]
}

type watches[T client.Object] map[client.ObjectKey]*namedWatch[T]

type namedWatch[T client.Object] struct {
	*Single[T]
	stop context.CancelFunc
	// readers has the time at which each resource last read the object.
	readers map[reader]time.Time
}

// reader is the resource whose reconcile reads an object.
type reader struct {
	kind string
	key  client.ObjectKey
}

type readerKey struct{}

// ReadingFor returns the context for a resource's reconcile. The resource is reconciled again when a named object that
// was read with this context changes.
func ReadingFor(ctx context.Context, resource client.Object) context.Context {
	return context.WithValue(ctx, readerKey{}, reader{KindOf(resource), client.ObjectKeyFromObject(resource)})
}

// Source is the source of those reconciles for the controller of a kind.
func (n *NamedObjects) Source(kind client.Object) source.Source {
	return source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.queues[KindOf(kind)] = queue
		return nil
	})
}

func (n *NamedObjects) wake(readers map[reader]time.Time) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for r := range readers {
		if queue := n.queues[r.kind]; queue != nil {
			queue.Add(reconcile.Request{NamespacedName: r.key})
		}
	}
}

// NewNamedObjects takes a client for the core API group.
func NewNamedObjects(core rest.Interface) *NamedObjects {
	return &NamedObjects{
		core: core, secrets: watches[*corev1.Secret]{}, configMaps: watches[*corev1.ConfigMap]{},
		accounts: watches[*corev1.ServiceAccount]{}, queues: map[string]workqueue.TypedInterface[reconcile.Request]{},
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
	tick := time.NewTicker(time.Minute)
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
		readers := map[reader]time.Time{}
		single := NewSingle[T](n.core, resource, key, func() { n.wake(readers) })
		watch = &namedWatch[T]{Single: single, stop: stop, readers: readers}
		w[key] = watch
		n.running.Go(func() { watch.Run(life) })
	}
	from, _ := ctx.Value(readerKey{}).(reader)
	watch.readers[from] = time.Now()
	n.mu.Unlock()
	return watch.Get(ctx)
}

func (w watches[T]) stopIdle(all bool) {
	for key, watch := range w {
		maps.DeleteFunc(watch.readers, func(_ reader, last time.Time) bool { return time.Since(last) > namedIdleLimit })
		if all || len(watch.readers) == 0 {
			watch.stop()
			delete(w, key)
		}
	}
}
