package cluster

import (
	"cmp"
	"context"
	"maps"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// serveClients maintains the keys and settings that the CSI drivers and the mirroring peers need.
func (s *steps) serveClients(ctx context.Context, v *view, mons identity.Mons, r *status.Report) {
	s.st.Cephx = cmp.Or(s.st.Cephx, &cephv1.ClusterCephxStatus{})
	csi.EnsureUsers(ctx, s.Kube, s.c, v.client, &s.st.Cephx.CSI, r)
	mirror.RotatePeerKey(ctx, s.c, v.client, &s.st.Cephx.RBDMirrorPeer, r)
	mirror.EnsureWorkers(ctx, s.Kube, s.c, v.client, r)

	s.describeToDrivers(ctx, mons, v.versions, r)
}

// describeToDrivers tells the CSI drivers about the cluster. A failure only degrades the cluster, because Ceph works
// without the drivers.
func (s *steps) describeToDrivers(
	ctx context.Context, mons identity.Mons, versions map[string]map[string]int, r *status.Report,
) {
	var drivers status.Report
	s.Drivers.EnsureCluster(ctx, s.c, s.snap, s.obj, mons, s.osdVersions(versions), &drivers)
	for _, finding := range drivers.Findings {
		if finding.Level == status.Degraded {
			r.Findings = append(r.Findings, finding)
		} else {
			r.Degrade("CSINotConfigured", "%s", finding.Message)
		}
	}
}

// osdVersions lists the versions that the OSDs run, would run once started, or are being upgraded to.
func (s *steps) osdVersions(running map[string]map[string]int) []ceph.Version {
	texts := slices.Collect(maps.Keys(running[string(cephv1.ComponentOSD)]))
	for _, d := range s.snap.DeploymentsOf(cephv1.ComponentOSD) {
		texts = append(texts, d.Labels[workload.LabelVersion])
	}
	slices.Sort(texts)
	versions := []ceph.Version{s.c.Images.Version}
	for _, text := range slices.Compact(texts) {
		if v, err := ceph.ParseVersion(text); err == nil {
			versions = append(versions, v)
		}
	}
	return versions
}
