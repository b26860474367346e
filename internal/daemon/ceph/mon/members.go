package mon

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	defaultFailoverTimeout = 10 * time.Minute
	// connectTimeout is how long a Ceph daemon tries the mon addresses that it has started with.
	connectTimeout = 5 * time.Minute
)

// View is what Ceph reports about the mons.
type View struct {
	Client *ceph.Client
	Map    *ceph.MonMap
	Quorum []string
	// Frozen is true if the spec contradicts the stretch mode that Ceph is in. The membership must not change then.
	Frozen bool
}

// EnsureMembers takes one step towards the number and placement of mons that the spec asks for, and replaces failed
// mons. It reports whether the membership is changing, in which case no mon may be stopped.
func EnsureMembers(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record, view *View,
	r *status.Report,
) (changing bool) {
	if view.Frozen {
		return false
	}
	m := &reconciler{kube: k, c: c, snap: snap, record: record, ceph: view.Client}
	state := m.observeMembers(view)
	p, next := planMembers(state)
	if !p.Run(ctx, r, m.perform) {
		return true
	}
	if next.kind == addMon {
		return m.add(ctx, state.newMon(next), next, state.mustYield(next.id), r)
	}
	r.Failed(m.deletePlaceholders(ctx))
	return next.kind != noChange || record.Joining != nil
}

var unreadyOSDs = scope.GroupPods(func(pod *corev1.Pod) bool {
	return scope.NameFromLabels(pod.Labels).Type == cephv1.ComponentOSD && !kube.PodReady(pod)
})

// startingOSD returns the name of an OSD whose pod is new and not ready, or "". After a recovery, such an OSD knows
// only the first mon.
func startingOSD(snap *scope.Snapshot) string {
	for _, pod := range unreadyOSDs.In(snap)[true] {
		if snap.Now.Sub(pod.CreationTimestamp.Time) < connectTimeout {
			return scope.NameFromLabels(pod.Labels).String()
		}
	}
	return ""
}

func (m *reconciler) observeMembers(view *View) membership {
	spec := &m.c.Spec.Mon
	s := membership{
		now: m.snap.Now, record: m.completeRecord(view.Map), quorum: view.Quorum, want: m.c.Spec.MonCount(),
		zones: zonesOf(m.c, m.snap), tiebreaker: view.Map.Tiebreaker, external: ExternalIDs(m.c),
		startingOSD: startingOSD(m.snap),
	}
	if m.record.DRBD != nil {
		s.floating = spec.FloatingID()
	}
	if check := m.c.Spec.HealthCheck.DaemonHealth.Mon; !check.Disabled {
		var err error
		if s.timeout, err = time.ParseDuration(check.Timeout); err != nil {
			s.timeout = defaultFailoverTimeout
		}
	}
	for _, entry := range view.Map.Mons {
		s.monMap = append(s.monMap, entry.Name)
	}
	// Of two mons in one failure domain, the newer mon is the misplaced one.
	var wellPlaced []*corev1.Node
	var usedZones []string
	for _, mon := range s.record.All() {
		n, node := name(mon.ID), nodeOfMon(m.snap, &mon)
		state := monState{
			id: mon.ID, serving: m.snap.Serving(n), zone: zoneOf(m.c, &mon, node), floating: mon.Floating,
			running:     node != nil && kube.NodeReady(node) && slices.ContainsFunc(m.snap.PodsOf(n), kube.PodRunning),
			nodeDeleted: node == nil && mon.Node.Hostname != "",
			unmanaged:   workload.DoNotReconcile(m.snap.DeploymentOf(n)),
		}
		if mon.Floating {
			state.misplaced = mon.ID != spec.FloatingID()
		} else {
			moved := node != nil && spec.IsStretched() && node.Labels[spec.ZoneLabel()] != state.zone
			moved = moved || mon.ID == s.record.Forced
			state.misplaced = moved || needsReplacing(m.c, &mon, state.zone) || !s.zones.hasRoom(state.zone, usedZones) ||
				(node != nil && !fitsSpread(m.c, node, wellPlaced))
		}
		if !state.misplaced && !mon.Floating {
			usedZones = append(usedZones, state.zone)
			if node != nil {
				wellPlaced = append(wellPlaced, node)
			}
		}
		s.mons = append(s.mons, state)
	}
	return s
}

// completeRecord returns the record with the external mons and, for a stretch cluster, with each mon's zone.
func (m *reconciler) completeRecord(monMap *ceph.MonMap) identity.Record {
	record := *m.record
	record.Mons, record.External, record.ZoneType = slices.Clone(record.Mons), nil, m.c.Spec.Mon.ZoneType()
	for i := 0; i < len(record.Mons) && record.ZoneType != ""; i++ {
		mon := &record.Mons[i]
		mon.Node.Zone = zoneOf(m.c, mon, nodeOfMon(m.snap, mon))
	}
	for _, entry := range monMap.Mons {
		mon := identity.MonOf(entry, m.c.Spec.Network.V2Only())
		if slices.Contains(ExternalIDs(m.c), mon.ID) && mon.IP.IsValid() && record.All().Find(mon.ID) == nil {
			record.External = append(record.External, mon)
		}
	}
	slices.SortFunc(record.External, func(a, b identity.Mon) int { return strings.Compare(a.ID, b.ID) })
	return record
}

// ExternalIDs lists the mons that something other than the operator may run.
func ExternalIDs(c scope.Cluster) []string {
	if c.Spec.Mon.IsStretched() {
		return nil
	}
	return c.Spec.Mon.ExternalMonIDs
}

// zoneOf returns the zone that a mon was placed in, or else the zone of its node, which may be nil.
func zoneOf(c scope.Cluster, m *identity.Mon, node *corev1.Node) string {
	if m.Node.Zone != "" || node == nil {
		return m.Node.Zone
	}
	return node.Labels[c.Spec.Mon.ZoneLabel()]
}

// zonesOf lists the places that the spec has for mons, if the operator and not the scheduler must choose a mon's zone.
// That is so in a stretch cluster, and when a mon's PVC depends on its zone.
func zonesOf(c scope.Cluster, snap *scope.Snapshot) (z zones) {
	spec := &c.Spec.Mon
	if spec.IsStretched() {
		z.arbiter = spec.ArbiterZone()
		z.places = append([]string{z.arbiter}, slices.Repeat(spec.DataZones(), c.Spec.MonCount()/2)...)
		return z
	}
	if !slices.ContainsFunc(spec.Zones, func(zone cephv1.MonZone) bool { return zone.VolumeClaimTemplate != nil }) {
		return z
	}
	var withoutNode []string
	for _, zone := range spec.Zones {
		if slices.ContainsFunc(snap.Nodes, func(n corev1.Node) bool {
			return n.Labels[spec.ZoneLabel()] == zone.Name && kube.NodeReady(&n) && !n.Spec.Unschedulable
		}) {
			z.places = append(z.places, zone.Name)
		} else {
			withoutNode = append(withoutNode, zone.Name)
		}
	}
	z.places = append(z.places, withoutNode...)
	return z
}
