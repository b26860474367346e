package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mds"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemsubvolumegroups,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemsubvolumegroups/status,verbs=patch

type subVolumeGroup = cephv1.CephFilesystemSubVolumeGroup

type subVolumeGroupReconciler struct{ *Env }

func (*subVolumeGroupReconciler) Watch(w Watcher) {
	w.phaseOf(&cephv1.CephFilesystem{})
	w.csi(&csiv1.ClientProfile{})
}

func (g *subVolumeGroupReconciler) Converge(ctx context.Context, obj *subVolumeGroup, r *status.Report) {
	g.withCeph(ctx, obj, r, func(s session) {
		live, _ := mds.ActiveFilesystem(ctx, s.client, obj.Spec.FilesystemName, r)
		if live != nil && mds.EnsureGroup(ctx, s.client, obj, live, r) && !r.Failed(s.owners.Set(ctx, owner.Main(obj))) {
			obj.Status.Info["clusterID"] = obj.ClusterID()
			cephFS := csi.CephFS(s.cluster, obj.GroupName(), obj.Spec.CSIMetadataRadosNamespace)
			g.CSI.EnsureProfile(ctx, obj, obj.ClusterID(), csiv1.ProfileSpec{CephFS: cephFS}, r)
		}
	})
}

// Finalize removes the subvolume group once it is empty.
func (g *subVolumeGroupReconciler) Finalize(ctx context.Context, obj *subVolumeGroup, d *Deletion) bool {
	return g.removeProfile(ctx, obj.ClusterID(), d, func(s session) Removal {
		live, exists := mds.ActiveFilesystem(ctx, s.client, obj.Spec.FilesystemName, &d.Report)
		if exists && live == nil {
			return Removal{Ownership: OwnershipUnknown}
		}
		return Removal{
			Ownership: d.Owns(exists, nil), Destroys: true, Consequence: "remove the empty group", NotEmpty: "GroupNotEmpty",
			Contents: func(ctx context.Context) (string, error) { return mds.GroupContents(ctx, s.client, obj) },
			Destroy: func(ctx context.Context) error {
				return s.client.RemoveGroup(removing(ctx, "GroupDeleted", owner.Main(obj).String()), mds.GroupOf(obj))
			},
		}
	})
}
