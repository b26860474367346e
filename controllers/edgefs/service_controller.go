package edgefs

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/service"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/pass"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// serviceReconciler reconciles one of the kinds that serve a Cluster's data.
type serviceReconciler[T edgefsv1.Service] struct {
	*Env
	empty    T
	describe service.Describe[T]
}

func newService[T edgefsv1.Service](env *Env, empty T, describe service.Describe[T]) reconciler {
	return &serviceReconciler[T]{env, empty, describe}
}

func (s *serviceReconciler[T]) setup(mgr ctrl.Manager, list client.ObjectList) error {
	every := watch.EveryIn(s.Kube, s.Watches, list)
	ours := predicate.NewPredicateFuncs(func(obj client.Object) bool {
		return obj.GetLabels()[workload.LabelPart] == string(service.Part(s.empty))
	})
	settingsChanged := watch.Changed(func(c *edgefsv1.Cluster) *edgefsv1.SharedSettings { return c.Status.Shared })
	b := ctrl.NewControllerManagedBy(mgr).
		For(s.empty, builder.WithPredicates(watch.Edited())).
		Watches(&edgefsv1.Cluster{}, watch.Neighbours(every), builder.WithPredicates(settingsChanged)).
		WatchesRawSource(s.Kube.Named.Source(s.empty)).
		WithOptions(watch.Options(16))
	for _, obj := range []client.Object{&appsv1.Deployment{}, &corev1.Pod{}, &corev1.Service{}} {
		b.Watches(obj, watch.Neighbours(every), builder.WithPredicates(ours))
	}
	return b.Complete(s)
}

// Reconcile reconciles one resource. The resource owns its Deployment and Service, so it needs no finalizer.
func (s *serviceReconciler[T]) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return pass.Run(ctx, s.Frame, pass.Steps[T]{Converge: s.converge}, req, kube.Copy(s.empty))
}

func (s *serviceReconciler[T]) convergeAny(ctx context.Context, obj common.Resource, r *status.Report) {
	s.converge(ctx, obj.(T), r) //nolint:forcetypeassert // the table matches kinds to reconcilers
}

func (s *serviceReconciler[T]) converge(ctx context.Context, obj T, r *status.Report) {
	if cluster, err := s.clusterOf(ctx, obj.GetNamespace()); !r.Failed(err) {
		service.Reconcile(ctx, s.Kube, cluster, obj, s.describe, r)
	}
}
