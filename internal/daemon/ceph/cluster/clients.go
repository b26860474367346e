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

// serveClients keeps what volumes and peers need of the cluster.
func (p *pass) serveClients(ctx context.Context, v *view, mons identity.Mons, r *status.Report) {
	p.st.Cephx = cmp.Or(p.st.Cephx, &cephv1.ClusterCephxStatus{})
	csi.EnsureUsers(ctx, p.kube, p.c, v.client, &p.st.Cephx.CSI, r)
	mirror.RotatePeerKey(ctx, p.c, v.client, &p.st.Cephx.RBDMirrorPeer, r)
	mirror.EnsureWorkers(ctx, p.kube, p.c, v.client, r)

	p.describeToDrivers(ctx, mons, v.versions, r)
}

// describeToDrivers only degrades the cluster: Ceph works without the drivers, and their namespace may be missing.
func (p *pass) describeToDrivers(ctx context.Context, mons identity.Mons, versions map[string]map[string]int, r *status.Report) {
	var drivers status.Report
	p.drivers.EnsureCluster(ctx, p.c, p.snap, p.obj, mons, p.osdVersions(versions), &drivers)
	for _, finding := range drivers.Findings {
		if finding.Level == status.Degraded {
			r.Findings = append(r.Findings, finding)
		} else {
			r.Degrade("CSINotConfigured", "%s", finding.Message)
		}
	}
}

// osdVersions lists the versions that the OSDs run, would run once started, or are being upgraded to.
func (p *pass) osdVersions(running map[string]map[string]int) []ceph.Version {
	texts := slices.Collect(maps.Keys(running[string(cephv1.ComponentOSD)]))
	for _, d := range p.snap.DeploymentsOf(cephv1.ComponentOSD) {
		texts = append(texts, d.Labels[workload.LabelVersion])
	}
	slices.Sort(texts)
	versions := []ceph.Version{p.c.Images.Version}
	for _, text := range slices.Compact(texts) {
		if v, err := ceph.ParseVersion(text); err == nil {
			versions = append(versions, v)
		}
	}
	return versions
}
