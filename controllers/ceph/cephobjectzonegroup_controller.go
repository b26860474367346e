package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectzonegroups,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectzonegroups/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectzonegroups/finalizers,verbs=update

type zoneGroupReconciler struct{ *Env }

func (*zoneGroupReconciler) Watch(w Watcher) {
	w.phaseOf(&cephv1.CephObjectRealm{})
	w.Workers(fewestWorkers)
}

func (e *zoneGroupReconciler) Converge(ctx context.Context, obj *cephv1.CephObjectZoneGroup, r *status.Report) {
	realm := &cephv1.CephObjectRealm{}
	switch found, err := e.Kube.Find(ctx, obj.Namespace, obj.Spec.Realm, realm); {
	case r.Failed(err):
	case !found:
		r.Wait("NoRealm", "waiting for the CephObjectRealm %s", obj.Spec.Realm)
	case realm.Status.FirstReady == nil:
		r.Wait("WaitingForRealm", "waiting for the CephObjectRealm %s to become Ready; see its status", realm.Name)
	}
	r.ReadyMessage = "the zone group is in the realm " + obj.Spec.Realm + "; its first zone sets the zone group up in Ceph"
}

// Finalize waits for the zones. The zone group leaves Ceph with its last zone.
func (*zoneGroupReconciler) Finalize(ctx context.Context, obj *cephv1.CephObjectZoneGroup, d *Deletion) bool {
	return d.releaseWhenUnused(ctx, ListOf(&cephv1.CephObjectZoneList{}, obj.Namespace,
		func(zone *cephv1.CephObjectZone) bool { return zone.Spec.ZoneGroup == obj.Name }))
}
