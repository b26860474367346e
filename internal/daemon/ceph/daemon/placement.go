package daemon

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// Placement is the placement of a component, with "all" merged in.
func (c *Cluster) Placement(component cephv1.Component) cephv1.Placement {
	all, own := c.Spec.Placement[cephv1.ComponentAll], c.Spec.Placement[component]
	if c.Spec.Storage.OnlyApplyOSDPlacement && (component == cephv1.ComponentOSD || component == cephv1.ComponentPrepareOSD) {
		all = cephv1.Placement{}
	}
	if component == cephv1.ComponentPrepareOSD {
		// Disks must be reachable wherever their OSDs may run.
		osd := c.Spec.Placement[cephv1.ComponentOSD]
		all = merge(all, cephv1.Placement{NodeAffinity: osd.NodeAffinity, Tolerations: osd.Tolerations})
	}
	return merge(all, own)
}

func merge(base, over cephv1.Placement) cephv1.Placement {
	merged := cephv1.Placement{
		NodeAffinity:              cmp.Or(over.NodeAffinity, base.NodeAffinity),
		PodAffinity:               cmp.Or(over.PodAffinity, base.PodAffinity),
		PodAntiAffinity:           cmp.Or(over.PodAntiAffinity, base.PodAntiAffinity),
		Tolerations:               slices.Concat(base.Tolerations, over.Tolerations),
		TopologySpreadConstraints: base.TopologySpreadConstraints,
	}
	if len(over.TopologySpreadConstraints) > 0 {
		merged.TopologySpreadConstraints = over.TopologySpreadConstraints
	}
	return *merged.DeepCopy()
}

// Place puts a placement into a pod spec.
func Place(pod *corev1.PodSpec, p cephv1.Placement) {
	pod.Affinity = nil
	if p.NodeAffinity != nil || p.PodAffinity != nil || p.PodAntiAffinity != nil {
		pod.Affinity = &corev1.Affinity{NodeAffinity: p.NodeAffinity, PodAffinity: p.PodAffinity, PodAntiAffinity: p.PodAntiAffinity}
	}
	pod.Tolerations, pod.TopologySpreadConstraints = p.Tolerations, p.TopologySpreadConstraints
}

// Separate keeps the pods of an app apart, one to each value of a node label.
func Separate(p *cephv1.Placement, app, nodeLabel string, required bool) {
	if p.PodAntiAffinity == nil {
		p.PodAntiAffinity = &corev1.PodAntiAffinity{}
	}
	anti := p.PodAntiAffinity
	term := corev1.PodAffinityTerm{LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{LabelApp: app}}, TopologyKey: nodeLabel}
	if required {
		anti.RequiredDuringSchedulingIgnoredDuringExecution = append(anti.RequiredDuringSchedulingIgnoredDuringExecution, term)
		return
	}
	anti.PreferredDuringSchedulingIgnoredDuringExecution = append(anti.PreferredDuringSchedulingIgnoredDuringExecution,
		corev1.WeightedPodAffinityTerm{Weight: 50, PodAffinityTerm: term})
}

// Require narrows a placement to the nodes that also meet a requirement.
func Require(p *cephv1.Placement, requirement corev1.NodeSelectorRequirement) {
	if p.NodeAffinity == nil {
		p.NodeAffinity = &corev1.NodeAffinity{}
	}
	required := &p.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if *required == nil || len((*required).NodeSelectorTerms) == 0 {
		*required = &corev1.NodeSelector{NodeSelectorTerms: make([]corev1.NodeSelectorTerm, 1)}
	}
	for i := range (*required).NodeSelectorTerms {
		term := &(*required).NodeSelectorTerms[i]
		term.MatchExpressions = append(term.MatchExpressions, requirement)
	}
}
