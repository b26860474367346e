package members

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/rolling"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

// A node with this message causes no finding, because the other nodes' findings explain the wait.
const waitingForOthers = "waiting for the other nodes"

// toPrepare decides which of the admitted nodes may go on to join, and returns those whose host must be prepared.
func (p *planner) toPrepare() []*layout.Member {
	admitted := slices.DeleteFunc(slices.Clone(p.record.Members), (*layout.Member).Joined)
	for _, m := range admitted {
		p.nodeOf(m).wait(waitingForOthers)
	}
	if (p.newCluster && !p.canStart()) || len(admitted) == 0 {
		return nil
	}
	setup, err := json.Marshal(layout.NewSetup(p.Spec, p.Namespace(), p.record, p.record.Members))
	if err != nil || len(setup) >= corev1.MaxSecretSize {
		for _, m := range admitted {
			p.nodeOf(m).refuse("nesetup.json would be too large for its ConfigMap. Use fewer nodes or disks")
		}
		return nil
	}
	p.joining = admitted
	return slices.DeleteFunc(slices.Clone(admitted), p.isPrepared)
}

// canStart reports whether every node that a new Cluster waits for has a layout, and whether those nodes are enough.
func (p *planner) canStart() bool {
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
	if !p.newCluster || !p.allPrepared() {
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
	if len(p.joining) == 0 || (p.newCluster && (!p.allPrepared() || len(p.toWipe()) > 0)) {
		return
	}
	if p.newCluster && !p.dryRun && len(p.PodsOf(workload.PartWipe)) > 0 {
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

// remove lets one member at a time leave. It returns an action if it has dropped a member from the record.
//
// Ordinals are not tied to nodes. So the node loses its label and its pod is deleted first. The replacement pod
// cannot be scheduled until the lower replica count stops the highest ordinal, which frees that ordinal's node.
func (p *planner) remove() (removed audit.Action) {
	if m := p.record.Leaving(); m != nil {
		node := p.Node(m.Node)
		if p.targetOn(m) != nil || (node != nil && node.Labels[p.Namespace()] == workload.Member) {
			p.report.Wait("NodeLeaving", "waiting for the target on node %s to stop. If the node is dead, delete its Node",
				m.Node)
			return removed
		}
		p.report.Wait("NodeLeaving", "node %s has left", m.Node)
		p.report.Poll()
		return p.drop(m)
	}
	m := p.nextToLeave(p.report)
	if m == nil {
		return removed
	}
	for _, other := range p.staying() {
		if pod := p.targetOn(other); pod == nil || !kube.PodReady(pod) {
			p.report.Wait("NodeLeaving", "node %s leaves once the target on node %s is ready", m.Node, other.Node)
			return removed
		}
	}
	m.State = edgefsv1.NodeLeaving
	p.report.Wait("NodeLeaving", "stopping the target on node %s", m.Node)
	return removed
}

// nextToLeave returns the first member that the spec no longer asks for and that may leave, or nil.
// It reports why the members before that member may not leave.
func (p *planner) nextToLeave(r *status.Report) *layout.Member {
	confirmed := strings.FieldsFunc(p.Object.Annotations[edgefsv1.AnnotationConfirmRemoval], func(c rune) bool {
		return c == ',' || unicode.IsSpace(c)
	})
	joined := p.record.Joined()
	tooFew := layout.CheckReplication(p.Spec, p.record, p.staying())
	for _, m := range joined {
		if p.nodeOf(m) != nil {
			continue
		}
		onLastOrdinal := func(pod *corev1.Pod) bool {
			return rolling.Ordinal(pod) == len(joined)-1 && (pod.Spec.NodeName == "" || pod.Spec.NodeName == m.Node)
		}
		switch token := m.Node + "/" + m.ID; {
		case tooFew != nil:
			r.Stall("RemovalRefused", "node %s cannot be removed, because then %v", m.Node, tooFew)
		case p.record.DataDir.HostPath == "" && !slices.ContainsFunc(p.PodsOf(edgefsv1.ComponentTarget), onLastOrdinal):
			r.Stall("RemovalRefused", "node %s cannot be removed. With spec.dataVolumeSize, a target's state belongs to "+
				"its ordinal, so only the node of %s-%d can leave", m.Node, layout.TargetName, len(joined)-1)
		case !slices.Contains(confirmed, token):
			r.Stall("RemovalUnconfirmed", "the spec no longer asks for node %s, but no data is moved off a member that leaves. "+
				"To remove the node, annotate this Cluster with %s=%s", m.Node, edgefsv1.AnnotationConfirmRemoval, token)
		default:
			return m
		}
	}
	return nil
}

// assumeRemovals drops every member that later reconciles will remove. It is for a dry run.
func (p *planner) assumeRemovals() (later []audit.Action) {
	next := func() *layout.Member { return cmp.Or(p.record.Leaving(), p.nextToLeave(&status.Report{})) }
	for m := next(); m != nil; m = next() {
		later = append(later, p.drop(m))
	}
	if len(later) > 0 && len(later) == len(p.joining) {
		// The number of targets ends as it began, so the dry run sees no write to the StatefulSet.
		subject := "StatefulSet " + layout.TargetName
		later = append(later, audit.New(audit.Changes, "Updated", subject,
			"scaled %s up and down, to replace members", subject))
	}
	return later
}

func (p *planner) drop(m *layout.Member) audit.Action {
	p.record.Members = slices.DeleteFunc(p.record.Members, func(other *layout.Member) bool { return other == m })
	return audit.New(audit.Deletes, "NodeRemoved", "node "+m.Node,
		"removed node %s from the Cluster, because the removal was confirmed. The data stays on the node. "+
			"If the target with the highest ordinal is on another node, that target restarts", m.Node)
}

func (p *planner) staying() []*layout.Member {
	return slices.DeleteFunc(p.record.Joined(), func(m *layout.Member) bool { return p.nodeOf(m) == nil })
}

func (p *planner) targetOn(m *layout.Member) *corev1.Pod {
	for _, pod := range p.PodsOf(edgefsv1.ComponentTarget) {
		if pod.Spec.NodeName == m.Node {
			return pod
		}
	}
	return nil
}

// evictions deletes the pods on nodes that are not members. The kubelet does not do that when a label is removed.
func (p *planner) evictions() *plan.Plan[*corev1.Pod] {
	var steps plan.Plan[*corev1.Pod]
	for i := range p.Pods {
		pod, node := &p.Pods[i], p.Pods[i].Spec.NodeName
		if pod.Spec.NodeSelector[p.Namespace()] == workload.Member && node != "" && !p.record.IsActive(node) {
			steps.Do(pod, audit.New(audit.Deletes, "PodEvicted", "Pod "+pod.Name,
				"deleted Pod %s, because its node %s is no longer a member", pod.Name, node))
		}
	}
	return &steps
}
