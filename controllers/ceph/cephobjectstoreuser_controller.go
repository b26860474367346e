package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/keymutex"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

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

// SetupWithManager registers the reconciler and its watches.
func (u *ObjectUserReconciler) SetupWithManager(mgr ctrl.Manager) error {
	u.ids = keymutex.NewHashed(256)
	every := u.EveryIn(&cephv1.CephObjectStoreUserList{})
	return ctrl.NewControllerManagedBy(mgr).
		For(&cephv1.CephObjectStoreUser{}, builder.WithPredicates(Edited())).
		Owns(&corev1.Secret{}).
		Watches(&cephv1.CephObjectStore{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []reconcile.Request {
			return every(ctx, "")
		}), builder.WithPredicates(StoreChanged())).
		WatchesRawSource(u.Kube.Named.Changes.Source(every)).
		WithOptions(u.Shared(&cephv1.CephObjectStoreUser{}, fewWorkers)).
		Complete(u)
}

// Reconcile runs one pass.
func (u *ObjectUserReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return RunPass(ctx, u.Env, u, req, &cephv1.CephObjectStoreUser{})
}

// Finalizer names the finalizer that the resources get.
func (*ObjectUserReconciler) Finalizer() string { return "cephobjectstoreuser.ceph.rook.io" }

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
