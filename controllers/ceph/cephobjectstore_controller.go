package ceph

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstores,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstores/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstores/finalizers,verbs=update

// ObjectStoreReconciler reconciles CephObjectStore resources.
type ObjectStoreReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*ObjectStoreReconciler) Watch(w Watcher) { w.daemons(cephv1.ComponentRGW) }

// Converge takes the next steps.
func (s *ObjectStoreReconciler) Converge(ctx context.Context, obj *cephv1.CephObjectStore, r *status.Report) {
	if rgw.IsExternal(obj) {
		r.After(Resync)
		rgw.EnsureExternal(ctx, s.Kube, obj, r)
		return
	}
	s.withDaemons(ctx, rgw.Child(obj), r, func(set child.Set) { rgw.New(set, obj).Ensure(ctx, r) })
}

// Finalize reports whether a deleted resource may go.
func (s *ObjectStoreReconciler) Finalize(ctx context.Context, obj *cephv1.CephObjectStore, d *Deletion) bool {
	dependants := []Dependants{ListOf(&cephv1.CephObjectStoreUserList{}, "", func(u *cephv1.CephObjectStoreUser) bool {
		return storeOf(u) == client.ObjectKeyFromObject(obj) && obj.AllowsUsersIn(u.Namespace) && s.Watches(u.Namespace)
	})}
	if s.Buckets {
		dependants = append(dependants, ListOf(&bucketv1.ObjectBucketList{}, "", func(b *bucketv1.ObjectBucket) bool {
			return bucket.Store(b) == client.ObjectKeyFromObject(obj) && b.Status.Phase != bucketv1.PhaseReleased
		}))
	}
	unused := func() bool { return d.Unneeded(ctx, s.Kube, dependants...) }
	if rgw.IsExternal(obj) {
		return d.keepData || unused()
	}
	return s.removeDaemons(ctx, rgw.Child(obj), d, unused, func(set child.Set) bool {
		store, destroy := rgw.New(set, obj), !rgw.Preserved(&obj.Spec)
		borrowers := storesUsing(set.Owners, obj, store.OwnPools()...)
		if (destroy && (!d.Unneeded(ctx, s.Kube, borrowers) || !d.empty(ctx, "StoreNotEmpty", store.Holds))) ||
			!d.Confirmed(destroy, "stop the gateways and, without a preserve flag, destroy the empty store") {
			return false
		}
		done, holds := store.Remove(ctx, destroy, &d.Report)
		if holds != "" {
			d.HoldsData("StoreNotEmpty", "it is not deleted while %s", holds)
		}
		return done
	})
}
