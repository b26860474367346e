package pool

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// The OSDs report to the mgr every five seconds, so a pool that is younger than this may work before the mgr knows.
	newFor = 30 * time.Second
	// A pool with more objects than this is not listed completely.
	maxListed = 10_000
)

// active reports whether every placement group serves I/O.
func (p *Pool) active(ctx context.Context, live *ceph.Pool, crush *ceph.CrushMap, r *status.Report) bool {
	seen, err := p.Client.Status(ctx)
	if r.Failed(err) {
		return false
	}
	if !seen.Mgr.Available {
		r.Wait("MgrStarting", "there is no active mgr to tell whether the pool's placement groups are active")
		r.Poll()
		return false
	}
	pgs, err := p.Client.PGs(ctx, p.Name)
	// The mgr learns of a new pool a moment after the mons.
	if !ceph.Refused(err) && r.Failed(err) {
		return false
	}
	states := map[string]bool{}
	for _, pg := range pgs {
		if !pg.Active() {
			states[pg.State] = true
		}
	}

	shortage := p.shortage(crush, p.placedAs(live, crush))
	if len(states) == 0 && len(pgs) > 0 && len(pgs) >= live.PGs {
		if shortage != "" {
			r.Degrade("NotEnoughFailureDomains", "the pool works with less redundancy than it asks for: %s", shortage)
		}
		return true
	}
	if shortage == "" && seen.OSDs.Up >= seen.OSDs.In && live.Age().Abs() < newFor && p.listable(ctx) {
		return true
	}
	if shortage != "" {
		r.Wait("NotEnoughFailureDomains", "the pool's placement groups are not active: %s", shortage)
	} else {
		r.Wait("PGsNotActive", "some of the pool's placement groups are not active; they are %s",
			cmp.Or(status.List(slices.Sorted(maps.Keys(states))), "unknown"))
	}
	r.Poll()
	return false
}

// listable asks the OSDs directly. A listing visits every placement group, and finishes only if all are active.
func (p *Pool) listable(ctx context.Context) bool {
	listed := 0
	beyond, err := p.Client.FindObject(ctx, p.Name, func(ceph.Object) bool { listed++; return listed > maxListed })
	return beyond == nil && err == nil
}

// checkHybrid reports the failure domains that have OSDs of both classes of a hybrid pool. CRUSH chooses the primary
// and the other replicas independently, so such a failure domain gets two replicas of some objects.
func (p *Pool) checkHybrid(s ceph.Placement, crush *ceph.CrushMap, r *status.Report) {
	if s.PrimaryClass == "" || p.width() == 1 {
		return
	}
	domainsOf := func(class string) sets.Set[string] {
		members := crush.EligibleOSDs(ceph.Placement{Root: s.Root, FailureDomain: s.FailureDomain, Class: class})
		return sets.New(slices.Collect(maps.Values(members))...)
	}
	if both := domainsOf(s.PrimaryClass).Intersection(domainsOf(s.Class)); len(both) > 0 {
		r.Degrade("ReplicasShareFailureDomain", "the pool %s can have two replicas of an object in one %s, because "+
			"there are OSDs of class %s and of class %s in %s; keep the two classes in different %[2]ss, or remove "+
			"replicated.hybridStorage", p.Name, s.FailureDomain, s.PrimaryClass, s.Class, status.List(sets.List(both)))
	}
}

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
			if spread, whole := rule.Placement(); whole && spread.Root == own.Root && spread.Class == "" {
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
