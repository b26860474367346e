package cluster

import (
	"cmp"
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// serveClients keeps what volumes and peers need of the cluster.
func (p *pass) serveClients(ctx context.Context, v *view, r *status.Report) {
	p.st.Cephx = cmp.Or(p.st.Cephx, &cephv1.ClusterCephxStatus{})
	csi.EnsureUsers(ctx, p.c, v.client, &p.st.Cephx.CSI, r)
	mirror.RotatePeerKey(ctx, p.c, v.client, &p.st.Cephx.RBDMirrorPeer, r)
	mirror.EnsureWorkers(ctx, p.c, v.client, r)

	p.describeToDrivers(ctx, p.mons.Mons, r)
}

// describeToDrivers only degrades the cluster: Ceph works without the drivers, and their namespace may be missing.
func (p *pass) describeToDrivers(ctx context.Context, mons identity.Mons, r *status.Report) {
	var drivers status.Report
	p.drivers.EnsureCluster(ctx, p.c, p.obj, mons, &drivers)
	for _, finding := range drivers.Findings {
		r.Degrade("CSINotConfigured", "%s", finding.Message)
	}
}
