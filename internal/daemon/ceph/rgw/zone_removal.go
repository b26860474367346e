package rgw

import (
	"context"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func (z *Zone) checkJob() string { return kube.FitName("rook-ceph-zone-" + z.zone.Name + "-check") }

// Inspect finds out what the removal of a deleted zone would lose. known is false until that is clear, and the report
// then says why. contents is empty if nothing would be lost.
func (z *Zone) Inspect(ctx context.Context, r *status.Report) (contents string, known bool) {
	record, err := z.Owners.Owned(ctx, owner.Main(z.zone))
	if r.Failed(err) {
		return "", false
	}
	// Without a record, the zone was never set up, so it has copied nothing to other zones.
	if record == nil {
		contents, err = z.Contents(ctx)
		return contents, !r.Failed(err)
	}
	if contents, err = z.pools.Contents(ctx); r.Failed(err) || contents != "" {
		return contents, err == nil
	}
	// The Jobs need the keyring, which a foreground deletion has removed.
	if !z.findRealm(ctx, r) || !z.EnsureKeys(ctx, &z.zone.Status.Cephx, r) {
		return "", false
	}
	state, pod := z.Jobs().Observe(ctx, z.checkJob()), z.zonePod(ctx, z.request(), "check", r)
	var progress status.Report
	passed := pod != nil && z.RunJob(ctx, z.checkJob(), "check that other zones have all objects", pod, &progress)
	if state.Phase == job.Failed && state.Problem.ExitCode == ExitNotEmpty {
		return state.Problem.Text + "; to keep the pools instead, set spec.preservePoolsOnDelete", true
	}
	r.Merge(&progress)
	return "", passed
}

// Remove takes the next step for a deleted zone, and reports whether the removal is complete. Unless the zone is
// ZonePreserved, call it only after Inspect has found nothing in the same reconcile.
func (z *Zone) Remove(ctx context.Context, r *status.Report) bool {
	return (ZonePreserved(z.zone) || z.destroy(ctx, r)) && z.RemoveAll(ctx, child.RemovalHooks{}, r)
}

func (z *Zone) destroy(ctx context.Context, r *status.Report) bool {
	if z.realm != nil {
		// The Job checks again, and removes the zone's buckets only after it has found their copies.
		z.zone.Status.Applied = ""
		if !z.runRealmJob(ctx, "remove the zone", z.zonePod(ctx, z.request(), "remove", r), r) {
			return false
		}
	}
	contents, err := z.Contents(ctx)
	if contents != "" {
		r.Stall("ZoneNotEmpty", "Ceph has no zone %s, so the objects in its pools cannot be compared with other "+
			"zones, but %s; set spec.preservePoolsOnDelete", z.zone.Name, contents)
	}
	return !r.Failed(err) && contents == "" && !r.Failed(z.pools.Destroy(ctx)) &&
		!r.Failed(z.Client.RemoveConfigKey(audit.Record(ctx), z.promotionKey()))
}
