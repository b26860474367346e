// Package mirror copies images and snapshots between clusters: the daemons, the tokens, the peers and the schedules.
package mirror

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/budget"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Daemons is one pass's view of a set of mirror daemons.
type Daemons struct{ child.Set }

// RBDChild describes the RBD mirror daemons of a CephRBDMirror, or of a CephCluster that asks for them itself.
func RBDChild(owner cephv1.Resource, pods cephv1.PodSettings) *daemon.Child {
	return &daemon.Child{Object: owner, Type: cephv1.ComponentRBDMirror, Pods: pods}
}

// RBDDaemons takes the view that was made for the RBDChild.
func RBDDaemons(c *daemon.Cluster, client *ceph.Client, count int32) *Daemons {
	return &Daemons{child.Set{
		Cluster: c, Client: client, Names: child.Lettered(c, "", count),
		Entity: func(n daemon.Name) string { return "client." + n.String() },
		Caps:   ceph.Caps{"mon": "profile rbd-mirror", "osd": "profile rbd"},
	}}
}

// FSChild describes the daemon of a CephFilesystemMirror.
func FSChild(owner *cephv1.CephFilesystemMirror) *daemon.Child {
	return &daemon.Child{Object: owner, Type: cephv1.ComponentFSMirror, Pods: owner.Spec}
}

// FSDaemon takes the view that was made for the FSChild.
func FSDaemon(c *daemon.Cluster, client *ceph.Client) *Daemons {
	return &Daemons{child.Set{
		Cluster: c, Client: client, Names: []daemon.Name{{Type: cephv1.ComponentFSMirror, ID: "fs-mirror"}},
		Entity: func(daemon.Name) string { return "client.fs-mirror" },
		Caps: ceph.Caps{
			"mon": "allow profile cephfs-mirror", "mgr": "allow r", "mds": "allow r", "osd": "allow rw tag cephfs metadata=*, allow r tag cephfs data=*",
		},
	}}
}

// Ensure takes the daemons' next steps.
func (d *Daemons) Ensure(ctx context.Context, st *cephv1.DaemonCephxStatus, r *status.Report) {
	if !d.EnsureKeys(ctx, st, r) {
		return
	}
	var daemons []daemon.Daemon
	for _, n := range d.Names {
		daemons = append(daemons, d.Daemon(n, d.Pod(n, nil)))
	}
	d.Child.Usable = slices.ContainsFunc(d.Names, d.Serving)
	d.Run(ctx, daemons, "", r)
	d.Retire(ctx, child.Leaving{}, r)
	r.ReadyMessage = "mirroring is done by " + status.Count(len(d.Names), "daemon")
}

// EnsureWorkers runs the daemons that an older manifest asks for on the CephCluster, until a CephRBDMirror takes them over.
func EnsureWorkers(ctx context.Context, c *daemon.Cluster, conn *ceph.Client, r *status.Report) {
	var mirrors cephv1.CephRBDMirrorList
	// Only the stored record of the image counts, and the first pass has none.
	if r.Failed(c.Kube.List(ctx, &mirrors, client.InNamespace(c.Namespace()))) || len(mirrors.Items) > 0 ||
		c.Object.Status.Ceph == nil || c.Object.Status.Images[cephv1.ComponentChildren].Image == "" {
		return
	}
	view := c.For(RBDChild(c.Object, cephv1.PodSettings{}))
	if r.Failed(view.Observe(ctx)) {
		return
	}
	if daemons := RBDDaemons(view, conn, c.Spec.RBDMirroring.Workers); len(daemons.Names) > 0 {
		daemons.Ensure(ctx, &cephv1.DaemonCephxStatus{}, r)
	} else if daemons.Retire(ctx, child.Leaving{}, r) {
		budget.Observe(view, nil).Ensure(ctx, false, r)
	}
}
