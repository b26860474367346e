package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mds"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems/finalizers,verbs=update

// FilesystemReconciler reconciles CephFilesystem resources.
type FilesystemReconciler struct{ *Env }

// SetupWithManager registers the reconciler and its watches.
func (f *FilesystemReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return f.daemonController(mgr, &cephv1.CephFilesystem{}, &cephv1.CephFilesystemList{}, cephv1.ComponentMDS).
		Owns(&corev1.Secret{}).Complete(f)
}

// Reconcile runs one pass.
func (f *FilesystemReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return RunPass(ctx, f.Env, f, req, &cephv1.CephFilesystem{})
}

// Finalizer names the finalizer that the resources get.
func (*FilesystemReconciler) Finalizer() string { return "cephfilesystem.ceph.rook.io" }

// Converge takes the next steps.
func (f *FilesystemReconciler) Converge(ctx context.Context, obj *cephv1.CephFilesystem, r *status.Report) {
	f.withDaemons(ctx, mds.Child(obj), r, func(view *daemon.Cluster, client *ceph.Client) {
		if live := mds.New(view, client, obj).Ensure(ctx, r); live != nil {
			(&mirror.Site{Kube: f.Kube, Client: client, Cluster: view.Object, Owner: obj}).EnsureFilesystem(ctx, obj, live, r)
		}
	})
}

// Finalize reports whether a deleted resource may go.
func (f *FilesystemReconciler) Finalize(ctx context.Context, obj *cephv1.CephFilesystem, d *Deletion) bool {
	return f.removeDaemons(ctx, mds.Child(obj), d, func(view *daemon.Cluster, client *ceph.Client) bool {
		fs, preserve := mds.New(view, client, obj), obj.Spec.PreserveFilesystemOnDelete || obj.Spec.PreservePoolsOnDelete
		if obj.Status.FirstReady == nil {
			// It may stand over another's files, and there is no later pass to finish in.
			d.Wait("NeverReady", "its filesystem and pools are not touched")
			return false
		}
		groups := ListOf(&cephv1.CephFilesystemSubVolumeGroupList{}, obj.Namespace,
			func(g *cephv1.CephFilesystemSubVolumeGroup) bool { return g.Spec.FilesystemName == obj.Name })
		uses := func(volume *corev1.CSIPersistentVolumeSource) bool {
			return csi.InCluster(volume, obj.Namespace) && volume.VolumeAttributes["fsName"] == obj.Name
		}
		empty := func() bool { return preserve || d.empty(ctx, "FilesystemNotEmpty", fs.Holds) }
		return d.Unneeded(ctx, f.Kube, groups) && d.unusedByVolumes(ctx, f.Kube.Live, uses, "delete them") && empty() &&
			d.Confirmed(!preserve, "stop the metadata servers and, without a preserve flag, destroy the empty filesystem") &&
			fs.Close(ctx, &d.Report) && empty() && (preserve || !d.Failed(fs.Destroy(ctx))) &&
			!d.Failed(client.RemoveUser(ctx, mirror.FSPeerUser(obj.Name))) && fs.RetireAll(ctx, child.Leaving{}, &d.Report)
	})
}
