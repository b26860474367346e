package doctor

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

func judgeMonDisks(f *Facts, found *findings) {
	const fixSpace = "free space on the mon's filesystem, or enlarge the filesystem"
	f.addHealthCheck(found, "MON_DISK_CRIT", Error, fixSpace)
	f.addHealthCheck(found, "MON_DISK_LOW", Warning, fixSpace)
	f.addHealthCheck(found, "MON_DISK_BIG", Warning,
		"bring all placement groups to active+clean, and then run `kubectl rookery ceph tell mon.ID compact`")

	spec := f.Cluster.Spec
	warn, critical := f.monOption("mon_data_avail_warn", 30), f.monOption("mon_data_avail_crit", 5)
	nodes := f.monDiskNodes()
	if len(nodes) == 0 {
		found.add(Unchecked, f.onCluster(), "no node can run a mon", "fix the findings of the check failure-domains")
	}
	for _, node := range nodes {
		where := onNode(node.Name)
		if spec.DataDirHostPath == "" || spec.Mon.TemplateFor(node.Labels[spec.Mon.ZoneLabel()]) != nil {
			if cmp.Or(f.Cluster.Object.Status.Ceph, &cephv1.CephStatus{}).Health == "" {
				found.add(Unchecked, where, "the mon's store is not under dataDirHostPath, so only Ceph can measure its disk",
					"run doctor again when the cluster runs")
			}
			continue
		}
		report := f.inspected(node, found)
		if report == nil {
			continue
		}
		space := report.Space.Value
		if space.Total == 0 {
			found.add(Unchecked, where, "the free space is not known: "+cmp.Or(report.Space.Error, "the size is 0"),
				"run `df "+spec.DataDirHostPath+"` on the node")
			continue
		}
		// A mon also rounds down.
		percent := space.Available * 100 / space.Total
		what := fmt.Sprintf("the filesystem of %s has %d%% (%.1f GiB) free",
			spec.DataDirHostPath, percent, float64(space.Available)/(1<<30))
		if float64(percent) <= critical {
			found.add(Error, where, fmt.Sprintf("%s, and a mon stops at %g%%", what, critical), fixSpace)
		} else if float64(percent) <= warn {
			found.add(Warning, where, fmt.Sprintf("%s, and Ceph warns at %g%%", what, warn), fixSpace)
		}
	}
}

// monDiskNodes lists the nodes with mons and, while mons are missing, the nodes that may get a mon.
func (f *Facts) monDiskNodes() []*corev1.Node {
	nodes := f.nodesWithMons()
	if len(f.Snapshot.DeploymentsOf(cephv1.ComponentMon)) >= f.Cluster.Spec.MonCount() {
		return nodes
	}
	hasMon := func(node *corev1.Node) bool { return slices.Contains(nodes, node) }
	return slices.Concat(nodes, slices.DeleteFunc(f.nodesForMons(), hasMon))
}
