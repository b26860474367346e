package ceph

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
)

// Options gives many workers, because the mons commit concurrent commands together.
func Options(workers int) controller.Options {
	return controller.Options{
		MaxConcurrentReconciles: workers,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](100*time.Millisecond, 10*time.Second),
	}
}

// Edited lets through what users change, and not the operator's own status writes.
func Edited() predicate.Predicate {
	return predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
}

// EveryIn returns a function that asks for a pass over each resource of a list's kind in a namespace, or in all for "".
func (e *Env) EveryIn(empty client.ObjectList) func(context.Context, string) []reconcile.Request {
	return func(ctx context.Context, namespace string) (requests []reconcile.Request) {
		if namespace != "" && !e.Watches(namespace) {
			return nil
		}
		list, _ := empty.DeepCopyObject().(client.ObjectList)
		err := errors.Join(
			e.Kube.List(ctx, list, client.InNamespace(namespace), client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency),
			meta.EachListItem(list, func(item runtime.Object) error {
				if obj, ok := item.(client.Object); ok {
					requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(obj)})
				}
				return nil
			}))
		if err != nil && ctx.Err() == nil {
			ctrl.LoggerFrom(ctx).Error(err, "cannot list the resources that a change concerns")
		}
		return requests
	}
}

// neighbours wakes the resources in the namespace of the object that changed.
func neighbours(every func(context.Context, string) []reconcile.Request) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
		return every(ctx, obj.GetNamespace())
	})
}

// onlyDeletes lets deletions through and nothing else.
func onlyDeletes() predicate.Predicate {
	return predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(event.UpdateEvent) bool { return false },
	}
}

// watchCSI follows what was written for ceph-csi-operator, which may be in another namespace than the resources that it is for.
func (e *Env) watchCSI(b *builder.Builder, every func(context.Context, string) []reconcile.Request, kinds ...client.Object) *builder.Builder {
	if !e.CSI.Installed {
		return b
	}
	for _, kind := range kinds {
		b.Watches(kind, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
			return every(ctx, obj.GetLabels()[daemon.LabelCluster])
		}), builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	}
	return b
}

// StoreChanged lets through the changes to a store that can matter to its users and buckets.
func StoreChanged() predicate.Predicate {
	return predicate.Or(Edited(), changed(func(s *cephv1.CephObjectStore) string { return string(s.Status.Phase) + s.Status.Realm }))
}

// changed lets through the updates that change a view of a resource, and all other events.
func changed[T client.Object, V any](view func(T) V) predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		old, okOld := e.ObjectOld.(T)
		now, okNow := e.ObjectNew.(T)
		return okOld && okNow && !equality.Semantic.DeepEqual(view(old), view(now))
	}}
}

func phaseChanged() predicate.Predicate {
	return changed(func(obj cephv1.Resource) cephv1.Phase { return obj.Common().Phase })
}
