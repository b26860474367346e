// Package watch says which changes trigger which reconciles.
package watch

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/rookery-io/rookery/internal/kube"
)

// Options makes a controller retry a failed reconcile after 100 ms at first, and after 10 seconds at most.
func Options(workers int) controller.Options {
	retry := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](100*time.Millisecond, 10*time.Second)
	return controller.Options{MaxConcurrentReconciles: workers, RateLimiter: retry, NewQueue: newQueue}
}

// newQueue is controller-runtime's own queue. Each queue updates its metrics twice per second from the time at which it
// is created. The queues are created at the same point of that period, so that an idle operator wakes once for all.
func newQueue(
	name string, retry workqueue.TypedRateLimiter[reconcile.Request],
) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	const period = 500 * time.Millisecond
	<-time.After(time.Until(time.Now().Truncate(period).Add(period)))
	// The caller goes on to start watches, which would delay the other queues.
	defer func() { <-time.After(period / 50) }()
	return priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = retry })
}

// Edited accepts users' edits, and ignores the operator's own status writes.
func Edited() predicate.Predicate {
	return predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
}

// Every returns a request for each resource of one kind in a namespace, or in all namespaces for "".
type Every = func(ctx context.Context, namespace string) []reconcile.Request

// EveryIn returns the Every for the kind of a list.
func EveryIn(k *kube.Client, watched func(namespace string) bool, empty client.ObjectList) Every {
	return func(ctx context.Context, namespace string) []reconcile.Request {
		if namespace != "" && !watched(namespace) {
			return nil
		}
		return Requests(ctx, k, empty, namespace, func(client.Object) bool { return true })
	}
}

// Requests returns a request for each resource of a list's kind that matches, in a namespace or in all for "".
func Requests(
	ctx context.Context, k *kube.Client, empty client.ObjectList, namespace string, matches func(client.Object) bool,
) (requests []reconcile.Request) {
	list, _ := empty.DeepCopyObject().(client.ObjectList)
	err := k.List(ctx, list, client.InNamespace(namespace),
		client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency)
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot list the resources that a change concerns")
	}
	for _, obj := range kube.Items[client.Object](list) {
		if matches(obj) {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(obj)})
		}
	}
	return requests
}

// Neighbours reconciles the resources in the namespace of the object that changed.
func Neighbours(every Every) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
		return every(ctx, obj.GetNamespace())
	})
}

// OnlyDeletes accepts deletions only.
func OnlyDeletes() predicate.Predicate {
	return predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(event.UpdateEvent) bool { return false },
	}
}

// NoCreates ignores creations, for objects that the reconciler creates itself.
func NoCreates() predicate.Predicate {
	return predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }}
}

// Changed ignores the updates that leave the fields that view returns as they were.
func Changed[T client.Object, V any](view func(T) V) predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		old, okOld := e.ObjectOld.(T)
		now, okNow := e.ObjectNew.(T)
		return okOld && okNow && !equality.Semantic.DeepEqual(view(old), view(now))
	}}
}

// NodeChanged ignores heartbeats.
func NodeChanged() predicate.Predicate {
	type view struct {
		Labels map[string]string
		Spec   corev1.NodeSpec
		Ready  bool
		BootID string
	}
	return Changed(func(n *corev1.Node) view {
		return view{n.Labels, n.Spec, kube.NodeReady(n), n.Status.NodeInfo.BootID}
	})
}
