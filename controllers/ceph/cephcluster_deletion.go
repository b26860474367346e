package ceph

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cleanup"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/takeover"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// Finalize destroys nothing unless the cleanupPolicy says so. The garbage collector stops the daemons; disks, mon stores and the identity stay.
func (c *ClusterReconciler) Finalize(ctx context.Context, obj *cephv1.CephCluster, d *Deletion) bool {
	first, err := c.clusterOf(ctx, obj.Namespace)
	if d.Failed(err) {
		return false
	}
	if first == nil || first.UID != obj.UID {
		return true
	}
	cluster := c.scope(ctx, obj)
	snap, err := scope.Observe(ctx, c.Kube, cluster.Owner())
	if d.Failed(err) || d.Failed(takeover.ProtectData(ctx, c.Kube, cluster)) || (!d.keepData && d.awaitsGarbageCollector()) {
		return false
	}
	known := obj.Status.FirstQuorum != nil
	switch {
	case d.keepData, orphaned(snap.Deployments):
	case !known && slices.ContainsFunc(snap.Deployments, func(d appsv1.Deployment) bool { return workload.HasRookTemplate(&d) }):
		d.Wait("NotTakenOver", "it has not been taken over from Rook, so nothing is known of what depends on it")
		return false
	case !known:
		// It may stand over another cluster's data, so nothing is wiped. Its status may also have been lost in a restore.
		if serves(snap) && (!c.unused(ctx, obj, d) || !d.Confirmed(false, "stop the cluster's daemons")) {
			return false
		}
	case obj.Status.Cleanup != nil && obj.Spec.CleanupPolicy.Confirmed():
		return cleanup.Run(ctx, c.Kube, cluster, snap, &d.Report)
	case !c.unused(ctx, obj, d):
		return false
	case !obj.Spec.CleanupPolicy.Confirmed() || obj.Spec.External.Enable:
		if !d.Confirmed(false, "stop the cluster's daemons") {
			return false
		}
	default:
		if d.Confirmed(true, "destroy all of the cluster's data") {
			// Wiping starts in the next pass, once the status shows that there is no way back.
			if plan, err := cleanup.Plan(ctx, c.Kube, cluster, snap); !d.Failed(err) {
				obj.Status.Cleanup = plan
				d.Wait("DestroyingData", "spec.cleanupPolicy is confirmed, so the cluster's data is being destroyed")
				d.Poll()
			}
		}
		return false
	}
	return !d.Failed(identity.Release(ctx, c.Kube, obj.Namespace))
}

// serves reports whether a mon's pod is ready, which it is only in a quorum.
func serves(snap *scope.Snapshot) bool {
	return slices.ContainsFunc(snap.Pods, func(pod corev1.Pod) bool {
		return pod.Labels[scope.LabelDaemonType] == string(cephv1.ComponentMon) && kube.PodReady(&pod)
	})
}

// orphaned reports whether the garbage collector has already carried out a deletion with --cascade=orphan.
func orphaned(deployments []appsv1.Deployment) bool {
	ofCluster := slices.DeleteFunc(slices.Clone(deployments), func(d appsv1.Deployment) bool {
		return !slices.Contains(scope.CoreTypes(), cephv1.Component(d.Labels[scope.LabelDaemonType]))
	})
	return len(ofCluster) > 0 && !slices.ContainsFunc(ofCluster, func(d appsv1.Deployment) bool { return len(d.OwnerReferences) > 0 })
}

// unused reports whether no resource and no volume depends on the cluster.
func (c *ClusterReconciler) unused(ctx context.Context, obj *cephv1.CephCluster, d *Deletion) bool {
	var children []Dependants
	for _, kind := range cephv1.Kinds() {
		if needsCluster(kind) {
			children = append(children, ListOf[cephv1.Resource](kind.List, obj.Namespace, nil))
		}
	}
	if !d.Unneeded(ctx, c.Kube, children...) {
		return false
	}
	return obj.Spec.CleanupPolicy.AllowUninstallWithVolumes || d.unusedByVolumes(ctx, c.Kube.Live,
		func(volume *corev1.CSIPersistentVolumeSource) bool { return csi.InCluster(volume, obj.Namespace) },
		"delete them, or set spec.cleanupPolicy.allowUninstallWithVolumes")
}
