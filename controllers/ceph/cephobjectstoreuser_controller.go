package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/keymutex"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstoreusers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstoreusers/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstoreusers/finalizers,verbs=update

// ObjectUserReconciler reconciles CephObjectStoreUser resources.
type ObjectUserReconciler struct {
	*Env
	// ids keeps resources in two namespaces from both taking a name that is free.
	ids keymutex.KeyMutex
}

// Watch adds the kind's own watches.
func (u *ObjectUserReconciler) Watch(w Watcher) {
	w.Owns(&corev1.Secret{}).WatchesRawSource(u.Kube.Named.Changes.Source(w.Every))
	w.Stores()
	w.Workers(fewWorkers)
}

func storeOf(obj *cephv1.CephObjectStoreUser) client.ObjectKey {
	return client.ObjectKey{Namespace: obj.StoreNamespace(), Name: obj.Spec.Store}
}

// Converge takes the next steps.
func (u *ObjectUserReconciler) Converge(ctx context.Context, obj *cephv1.CephObjectStoreUser, r *status.Report) {
	r.After(Resync)
	if !u.Watches(obj.StoreNamespace()) {
		r.Stall("NamespaceNotWatched", "the operator does not watch the namespace %s; set ROOK_CURRENT_NAMESPACE_ONLY to false, and add it to any WATCH_NAMESPACE", obj.StoreNamespace())
		return
	}
	store, admin := rgw.Reach(ctx, u.Kube, storeOf(obj), r)
	switch {
	case store != nil && !store.AllowsUsersIn(obj.Namespace):
		r.Stall("NamespaceNotAllowed", "the CephObjectStore %s has no users in this namespace; add %s to its spec.allowUsersInNamespaces", storeOf(obj), obj.Namespace)
		obj.Status.Info = nil
		if !r.Failed(u.Kube.RemoveOwn(ctx, obj, obj.KeySecretName(), &corev1.Secret{})) && admin != nil && obj.Status.FirstReady != nil {
			r.Failed((&rgw.User{Kube: u.Kube, Admin: admin, Store: store, Object: obj}).Revoke(ctx))
		}
	case admin != nil:
		id := storeOf(obj).String() + "/" + obj.Name
		u.ids.LockKey(id)
		defer func() { _ = u.ids.UnlockKey(id) }()
		(&rgw.User{Kube: u.Kube, Admin: admin, Store: store, Object: obj}).Ensure(ctx, r)
	}
}

// Finalize reports whether a deleted resource may go.
func (u *ObjectUserReconciler) Finalize(ctx context.Context, obj *cephv1.CephObjectStoreUser, d *Deletion) bool {
	if d.keepData || !u.Watches(obj.StoreNamespace()) {
		return true
	}
	d.underWay = true
	d.After(Resync)
	store, admin := rgw.Reach(ctx, u.Kube, storeOf(obj), &d.Report)
	if admin == nil {
		return (store == nil && d.Err() == nil) || d.NeverWorked(u.Kube)
	}
	user := &rgw.User{Kube: u.Kube, Admin: admin, Store: store, Object: obj}
	live, err := user.Own(ctx)
	if live == nil {
		return !d.Failed(err)
	}
	return d.empty(ctx, "UserHasBuckets", user.Holds) && d.Confirmed(true, "delete the user and its keys") && !d.Failed(admin.RemoveUser(ctx, obj.Name))
}
