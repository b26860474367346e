package mirror

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func (m *Images) ensureSchedulesAndStatus(
	ctx context.Context, mode string, schedules []cephv1.SnapshotSchedule, r *status.Report,
) {
	st := m.Status
	if len(schedules)+len(st.MirroringApplied.Schedules) > 0 {
		m.ensureSchedules(ctx, schedules, r)
	}
	if audit.DryRun(ctx) {
		return
	}
	info, err := ceph.UseRBD(ctx, m.Client, m.Level.Pool, "", func(rbd ceph.RBD) (*cephv1.MirroringInfo, error) {
		site, errSite := rbd.SiteName()
		peers, errPeers := rbd.Peers()
		return &cephv1.MirroringInfo{Mode: mode, SiteName: site, Peers: peers}, errors.Join(errSite, errPeers)
	})
	if r.Failed(err) {
		return
	}
	st.MirroringInfo = stamp(st.MirroringInfo, info,
		func(i *cephv1.MirroringInfo) *cephv1.CheckedAt { return &i.CheckedAt })
	if !recheck(m.Check, r) {
		st.MirroringStatus = nil
		return
	}

	states, errStates := ceph.UseRBD(ctx, m.Client, m.Level.Pool, m.Level.Namespace, ceph.RBD.ImageStates)
	daemons, errDaemons := m.Client.Running(ctx, string(cephv1.ComponentRBDMirror))
	if r.Failed(cmp.Or(errStates, errDaemons)) {
		return
	}
	fetches := slices.ContainsFunc(info.Peers, func(p cephv1.MirrorPeer) bool { return p.Direction != ceph.PeerSends })
	summary := summarise(states, fetches, daemons)
	if summary.DaemonHealth != healthy {
		r.Degrade("NoMirrorDaemon", "no image is fetched, because no mirror daemon runs; create a CephRBDMirror")
		r.After(10 * time.Second)
	}
	if n := states["error"]; n > 0 {
		r.Degrade("MirroringFails", "mirroring fails for %s; run `rbd mirror pool status --verbose` to see why",
			status.Count(n, "image"))
	}
	st.MirroringStatus = stamp(st.MirroringStatus, &cephv1.MirroringHealth{Summary: summary},
		func(h *cephv1.MirroringHealth) *cephv1.CheckedAt { return &h.CheckedAt })
}

const healthy, warning, failing = "OK", "WARNING", "ERROR"

func summarise(states map[string]int, fetches bool, daemons int) cephv1.MirrorSummary {
	s := cephv1.MirrorSummary{Health: healthy, DaemonHealth: healthy, ImageHealth: healthy}
	s.ImageStates, s.States = states, states
	if fetches && daemons == 0 {
		s.DaemonHealth, s.Health = warning, warning
	}
	for state := range states {
		// A primary image counts as stopped.
		if state != "replaying" && state != "stopped" {
			s.ImageHealth, s.Health = warning, warning
		}
	}
	if states["error"] > 0 {
		s.ImageHealth, s.Health = failing, failing
	}
	return s
}

func (m *Images) ensureSchedules(ctx context.Context, want []cephv1.SnapshotSchedule, r *status.Report) {
	live, err := m.Client.RBDSchedules(ctx, m.Level)
	if r.Failed(ignoreInDryRun(ctx, err)) || !m.convergeSchedules(ctx, want, live, r) {
		return
	}
	if live, err = m.Client.RBDSchedules(ctx, m.Level); r.Failed(ignoreInDryRun(ctx, err)) {
		return
	}
	level := cephv1.RBDSchedules{Pool: m.Level.Pool, Namespace: m.Level.Namespace, Items: live}
	now := &cephv1.RBDScheduleStatus{SnapshotSchedules: []cephv1.RBDSchedules{level}}
	m.Status.SnapshotScheduleStatus = stamp(m.Status.SnapshotScheduleStatus, now,
		func(s *cephv1.RBDScheduleStatus) *cephv1.CheckedAt { return &s.CheckedAt })
}

func (m *Images) convergeSchedules(
	ctx context.Context, want []cephv1.SnapshotSchedule, live []cephv1.RBDSchedule, r *status.Report,
) bool {
	return converge(&m.Status.MirroringApplied.Schedules, want, func(s cephv1.SnapshotSchedule) bool {
		sameInterval := func(l cephv1.RBDSchedule) bool { return minutes(l.Interval) == minutes(s.Interval) }
		return !slices.ContainsFunc(live, sameInterval)
	}, func(s cephv1.SnapshotSchedule) bool {
		return !scope.Refused(m.Client.AddRBDSchedule(ctx, m.Level, s), "spec.mirroring.snapshotSchedules", r)
	}, func(s cephv1.SnapshotSchedule) bool {
		action := removal("ScheduleRemoved", m.subject(), "the snapshot schedule "+s.Interval)
		return !r.Failed(m.Client.RemoveRBDSchedule(audit.With(ctx, action), m.Level, s))
	})
}

// minutes parses an interval. Ceph reports each interval in its largest whole unit, so 60m becomes 1h.
func minutes(interval string) int {
	digits := strings.TrimRight(interval, "dhm")
	n, _ := strconv.Atoi(digits) // validated
	return n * cmp.Or(map[string]int{"d": 24 * 60, "h": 60}[interval[len(digits):]], 1)
}
