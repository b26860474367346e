package workload

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

// Daemon is a daemon that should run.
type Daemon struct {
	scope.Name
	// Desired may be the snapshot's own Deployment, if that is known to be up to date.
	Desired *appsv1.Deployment
	InCeph  State
	// New is true if the daemon has never run, so that its cluster is still waiting for it.
	New bool
	// FailureDomain names the group of daemons that may stop together with this one. If empty, the daemon stops alone.
	FailureDomain string
}

// Tier lists the daemons of one type that should run.
type Tier struct {
	Daemons []Daemon
	// Incomplete says why the list may lack daemons. It blocks restarts in this tier and in later tiers.
	Incomplete string
}

// State says whether Ceph reports a daemon as running.
type State int

// The states of a daemon.
const (
	Unknown State = iota
	Up
	Down
)

// StateOf converts Ceph's answer to a State.
func StateOf(up bool) State {
	if up {
		return Up
	}
	return Down
}
