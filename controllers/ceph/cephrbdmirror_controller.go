package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephrbdmirrors,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephrbdmirrors/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephrbdmirrors/finalizers,verbs=update

// RBDMirrorReconciler reconciles CephRBDMirror resources.
type RBDMirrorReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*RBDMirrorReconciler) Watch(w Watcher) { w.daemons(cephv1.ComponentRBDMirror) }

// Converge takes the next steps.
func (m *RBDMirrorReconciler) Converge(ctx context.Context, obj *cephv1.CephRBDMirror, r *status.Report) {
	m.runMirror(ctx, mirror.RBDChild(obj, obj.Spec.PodSettings), r, func(set child.Set) {
		mirror.RBDDaemons(set, obj.Spec.Count).Ensure(ctx, &obj.Status.Cephx, r)
	})
}

// Finalize stops the mirror daemons.
func (m *RBDMirrorReconciler) Finalize(ctx context.Context, obj *cephv1.CephRBDMirror, d *Deletion) bool {
	return m.removeMirror(ctx, mirror.RBDChild(obj, obj.Spec.PodSettings), d, func(set child.Set) *mirror.Daemons {
		return mirror.RBDDaemons(set, obj.Spec.Count)
	})
}
