package mon

import (
	"slices"
)

// seat is what the planner needs to know of a recorded mon.
type seat struct {
	id string
	// joining marks the one that clients are not told of yet. member says that it is in Ceph's mon map.
	joining, member bool
	// live says that it is in the quorum, and that nothing is about to stop it.
	live bool
	// out says that it is not in the quorum.
	out bool
	// failed says that it has been out of the quorum for too long, or that its Node is gone.
	failed bool
	// running says that its process may be running.
	running bool
	// misplaced says that it is outside the zones, or in a failure domain that an earlier mon has.
	misplaced bool
	// held says that it is left to the administrator.
	held bool
}

type action int

const (
	stay action = iota
	// add places a new mon, instead of the one named if there is one.
	add
	// admit tells clients of the new mon.
	admit
	// expel takes a member out of the mon map.
	expel
	// retire forgets a mon that is not a member, which removes its Deployment and Service.
	retire
)

type move struct {
	action action
	id     string
}

// decide picks the next change of membership. A mon is added before the one that it replaces goes,
// and none goes unless those that are live are more than half of the rest. Size counts the whole mon map.
func decide(seats []seat, size, want int) move {
	var (
		members []seat
		joiner  *seat
		live    int
	)
	for i, s := range seats {
		switch {
		case s.joining && s.member && s.out && s.running && !s.failed:
			// A mon is in the map before the election that seats it has ended.
			return move{}
		case s.joining && s.member:
			return move{admit, s.id}
		case s.joining:
			joiner = &seats[i]
		case !s.member:
			return move{retire, s.id}
		default:
			members = append(members, s)
			if s.live {
				live++
			}
		}
	}
	whole := live == len(members)
	leaver := last(members, func(s seat) bool { return s.failed })
	if leaver == nil && whole {
		leaver = last(members, func(s seat) bool { return s.misplaced })
	}
	needed := len(members) <= want && (leaver != nil || (len(members) < want && whole))

	switch {
	case joiner != nil:
		// One that is running may join just as it is stopped, and would then count against the quorum.
		unwanted := len(members) >= want && !needed && whole
		if (joiner.failed || unwanted) && !joiner.held && (!joiner.running || 2*live > size+1) {
			return move{retire, joiner.id}
		}
	case needed && leaver != nil:
		return move{add, leaver.id}
	case needed:
		return move{action: add}
	case len(members) > want:
		if leaver == nil && whole {
			leaver = last(members, func(seat) bool { return true })
		}
		if leaver != nil && leaver.live {
			live--
		}
		if leaver != nil && 2*live > size-1 {
			return move{expel, leaver.id}
		}
	}
	return move{}
}

// last finds the newest mon that matches and that the operator may touch.
func last(seats []seat, match func(seat) bool) *seat {
	for i, s := range slices.Backward(seats) {
		if !s.held && match(s) {
			return &seats[i]
		}
	}
	return nil
}
