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

type objectUserReconciler struct {
	*Env
	// ids keeps resources in two namespaces from both creating the same user.
	ids keymutex.KeyMutex
}

func (*objectUserReconciler) Watch(w Watcher) {
	w.Owns(&corev1.Secret{})
	WatchStores(w, func(_ context.Context, obj *cephv1.CephObjectStoreUser) client.ObjectKey { return storeOf(obj) })
	isMember := func(_ context.Context, obj *cephv1.CephObjectStoreUser, account *cephv1.CephObjectStoreAccount) bool {
		return obj.Namespace == account.Namespace && obj.Spec.AccountRef != nil && obj.Spec.AccountRef.Name == account.Name
	}
	Concerns(w, &cephv1.CephObjectStoreAccount{}, isMember, specOrPhase())
	w.Workers(fewWorkers)
}

func storeOf(obj *cephv1.CephObjectStoreUser) client.ObjectKey {
	return client.ObjectKey{Namespace: obj.StoreNamespace(), Name: obj.Spec.Store}
}

func (u *objectUserReconciler) Converge(ctx context.Context, obj *cephv1.CephObjectStoreUser, r *status.Report) {
	r.After(u.Resync)
	if !u.Watches(obj.StoreNamespace()) {
		r.Stall("NamespaceNotWatched", "the operator does not watch the namespace %s; set ROOK_CURRENT_NAMESPACE_ONLY "+
			"to false, and add the namespace to WATCH_NAMESPACE if that is set", obj.StoreNamespace())
		return
	}
	id := storeOf(obj).String() + "/" + obj.Name
	u.ids.LockKey(id)
	defer func() { _ = u.ids.UnlockKey(id) }()
	if access := rgw.Reach(ctx, u.Kube, storeOf(obj), r); access.Store != nil {
		rgw.User{Access: access, Object: obj}.Ensure(ctx, r)
	}
}

// Finalize removes the user once it owns no bucket.
func (u *objectUserReconciler) Finalize(ctx context.Context, obj *cephv1.CephObjectStoreUser, d *Deletion) bool {
	if d.keepData || !u.Watches(obj.StoreNamespace()) {
		return true
	}
	d.underWay = true
	d.After(u.Resync)
	user := rgw.User{Access: rgw.Reach(ctx, u.Kube, storeOf(obj), &d.Report), Object: obj}
	if user.Admin == nil {
		return user.NoStore || d.Unreachable(ctx, Usage{}, false)
	}
	return d.Remove(ctx, Usage{}, func() Removal {
		live, err := user.Own(ctx)
		return Removal{
			Ownership: d.Owns(live != nil, err), Destroys: true, Consequence: "delete the user and its keys",
			Contents: user.Contents, NotEmpty: "UserHasBuckets",
			Destroy: func(ctx context.Context) error {
				return user.Admin.RemoveUser(removing(ctx, "UserDeleted", "user "+obj.Name), obj.Name)
			},
		}
	})
}
