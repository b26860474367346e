package removal

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// room works out whether the OSDs that stay can take the data of those that leave. It does no I/O.
// It is an estimate, made to refuse early; Ceph's safe-to-destroy has the last word.
type room struct {
	osds    *ceph.OSDMap
	crush   *ceph.CrushMap
	space   []ceph.OSDSpace
	leaving map[int]bool
}

// objection is "" if every pool would still have a place for each copy, and the space for it.
func (m *room) objection() string {
	for _, pool := range m.osds.Pools {
		rule := m.crush.RuleByID(pool.Rule)
		if rule == nil {
			return "the rule of the pool " + pool.Name + " is not known"
		}
		spread, _ := rule.Spread()
		if why := m.fits(pool, spread); why != "" {
			return why
		}
	}
	return ""
}

func (m *room) fits(pool ceph.MappedPool, spread ceph.Spread) string {
	members := m.crush.Members(spread)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(members)), func(id int) bool { return m.leaving[id] }) {
		return ""
	}
	var used, measured, unmeasured float64
	seats, capacity := m.crush.Seats(), map[string]float64{}
	for _, o := range m.osds.OSDs {
		domain, member := members[o.ID]
		if !member && !m.leaving[o.ID] {
			continue
		}
		space := ceph.OSDSpace{}
		if i := slices.IndexFunc(m.space, func(s ceph.OSDSpace) bool { return s.ID == o.ID }); i >= 0 {
			space = m.space[i]
		}
		size := float64(space.Size)
		used += float64(space.Used)
		switch {
		case size > 0:
			measured += float64(seats[o.ID].Weight)
		case o.In == 1:
			unmeasured += float64(seats[o.ID].Weight)
		}
		if member && !m.leaving[o.ID] && o.In == 1 && o.Up == 1 {
			capacity[domain] += size
		}
	}
	// One that is down reports nothing. It is taken to have been as full as the others.
	if measured > 0 {
		used += used * unmeasured / measured
	}

	if len(capacity) < pool.Size {
		return fmt.Sprintf("the pool %s needs %s and would be left with %d; add an OSD first", pool.Name, status.Count(pool.Size, spread.FailureDomain), len(capacity))
	}
	// No failure domain takes more than one copy, however much room it has.
	limit, placed := m.osds.BackfillFullRatio, 0.0
	for _, size := range capacity {
		placed += min(limit*size, used/float64(pool.Size))
	}
	if used-placed > 1 {
		return fmt.Sprintf("the pool %s would not fit its %s with no OSD over %.0f%% full; add an OSD first, beside the one that goes",
			pool.Name, status.Count(len(capacity), spread.FailureDomain), 100*limit)
	}
	return ""
}
