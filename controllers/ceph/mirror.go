package ceph

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// runMirror is withDaemons for a kind whose daemons serve the whole cluster, so that only the first resource runs any.
func (e *Env) runMirror(ctx context.Context, daemons *daemon.Child, list client.ObjectList, r *status.Report, steps func(*daemon.Cluster, *ceph.Client)) {
	if isFirst(ctx, e.Kube, list, daemons.Object, func(cephv1.Resource) string { return "this cluster's mirror daemons" }, r) {
		e.withDaemons(ctx, daemons, r, steps)
	}
}

// removeMirror leaves the daemons alone for a resource that never worked, as they may be another's.
func (e *Env) removeMirror(ctx context.Context, daemons *daemon.Child, d *Deletion) bool {
	return d.obj.Common().FirstReady == nil || e.removeDaemons(ctx, daemons, d, func(view *daemon.Cluster, client *ceph.Client) bool {
		return d.Confirmed(false, "stop mirroring") && (&child.Set{Cluster: view, Client: client}).RetireAll(ctx, child.Leaving{}, &d.Report)
	})
}
