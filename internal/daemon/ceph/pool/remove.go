package pool

import (
	"context"
	"errors"

	"github.com/go-logr/logr"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
)

// Own reads the pool. It returns nil if the pool is gone, or if the resource has neither created nor adopted it.
func (p *Pool) Own(ctx context.Context) (live *ceph.Pool, err error) {
	record, err := p.Owners.Owned(ctx, owner.Pool(p.Name))
	if record != nil {
		live, err = p.Client.Pool(ctx, p.Name)
	}
	if err != nil || !isOwn(live, record, p.Status.PoolID) {
		return nil, err
	}
	return live, nil
}

// Contents describes the user data in the pool. It returns "" only if a listing shows none.
func (p *Pool) Contents(ctx context.Context, live *ceph.Pool, isData func(ceph.Object) bool) (string, error) {
	// The pool's statistics lag by seconds, so they cannot replace a listing.
	found, err := p.Client.FindObject(ctx, p.Name, isData)
	return describeData(live, found), err
}

// Destroy deletes the resource's own pool, with its CRUSH rules, profiles and record. Call it only after Contents has
// found no data in the same reconcile.
func (p *Pool) Destroy(ctx context.Context) error {
	record, err := p.Owners.Owned(ctx, owner.Pool(p.Name))
	if record == nil {
		return err
	}
	live, err := p.Own(ctx)
	if err != nil {
		return err
	}
	ctx = p.as(ctx, audit.Deletes, "PoolDeleted", "deleted the empty pool %s, because its resource was deleted", p.Name)
	if live != nil {
		if err := p.Client.DestroyPool(ctx, p.Name); err != nil {
			return err
		}
	}

	// Ceph refuses to remove a rule or profile that another pool uses, and leaving it does no harm.
	var leftover error
	for _, rule := range record.CrushRules {
		leftover = errors.Join(leftover, p.Client.RemoveRule(ctx, rule))
	}
	for _, profile := range record.ErasureCodeProfiles {
		leftover = errors.Join(leftover, p.Client.RemoveErasureCode(ctx, profile))
	}
	if leftover != nil {
		logr.FromContextOrDiscard(ctx).Info("left the deleted pool's rule or profile in place", "cause", leftover.Error())
	}
	return p.Owners.Remove(ctx, owner.Pool(p.Name))
}
