package ceph

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mds"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemsubvolumegroups,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemsubvolumegroups/status,verbs=patch

// SubVolumeGroupReconciler reconciles CephFilesystemSubVolumeGroup resources.
type SubVolumeGroupReconciler struct{ *Env }

// SetupWithManager registers the reconciler and its watches.
func (g *SubVolumeGroupReconciler) SetupWithManager(mgr ctrl.Manager) error {
	every := g.EveryIn(&cephv1.CephFilesystemSubVolumeGroupList{})
	b := g.childController(mgr, &cephv1.CephFilesystemSubVolumeGroup{}, &cephv1.CephFilesystemSubVolumeGroupList{}).
		Watches(&cephv1.CephFilesystem{}, watch.Neighbours(every), builder.WithPredicates(predicate.Or(Edited(), phaseChanged())))
	return g.watchCSI(b, every, &csiv1.ClientProfile{}).Complete(g)
}

// Reconcile runs one pass.
func (g *SubVolumeGroupReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return RunPass(ctx, g.Env, g, req, &cephv1.CephFilesystemSubVolumeGroup{})
}

// Finalizer names the finalizer that the resources get.
func (*SubVolumeGroupReconciler) Finalizer() string {
	return "cephfilesystemsubvolumegroup.ceph.rook.io"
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
