package mon

import "slices"

// zones says in which zones the mons belong. The zero value leaves that to the scheduler.
type zones struct {
	// places has a zone once for each mon that it may have, in the order in which the places are filled.
	places []string
	// arbiter is the tiebreaker's zone in a stretch cluster, and "" in any other cluster.
	arbiter string
}

// free lists the places that are left by mons in the zones of used.
func (z zones) free(used []string) []string {
	left := slices.Clone(z.places)
	for _, zone := range used {
		if i := slices.Index(left, zone); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return left
}

// next returns the zone for another mon, or "".
func (z zones) next(used []string) string { return append(z.free(used), "")[0] }

// hasRoom reports whether a stretch cluster's zone has a place for another mon. Any other cluster always has.
func (z zones) hasRoom(zone string, used []string) bool {
	return z.arbiter == "" || slices.Contains(z.free(used), zone)
}

// zonesWithout lists the zone of each member except one.
func (s membership) zonesWithout(id string) (used []string) {
	for _, m := range s.mons {
		if m.id != id && !s.joining(m) {
			used = append(used, m.zone)
		}
	}
	return used
}

// spare reports whether a member may leave without leaving its zone of a stretch cluster short of mons.
func (s membership) spare(m monState) bool {
	return s.zones.arbiter == "" || !s.zones.hasRoom(m.zone, s.zonesWithout(m.id))
}

// cutOff reports whether a mon is in a data zone whose mons run, but are all out of the quorum. A new mon there could
// join through the tiebreaker, and would take the majority away from the zone that has the current data.
func (s membership) cutOff(m monState) bool {
	zone := slices.DeleteFunc(slices.Clone(s.mons), func(other monState) bool { return other.zone != m.zone })
	return s.tiebreaker != "" && m.zone != s.zones.arbiter &&
		!slices.ContainsFunc(zone, func(other monState) bool { return !s.out(other) }) &&
		slices.ContainsFunc(zone, func(other monState) bool { return other.running })
}

// handOver returns the change that makes another live mon in the arbiter zone the tiebreaker, if there is such a mon.
func (s membership) handOver(members []monState, why string) change {
	for _, m := range members {
		if m.id != s.tiebreaker && m.zone == s.zones.arbiter && s.live(m) {
			return change{kind: moveTiebreaker, id: m.id, why: why}
		}
	}
	return change{}
}
