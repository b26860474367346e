package kube

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/api/common"
)

// Overlay returns a copy of base in which each field that over sets is replaced.
func Overlay(base, over common.Placement) common.Placement {
	base.NodeAffinity = cmp.Or(over.NodeAffinity, base.NodeAffinity)
	base.PodAffinity = cmp.Or(over.PodAffinity, base.PodAffinity)
	base.PodAntiAffinity = cmp.Or(over.PodAntiAffinity, base.PodAntiAffinity)
	if len(over.Tolerations) > 0 {
		base.Tolerations = over.Tolerations
	}
	if len(over.TopologySpreadConstraints) > 0 {
		base.TopologySpreadConstraints = over.TopologySpreadConstraints
	}
	return *base.DeepCopy()
}

// Place puts a placement into a pod spec.
func Place(pod *corev1.PodSpec, p common.Placement) {
	pod.Affinity = nil
	if p.NodeAffinity != nil || p.PodAffinity != nil || p.PodAntiAffinity != nil {
		pod.Affinity = &corev1.Affinity{
			NodeAffinity: p.NodeAffinity, PodAffinity: p.PodAffinity, PodAntiAffinity: p.PodAntiAffinity,
		}
	}
	pod.Tolerations, pod.TopologySpreadConstraints = p.Tolerations, p.TopologySpreadConstraints
}

// Separate adds an anti-affinity that allows one pod of an app for each value of a node label.
func Separate(p *common.Placement, app, nodeLabel string, required bool) {
	if p.PodAntiAffinity == nil {
		p.PodAntiAffinity = &corev1.PodAntiAffinity{}
	}
	anti := p.PodAntiAffinity
	selector := &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
	term := corev1.PodAffinityTerm{LabelSelector: selector, TopologyKey: nodeLabel}
	if required {
		terms := &anti.RequiredDuringSchedulingIgnoredDuringExecution
		*terms = append(*terms, term)
		return
	}
	terms := &anti.PreferredDuringSchedulingIgnoredDuringExecution
	*terms = append(*terms, corev1.WeightedPodAffinityTerm{Weight: 50, PodAffinityTerm: term})
}

// Require restricts a placement to the nodes that also meet a requirement.
func Require(p *common.Placement, requirement corev1.NodeSelectorRequirement) {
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
