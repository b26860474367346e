package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/nfs"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnfses,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnfses/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnfses/finalizers,verbs=update

type nfsReconciler struct{ *Env }

func (*nfsReconciler) Watch(w Watcher) { w.daemons(cephv1.ComponentNFS) }

func (n *nfsReconciler) Converge(ctx context.Context, obj *cephv1.CephNFS, r *status.Report) {
	n.withDaemons(ctx, nfs.Child(obj), r, func(set child.Set) { nfs.New(set, obj).Ensure(ctx, r) })
}

// Finalize stops the servers. It leaves the exports, so that the same manifest serves them again.
func (n *nfsReconciler) Finalize(ctx context.Context, obj *cephv1.CephNFS, d *Deletion) bool {
	usage := Usage{Volumes: usesAny(obj, "nfsCluster")}
	return n.removeDaemons(ctx, nfs.Child(obj), d, usage, func(set child.Set) Removal {
		servers := nfs.New(set, obj)
		return Removal{
			Ownership: OwnsObject, Consequence: "stop the servers",
			Remove: func() bool { return servers.RemoveAll(ctx, servers.RemovalHooks(ctx, &d.Report), &d.Report) },
		}
	})
}
