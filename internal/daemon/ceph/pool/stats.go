package pool

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const statsOption = "mgr/prometheus/rbd_stats_pools"

// EnsureRBDStats has the mgr export the I/O statistics of a pool's images while the spec asks for them. It leaves other
// pools in Ceph's list, and this pool too unless the operator has listed it.
func EnsureRBDStats(
	ctx context.Context, client *ceph.Client, cluster *cephv1.CephCluster, pool *cephv1.CephBlockPool, r *status.Report,
) {
	_, plain := cluster.Spec.CephConfig["mgr"][statsOption]
	_, secret := cluster.Spec.CephConfigFromSecret["mgr"][statsOption]
	switch {
	case !plain && !secret:
		r.Failed(setRBDStats(ctx, client, pool, pool.Spec.EnableRBDStats))
	case pool.Spec.EnableRBDStats:
		r.Degrade("RBDStatsNotApplied", "spec.enableRBDStats has no effect, because the CephCluster sets the option %s; "+
			"list the pool there, or remove the option", statsOption)
	}
}

// StopRBDStats takes a pool that is being deleted out of the list.
func StopRBDStats(ctx context.Context, client *ceph.Client, pool *cephv1.CephBlockPool) error {
	return setRBDStats(ctx, client, pool, false)
}

func setRBDStats(ctx context.Context, client *ceph.Client, pool *cephv1.CephBlockPool, on bool) error {
	if !on && !pool.Status.RBDStats {
		return nil
	}
	ctx = audit.As(ctx, audit.Changes, "ConfigChanged", "option mgr "+statsOption,
		"changed the Ceph option %s, to match spec.enableRBDStats of the pool %s", statsOption, pool.PoolName())
	err := client.SetListed(ctx, ceph.Option{Who: "mgr", Name: statsOption}, pool.PoolName(), on)
	if err == nil {
		pool.Status.RBDStats = on
	}
	return err
}
