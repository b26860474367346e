package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cleanup"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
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
	if !d.keepData && obj.Status.FirstQuorum == nil && obj.Status.Takeover != nil {
		d.Wait("NotTakenOver", "it has not been taken over from Rook, so nothing is known of what depends on it")
		return false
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
	case !obj.Spec.CleanupPolicy.Confirmed() || obj.Spec.External.Enable:
		if !d.Confirmed(false, "stop the cluster's daemons") {
			return false
		}
	default:
		if d.Confirmed(true, "destroy all of the cluster's data") {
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
func (c *ClusterReconciler) unused(ctx context.Context, obj *cephv1.CephCluster, d *Deletion) bool {
	var children []Dependants
	for _, kind := range childKinds() {
		children = append(children, ListOf[cephv1.Resource](kind.list, obj.Namespace, nil))
	}
	if !d.Unneeded(ctx, c.Kube, children...) {
		return false
	}
	return obj.Spec.CleanupPolicy.AllowUninstallWithVolumes || d.unusedByVolumes(ctx, c.Kube.Live,
		func(volume *corev1.CSIPersistentVolumeSource) bool { return csi.InCluster(volume, obj.Namespace) },
		"delete them, or set spec.cleanupPolicy.allowUninstallWithVolumes")
}

type childKind struct {
	obj  client.Object
	list client.ObjectList
}

// childKinds lists those that depend on the cluster of their namespace. A store's users depend on the store.
func childKinds() []childKind {
	return []childKind{
		{&cephv1.CephBlockPool{}, &cephv1.CephBlockPoolList{}},
		{&cephv1.CephBlockPoolRadosNamespace{}, &cephv1.CephBlockPoolRadosNamespaceList{}},
		{&cephv1.CephClient{}, &cephv1.CephClientList{}},
		{&cephv1.CephFilesystem{}, &cephv1.CephFilesystemList{}},
		{&cephv1.CephFilesystemSubVolumeGroup{}, &cephv1.CephFilesystemSubVolumeGroupList{}},
		{&cephv1.CephObjectStore{}, &cephv1.CephObjectStoreList{}},
		{&cephv1.CephNFS{}, &cephv1.CephNFSList{}},
		{&cephv1.CephRBDMirror{}, &cephv1.CephRBDMirrorList{}},
		{&cephv1.CephFilesystemMirror{}, &cephv1.CephFilesystemMirrorList{}},
	}
}
