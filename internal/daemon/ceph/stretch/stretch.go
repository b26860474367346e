// Package stretch puts Ceph into stretch mode, and reports the state of that mode. Package mon places the mons in
// their zones and replaces the tiebreaker.
package stretch

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Ensure takes the next steps towards stretch mode, and returns the status, which is nil for other clusters.
func Ensure(
	ctx context.Context, client *ceph.Client, s State, monsChanging bool, r *status.Report,
) *cephv1.StretchStatus {
	p := planStretch(s, monsChanging)
	p.Run(ctx, r, func(ctx context.Context, o op) error {
		switch o.verb {
		case setStrategy:
			return client.SetConnectivityElections(ctx)
		case createRule:
			return client.CreateReplicatedRule(ctx, RuleName, Placement(s.Spec))
		default:
			err := client.EnableStretchMode(ctx, o.tiebreaker, RuleName, s.Spec.Mon.ZoneType())
			if ceph.Refused(err) {
				// The zones' weights differ until all OSDs have started.
				r.Wait("EnablingStretchMode", "Ceph refuses stretch mode (%v); it needs two zones of the same capacity, "+
					"and only replicated pools of the default size", err)
				return nil
			}
			return err
		}
	})
	return s.status()
}
