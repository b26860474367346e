package removal

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// room estimates whether the remaining OSDs can store the data of the OSDs that leave. The estimate only refuses a
// removal early. Ceph's safe-to-destroy decides whether an OSD is stopped.
type room struct {
	osds      *ceph.OSDMap
	crush     *ceph.CrushMap
	locations map[int]ceph.OSDLocation
	space     map[int]ceph.OSDSpace
	leaving   map[int]bool
}

func newRoom(osds *ceph.OSDMap, crush *ceph.CrushMap, space []ceph.OSDSpace, leaving map[int]bool) *room {
	m := &room{osds: osds, crush: crush, locations: crush.OSDLocations(), space: map[int]ceph.OSDSpace{}, leaving: leaving}
	for _, s := range space {
		m.space[s.ID] = s
	}
	return m
}

// objection is "" if every pool would still have a failure domain and enough space for each replica.
func (m *room) objection() string {
	for _, pool := range m.osds.Pools {
		rule := m.crush.RuleByID(pool.Rule)
		if rule == nil {
			return "the CRUSH rule of pool " + pool.Name + " is not known"
		}
		spread, _ := rule.Placement()
		for _, need := range spread.Needs(pool.Size) {
			if why := m.whyNotFit(pool.Name, need); why != "" {
				return why
			}
		}
	}
	return ""
}

func (m *room) whyNotFit(pool string, need ceph.Need) string {
	members := m.crush.EligibleOSDs(need.Placement)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(members)), func(id int) bool { return m.leaving[id] }) {
		return ""
	}
	var used, measured, unmeasured float64
	capacity := map[string]float64{}
	for _, o := range m.osds.OSDs {
		domain, member := members[o.ID]
		if !member && !m.leaving[o.ID] {
			continue
		}
		space := m.space[o.ID]
		size := float64(space.Size)
		used += float64(space.Used)
		switch {
		case size > 0:
			measured += float64(m.locations[o.ID].Weight)
		case o.In == 1:
			unmeasured += float64(m.locations[o.ID].Weight)
		}
		if member && !m.leaving[o.ID] && o.In == 1 && o.Up == 1 {
			capacity[domain] += size
		}
	}
	// An OSD that is down reports no usage. Assume that it is as full as the other OSDs.
	if measured > 0 {
		used += used * unmeasured / measured
	}

	left := len(capacity)
	if need.PerDomain > 0 {
		left = min(left, m.crush.CountFailureDomains(need.Placement, slices.Collect(maps.Keys(m.leaving))...))
	}
	if left < need.Domains {
		needed := status.Count(need.Domains, need.FailureDomain)
		if need.PerDomain > 0 {
			needed += " with " + status.Count(need.PerDomain, need.SubFailureDomain) + " each"
		}
		return fmt.Sprintf("pool %s needs %s and would be left with %d; add an OSD first", pool, needed, left)
	}
	// No failure domain stores more than its share of the replicas, however much room it has.
	limit, placed := m.osds.BackfillFullRatio, 0.0
	for _, size := range capacity {
		placed += min(limit*size, used/float64(need.Domains))
	}
	if used-placed > 1 {
		return fmt.Sprintf("pool %s would make an OSD over %.0f%% full on its %s; first add an OSD to the same %s",
			pool, 100*limit, status.Count(len(capacity), need.FailureDomain), need.FailureDomain)
	}
	return ""
}

// Room returns a function that says why the other OSDs could not store the data of some OSDs, or "".
func Room(osds *ceph.OSDMap, crush *ceph.CrushMap, space []ceph.OSDSpace) func(leaving []int) string {
	m := newRoom(osds, crush, space, nil)
	return func(leaving []int) string {
		m.leaving = map[int]bool{}
		for _, id := range leaving {
			m.leaving[id] = true
		}
		return m.objection()
	}
}
