package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstoreaccounts,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstoreaccounts/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstoreaccounts/finalizers,verbs=update

type accountReconciler struct{ *Env }

func (*accountReconciler) Watch(w Watcher) {
	w.Owns(&corev1.Secret{})
	WatchStores(w, func(_ context.Context, obj *cephv1.CephObjectStoreAccount) client.ObjectKey {
		return client.ObjectKey{Namespace: obj.Namespace, Name: obj.Spec.Store}
	})
	w.Workers(fewestWorkers)
}

func (e *accountReconciler) reach(
	ctx context.Context, obj *cephv1.CephObjectStoreAccount, r *status.Report,
) rgw.Account {
	r.After(e.Resync)
	store := client.ObjectKey{Namespace: obj.Namespace, Name: obj.Spec.Store}
	return rgw.Account{Access: rgw.Reach(ctx, e.Kube, store, r), Object: obj}
}

func (e *accountReconciler) Converge(ctx context.Context, obj *cephv1.CephObjectStoreAccount, r *status.Report) {
	if account := e.reach(ctx, obj, r); account.Admin != nil {
		account.Ensure(ctx, r)
	}
}

// Finalize removes the account once it has no users and no buckets.
func (e *accountReconciler) Finalize(ctx context.Context, obj *cephv1.CephObjectStoreAccount, d *Deletion) bool {
	if d.keepData || obj.Status.AccountID == "" {
		return true
	}
	d.underWay = true
	users := ListOf(&cephv1.CephObjectStoreUserList{}, obj.Namespace, func(user *cephv1.CephObjectStoreUser) bool {
		return user.Spec.AccountRef != nil && user.Spec.AccountRef.Name == obj.Name
	})
	usage, account := Usage{Dependents: []Dependents{users}}, e.reach(ctx, obj, &d.Report)
	if account.Admin == nil {
		return account.NoStore || d.Unreachable(ctx, usage, false)
	}
	return d.Remove(ctx, usage, func() Removal {
		const notEmpty = "AccountNotEmpty"
		live, err := account.Find(ctx)
		return Removal{
			Ownership: d.Owns(live != nil, err), Destroys: true, Consequence: "delete the account and its root user",
			Contents: account.Contents, NotEmpty: notEmpty,
			Remove: func() bool {
				contents, err := account.Destroy(removing(ctx, "AccountDeleted", "account "+obj.Name), live)
				if contents != "" {
					d.block(notEmpty, blockedBecause, contents)
				}
				return !d.Failed(err) && contents == ""
			},
		}
	})
}
