package rgw

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

const (
	// While a zone is behind, its position is read this often. Otherwise the reconciler's own interval applies.
	syncInterval = 10 * time.Second
	// A zone that is written to is always some seconds behind. Only a longer lag degrades the zone.
	tolerableLag = 5 * time.Minute
)

// observeSync updates the status with how far the zone is behind, and returns the period that the zone follows.
// It returns nil if no gateway can say. A dry run keeps the status, because it may have no route to the other zones.
func (z *Zone) observeSync(ctx context.Context, r *status.Report) *rgwadmin.Period {
	st := &z.zone.Status
	// The gateways pause after a commit, and a request would block until they resume.
	if state := z.Jobs().Observe(ctx, z.realmJob()); state.Object != nil && state.Phase != job.Failed {
		return nil
	}
	admin, err := z.connectToSyncingStore(ctx)
	var period *rgwadmin.Period
	if admin != nil && err == nil {
		period, err = admin.Period(ctx)
	}
	if audit.DryRun(ctx) {
		return period
	}
	seen := slices.Clone(st.Sync)
	st.NewerPeriodAt = nil
	if period != nil {
		_, group := period.ZoneNamed(z.zone.Name)
		st.MasterZone, seen = period.ZoneWithID(group.MasterID).Name, z.measure(ctx, admin, period)
	} else {
		// The sources stay in the status, so that the alert fires while this zone's gateways are down.
		cause := "no store of this zone is ready that serves the admin API and takes part in sync"
		if err != nil {
			cause = err.Error()
		}
		for i := range seen {
			seen[i].Error = cause
		}
		if len(z.stores) > 0 {
			r.After(syncInterval)
		}
	}
	st.Sync = planSyncStatus(st.Sync, seen, z.Snapshot.Now, r)
	return period
}

// connectToSyncingStore returns nil if the zone has no such store that has been Ready.
func (z *Zone) connectToSyncingStore(ctx context.Context) (admin *rgwadmin.Client, err error) {
	candidates := slices.DeleteFunc(slices.Clone(z.stores), func(store *cephv1.CephObjectStore) bool {
		return !syncs(store) || store.Status.FirstReady == nil
	})
	if len(candidates) > 0 {
		isReady := func(store *cephv1.CephObjectStore) bool { return store.Status.Phase == cephv1.PhaseReady }
		store := candidates[max(0, slices.IndexFunc(candidates, isReady))]
		if admin, err = connect(ctx, z.Kube, store); admin != nil {
			admin.Authorities, err = authorities(ctx, z.Kube, store)
		}
	}
	return admin, err
}

// measure compares the zone with each log that it follows. It also notes a zone that has a newer period.
func (z *Zone) measure(ctx context.Context, admin *rgwadmin.Client, period *rgwadmin.Period) (seen []cephv1.ZoneSync) {
	unreachable := map[string]error{}
	add := func(source rgwadmin.Zone, log cephv1.SyncLog, compare func() (rgwadmin.Lag, error)) {
		err, asked := unreachable[source.ID]
		if !asked {
			var theirs *rgwadmin.Period
			if theirs, err = admin.Peer(source).Period(ctx); err == nil && theirs.NewerThan(period) {
				z.zone.Status.NewerPeriodAt = source.Endpoints
			}
			unreachable[source.ID] = err
		}
		var lag rgwadmin.Lag
		if err == nil {
			lag, err = compare()
		}
		entry := cephv1.ZoneSync{Source: source.Name, Log: log}
		if err != nil {
			entry.Error = err.Error()
		} else if entry.ShardsBehind = lag.Shards; !lag.Oldest.IsZero() {
			entry.BehindSince = new(metav1.NewTime(lag.Oldest).Rfc3339Copy())
		}
		seen = append(seen, entry)
	}
	own, group := period.ZoneNamed(z.zone.Name)
	if own.ID != period.MasterID {
		add(period.ZoneWithID(period.MasterID), cephv1.SyncMetadata,
			func() (rgwadmin.Lag, error) { return admin.MetadataLag(ctx, period) })
	}
	for _, source := range group.Zones {
		if source.ID != own.ID && (own.SyncFromAll || slices.Contains(own.SyncFrom, source.Name)) {
			add(source, cephv1.SyncData, func() (rgwadmin.Lag, error) { return admin.DataLag(ctx, source) })
		}
	}
	return seen
}

// followPeriod pulls the newer period that another zone has. A new master pushes its period to the other zones, but
// that push can be lost, and an old master that has missed it still acts as the master.
func (z *Zone) followPeriod(ctx context.Context, r *status.Report) {
	st, request := &z.zone.Status, z.request()
	request.Multisite.Endpoints = st.NewerPeriodAt
	pod := z.zonePod(ctx, request, "follow", r)
	if pod != nil {
		pod.Env("ROOKERY_PERIODS_PULLED", fmt.Sprint(st.PeriodsPulled))
	}
	if z.runRealmJob(ctx, "pull a newer period from another zone", pod, r) {
		audit.Note(ctx, "PeriodPulled", "zone "+z.zone.Name,
			"pulled the realm's period from %s, because that zone had a newer period", status.List(st.NewerPeriodAt))
		st.NewerPeriodAt, st.PeriodsPulled = nil, st.PeriodsPulled+1
		r.Poll()
	}
}
