package daemon

import (
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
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
		all = Merge(all, cephv1.Placement{NodeAffinity: osd.NodeAffinity, Tolerations: osd.Tolerations})
	}
	return Merge(all, own)
}

// Merge puts one placement over another, and keeps the tolerations of both.
func Merge(base, over cephv1.Placement) cephv1.Placement {
	over.Tolerations = slices.Concat(base.Tolerations, over.Tolerations)
	return kube.Overlay(base, over)
}
