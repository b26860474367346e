package doctor

import (
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// nodesWithMons lists the nodes that a mon is pinned to or runs on.
func (f *Facts) nodesWithMons() (nodes []*corev1.Node) {
	for _, d := range f.Snapshot.DeploymentsOf(cephv1.ComponentMon) {
		names := []string{workload.PinnedNode(d)}
		for _, pod := range f.Snapshot.PodsOf(scope.NameFromLabels(d.Labels)) {
			names = append(names, pod.Spec.NodeName)
		}
		for _, name := range names {
			if node := f.Snapshot.Node(name); node != nil && !slices.Contains(nodes, node) {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

// nodesForMons lists the ready nodes that have a mon, or that the mons' placement and zones allow.
func (f *Facts) nodesForMons() []*corev1.Node {
	spec, withMons := f.Cluster.Spec, f.nodesWithMons()
	zones, arbiter := spec.Mon.AllZones(), spec.Placement[cephv1.ComponentArbiter]
	return slices.DeleteFunc(f.Inspectable(), func(node *corev1.Node) bool {
		zone, placement := node.Labels[spec.Mon.ZoneLabel()], workload.Placement(spec, cephv1.ComponentMon)
		if zone != "" && zone == spec.Mon.ArbiterZone() && !reflect.ValueOf(arbiter).IsZero() {
			placement = arbiter
		}
		inZone := len(zones) == 0 || slices.ContainsFunc(zones, func(z cephv1.MonZone) bool { return z.Name == zone })
		return !slices.Contains(withMons, node) && (!inZone || !workload.Fits(node, placement))
	})
}

// fixedMons counts the mons that need a place of their own. A floating mon shares its node with another mon.
func (f *Facts) fixedMons() int {
	if f.Cluster.Spec.Mon.FloatingID() != "" {
		return f.Cluster.Spec.MonCount() - 1
	}
	return f.Cluster.Spec.MonCount()
}

func judgeMonDomains(f *Facts, found *findings) {
	spec, count, nodes := &f.Cluster.Spec.Mon, f.fixedMons(), f.nodesForMons()
	if len(nodes) < count {
		what := fmt.Sprintf("the mons need %s, and can run on %d", status.Count(count, "node"), len(nodes))
		if spec.AllowMultiplePerNode && len(nodes) > 0 {
			found.add(Warning, f.onCluster(), what+", so the loss of one node can end the quorum", "add nodes")
		} else {
			found.add(Error, f.onCluster(), what, "add or uncordon nodes, allow more nodes in spec.placement.mon, "+
				"or lower spec.mon.count")
		}
	}
	zones, label := sets.New[string](), spec.ZoneLabel()
	for _, node := range nodes {
		zones.Insert(node.Labels[label])
	}
	zones.Delete("")
	fix := "set the label " + label + " on nodes that spec.placement allows, or correct the zones in spec.mon"
	if spec.IsStretched() {
		for _, zone := range spec.AllZones() {
			if !zones.Has(zone.Name) {
				found.add(Error, "zone "+zone.Name, "no node of the zone can run a mon", fix)
			}
		}
	} else if (spec.FailureDomainLabel != "" || len(spec.Zones) > 0) && len(zones) < count {
		found.add(Error, f.onCluster(),
			fmt.Sprintf("the mons need %s, and can run in %d", status.Count(count, "zone"), len(zones)), fix)
	}
}
