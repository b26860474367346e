// Package workload builds the pods, Deployments and PVCs of Ceph's daemons and Jobs, without I/O. It also contains
// the scripts that the pods run.
package workload

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// Settings are what a spec says about the pods of one component.
type Settings struct {
	cephv1.PodSettings
	StartupProbe, LivenessProbe cephv1.ProbeSpec
	// HostNetwork overrides the cluster's spec.network.
	HostNetwork *bool
}

// Builder builds the pods of one component.
type Builder struct {
	Cluster   scope.Cluster
	Owner     scope.Owner
	Component cephv1.Component
	Image     cephv1.ImageVersion
	Settings  Settings
}

// For returns the builder for a component of the CephCluster, with the settings under "all" merged in.
func For(c scope.Cluster, component cephv1.Component) Builder {
	spec, all := c.Spec, cephv1.ComponentAll
	settings := Settings{
		PodSettings: cephv1.PodSettings{
			Labels:            kube.Merge(spec.Labels[all], spec.Labels[component]),
			Annotations:       kube.Merge(spec.Annotations[all], spec.Annotations[component]),
			Placement:         Placement(spec, component),
			Resources:         spec.Resources[component],
			PriorityClassName: cmp.Or(spec.PriorityClassNames[component], spec.PriorityClassNames[all]),
		},
		StartupProbe:  spec.HealthCheck.StartupProbe[component],
		LivenessProbe: spec.HealthCheck.LivenessProbe[component],
	}
	switch {
	case component == cephv1.ComponentVersionJob:
		// In labels and annotations, Rook writes this component's key without its hyphen.
		settings.Labels = kube.Merge(settings.Labels, spec.Labels["cmdreporter"])
		settings.Annotations = kube.Merge(settings.Annotations, spec.Annotations["cmdreporter"])
	case component == cephv1.ComponentMgr:
		settings.HostNetwork = spec.Mgr.HostNetwork
	case component == cephv1.ComponentExporter && spec.Monitoring.Exporter != nil:
		settings.HostNetwork = spec.Monitoring.Exporter.HostNetwork
	}
	return Builder{Cluster: c, Owner: c.Owner(), Component: component, Image: c.Images.Of(component), Settings: settings}
}

// ForChild returns the builder for the daemons of a child resource, which inherit no pod settings from the cluster.
func ForChild(c scope.Cluster, owner scope.Owner, settings Settings) Builder {
	settings.Resources = kube.CanonicalResources(settings.Resources)
	image := c.Images.Of(owner.ChildType)
	return Builder{Cluster: c, Owner: owner, Component: owner.ChildType, Image: image, Settings: settings}
}

// Placement returns a copy of the pods' placement.
func (b Builder) Placement() cephv1.Placement {
	return MergePlacements(cephv1.Placement{}, b.Settings.Placement)
}

// HostNetwork reports whether the pods use their nodes' network.
func (b Builder) HostNetwork() bool {
	return ptr.Deref(b.Settings.HostNetwork, b.Cluster.Spec.Network.OnHost())
}

// Placement returns the placement of a component of the CephCluster, with the placement under "all" merged in.
func Placement(spec *cephv1.ClusterSpec, component cephv1.Component) cephv1.Placement {
	base := spec.Placement[cephv1.ComponentAll]
	isOSD := component == cephv1.ComponentOSD || component == cephv1.ComponentPrepareOSD
	if isOSD && spec.Storage.OnlyApplyOSDPlacement {
		base = cephv1.Placement{}
	}
	if component == cephv1.ComponentPrepareOSD {
		// The Jobs must be able to reach the disks on every node where OSDs may run.
		base = MergePlacements(base, NodeRules(spec.Placement[cephv1.ComponentOSD]))
	}
	placement := MergePlacements(base, spec.Placement[component])
	if isOSD {
		RequireDataZone(&placement, spec)
	}
	return placement
}

// RequireDataZone keeps a stretch cluster's OSDs in its two data zones. Stretch mode cannot work with a third zone.
func RequireDataZone(p *cephv1.Placement, spec *cephv1.ClusterSpec) {
	if zones := spec.Mon.DataZones(); len(zones) > 0 {
		slices.Sort(zones)
		kube.Require(p, corev1.NodeSelectorRequirement{
			Key: spec.Mon.ZoneLabel(), Operator: corev1.NodeSelectorOpIn, Values: zones,
		})
	}
}

// NodeRules keeps the node affinity and the tolerations of a placement, and drops its rules about other pods.
func NodeRules(p cephv1.Placement) cephv1.Placement {
	return cephv1.Placement{NodeAffinity: p.NodeAffinity, Tolerations: p.Tolerations}
}

// MergePlacements returns base with the fields that override sets, and with the tolerations of both.
func MergePlacements(base, override cephv1.Placement) cephv1.Placement {
	override.Tolerations = slices.Concat(base.Tolerations, override.Tolerations)
	return kube.Overlay(base, override)
}

// Fits reports whether a placement allows a pod on a node.
func Fits(node *corev1.Node, placement cephv1.Placement) bool {
	var pod corev1.PodSpec
	kube.Place(&pod, placement)
	return kube.Unfit(node, &pod) == ""
}
