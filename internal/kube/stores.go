package kube

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube/memo"
)

// Stores gives access to the informers behind a cache. A List copies each object's struct, which takes too long for
// thousands of pods in every reconcile.
type Stores struct {
	// Indexer adds indexes to the cache.
	Indexer client.FieldIndexer

	mu sync.Mutex
	// byType has one store for each watched namespace, or one store for all namespaces.
	byType map[reflect.Type][]cache.Indexer
	listed map[listing]*listed

	indexing sync.Mutex
	indexes  map[indexName]bool
}

type listing struct {
	objectType        reflect.Type
	namespace, labels string
}

// listed is the last result of a listing.
type listed struct {
	// versions are those that the stores had then.
	versions []string
	// matching is sorted by name. others has the namespace's objects that lack the labels.
	matching, others []client.Object
}

// NewInformer is the cache's option of that name.
func (s *Stores) NewInformer(
	source cache.ListerWatcher, empty runtime.Object, resync time.Duration, indexers cache.Indexers,
) cache.SharedIndexInformer {
	informer := cache.NewSharedIndexInformer(inPages(source), empty, resync, indexers)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byType == nil {
		s.byType, s.listed = map[reflect.Type][]cache.Indexer{}, map[listing]*listed{}
	}
	s.byType[reflect.TypeOf(empty)] = append(s.byType[reflect.TypeOf(empty)], informer.GetIndexer())
	return informer
}

// inPages is for an API server that cannot stream a list. Without it, the memory must hold the reply with all objects
// and their managed fields, which is several times the size of the cache.
func inPages(source cache.ListerWatcher) cache.ListerWatcher {
	whole := cache.ToListerWatcherWithContext(source)
	list := func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		// With the version 0, the API server ignores the size of a page.
		if options.ResourceVersion == "0" {
			options.ResourceVersion = ""
		}
		page, err := whole.ListWithContext(ctx, options)
		if err != nil {
			return nil, err
		}
		return page, meta.EachListItem(page, func(item runtime.Object) error {
			obj, err := meta.Accessor(item)
			if err == nil {
				obj.SetManagedFields(nil)
			}
			return err
		})
	}
	return &cache.ListWatch{ListWithContextFunc: list, WatchFuncWithContext: whole.WatchWithContext}
}

// Forget releases what Shared keeps for a namespace.
func (s *Stores) Forget(namespace string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.listed, func(l listing, _ *listed) bool { return l.namespace == namespace })
}

// list starts from the last result, so that it looks into only the objects that have changed.
func (s *Stores) list(objectType reflect.Type, namespace string, wanted labels.Set) ([]client.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key, next := listing{objectType, namespace, wanted.String()}, &listed{}
	last := cmp.Or(s.listed[key], &listed{})
	for _, store := range s.byType[objectType] {
		next.versions = append(next.versions, store.LastStoreSyncResourceVersion())
	}
	if slices.Equal(next.versions, last.versions) && !slices.Contains(next.versions, "") {
		return last.matching, nil
	}
	unlisted := make(sets.Set[client.Object], len(last.matching)+len(last.others))
	for _, store := range s.byType[objectType] {
		items, err := store.ByIndex(cache.NamespaceIndex, namespace)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			unlisted.Insert(item.(client.Object)) //nolint:forcetypeassert // the cache contains only objects
		}
	}
	isGone := func(obj client.Object) bool {
		defer unlisted.Delete(obj)
		return !unlisted.Has(obj)
	}
	next.matching = slices.DeleteFunc(slices.Clone(last.matching), isGone)
	next.others = slices.DeleteFunc(slices.Clone(last.others), isGone)
	for obj := range unlisted {
		if wanted.AsSelectorPreValidated().Matches(labels.Set(obj.GetLabels())) {
			next.matching = memo.Insert(next.matching, obj)
		} else {
			next.others = append(next.others, obj)
		}
	}
	s.listed[key] = next
	return next.matching, nil
}

// ByName orders objects by their names.
func ByName[T client.Object](a, b T) int { return strings.Compare(a.GetName(), b.GetName()) }

// Shared lists the objects of a namespace that have some labels, by name. The objects belong to the cache, which
// replaces an object when it changes: copy an object before changing it. empty is an empty list of the kind.
func Shared[T client.Object](
	ctx context.Context, reader client.Reader, empty client.ObjectList, namespace string, wanted labels.Set,
) ([]T, error) {
	c, _ := reader.(*Client)
	if c == nil || c.Stores == nil {
		err := reader.List(ctx, empty, client.InNamespace(namespace), client.MatchingLabels(wanted))
		return slices.SortedFunc(slices.Values(Items[T](empty)), ByName), err
	}
	// A search of an empty index starts the informer, and waits until the cache has the operator's own writes.
	nothing := Index[T]{Name: "nothing", Key: func(T) string { return "" }}
	if _, err := nothing.Find(ctx, c, empty, "", client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	objects, err := c.Stores.list(reflect.TypeFor[T](), namespace, wanted)
	found := make([]T, len(objects))
	for i, obj := range objects {
		found[i] = obj.(T) //nolint:forcetypeassert // the store was chosen by this type
	}
	return found, err
}

// Index finds the objects of one kind by a key, without reading the other objects.
type Index[T client.Object] struct {
	// Name must differ from the names of the kind's other indexes.
	Name string
	// Key returns "" for an object that need not be found.
	Key func(T) string
}

type indexName struct {
	objectType reflect.Type
	name       string
}

// Find lists the objects that have a key. They share their contents with the cache.
func (x Index[T]) Find(
	ctx context.Context, reader client.Reader, empty client.ObjectList, key string, options ...client.ListOption,
) ([]T, error) {
	options = append(options, client.UnsafeDisableDeepCopy)
	if c, _ := reader.(*Client); c != nil && c.Stores != nil {
		if err := x.add(ctx, c.Stores); err != nil {
			return nil, fmt.Errorf("index the cache by %s: %w", x.Name, err)
		}
		options = append(options, client.MatchingFields{x.Name: key})
	}
	err := reader.List(ctx, empty, options...)
	return slices.DeleteFunc(Items[T](empty), func(obj T) bool { return x.Key(obj) != key }), err
}

// add adds the index at its first use, so that it starts no watch before the controllers do.
func (x Index[T]) add(ctx context.Context, s *Stores) error {
	name := indexName{reflect.TypeFor[T](), x.Name}
	s.indexing.Lock()
	defer s.indexing.Unlock()
	if s.indexes[name] {
		return nil
	}
	var zero T
	err := s.Indexer.IndexField(ctx, emptyLike(zero), x.Name, func(obj client.Object) []string {
		if key := x.Key(obj.(T)); key != "" { //nolint:forcetypeassert // the index is that of T
			return []string{key}
		}
		return nil
	})
	if s.indexes == nil {
		s.indexes = map[indexName]bool{}
	}
	s.indexes[name] = err == nil
	return err
}
