package pool

import (
	"context"
	"slices"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// checkAutoscaler reports a pool with a device class that shares OSDs with pools that have no class.
// Ceph's autoscaler treats those as overlapping CRUSH roots, and then skips all of these pools.
func (p *Pool) checkAutoscaler(ctx context.Context, live *ceph.Pool, crush *ceph.CrushMap, r *status.Report) {
	own := p.placedAs(live, crush)
	if mode := p.Spec.Parameters["pg_autoscale_mode"]; own.Class == "" || mode == "off" || mode == "warn" {
		return
	}
	pools, err := p.Client.Pools(ctx)
	if r.Failed(err) {
		return
	}
	var classless []string
	for _, other := range pools {
		if rule := crush.RuleByID(other.Rule); rule != nil {
			if spread, simple := rule.Spread(); simple && spread.Root == own.Root && spread.Class == "" {
				classless = append(classless, other.Name)
			}
		}
	}
	if slices.Sort(classless); len(classless) > 0 {
		r.Degrade("AutoscalerStopped", "Ceph's autoscaler skips the pool %s, because it has a deviceClass and these "+
			"pools on the same OSDs have none: %s; give each a deviceClass (for .mgr, in a CephBlockPool with spec.name "+
			".mgr and enableCrushUpdates), or set parameters.pg_autoscale_mode to off and choose pg_num",
			p.Name, status.List(classless))
	}
}
