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

// RBDChild describes the RBD mirror daemons of a CephRBDMirror, or of a CephCluster that asks for them itself.
func RBDChild(owner cephv1.Resource, pods cephv1.PodSettings, count int32) child.Spec {
	return child.Spec{
		Owner:    scope.Owner{Object: owner, ChildType: cephv1.ComponentRBDMirror},
		Settings: workload.Settings{PodSettings: pods},
		Names:    child.LetteredNames(cephv1.ComponentRBDMirror, "", count),
		Entity:   func(n scope.Name) string { return "client." + n.String() },
		Caps:     ceph.Caps{"mon": "profile rbd-mirror", "osd": "profile rbd"},
	}
}

// FSChild describes the daemon of a CephFilesystemMirror.
func FSChild(owner *cephv1.CephFilesystemMirror) child.Spec {
	return child.Spec{
		Owner:    scope.Owner{Object: owner, ChildType: cephv1.ComponentFSMirror},
		Settings: workload.Settings{PodSettings: owner.Spec},
		Names:    []scope.Name{{Type: cephv1.ComponentFSMirror, ID: "fs-mirror"}},
		Entity:   func(scope.Name) string { return "client.fs-mirror" },
		Caps: ceph.Caps{
			"mon": "allow profile cephfs-mirror", "mgr": "allow r", "mds": "allow r",
			"osd": "allow rw tag cephfs metadata=*, allow r tag cephfs data=*",
		},
	}
}

// EnsureDaemons runs the mirror daemons of a resource, and removes surplus daemons.
func EnsureDaemons(ctx context.Context, set *child.Set, st *cephv1.DaemonCephxStatus, r *status.Report) {
	if !set.EnsureKeys(ctx, st, r) {
		return
	}
	var daemons []workload.Daemon
	for _, n := range set.Names {
		daemons = append(daemons, set.Daemon(n, set.Pod(n, nil)))
	}
	set.Usable = slices.ContainsFunc(set.Names, set.Snapshot.Serving)
	set.Run(ctx, daemons, "", r)
	set.RemoveSurplus(ctx, child.RemovalHooks{}, r)
	r.ReadyMessage = "mirroring is done by " + status.Count(len(set.Names), "daemon")
}

// EnsureWorkers runs the daemons of a CephCluster's spec.rbdMirroring.workers, until a CephRBDMirror takes them over.
func EnsureWorkers(ctx context.Context, k *kube.Client, c scope.Cluster, conn *ceph.Client, r *status.Report) {
	var mirrors cephv1.CephRBDMirrorList
	// The daemons' image comes from the stored status, which the first reconcile lacks.
	if r.Failed(k.List(ctx, &mirrors, client.InNamespace(c.Namespace))) || len(mirrors.Items) > 0 ||
		c.Object.Status.Ceph == nil || c.Object.Status.Images[cephv1.ComponentChildren].Image == "" {
		return
	}
	set, err := child.Observe(ctx, k, conn, c, RBDChild(c.Object, cephv1.PodSettings{}, c.Spec.RBDMirroring.Workers))
	if r.Failed(err) {
		return
	}
	if len(set.Names) > 0 {
		EnsureDaemons(ctx, &set, &cephv1.DaemonCephxStatus{}, r)
	} else if set.RemoveSurplus(ctx, child.RemovalHooks{}, r) {
		budget.Observe(k, set.Cluster, set.Owner, set.Snapshot, nil).Ensure(ctx, false, r)
	}
}
