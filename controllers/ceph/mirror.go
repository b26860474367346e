package ceph

import (
	"context"

	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// runMirror is withDaemons for a kind whose daemons serve the whole cluster, so only one resource may run them.
func (e *Env) runMirror(ctx context.Context, spec child.Spec, r *status.Report, steps func(child.Set)) {
	e.withDaemons(ctx, spec, r, func(set child.Set) {
		if !r.Failed(set.Owners.Set(ctx, owner.Main(set.Owner.Object))) {
			steps(set)
		}
	})
}

// removeMirror stops no daemons that the resource has never run, because they may be those of spec.rbdMirroring.
func (e *Env) removeMirror(ctx context.Context, spec child.Spec, d *Deletion, of func(child.Set) *mirror.Daemons) bool {
	return e.removeDaemons(ctx, spec, d, Usage{}, func(set child.Set) Removal {
		record, err := set.Owners.Owned(ctx, owner.Main(d.obj))
		return Removal{
			Ownership: d.Owns(record != nil, err), Consequence: "stop mirroring",
			Remove: func() bool { return of(set).RetireAll(ctx, child.Leaving{}, &d.Report) },
		}
	})
}
