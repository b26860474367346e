package members

import (
	"cmp"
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
	for _, m := range joined {
		if p.nodeOf(m) != nil {
			continue
		}
		onLastOrdinal := func(pod *corev1.Pod) bool {
			return rolling.Ordinal(pod) == len(joined)-1 && (pod.Spec.NodeName == "" || pod.Spec.NodeName == m.Node)
		}
		switch token, err := m.Node+"/"+m.ID, layout.CheckReplication(p.Spec, p.record, p.staying()); {
		case err != nil:
			r.Stall("RemovalRefused", "node %s cannot be removed, because then %v", m.Node, err)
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
