package members

import (
	"cmp"
	"context"
	"slices"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/prepare"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// forOthers is no finding: what the other nodes wait for is.
const forOthers = "it is waiting for the other nodes"

// join prepares the nodes that have a layout, and makes them members. Those that found a Cluster join together.
func (p *round) join(ctx context.Context) {
	joining := slices.DeleteFunc(slices.Clone(p.record.Members), (*layout.Member).Joined)
	for _, m := range joining {
		p.entryOf(m).wait(forOthers)
	}
	if p.founding && !p.foundable() {
		return
	}
	if len(joining) > 0 && !p.fits(p.record.Members) {
		for _, m := range joining {
			p.entryOf(m).refuse("nesetup.json would outgrow its ConfigMap; use fewer nodes or disks")
		}
		return
	}
	ready := slices.DeleteFunc(slices.Clone(joining), func(m *layout.Member) bool { return !p.prepareHost(ctx, m) })
	if p.founding {
		// Nothing is wiped for a Cluster that cannot start.
		if len(ready) < len(joining) || !p.wipe(ctx, joining) {
			return
		}
	}
	for _, m := range ready {
		m.State, p.record.Slaves = edgefsv1.NodeMember, max(p.record.Slaves, m.Slaves())
		p.Event("NodeJoined", "node %s joins, with %s", m.Node, cmp.Or(status.List(m.Devices()), "no listed devices"))
	}
}

// foundable reports whether every node that a new Cluster waits for has its layout, and whether they are enough.
func (p *round) foundable() bool {
	if slices.ContainsFunc(p.asked, func(n *node) bool { return p.record.Member(n.Name) == nil && (n.listed || n.busy) }) {
		return false
	}
	if err := layout.CheckReplication(p.Spec, p.record, p.record.Members); err != nil {
		p.Report.Stall("NotEnoughFailureDomains", "%v", err)
		return false
	}
	// An earlier Cluster's daemons may still have the disks open.
	if old := p.PodsOf(edgefsv1.ComponentTarget); len(old) > 0 {
		p.Report.Wait("OldClusterLeaving", "waiting for the pod %s of an earlier Cluster to stop", old[0].Name)
		return false
	}
	return true
}

func (p *round) prepareHost(ctx context.Context, m *layout.Member) bool {
	if m.Prepared || p.Spec.SkipHostPrepare {
		return true
	}
	n := p.entryOf(m)
	run := prepare.Host(ctx, p.Jobs, n.object)
	n.State = edgefsv1.NodePreparing
	if m.Prepared = run.Pod != nil; run.Trouble != "" {
		n.Message, n.busy = run.Trouble+"; mend that, or set spec.skipHostPrepare", false
	} else if !m.Prepared {
		n.Message = "preparing the host"
	}
	return m.Prepared
}

// wipe reports whether no wipe is left to do, or still running.
func (p *round) wipe(ctx context.Context, members []*layout.Member) bool {
	for _, m := range members {
		if !m.Wipe {
			continue
		}
		n := p.entryOf(m)
		m.State = edgefsv1.NodeWiping
		run := prepare.Wipe(ctx, p.Jobs, n.object, p.record, m)
		m.Wipe = run.Pod == nil
		n.State, n.Message, n.busy = edgefsv1.NodeWiping, cmp.Or(run.Trouble, "wiping"), run.Trouble == ""
	}
	if slices.ContainsFunc(members, func(m *layout.Member) bool { return m.Wipe }) {
		return false
	}
	left := p.PodsOf(workload.PartWipe)
	if len(left) > 0 {
		p.Report.Wait("NodesJoining", "waiting for the pods that wiped the nodes to be deleted")
	}
	return len(left) == 0
}
