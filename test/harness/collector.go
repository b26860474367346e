package harness

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/rookery-io/rookery/internal/kube"
)

// collectGarbage does the garbage collector's work for deletions in the background, in the foreground and with orphans.
func (r *round) collectGarbage(ctx context.Context, owners, dependents []client.Object) {
	owned := map[types.UID][]client.Object{}
	for _, obj := range dependents {
		if owner := metav1.GetControllerOf(obj); owner != nil {
			owned[owner.UID] = append(owned[owner.UID], obj)
		}
	}
	for _, owner := range owners {
		r.propagate(ctx, owner, owned[owner.GetUID()])
		delete(owned, owner.GetUID())
	}
	for _, objects := range owned {
		for _, obj := range objects {
			r.collect(ctx, obj, metav1.GetControllerOf(obj))
		}
	}
}

func (r *round) propagate(ctx context.Context, owner client.Object, dependents []client.Object) {
	for _, finalizer := range []string{metav1.FinalizerDeleteDependents, metav1.FinalizerOrphanDependents} {
		if owner.GetDeletionTimestamp() == nil || !controllerutil.ContainsFinalizer(owner, finalizer) {
			continue
		}
		for _, obj := range dependents {
			if finalizer == metav1.FinalizerDeleteDependents {
				r.remove(ctx, obj)
			} else {
				_ = r.plane.Client.Patch(ctx, kube.Copy(obj),
					client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"ownerReferences":null}}`)))
			}
		}
		if len(dependents) == 0 {
			done := kube.Copy(owner)
			controllerutil.RemoveFinalizer(done, finalizer)
			_ = r.plane.Client.Patch(ctx, done, client.MergeFromWithOptions(owner, client.MergeFromWithOptimisticLock{}))
		}
	}
}

// collect deletes an object once the API server confirms that its owner is gone.
func (r *round) collect(ctx context.Context, obj client.Object, owner *metav1.OwnerReference) {
	live := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: owner.APIVersion, Kind: owner.Kind}}
	err := r.plane.Client.Get(ctx, client.ObjectKey{Namespace: obj.GetNamespace(), Name: owner.Name}, live)
	if client.IgnoreNotFound(err) == nil && live.UID != owner.UID {
		r.remove(ctx, obj)
	}
}
