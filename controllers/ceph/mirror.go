package ceph

import (
	"context"

	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// runMirror is withDaemons for a kind whose daemons serve the whole cluster, so that only one resource runs any.
func (e *Env) runMirror(ctx context.Context, spec child.Spec, r *status.Report, steps func(child.Set)) {
	e.withDaemons(ctx, spec, r, func(set child.Set) {
		if !r.Failed(set.Owners.Set(ctx, owner.Main(set.Owner.Object))) {
			steps(set)
		}
	})
}

// removeMirror leaves daemons alone that the resource has never run: they may be those of spec.rbdMirroring.
func (e *Env) removeMirror(ctx context.Context, spec child.Spec, d *Deletion, describe func(child.Set) *mirror.Daemons) bool {
	return e.removeDaemons(ctx, spec, d, nothingDepends, func(set child.Set) bool {
		record, err := set.Owners.Owned(ctx, owner.Main(d.obj))
		return !d.Failed(err) && (record == nil || (d.Confirmed(false, "stop mirroring") && describe(set).RetireAll(ctx, child.Leaving{}, &d.Report)))
	})
}
