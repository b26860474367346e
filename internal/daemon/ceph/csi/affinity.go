package csi

import (
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// readAffinity converts spec.csi.readAffinity. osds has the versions that the OSDs run or are about to run.
func readAffinity(spec *cephv1.ClusterSpec, osds []ceph.Version, r *status.Report) *csiv1.ReadAffinity {
	affinity := spec.CSI.ReadAffinity
	switch {
	case !affinity.Enabled:
		return nil
	case slices.ContainsFunc(osds, ceph.Version.CorruptsWithReadAffinity):
		r.Degrade("ReadAffinityOff", "spec.csi.readAffinity is not applied, because it corrupts data on Ceph 20.2.0; "+
			"upgrade to 20.2.1 or later, and restart the pods whose volumes were mounted with read affinity")
		return nil
	case len(affinity.CrushLocationLabels) == 0:
		return &csiv1.ReadAffinity{CrushLocationLabels: crush.Labels()}
	default:
		return &csiv1.ReadAffinity{CrushLocationLabels: affinity.CrushLocationLabels}
	}
}
