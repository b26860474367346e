package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mds"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems/finalizers,verbs=update

// FilesystemReconciler reconciles CephFilesystem resources.
type FilesystemReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*FilesystemReconciler) Watch(w Watcher) {
	w.daemons(cephv1.ComponentMDS)
	w.Owns(&corev1.Secret{})
}

// Converge takes the next steps.
func (f *FilesystemReconciler) Converge(ctx context.Context, obj *cephv1.CephFilesystem, r *status.Report) {
	f.withDaemons(ctx, mds.Child(obj), r, func(set child.Set) {
		fs := mds.New(set, obj)
		if live := fs.Ensure(ctx, r); live != nil {
			(&mirror.Site{Kube: f.Kube, Client: set.Client, Cluster: set.Cluster.Object, Owner: obj}).EnsureFilesystem(ctx, &fs.Set, obj, live, r)
		}
	})
}

// Finalize reports whether a deleted resource may go.
func (f *FilesystemReconciler) Finalize(ctx context.Context, obj *cephv1.CephFilesystem, d *Deletion) bool {
	groups := ListOf(&cephv1.CephFilesystemSubVolumeGroupList{}, obj.Namespace,
		func(g *cephv1.CephFilesystemSubVolumeGroup) bool { return g.Spec.FilesystemName == obj.Name })
	uses := func(volume *corev1.CSIPersistentVolumeSource) bool {
		return csi.InCluster(volume, obj.Namespace) && volume.VolumeAttributes["fsName"] == obj.Name
	}
	unused := func() bool {
		return d.Unneeded(ctx, f.Kube, groups) && d.unusedByVolumes(ctx, f.Kube.Live, uses, "delete them")
	}
	return f.removeDaemons(ctx, mds.Child(obj), d, unused, func(set child.Set) bool {
		fs, preserve := mds.New(set, obj), obj.Spec.PreserveFilesystemOnDelete || obj.Spec.PreservePoolsOnDelete
		switch foreign, err := fs.IsForeign(ctx); {
		case d.Failed(err):
			return false
		case foreign:
			return fs.RetireAll(ctx, child.Leaving{}, &d.Report)
		}
		empty := func() bool { return preserve || d.empty(ctx, "FilesystemNotEmpty", fs.Holds) }
		if !empty() || !d.Confirmed(!preserve, "stop the metadata servers and, without a preserve flag, destroy the empty filesystem") {
			return false
		}
		state := fs.Close(ctx, &d.Report)
		d.underWay = state != mds.NeedsServers
		return state == mds.Closed && empty() && (preserve || !d.Failed(fs.Destroy(ctx))) &&
			!d.Failed(set.Owners.RemoveUser(ctx, owner.FSPeerUser(obj.Name))) && fs.RetireAll(ctx, child.Leaving{}, &d.Report)
	})
}
