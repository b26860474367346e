package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectzones,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectzones/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectzones/finalizers,verbs=update

type zoneReconciler struct{ *Env }

func (*zoneReconciler) Watch(w Watcher) {
	w.daemons(rgw.ComponentZone)
	w.phaseOf(&cephv1.CephObjectRealm{})
	w.phaseOf(&cephv1.CephObjectZoneGroup{})
	w.phaseOf(&cephv1.CephObjectStore{})
}

func (e *zoneReconciler) Converge(ctx context.Context, obj *cephv1.CephObjectZone, r *status.Report) {
	e.withDaemons(ctx, rgw.ZoneChild(obj), r, func(set child.Set) { rgw.NewZone(set, obj).Ensure(ctx, r) })
}

// Finalize waits for the stores. Unless the spec preserves the zone, it destroys a zone of which other zones have a
// complete copy.
func (e *zoneReconciler) Finalize(ctx context.Context, obj *cephv1.CephObjectZone, d *Deletion) bool {
	stores := ListOf(&cephv1.CephObjectStoreList{}, obj.Namespace,
		func(store *cephv1.CephObjectStore) bool { return store.ZoneName() == obj.Name })
	usage := Usage{Dependents: []Dependents{stores}}
	return e.removeDaemons(ctx, rgw.ZoneChild(obj), d, usage, func(set child.Set) Removal {
		zone, destroys, contents, known := rgw.NewZone(set, obj), !rgw.ZonePreserved(obj), "", true
		if destroys {
			contents, known = zone.Inspect(ctx, &d.Report)
		}
		if !known {
			return Removal{Ownership: OwnershipUnknown}
		}
		return Removal{
			Ownership: OwnsObject, Destroys: destroys, NotEmpty: "ZoneNotEmpty",
			Consequence: "remove the resource and, without a preserve flag, destroy the zone and its pools",
			Borrowers:   storesUsing(set.Owners, obj, zone.OwnPools()...),
			Contents:    func(context.Context) (string, error) { return contents, nil },
			Remove:      func() bool { return zone.Remove(ctx, &d.Report) },
		}
	})
}
