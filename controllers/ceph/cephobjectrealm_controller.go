package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectrealms,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectrealms/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectrealms/finalizers,verbs=update

type objectRealmReconciler struct{ *Env }

func (*objectRealmReconciler) Watch(w Watcher) {
	w.Workers(fewestWorkers)
}

func (e *objectRealmReconciler) Converge(ctx context.Context, obj *cephv1.CephObjectRealm, r *status.Report) {
	r.After(e.Resync)
	rgw.EnsureRealmKeys(ctx, e.Kube, obj, r)
}

// Finalize waits for the zone groups. The realm leaves Ceph with its last zone, and the Secret stays.
func (*objectRealmReconciler) Finalize(ctx context.Context, obj *cephv1.CephObjectRealm, d *Deletion) bool {
	return d.releaseWhenUnused(ctx, ListOf(&cephv1.CephObjectZoneGroupList{}, obj.Namespace,
		func(group *cephv1.CephObjectZoneGroup) bool { return group.Spec.Realm == obj.Name }))
}
