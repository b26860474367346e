package rollout

import (
	"math"
)

// member is what the planner needs to know of a daemon.
type member struct {
	// tier rises along the rollout. Members of one tier and domain may be stopped together; with no domain, one goes alone.
	tier   int
	domain string

	exists bool
	// outdated says that the pod template differs, so that applying it restarts the daemon.
	outdated bool
	// up says that its pod is ready and that Ceph counts it. down says that neither is so.
	// While the two disagree, or Ceph cannot be asked about a running pod, it is neither.
	up, down bool
	// restarting says that the operator stopped it while it was up, and has not seen it up since.
	restarting bool
	// early says that its tier has yet to be given the spec's image, so that a restart now would be the first of two.
	early bool
	// held says that it must not be restarted, by the administrator's wish or because it could not come back.
	held bool
}

// step is what a pass does to a daemon.
type step int

const (
	// leave writes nothing.
	leave step = iota
	// keep applies the Deployment, which restarts nothing.
	keep
	// replace applies a new template to a daemon that is down anyway. That is how a bad one is corrected.
	replace
	// restart applies a new template to a running daemon, if Ceph agrees.
	restart
	// await is for the daemon whose turn it is, and that is not known to be up or down.
	await
)

// plan takes the daemons in rollout order, and picks up to limit of one failure domain to restart. It picks none while a
// daemon of that tier or an earlier one has not come back: a template that does not work stops the rollout where it first fails.
// A later tier's failure does not, since its correction may have to pass through the earlier ones.
func plan(members []member, limit int) []step {
	steps := make([]step, len(members))
	busyTier := math.MaxInt
	for _, m := range members {
		if m.restarting && !m.up {
			busyTier = min(busyTier, m.tier)
		}
	}
	var first *member
	for i, m := range members {
		switch {
		case !m.exists || !m.outdated:
			steps[i] = keep
		case m.held:
		case m.down:
			steps[i] = replace
		case m.early || m.tier >= busyTier:
		case first == nil && !m.up:
			// It keeps its turn, so that the order holds.
			steps[i], first, limit = await, &members[i], 0
		case first == nil:
			steps[i], first = restart, &members[i]
			limit--
		case limit > 0 && m.up && m.tier == first.tier && m.domain != "" && m.domain == first.domain:
			steps[i] = restart
			limit--
		}
	}
	return steps
}
