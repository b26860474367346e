package osd

import (
	"cmp"
	"strconv"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

// Describe gives an OSD's UUID and place, by its Deployment or else the status. Both are "" if neither has it.
func Describe(c scope.Cluster, snap *scope.Snapshot, n scope.Name) (uuid, where string) {
	if d := snap.DeploymentOf(n); d != nil && d.Labels[LabelClaim] != "" {
		return workload.EnvOf(d, envUUID), "the claim " + d.Labels[LabelClaim]
	} else if d != nil {
		uuid, where = workload.EnvOf(d, envUUID), "node "+siteOf(d).hostname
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
