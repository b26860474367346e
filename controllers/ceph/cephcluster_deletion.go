package ceph

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cleanup"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// `kubectl delete -f` may reach a cluster a moment before its pools.
const sameBreath = 5 * time.Second

// finalize destroys nothing unless the cleanupPolicy says so. The garbage collector stops the daemons; disks, mon stores and the identity stay.
func (c *ClusterReconciler) finalize(ctx context.Context, obj *cephv1.CephCluster, d *deletion) bool {
	first, err := c.clusterOf(ctx, obj.Namespace)
	if d.Failed(err) {
		return false
	}
	if first == nil || first.UID != obj.UID {
		return true
	}
	switch {
	case d.keepData, obj.Status.FirstQuorum == nil:
		// One that never ran may stand over another's data.
	case obj.Status.Cleanup != nil && obj.Spec.CleanupPolicy.Confirmed():
		if controllerutil.ContainsFinalizer(obj, metav1.FinalizerDeleteDependents) {
			d.Wait("DestroyingData", "waiting for the garbage collector to stop the daemons")
			d.Poll()
			return false
		}
		return cleanup.Run(ctx, c.view(obj), &d.Report)
	case !c.unused(ctx, obj, d):
		return false
	case !obj.Spec.CleanupPolicy.Confirmed():
		if !d.confirmed(false, "stop the cluster's daemons") {
			return false
		}
	default:
		if d.confirmed(true, "destroy all of the cluster's data") {
			// Wiping starts in the next pass, once the status shows that there is no way back.
			if plan, err := cleanup.Plan(ctx, c.view(obj)); !d.Failed(err) {
				obj.Status.Cleanup = plan
				d.Wait("DestroyingData", "spec.cleanupPolicy is confirmed, so the cluster's data is being destroyed")
				d.Poll()
			}
		}
		return false
	}
	return !d.Failed(identity.Release(ctx, c.Kube, obj.Namespace))
}

// unused reports whether no resource and no volume depends on the cluster.
func (c *ClusterReconciler) unused(ctx context.Context, obj *cephv1.CephCluster, d *deletion) bool {
	for _, reader := range []client.Reader{c.Kube, c.Kube.Live} {
		names, staying, err := dependants(ctx, reader, obj)
		const message = "the cluster is not deleted while these depend on it: %s"
		switch {
		case d.Failed(err):
		case staying:
			d.holdsData("ObjectHasDependents", message, status.List(names))
		case len(names) > 0:
			d.Wait("ObjectHasDependents", message, status.List(names))
			d.After(time.Second)
		default:
			continue
		}
		return false
	}
	return obj.Spec.CleanupPolicy.AllowUninstallWithVolumes || d.unusedByVolumes(ctx, c.Kube.Live,
		func(csi *corev1.CSIPersistentVolumeSource) bool { return inCluster(csi, obj.Namespace) },
		"delete them, or set spec.cleanupPolicy.allowUninstallWithVolumes")
}

// dependants also says whether any of them is staying, and not just about to go with the cluster.
// For a cluster that was never Ready, only those count that have worked.
func dependants(ctx context.Context, reader client.Reader, obj *cephv1.CephCluster) (names []string, staying bool, err error) {
	var (
		pools   cephv1.CephBlockPoolList
		clients cephv1.CephClientList
	)
	err = errors.Join(reader.List(ctx, &pools, client.InNamespace(obj.Namespace)), reader.List(ctx, &clients, client.InNamespace(obj.Namespace)))
	count := func(kind string, child cephv1.Resource) {
		if st := child.Common(); obj.Status.FirstReady != nil || st.FirstReady != nil {
			names = append(names, kind+" "+child.GetName())
			staying = staying || st.Deletion.HeldData || (child.GetDeletionTimestamp() == nil && time.Since(obj.DeletionTimestamp.Time) > sameBreath)
		}
	}
	for i := range pools.Items {
		count("CephBlockPool", &pools.Items[i])
	}
	for i := range clients.Items {
		count("CephClient", &clients.Items[i])
	}
	slices.Sort(names)
	return names, staying, err
}
