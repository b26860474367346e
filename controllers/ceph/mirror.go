package ceph

import (
	"context"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// runMirror is withDaemons for a kind whose daemons serve the whole cluster, so that only one resource runs any.
func (e *Env) runMirror(ctx context.Context, daemons *daemon.Child, r *status.Report, steps func(*daemon.Cluster, *ceph.Client)) {
	e.withDaemons(ctx, daemons, r, func(view *daemon.Cluster, client *ceph.Client) {
		if !r.Failed(daemons.Owners.Set(ctx, owner.Main(daemons.Object))) {
			steps(view, client)
		}
	})
}

// removeMirror leaves daemons alone that the resource has never run: they may be those of spec.rbdMirroring.
func (e *Env) removeMirror(ctx context.Context, daemons *daemon.Child, d *Deletion, describe func(*daemon.Cluster, *ceph.Client) *mirror.Daemons) bool {
	return e.removeDaemons(ctx, daemons, d, nothingDepends, func(view *daemon.Cluster, client *ceph.Client) bool {
		record, err := daemons.Owners.Owned(ctx, owner.Main(d.obj))
		return !d.Failed(err) && (record == nil || (d.Confirmed(false, "stop mirroring") && describe(view, client).RetireAll(ctx, child.Leaving{}, &d.Report)))
	})
}
