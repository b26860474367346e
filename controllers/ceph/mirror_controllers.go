package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephrbdmirrors,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephrbdmirrors/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephrbdmirrors/finalizers,verbs=update

type rbdMirrorReconciler struct{ *Env }

func (*rbdMirrorReconciler) Watch(w Watcher) { w.daemons(cephv1.ComponentRBDMirror) }

func (m *rbdMirrorReconciler) Converge(ctx context.Context, obj *cephv1.CephRBDMirror, r *status.Report) {
	m.runMirror(ctx, mirror.RBDChild(obj, obj.Spec.PodSettings, obj.Spec.Count), &obj.Status.Cephx, r)
}

func (m *rbdMirrorReconciler) Finalize(ctx context.Context, obj *cephv1.CephRBDMirror, d *Deletion) bool {
	return m.removeMirror(ctx, mirror.RBDChild(obj, obj.Spec.PodSettings, obj.Spec.Count), d)
}

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemmirrors,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemmirrors/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystemmirrors/finalizers,verbs=update

type filesystemMirrorReconciler struct{ *Env }

func (*filesystemMirrorReconciler) Watch(w Watcher) { w.daemons(cephv1.ComponentFSMirror) }

func (m *filesystemMirrorReconciler) Converge(ctx context.Context, obj *cephv1.CephFilesystemMirror, r *status.Report) {
	m.runMirror(ctx, mirror.FSChild(obj), &obj.Status.Cephx, r)
}

func (m *filesystemMirrorReconciler) Finalize(ctx context.Context, obj *cephv1.CephFilesystemMirror, d *Deletion) bool {
	return m.removeMirror(ctx, mirror.FSChild(obj), d)
}

// runMirror records the owner first: mirror daemons serve the whole cluster, so only one resource may run them.
func (e *Env) runMirror(ctx context.Context, spec child.Spec, st *cephv1.DaemonCephxStatus, r *status.Report) {
	e.withDaemons(ctx, spec, r, func(set child.Set) {
		if !r.Failed(set.Owners.Set(ctx, owner.Main(set.Owner.Object))) {
			mirror.EnsureDaemons(ctx, &set, st, r)
		}
	})
}

// removeMirror stops no daemons that the resource has never run, because they may be those of spec.rbdMirroring.
func (e *Env) removeMirror(ctx context.Context, spec child.Spec, d *Deletion) bool {
	return e.removeDaemons(ctx, spec, d, Usage{}, func(set child.Set) Removal {
		record, err := set.Owners.Owned(ctx, owner.Main(d.obj))
		return Removal{
			Ownership: d.Owns(record != nil, err), Consequence: "stop mirroring",
			Remove: func() bool { return set.RemoveAll(ctx, child.RemovalHooks{}, &d.Report) },
		}
	})
}
