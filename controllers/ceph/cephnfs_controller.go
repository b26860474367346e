package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/nfs"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnfses,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnfses/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnfses/finalizers,verbs=update

// NFSReconciler reconciles CephNFS resources.
type NFSReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*NFSReconciler) Watch(w Watcher) { w.daemons(cephv1.ComponentNFS) }

// Converge takes the next steps.
func (n *NFSReconciler) Converge(ctx context.Context, obj *cephv1.CephNFS, r *status.Report) {
	n.withDaemons(ctx, nfs.Child(obj), r, func(set child.Set) { nfs.New(set, obj).Ensure(ctx, r) })
}

// Finalize leaves the exports, so that the same manifest serves them again.
func (n *NFSReconciler) Finalize(ctx context.Context, obj *cephv1.CephNFS, d *Deletion) bool {
	uses := func(volume *corev1.CSIPersistentVolumeSource) bool {
		return csi.InCluster(volume, obj.Namespace) && volume.VolumeAttributes["nfsCluster"] == obj.Name
	}
	unused := func() bool { return d.unusedByVolumes(ctx, n.Kube.Live, uses, "delete them") }
	return n.removeDaemons(ctx, nfs.Child(obj), d, unused, func(set child.Set) bool {
		servers := nfs.New(set, obj)
		return d.Confirmed(false, "stop the servers") && servers.RetireAll(ctx, servers.Leaving(ctx, &d.Report), &d.Report)
	})
}
