package kube

import (
	"cmp"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// Hostname is the label value that pins a pod to the node.
func Hostname(node *corev1.Node) string { return cmp.Or(node.Labels[corev1.LabelHostname], node.Name) }

// NodeReady reports whether the node's kubelet is healthy.
func NodeReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// Unfit says why the scheduler would keep a new pod off the node, or "" if it would not.
// Free resources and other pods are not considered.
func Unfit(node *corev1.Node, pod *corev1.PodSpec) string {
	if fits, _ := nodeaffinity.NewRequiredNodeAffinity(pod.NodeSelector, pod.Affinity).Match(node); !fits {
		return "the placement's node affinity excludes the node"
	}
	taints := node.Spec.Taints
	if node.Spec.Unschedulable {
		cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
		taints = append([]corev1.Taint{cordon}, taints...)
	}
	taint, untolerated := schedulinghelpers.FindMatchingUntoleratedTaint(logr.Discard(), taints, pod.Tolerations,
		func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }, true)
	switch {
	case !untolerated:
		return ""
	case taint.Key == corev1.TaintNodeUnschedulable:
		return "the node is cordoned"
	default:
		return "the placement does not tolerate the node's taint " + taint.ToString()
	}
}

// FindNode returns the node with a hostname label or, failing that, with a name. It returns nil if there is none.
func FindNode(nodes []corev1.Node, name string) *corev1.Node {
	i := slices.IndexFunc(nodes, func(n corev1.Node) bool { return n.Labels[corev1.LabelHostname] == name })
	if i < 0 {
		i = slices.IndexFunc(nodes, func(n corev1.Node) bool { return n.Name == name })
	}
	if i < 0 {
		return nil
	}
	return &nodes[i]
}

// Boot identifies one boot of a node. It changes when the disks may differ: on a reboot, or when the node rejoins.
func Boot(node *corev1.Node) string { return string(node.UID) + "/" + node.Status.NodeInfo.BootID }
