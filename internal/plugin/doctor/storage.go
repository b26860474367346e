package doctor

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/node/device"
)

// storageNode is a node that the spec selects, with its disks from either the operator's status or a scan.
type storageNode struct {
	osd.NodeSurvey
	status              cephv1.NodeStatus
	fromStatus, scanned bool
}

func (n *storageNode) usable() bool { return n.Node != nil && n.Skip == "" }

func (f *Facts) storageStatus() *cephv1.StorageStatus {
	return cmp.Or(f.Cluster.Object.Status.Storage, &cephv1.StorageStatus{})
}

// storageNodes prefers the status, unless the status describes another spec than the spec that is judged.
func (f *Facts) storageNodes() (nodes []storageNode) {
	if f.Cluster.Spec.External.Enable || !f.validSpec() {
		return nil
	}
	scans, statuses := map[string][]device.Device{}, map[string]cephv1.NodeStatus{}
	for _, st := range f.storageStatus().Nodes {
		statuses[st.Name] = st
	}
	for name, inspection := range f.Inspections {
		if report := inspection.Report; report != nil && report.Devices.Error == "" {
			scans[name] = slices.Clone(report.Devices.Value)
			f.Volumes.Mark(scans[name])
		}
	}
	for _, survey := range osd.Survey(f.Cluster, f.Snapshot, scans) {
		n := storageNode{NodeSurvey: survey, status: statuses[survey.Name]}
		n.fromStatus = f.Source == Live && (n.status.State == cephv1.NodeScanned || n.status.State == cephv1.NodePreparing)
		if n.fromStatus {
			n.Disks = nil
			for _, st := range n.status.Devices {
				n.Disks = append(n.Disks, osd.DiskSurvey{DeviceStatus: st})
			}
		} else if n.usable() {
			_, n.scanned = scans[n.Node.Name]
			n.markOwnDisks()
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// markOwnDisks takes the cluster's disks from the status. The scan cannot see OSDs inside LVM, and the operator's
// image has no lvm.
func (n *storageNode) markOwnDisks() {
	for i, disk := range n.Disks {
		for _, st := range n.status.Devices {
			isOwn := st.State == cephv1.DeviceOSD || st.State == cephv1.DeviceMetadata
			if isOwn && st.Name == disk.Name && disk.State == cephv1.DeviceRefused {
				n.Disks[i].DeviceStatus = st
			}
		}
	}
}

// deviceSetsOn lists the device sets whose OSDs may run on a node.
func (f *Facts) deviceSetsOn(node *corev1.Node) (sets []*cephv1.DeviceSet) {
	spec := f.Cluster.Spec
	for i := range spec.Storage.StorageClassDeviceSets {
		set, base := &spec.Storage.StorageClassDeviceSets[i], spec.Placement[cephv1.ComponentAll]
		if spec.Storage.OnlyApplyOSDPlacement {
			base = cephv1.Placement{}
		}
		placement := workload.MergePlacements(base, set.Placement)
		if workload.RequireDataZone(&placement, spec); workload.Fits(node, placement) {
			sets = append(sets, set)
		}
	}
	return sets
}
