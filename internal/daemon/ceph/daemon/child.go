package daemon

import (
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube"
)

// Child is a resource with daemons of its own, such as a filesystem.
type Child struct {
	Object cephv1.Resource
	Type   cephv1.Component
	// Label, if set, holds the resource's name on its objects, to tell them from those of others of its kind.
	Label string

	Pods              cephv1.PodSettings
	Startup, Liveness cephv1.ProbeSpec
	// HostNetwork overrides the cluster's choice.
	HostNetwork *bool
	// Owners is nil for daemons that the CephCluster itself asks for.
	Owners *owner.Records
	// Usable says that the resource does its job, so that a daemon which is down only degrades it.
	Usable bool
}

// Group is the name for an object that covers all of the child's daemons.
func (c *Child) Group() string {
	if c.Label == "" {
		return Name{Type: c.Type}.App()
	}
	return Name{Type: c.Type}.App() + "-" + c.Object.GetName()
}

// For returns the view for a child, yet to be observed. The child's settings stand in for the cluster's own.
func (c *Cluster) For(child *Child) *Cluster {
	image, pods := c.Object.Status.Images[cephv1.ComponentChildren], child.Pods.DeepCopy()
	pods.Resources = kube.CanonicalResources(pods.Resources)
	view := &Cluster{
		Object: c.Object, Spec: c.Spec, Kube: c.Kube, OperatorNamespace: c.OperatorNamespace, HostPathsNeedPrivilege: c.HostPathsNeedPrivilege, Child: child,
		Image: image.Image, Reached: map[cephv1.Component]cephv1.ImageVersion{child.Type: image}, FSID: c.Object.Status.Ceph.FSID,
	}
	s := &view.Spec
	s.CephVersion.Image = image.Image
	s.Placement = map[cephv1.Component]cephv1.Placement{child.Type: pods.Placement}
	s.Labels = map[cephv1.Component]map[string]string{child.Type: pods.Labels}
	s.Annotations = map[cephv1.Component]map[string]string{child.Type: pods.Annotations}
	s.Resources = map[cephv1.Component]corev1.ResourceRequirements{child.Type: pods.Resources}
	s.PriorityClassNames = map[cephv1.Component]string{child.Type: pods.PriorityClassName}
	s.HealthCheck.StartupProbe = map[cephv1.Component]cephv1.ProbeSpec{child.Type: child.Startup}
	s.HealthCheck.LivenessProbe = map[cephv1.Component]cephv1.ProbeSpec{child.Type: child.Liveness}
	return view
}

// LabelChild says which type of child an object belongs to.
const LabelChild = "rookery.io/child"

// Selector has the labels of every object in the view.
func (c *Cluster) Selector() map[string]string {
	labels := map[string]string{LabelCluster: c.Namespace()}
	if child := c.Child; child != nil {
		if labels[LabelChild] = string(child.Type); child.Label != "" {
			labels[child.Label] = child.Object.GetName()
		}
	}
	return labels
}

// Tiers lists the types of daemon in the view.
func (c *Cluster) Tiers() []cephv1.Component {
	if c.Child != nil {
		return []cephv1.Component{c.Child.Type}
	}
	return Tiers()
}

func (c *Cluster) owner() (obj cephv1.Resource, kind string) {
	if c.Child != nil {
		return c.Child.Object, kube.KindOf(c.Child.Object)
	}
	return c.Object, "CephCluster"
}
