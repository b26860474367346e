package ceph

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cosi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephcosidrivers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephcosidrivers/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephcosidrivers/finalizers,verbs=update

type cosiDriverReconciler struct{ *Env }

func (*cosiDriverReconciler) Watch(w Watcher) {
	w.Owns(&appsv1.Deployment{})
	w.inNamespace(&corev1.Pod{}, predicate.NewPredicateFuncs(func(pod client.Object) bool {
		return pod.GetLabels()[scope.LabelChild] == cosi.Component
	}))
	w.Anywhere(&cephv1.CephObjectStore{}, predicate.GenerationChangedPredicate{})
	w.Anywhere(&cephv1.CephCOSIDriver{}, predicate.GenerationChangedPredicate{})
	w.Workers(fewestWorkers)
}

func (e *cosiDriverReconciler) Converge(ctx context.Context, obj *cephv1.CephCOSIDriver, r *status.Report) {
	r.After(e.Resync)
	cosi.Ensure(ctx, e.Kube, obj, r)
}

// Finalizer is empty, because the garbage collector deletes the driver's Deployment.
func (*cosiDriverReconciler) Finalizer() string { return "" }

func (*cosiDriverReconciler) Finalize(context.Context, *cephv1.CephCOSIDriver, *Deletion) bool {
	return true
}
