// Package mirror mirrors RBD images and filesystem snapshots between clusters. It manages the mirror daemons, the
// peers and their tokens, and the snapshot schedules.
package mirror

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/budget"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Daemons manages the mirror daemons of one resource during one reconcile.
type Daemons struct{ child.Set }

// RBDChild describes the RBD mirror daemons of a CephRBDMirror, or of a CephCluster that asks for them itself.
func RBDChild(owner cephv1.Resource, pods cephv1.PodSettings) child.Spec {
	return child.Spec{
		Owner:    scope.Owner{Object: owner, ChildType: cephv1.ComponentRBDMirror},
		Settings: workload.Settings{PodSettings: pods},
	}
}

// RBDDaemons returns the RBD mirror daemons. The set must have been observed for RBDChild.
func RBDDaemons(set child.Set, count int32) *Daemons {
	set.Names = set.Lettered("", count)
	set.Entity = func(n scope.Name) string { return "client." + n.String() }
	set.Caps = ceph.Caps{"mon": "profile rbd-mirror", "osd": "profile rbd"}
	return &Daemons{set}
}

// FSChild describes the daemon of a CephFilesystemMirror.
func FSChild(owner *cephv1.CephFilesystemMirror) child.Spec {
	return child.Spec{
		Owner:    scope.Owner{Object: owner, ChildType: cephv1.ComponentFSMirror},
		Settings: workload.Settings{PodSettings: owner.Spec},
	}
}

// FSDaemon returns the filesystem mirror daemon. The set must have been observed for FSChild.
func FSDaemon(set child.Set) *Daemons {
	set.Names = []scope.Name{{Type: cephv1.ComponentFSMirror, ID: "fs-mirror"}}
	set.Entity = func(scope.Name) string { return "client.fs-mirror" }
	set.Caps = ceph.Caps{
		"mon": "allow profile cephfs-mirror", "mgr": "allow r", "mds": "allow r",
		"osd": "allow rw tag cephfs metadata=*, allow r tag cephfs data=*",
	}
	return &Daemons{set}
}

// Ensure runs the daemons, and removes surplus daemons.
func (d *Daemons) Ensure(ctx context.Context, st *cephv1.DaemonCephxStatus, r *status.Report) {
	if !d.EnsureKeys(ctx, st, r) {
		return
	}
	var daemons []workload.Daemon
	for _, n := range d.Names {
		daemons = append(daemons, d.Daemon(n, d.Pod(n, nil)))
	}
	d.Usable = slices.ContainsFunc(d.Names, d.Snapshot.Serving)
	d.Run(ctx, daemons, "", r)
	d.Retire(ctx, child.Leaving{}, r)
	r.ReadyMessage = "mirroring is done by " + status.Count(len(d.Names), "daemon")
}

// EnsureWorkers runs the daemons of a CephCluster's spec.rbdMirroring.workers, until a CephRBDMirror takes them over.
func EnsureWorkers(ctx context.Context, k *kube.Client, c scope.Cluster, conn *ceph.Client, r *status.Report) {
	var mirrors cephv1.CephRBDMirrorList
	// The daemons' image comes from the stored status, which the first reconcile lacks.
	if r.Failed(k.List(ctx, &mirrors, client.InNamespace(c.Namespace))) || len(mirrors.Items) > 0 ||
		c.Object.Status.Ceph == nil || c.Object.Status.Images[cephv1.ComponentChildren].Image == "" {
		return
	}
	set, err := child.Observe(ctx, k, conn, c, RBDChild(c.Object, cephv1.PodSettings{}))
	if r.Failed(err) {
		return
	}
	if daemons := RBDDaemons(set, c.Spec.RBDMirroring.Workers); len(daemons.Names) > 0 {
		daemons.Ensure(ctx, &cephv1.DaemonCephxStatus{}, r)
	} else if daemons.Retire(ctx, child.Leaving{}, r) {
		budget.Observe(k, set.Cluster, set.Owner, set.Snapshot, nil).Ensure(ctx, false, r)
	}
}
