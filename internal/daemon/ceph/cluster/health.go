package cluster

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

// An idle cluster's usage grows slowly as OSDs store new maps. A smaller change than this causes no status write.
const usageNoise = 4 << 20

// describeHealth copies Ceph's view into the status. A timestamp changes only when its values change.
func describeHealth(c scope.Cluster, seen *ceph.Status, versions map[string]map[string]int, st *cephv1.CephStatus) {
	if c.Spec.HealthCheck.DaemonHealth.Status.Disabled {
		*st = cephv1.CephStatus{FSID: st.FSID}
		return
	}
	before := st.DeepCopy()
	st.Versions = &cephv1.DaemonVersions{
		Mon: versions["mon"], Mgr: versions["mgr"], OSD: versions["osd"], MDS: versions["mds"], RGW: versions["rgw"],
		RBDMirror: versions["rbd-mirror"], CephFSMirror: versions["cephfs-mirror"], Overall: versions["overall"],
	}
	st.Members = &cephv1.Members{
		Mons: seen.Mons.Count, MonsInQuorum: len(seen.Quorum),
		OSDs: seen.OSDs.Count, OSDsUp: seen.OSDs.Up, OSDsIn: seen.OSDs.In,
	}
	st.Health, st.Details = seen.Health.Status, map[string]cephv1.HealthDetail{}
	for code, failing := range seen.Health.Checks {
		st.Details[code] = cephv1.HealthDetail{Severity: failing.Severity, Message: failing.Summary.Message}
	}
	interval, _ := time.ParseDuration(c.Spec.HealthCheck.DaemonHealth.Status.Interval) // validated; empty gives 0
	if capacityMoved(st.Capacity, seen.Usage, cmp.Or(interval, time.Minute)) {
		st.Capacity = cephv1.Capacity{
			BytesTotal: seen.Usage.Total, BytesUsed: seen.Usage.Used, BytesAvailable: seen.Usage.Available, LastUpdated: now(),
		}
	}
	updateTimestamps(before, st)
}

func capacityMoved(old cephv1.Capacity, usage ceph.Usage, interval time.Duration) bool {
	updated, _ := time.Parse(time.RFC3339, old.LastUpdated) // empty gives the distant past
	moved := max(usage.Used-old.BytesUsed, old.BytesUsed-usage.Used)
	return usage.Total != old.BytesTotal || (moved >= usageNoise && time.Since(updated) >= interval)
}

// describeOutage keeps a cluster that does not answer from looking healthy.
func describeOutage(st *cephv1.CephStatus, cause error) {
	before := st.DeepCopy()
	if st.Health = "HEALTH_ERR"; st.Members != nil {
		st.Members.MonsInQuorum = 0
	}
	st.Details = map[string]cephv1.HealthDetail{"MONS_UNREACHABLE": {Severity: st.Health, Message: cause.Error()}}
	updateTimestamps(before, st)
}

func updateTimestamps(before, st *cephv1.CephStatus) {
	if equality.Semantic.DeepEqual(before, st) {
		return
	}
	st.LastChecked = now()
	if before.Health != st.Health {
		st.PreviousHealth, st.LastChanged = before.Health, st.LastChecked
	}
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// ensureMutes mutes or unmutes the health checks that the spec lists, and no others.
func ensureMutes(ctx context.Context, c scope.Cluster, client *ceph.Client, health *ceph.Health) (err error) {
	for code, spec := range c.Spec.HealthCheck.MuteHealthWarning {
		if want := spec.Policy == "mute"; want != slices.Contains(health.Mutes, ceph.Mute{Code: code}) {
			err = errors.Join(err, client.SetMute(ctx, code, want))
		}
	}
	return err
}
