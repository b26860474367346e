package ceph

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// EveryIn returns a function that asks for a pass over each resource of a list's kind in a namespace, or in all for "".
func (e *Env) EveryIn(empty client.ObjectList) func(context.Context, string) []reconcile.Request {
	return watch.EveryIn(e.Kube, e.Watches, empty)
}

// Options gives many workers, because the mons commit concurrent commands together.
func Options(workers int) controller.Options { return watch.Options(workers) }

// Shared is Options for a kind of which one namespace must not take all the workers.
func (e *Env) Shared(obj client.Object, workers int) controller.Options {
	if e.shares != nil {
		e.shares.Divide(kube.KindOf(obj), workers)
	}
	return Options(workers)
}

// Edited lets through what users change, and not the operator's own status writes.
func Edited() predicate.Predicate { return watch.Edited() }

// watchCSI follows what was written for ceph-csi-operator, which may be in another namespace than the resources that it is for.
func (e *Env) watchCSI(b *builder.Builder, every func(context.Context, string) []reconcile.Request, kinds ...client.Object) *builder.Builder {
	if !e.CSI.Installed {
		return b
	}
	for _, kind := range kinds {
		b.Watches(kind, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
			return every(ctx, obj.GetLabels()[scope.LabelCluster])
		}), builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	}
	return b
}

// StoreChanged lets through the changes to a store that can matter to its users and buckets.
func StoreChanged() predicate.Predicate {
	return predicate.Or(Edited(), watch.Changed(func(s *cephv1.CephObjectStore) string { return string(s.Status.Phase) + s.Status.Realm }))
}

func phaseChanged() predicate.Predicate {
	return watch.Changed(func(obj cephv1.Resource) cephv1.Phase { return obj.Common().Phase })
}
