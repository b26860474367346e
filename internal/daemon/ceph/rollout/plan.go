package rollout

// member is what the planner needs to know of a daemon.
type member struct {
	exists bool
	// outdated says that the pod template differs, so that applying it restarts the daemon.
	outdated bool
	// up says that its pod is ready and that Ceph counts it. down says that neither is so.
	// While the two disagree, or Ceph cannot be asked about a running pod, it is neither.
	up, down bool
	// restarting says that the operator stopped it while it was up, and has not seen it up since.
	restarting bool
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
)

// plan takes the daemons in rollout order. It picks at most one restart, and none while the
// last one has not come back: a template that does not work stops the rollout at its first daemon.
func plan(members []member) []step {
	steps := make([]step, len(members))
	busy := false
	for _, m := range members {
		busy = busy || (m.restarting && !m.up)
	}
	for i, m := range members {
		switch {
		case !m.exists || !m.outdated:
			steps[i] = keep
		case m.held:
		case m.down:
			steps[i] = replace
		case !busy:
			// Even one that is not yet up keeps its turn, so that the order holds.
			busy = true
			if m.up {
				steps[i] = restart
			}
		}
	}
	return steps
}
