package stretch

import (
	"cmp"
	"fmt"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

const (
	// RuleName is the CRUSH rule of every pool in a stretch cluster.
	RuleName = "default_stretch_cluster_rule"
	// Replicas is the size of every pool: two replicas in each data zone.
	Replicas = 4
)

// Placement is the placement that the spec asks of the rule.
func Placement(spec *cephv1.ClusterSpec) ceph.Placement {
	stretch := cmp.Or(spec.Mon.StretchCluster, &cephv1.StretchClusterSpec{})
	return ceph.Placement{
		Root: spec.Storage.CrushRoot(), FailureDomain: spec.Mon.ZoneType(),
		PerDomain: Replicas / 2, SubFailureDomain: cmp.Or(stretch.SubFailureDomain, "host"),
	}
}

// State is the spec and what Ceph reports.
type State struct {
	Spec   *cephv1.ClusterSpec
	Mons   *ceph.MonMap
	Quorum []string
	OSDs   *ceph.OSDMap
	Crush  *ceph.CrushMap
}

// Conflict says how the spec contradicts the stretch mode that Ceph is in, or returns "".
func (s State) Conflict() string {
	mons, zoneType := &s.Spec.Mon, s.Spec.Mon.ZoneType()
	switch {
	case !s.Mons.StretchMode:
		return ""
	case zoneType == "":
		return "the spec has no mon.stretchCluster"
	case !s.monsHaveZones():
		return "the mons' locations have no " + zoneType
	}
	for _, zone := range mons.DataZones() {
		if b := s.Crush.Bucket(crush.BucketName(zone)); b == nil || b.Type != zoneType {
			return "the CRUSH map has no " + zoneType + " " + zone
		}
	}
	return ""
}

func (s State) monsHaveZones() bool {
	return !slices.ContainsFunc(s.Mons.Mons, func(m ceph.MonEntry) bool { return m.Bucket(s.Spec.Mon.ZoneType()) == "" })
}

// monsIn lists the mons whose location is a zone.
func (s State) monsIn(zone string) (ids []string) {
	for _, m := range s.Mons.Mons {
		if m.Bucket(s.Spec.Mon.ZoneType()) == crush.BucketName(zone) {
			ids = append(ids, m.Name)
		}
	}
	return ids
}

func (s State) inQuorum(id string) bool { return slices.Contains(s.Quorum, id) }

// status returns nil for a cluster that is not stretched and should not be.
func (s State) status() *cephv1.StretchStatus {
	st := &cephv1.StretchStatus{Mode: cephv1.StretchHealthy, Tiebreaker: s.Mons.Tiebreaker}
	switch {
	case !s.Mons.StretchMode && !s.Spec.Mon.IsStretched():
		return nil
	case !s.Mons.StretchMode:
		st.Mode = cephv1.StretchPending
	case s.OSDs.Stretch.Recovering != 0:
		st.Mode = cephv1.StretchRecovering
	case s.OSDs.Stretch.Degraded != 0:
		st.Mode = cephv1.StretchDegraded
	}
	for _, zone := range s.Spec.Mon.AllZones() {
		if mons := s.monsIn(zone.Name); len(mons) > 0 && !slices.ContainsFunc(mons, s.inQuorum) {
			st.ZonesDown = append(st.ZonesDown, zone.Name)
		}
	}
	return st
}

// WhyNotRestart says why no running daemon may be restarted, or returns "".
func (s State) WhyNotRestart() string {
	if s.Conflict() != "" {
		return "the spec contradicts Ceph's stretch mode"
	}
	if s.OSDs.Stretch.Degraded != 0 {
		return "Ceph is in degraded stretch mode, so one zone has the only current data"
	}
	return ""
}

type verb int

const (
	setStrategy verb = iota
	createRule
	enable
)

// op is one operation of a plan. tiebreaker is set for enable.
type op struct {
	verb       verb
	tiebreaker string
}

// planStretch takes the next steps towards stretch mode, or describes the mode that Ceph is in.
func planStretch(s State, monsChanging bool) (p plan.Plan[op]) {
	switch why := s.Conflict(); {
	case why != "":
		p.Stall("StretchModeFixed", "Ceph is in stretch mode, but %s, so no mon is replaced and no daemon is restarted; "+
			"restore spec.mon.stretchCluster, or run `ceph mon disable_stretch_mode`", why)
	case s.Mons.StretchMode:
		s.describe(&p.Report)
	case s.Spec.Mon.IsStretched():
		p.Poll()
		s.planEnabling(&p, monsChanging)
	}
	return p
}

func (s State) planEnabling(p *plan.Plan[op], monsChanging bool) {
	const subject, why = "stretch mode", "because the spec has mon.stretchCluster"
	placement, arbiters := Placement(s.Spec), s.monsIn(s.Spec.Mon.ArbiterZone())
	enabling := audit.New(audit.Moves, "StretchModeEnabled", subject,
		"enabled stretch mode, which gives every pool two replicas in each data zone, "+why)
	if s.Mons.Strategy != ceph.ElectByConnectivity {
		p.Do(op{verb: setStrategy}, audit.New(audit.Changes, "ElectionStrategyChanged", subject,
			"made the mons elect their leader by connectivity, "+why))
	}
	zones := s.Crush.CountFailureDomains(placement)
	if zones == 2 && s.Crush.Rule(RuleName) == nil {
		p.Do(op{verb: createRule}, audit.New(audit.Changes, "CrushRuleCreated", "CRUSH rule "+RuleName,
			"created the CRUSH rule %s to place pools %s, "+why, RuleName, placement))
	}
	missing := ""
	switch {
	case zones != 2:
		missing = fmt.Sprintf("OSDs in exactly two %ss, on two %ss in each; there are %d such %[1]ss",
			placement.FailureDomain, placement.SubFailureDomain, zones)
	case monsChanging || !s.monsHaveZones() || len(arbiters) != 1 || len(s.Quorum) < len(s.Mons.Mons):
		missing = "all mons to be in the quorum, in the zones of the spec"
	case len(s.OSDs.Pools) == 0:
		// In stretch mode, Ceph finds the rule for its own pools by looking at the existing pools.
		missing = "the mgr to create its pool"
	case len(p.Sequences) > 0:
		missing = "the CRUSH rule and the election strategy"
	default:
		p.Do(op{verb: enable, tiebreaker: arbiters[0]}, enabling)
		p.Wait("EnablingStretchMode", "enabling stretch mode")
		return
	}
	p.Wait("EnablingStretchMode", "stretch mode waits for %s", missing)
	p.Later = append(p.Later, enabling)
}

func (s State) describe(r *status.Report) {
	st := s.status()
	down := "no zone has lost all its mons"
	if len(st.ZonesDown) > 0 {
		down = "no mon of the zone " + status.List(st.ZonesDown) + " is in the quorum"
	}
	switch {
	case st.Mode == cephv1.StretchDegraded:
		r.Degrade("StretchDegraded", "Ceph is in degraded stretch mode, and writes to one zone only; %s; bring all mons "+
			"and OSDs of the other zone back", down)
	case st.Mode == cephv1.StretchRecovering:
		r.Degrade("StretchRecovering", "Ceph is in recovery stretch mode, and copies the new data to the zone that is back")
	case slices.Equal(st.ZonesDown, []string{s.Spec.Mon.ArbiterZone()}):
		r.Degrade("ZoneDown", "Ceph is in healthy stretch mode, but %s; without the tiebreaker, the loss of a data zone "+
			"stops the cluster", down)
	case len(st.ZonesDown) > 0:
		r.Degrade("ZoneDown", "%s; I/O pauses until Ceph has marked the zone's OSDs down and enters "+
			"degraded stretch mode", down)
	}
	if rule := s.Crush.Rule(RuleName); rule != nil && !rule.IsReplicatedWith(Placement(s.Spec)) {
		have, _ := rule.Placement()
		r.Degrade("PlacementNotApplied", "the CRUSH rule %s places pools %s and the spec asks for %s; restore "+
			"mon.stretchCluster.subFailureDomain, or edit the CRUSH map", RuleName, have, Placement(s.Spec))
	}
}
