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

// SubVolumeGroupReconciler reconciles CephFilesystemSubVolumeGroup resources.
type SubVolumeGroupReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*SubVolumeGroupReconciler) Watch(w Watcher) {
	w.phaseOf(&cephv1.CephFilesystem{})
	w.csi(&csiv1.ClientProfile{})
}

// Converge takes the next steps.
func (g *SubVolumeGroupReconciler) Converge(ctx context.Context, obj *cephv1.CephFilesystemSubVolumeGroup, r *status.Report) {
	g.withCeph(ctx, obj, r, func(s session) {
		live, _ := mds.Serving(ctx, s.client, obj.Spec.FilesystemName, r)
		if live != nil && mds.EnsureGroup(ctx, s.client, obj, live, r) && !r.Failed(s.owners.Set(ctx, owner.Main(obj))) {
			obj.Status.Info["clusterID"] = obj.ClusterID()
			g.CSI.EnsureProfile(ctx, obj, obj.ClusterID(), csiv1.ProfileSpec{CephFS: csi.CephFS(s.cluster, obj.GroupName(), obj.Spec.CSIMetadataRadosNamespace)}, r)
		}
	})
}

// Finalize reports whether a deleted resource may go.
func (g *SubVolumeGroupReconciler) Finalize(ctx context.Context, obj *cephv1.CephFilesystemSubVolumeGroup, d *Deletion) bool {
	return g.removeProfile(ctx, obj.ClusterID(), d, func(s session) bool {
		if live, exists := mds.Serving(ctx, s.client, obj.Spec.FilesystemName, &d.Report); live == nil {
			return !exists
		}
		return d.empty(ctx, "GroupNotEmpty", func(ctx context.Context) (string, error) { return mds.GroupHolds(ctx, s.client, obj) }) &&
			d.Confirmed(true, "remove the empty group") && !d.Failed(s.client.RemoveGroup(ctx, mds.GroupOf(obj)))
	})
}
