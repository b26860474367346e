package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/nvmeof"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnvmeofgateways,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnvmeofgateways/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephnvmeofgateways/finalizers,verbs=update

type nvmeofReconciler struct{ *Env }

func (*nvmeofReconciler) Watch(w Watcher) { w.daemons(cephv1.ComponentNVMeOF) }

func (n *nvmeofReconciler) Converge(ctx context.Context, obj *cephv1.CephNVMeOFGateway, r *status.Report) {
	n.withDaemons(ctx, nvmeof.Child(obj), r, func(set child.Set) { nvmeof.New(set, obj).Ensure(ctx, r) })
}

// Finalize stops the gateways. It leaves the subsystems in the pool, so that the same manifest serves them again.
func (n *nvmeofReconciler) Finalize(ctx context.Context, obj *cephv1.CephNVMeOFGateway, d *Deletion) bool {
	usage := Usage{Volumes: func(volume *corev1.CSIPersistentVolumeSource) bool { return nvmeof.Serves(obj, volume) }}
	return n.removeDaemons(ctx, nvmeof.Child(obj), d, usage, func(set child.Set) Removal {
		gateways := nvmeof.New(set, obj)
		return Removal{
			Ownership: OwnsObject, Consequence: "stop the gateways",
			Remove: func() bool { return gateways.RemoveAll(ctx, gateways.RemovalHooks(ctx, &d.Report), &d.Report) },
		}
	})
}
