package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemmirrors,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemmirrors/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemmirrors/finalizers,verbs=update

// FilesystemMirrorReconciler reconciles CephFilesystemMirror resources.
type FilesystemMirrorReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*FilesystemMirrorReconciler) Watch(w Watcher) { w.daemons(cephv1.ComponentFSMirror) }

// Converge takes the next steps.
func (m *FilesystemMirrorReconciler) Converge(ctx context.Context, obj *cephv1.CephFilesystemMirror, r *status.Report) {
	m.runMirror(ctx, mirror.FSChild(obj), r, func(set child.Set) {
		mirror.FSDaemon(set).Ensure(ctx, &obj.Status.Cephx, r)
	})
}

// Finalize stops the mirror daemons.
func (m *FilesystemMirrorReconciler) Finalize(ctx context.Context, obj *cephv1.CephFilesystemMirror, d *Deletion) bool {
	return m.removeMirror(ctx, mirror.FSChild(obj), d, mirror.FSDaemon)
}
