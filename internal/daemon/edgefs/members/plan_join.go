package members

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// A node with this message causes no finding, because the other nodes' findings explain the wait.
const waitingForOthers = "waiting for the other nodes"

// toPrepare decides which of the admitted nodes may go on to join, and returns those whose host must be prepared.
func (p *planner) toPrepare() []*layout.Member {
	admitted := slices.DeleteFunc(slices.Clone(p.record.Members), (*layout.Member).Joined)
	for _, m := range admitted {
		p.nodeOf(m).wait(waitingForOthers)
	}
	if p.founding && !p.canFound() {
		return nil
	}
	if len(admitted) > 0 && !p.setupFits() {
		for _, m := range admitted {
			p.nodeOf(m).refuse("nesetup.json would be too large for its ConfigMap. Use fewer nodes or disks")
		}
		return nil
	}
	p.joining = admitted
	return slices.DeleteFunc(slices.Clone(admitted), p.isPrepared)
}

// canFound reports whether every node that a new Cluster waits for has a layout, and whether those nodes are enough.
func (p *planner) canFound() bool {
	awaited := func(n *node) bool { return p.record.Member(n.Name) == nil && (n.listed || n.busy) }
	if slices.ContainsFunc(p.requested, awaited) {
		return false
	}
	if err := layout.CheckReplication(p.Spec, p.record, p.record.Members); err != nil {
		p.report.Stall("NotEnoughFailureDomains", "%v", err)
		return false
	}
	// An earlier Cluster's daemons may still have the disks open.
	if old := p.PodsOf(edgefsv1.ComponentTarget); len(old) > 0 {
		p.report.Wait("OldClusterLeaving", "waiting for pod %s of an earlier Cluster to stop", old[0].Name)
		return false
	}
	return true
}

func (p *planner) setupFits() bool {
	text, err := json.Marshal(layout.NewSetup(p.Spec, p.Namespace(), p.record, p.record.Members))
	return err == nil && len(text) < corev1.MaxSecretSize
}

func (p *planner) isPrepared(m *layout.Member) bool { return m.Prepared || p.Spec.SkipHostPrepare }

func (p *planner) allPrepared() bool {
	return !slices.ContainsFunc(p.joining, func(m *layout.Member) bool { return !p.isPrepared(m) })
}

func (p *planner) setPrepared(m *layout.Member, run workload.Run) {
	n := p.nodeOf(m)
	n.State, m.Prepared = edgefsv1.NodePreparing, run.Done
	if run.Trouble != "" {
		n.Message, n.busy = run.Trouble+". Fix the cause, or set spec.skipHostPrepare", false
	} else if !run.Done {
		n.Message = "preparing the host"
	}
}

// toWipe returns the nodes to wipe now. Only a new Cluster wipes, and only when nothing else keeps it from starting.
func (p *planner) toWipe() []*layout.Member {
	if !p.founding || !p.allPrepared() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.joining), func(m *layout.Member) bool { return !m.Wipe })
}

func (p *planner) setWiped(m *layout.Member, run workload.Run) {
	m.State, m.Wipe = edgefsv1.NodeWiping, !run.Done
	n := p.nodeOf(m)
	n.State, n.Message, n.busy = edgefsv1.NodeWiping, cmp.Or(run.Trouble, "wiping"), run.Trouble == ""
}

// join makes the prepared nodes members. The first members of a Cluster join together, after every wipe has ended.
func (p *planner) join() {
	if len(p.joining) == 0 || (p.founding && (!p.allPrepared() || len(p.toWipe()) > 0)) {
		return
	}
	if p.founding && !p.dryRun && len(p.PodsOf(workload.PartWipe)) > 0 {
		p.report.Wait("NodesJoining", "waiting for the pods that wiped the nodes to be deleted")
		return
	}
	for _, m := range p.joining {
		if p.isPrepared(m) {
			m.State, p.record.Slaves = edgefsv1.NodeMember, max(p.record.Slaves, m.Slaves())
		}
	}
}

// nodeJoined describes labelling a member's Node, which lets a target start there. The target formats blank disks.
func nodeJoined(m *layout.Member) audit.Action {
	effect := audit.Starts
	if len(m.Disks()) > 0 && !m.Reopened {
		effect = audit.Formats
	}
	return audit.New(effect, "NodeJoined", "node "+m.Node, "labelled node %s to run a target, because the node is "+
		"a member with %s", m.Node, cmp.Or(status.List(m.Devices()), "no listed devices"))
}
