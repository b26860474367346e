package osd

import (
	"cmp"
	"strconv"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

// Describe returns an OSD's UUID and place, from its Deployment or else the status. Both are "" for an unknown OSD.
func Describe(c scope.Cluster, snap *scope.Snapshot, n scope.Name) (uuid, where string) {
	if d := snap.DeploymentOf(n); d != nil && d.Labels[LabelClaim] != "" {
		return workload.OSDUUID(d), "the PVC " + d.Labels[LabelClaim]
	} else if d != nil {
		uuid, where = workload.OSDUUID(d), "node "+workload.PinnedNode(d)
	}
	for _, node := range ptr.Deref(c.Object.Status.Storage, cephv1.StorageStatus{}).Nodes {
		for _, d := range node.Devices {
			if d.OSD != nil && strconv.Itoa(*d.OSD) == n.ID && cmp.Or(uuid, d.UUID) == d.UUID {
				return d.UUID, d.Name + " of node " + node.Name
			}
		}
	}
	return uuid, where
}
