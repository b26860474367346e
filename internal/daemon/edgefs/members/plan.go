package members

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/discovery"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// planner makes the decisions of one reconcile. It changes only the record and the status, both in memory.
type planner struct {
	*workload.Snapshot
	record       *layout.Record
	reservations disks.Reservations
	report       *status.Report
	dryRun       bool

	// requested has the nodes that the spec asks for, in the spec's order.
	requested []*node
	// newCluster is true while no member has joined. Until then, the backend and the directories may change.
	newCluster bool
	// joining has the nodes that have a layout, and that nothing but their Jobs keeps from joining.
	joining []*layout.Member
}

// node is a node that the spec asks for.
type node struct {
	edgefsv1.NodeStatus
	// object is nil if no Node has the name.
	object    *corev1.Node
	selection edgefsv1.Selection
	// inventory is nil if the node needs no scan, or its scan has not finished.
	inventory *discovery.Inventory
	// listed is true for a node in spec.storage.nodes. A new Cluster waits for all listed nodes.
	listed bool
	// busy is true if the node waits for something that ends by itself.
	busy bool
}

func (n *node) wait(why string)   { n.State, n.Message, n.busy = edgefsv1.NodeWaiting, why, true }
func (n *node) refuse(why string) { n.State, n.Message, n.busy = edgefsv1.NodeRefused, why, false }

// followSpec lists the requested nodes, and drops the layouts that were made for an earlier spec and have not joined.
// It reports whether the spec can be applied to the members.
func (p *planner) followSpec() bool {
	fresh, record := layout.NewRecord(p.Spec), p.record
	sameStorage := fresh.Backend == record.Backend && slices.Equal(fresh.Directories, record.Directories)
	switch p.newCluster = len(record.Joined()) == 0; {
	case p.newCluster && (!sameStorage || fresh.DataDir != record.DataDir || fresh.Mode != record.Mode):
		*record = *fresh
	case fresh.DataDir != record.DataDir:
		p.report.Stall("StorageFixed", "the members store their state in %s, which cannot change. "+
			"Revert spec.dataDirHostPath and spec.dataVolumeSize",
			cmp.Or(record.DataDir.HostPath, "PVCs of "+record.DataDir.VolumeSize))
		return false
	case !sameStorage:
		p.report.Degrade("StorageFixed", "the Cluster was created with the backend %s and the directories [%s], "+
			"which cannot change. Revert spec.storage", record.Backend, strings.Join(record.Directories, ", "))
	}
	if fresh.Mode != "" && fresh.Mode != record.Mode {
		p.report.Degrade("ResurrectIgnored", "spec.devicesResurrectMode has no effect on a running Cluster. Remove the field")
	}
	if p.Spec.Storage.UseAllNodes {
		p.requestAllNodes()
	} else {
		p.requestListedNodes()
	}
	record.Members = slices.DeleteFunc(record.Members, func(m *layout.Member) bool {
		n := p.nodeOf(m)
		return !m.Joined() && (n == nil || n.object == nil || m.Request != p.requestHash(n))
	})
	return true
}

func (p *planner) requestListedNodes() {
	for _, entry := range p.Spec.Storage.Nodes {
		n := &node{object: kube.FindNode(p.Nodes, entry.Name), selection: p.Spec.Storage.For(entry.Selection), listed: true}
		if n.Name = entry.Name; n.object != nil {
			n.Name = n.object.Name
		}
		if p.isRequested(n.Name) {
			p.report.Degrade("NodeNotUsed", "the entry %s of spec.storage.nodes is ignored, because an earlier entry "+
				"names the same node. Remove one of the entries", entry.Name)
			continue
		}
		p.requested = append(p.requested, n)
	}
}

func (p *planner) requestAllNodes() {
	// Taints are often temporary, so only the affinity ends a membership.
	pod := p.targetPod()
	pod.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	for i := range p.Nodes {
		if object := &p.Nodes[i]; kube.Unfit(object, pod) == "" {
			n := &node{object: object, selection: p.Spec.Storage.For(edgefsv1.Selection{})}
			n.Name, p.requested = object.Name, append(p.requested, n)
		}
	}
}

func (p *planner) targetPod() *corev1.PodSpec {
	var pod corev1.PodSpec
	kube.Place(&pod, p.Placement(edgefsv1.ComponentTarget))
	return &pod
}

func (p *planner) isRequested(name string) bool {
	return slices.ContainsFunc(p.requested, func(n *node) bool { return n.Name == name })
}

// needs reports whether the Cluster still needs its inventory and its reservation on a node.
func (p *planner) needs(name string) bool { return p.record.Member(name) != nil || p.isRequested(name) }

// nodeOf returns the requested node for a member, or nil if the spec no longer asks for the member.
func (p *planner) nodeOf(m *layout.Member) *node {
	for _, n := range p.requested {
		if n.Name == m.Node || (n.object == nil && n.Name == m.Hostname) {
			return n
		}
	}
	return nil
}

func (p *planner) isGateway(n *node) bool {
	return n.object.Labels[p.Namespace()+"-nodetype"] == "gateway"
}

// requestHash changes when any input of the node's layout changes.
func (p *planner) requestHash(n *node) string {
	s := n.selection
	s.Directories = nil
	return kube.Hash(s) + kube.Hash(p.Spec.MaxContainerCapacity.Value()) + strconv.FormatBool(p.isGateway(n))
}

// summarise fills in the status, and reports the nodes that differ from the spec.
func (p *planner) summarise() {
	st, r, joined := &p.Object.Status, p.report, p.record.Joined()
	st.Nodes = nil
	var busy, edited []string
	for _, n := range p.requested {
		m := p.record.Member(n.Name)
		switch {
		case m != nil && m.Joined():
			if n.object != nil && m.Request != "" && m.Request != p.requestHash(n) {
				edited = append(edited, n.Name)
			}
			continue
		case n.object == nil && slices.ContainsFunc(joined, func(m *layout.Member) bool { return m.Hostname == n.Name }):
			continue
		case n.Message == waitingForOthers:
		case n.busy:
			busy = append(busy, n.Name+" ("+n.Message+")")
		case n.State == edgefsv1.NodeWaiting && n.listed:
			r.Wait("NodeNotUsable", "node %s cannot join yet, because %s", n.Name, n.Message)
		case n.listed || m != nil:
			r.Stall("NodeRefused", "node %s cannot join: %s", n.Name, n.Message)
		case n.State == edgefsv1.NodeRefused:
			r.Degrade("NodeNotUsed", "node %s is not a member: %s", n.Name, n.Message)
		}
		st.Nodes = append(st.Nodes, n.NodeStatus)
	}
	for _, m := range joined {
		member := edgefsv1.NodeStatus{Name: m.Node, State: m.State, Gateway: m.Gateway, Zone: m.Zone, Devices: m.Devices()}
		st.Nodes, st.Backend, st.DataDir = append(st.Nodes, member), p.record.Backend, p.record.DataDir
	}
	slices.SortFunc(st.Nodes, func(a, b edgefsv1.NodeStatus) int { return strings.Compare(a.Name, b.Name) })
	if len(busy) > 0 {
		r.Wait("NodesJoining", "waiting for nodes to join: %s", status.List(busy))
	} else if len(joined) == 0 {
		r.Wait("NodesJoining", "the Cluster has no members yet")
	}
	if len(edited) > 0 {
		r.Degrade("LayoutKept", "a member keeps the devices, settings, zone and role that it joined with, "+
			"so your changes have no effect on %s. Revert the changes", status.List(edited))
	}
}
