package members

import (
	"context"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/rolling"
)

// remove lets one member at a time leave.
//
// Ordinals are not tied to nodes. So the node loses its label and its pod is deleted first, which then cannot be scheduled.
// The lower replica count then stops the highest ordinal, whose node the waiting pod takes.
func (p *round) remove() {
	joined, targets := p.record.Joined(), p.PodsOf(edgefsv1.ComponentTarget)
	podOn := func(m *layout.Member) *corev1.Pod {
		if i := slices.IndexFunc(targets, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == m.Node }); i >= 0 {
			return targets[i]
		}
		return nil
	}
	if i := slices.IndexFunc(joined, func(m *layout.Member) bool { return m.State == edgefsv1.NodeLeaving }); i >= 0 {
		m, node := joined[i], p.Node(joined[i].Node)
		if podOn(m) != nil || (node != nil && node.Labels[p.Namespace()] == workload.Member) {
			p.Report.Wait("NodeLeaving", "waiting for the target on node %s to stop; if the node is dead, delete its Node", m.Node)
			return
		}
		p.record.Members = slices.DeleteFunc(p.record.Members, func(other *layout.Member) bool { return other == m })
		p.Event("NodeRemoved", "node %s has left, and its data stays on it", m.Node)
		p.Report.Wait("NodeLeaving", "node %s has left", m.Node)
		p.Report.Poll()
		return
	}
	var staying, going []*layout.Member
	for _, m := range joined {
		if p.entryOf(m) != nil {
			staying = append(staying, m)
		} else {
			going = append(going, m)
		}
	}
	confirmed := strings.FieldsFunc(p.Object.Annotations[edgefsv1.AnnotationConfirmRemoval], func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	down := slices.IndexFunc(staying, func(m *layout.Member) bool { return podOn(m) == nil || !kube.PodReady(podOn(m)) })
	last := slices.IndexFunc(targets, func(pod *corev1.Pod) bool { return rolling.Ordinal(pod) == len(joined)-1 })
	for _, m := range going {
		switch token, err := m.Node+"/"+m.ID, layout.CheckReplication(p.Spec, p.record, staying); {
		case err != nil:
			p.Report.Stall("RemovalRefused", "node %s stays a member, as without it %v", m.Node, err)
		case p.record.DataDir.HostPath == "" && (last < 0 || !slices.Contains([]string{"", m.Node}, targets[last].Spec.NodeName)):
			p.Report.Stall("RemovalRefused", "node %s stays a member: with dataVolumeSize a target's state goes with its ordinal, so only the node of %s-%d can leave",
				m.Node, layout.TargetName, len(joined)-1)
		case !slices.Contains(confirmed, token):
			p.Report.Stall("RemovalUnconfirmed", "the spec no longer asks for node %s, and no data is moved off a member that leaves; "+
				"to go ahead, annotate this Cluster with %s=%s", m.Node, edgefsv1.AnnotationConfirmRemoval, token)
		case down >= 0:
			p.Report.Wait("NodeLeaving", "node %s leaves once the target on node %s is ready", m.Node, staying[down].Node)
		default:
			m.State = edgefsv1.NodeLeaving
			p.Report.Wait("NodeLeaving", "stopping the target on node %s", m.Node)
			return
		}
	}
}

// evict stops the pods on nodes that are no members. The kubelet does not, when a label goes.
func (p *round) evict(ctx context.Context, isMember func(node string) bool) {
	for i := range p.Pods {
		if pod := &p.Pods[i]; pod.Spec.NodeSelector[p.Namespace()] == workload.Member && pod.Spec.NodeName != "" && !isMember(pod.Spec.NodeName) {
			p.Report.Failed(p.Kube.Remove(ctx, pod))
		}
	}
}
