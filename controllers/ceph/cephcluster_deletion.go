package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cleanup"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/takeover"
)

// Finalize destroys nothing unless the cleanupPolicy says so. The garbage collector stops the daemons, and the disks,
// the mon stores and the identity stay.
func (c *ClusterReconciler) Finalize(ctx context.Context, obj *cephv1.CephCluster, d *Deletion) bool {
	first, err := c.clusterOf(ctx, obj.Namespace)
	if d.Failed(err) || first == nil || first.UID != obj.UID {
		return err == nil
	}
	cluster := c.scope(ctx, obj)
	snap, err := scope.Observe(ctx, c.Kube, cluster.Owner())
	if d.Failed(err) || d.Failed(takeover.ProtectData(ctx, c.Kube, cluster)) {
		return false
	}
	if !d.keepData && d.awaitsGarbageCollector() {
		return false
	}
	releaseIdentity := func() bool { return !d.Failed(identity.Release(ctx, c.Kube, obj.Namespace)) }
	// The wipe starts in the next reconcile, once the status shows that it cannot be undone.
	recordWipe := func() bool {
		if nodes, err := cleanup.Plan(ctx, c.Kube, cluster, snap); !d.Failed(err) {
			obj.Status.Cleanup = nodes
			d.Wait("DestroyingData", "spec.cleanupPolicy is confirmed, so the cluster's data is being destroyed")
			d.Poll()
		}
		return false
	}
	switch planClusterDeletion(obj, snap, d.keepData) {
	case releaseCluster:
		return releaseIdentity()
	case stopDaemons:
		return d.Remove(ctx, clusterUsage(obj), func() Removal {
			return Removal{Ownership: OwnsObject, Consequence: "stop the cluster's daemons", Remove: releaseIdentity}
		})
	case startWipe:
		return d.Remove(ctx, clusterUsage(obj), func() Removal {
			const consequence = "destroy all of the cluster's data"
			return Removal{Ownership: OwnsObject, Destroys: true, Consequence: consequence, Remove: recordWipe}
		})
	case continueWipe:
		return cleanup.Run(ctx, c.Kube, cluster, snap, &d.Report)
	default:
		d.Wait("NotTakenOver", "the cluster has not been taken over from Rook, so what depends on it is unknown")
		return false
	}
}

func clusterUsage(obj *cephv1.CephCluster) (usage Usage) {
	for _, kind := range cephv1.Kinds() {
		if needsCluster(kind) {
			usage.Dependents = append(usage.Dependents, ListOf[cephv1.Resource](kind.List, obj.Namespace, nil))
		}
	}
	if !obj.Spec.CleanupPolicy.AllowUninstallWithVolumes {
		usage.Volumes = func(volume *corev1.CSIPersistentVolumeSource) bool { return csi.InCluster(volume, obj.Namespace) }
	}
	return usage
}
