package edgefs

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/cluster"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// Changing the owner of an earlier Cluster's object requires permission to delete the object.
// +kubebuilder:rbac:groups=apps,resources=statefulsets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch;patch
// +kubebuilder:rbac:groups="",resources=serviceaccounts,verbs=get;list;watch;create
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings,verbs=get;list;watch;create;patch;delete

// The operator can grant the pods only permissions that it has itself.
// +kubebuilder:rbac:groups="",resources=endpoints,verbs=get

type clusterReconciler struct{ *Env }

func (c *clusterReconciler) setup(mgr ctrl.Manager, list client.ObjectList) error {
	every := watch.EveryIn(c.Kube, c.Watches, list)
	reservationUsers := func(ctx context.Context, obj client.Object) []reconcile.Request {
		owner := disks.ReservationOwner(obj)
		if owner == "" || !c.Watches(owner) {
			return nil
		}
		// Other Clusters may be waiting for the disks. The extra request covers an owner that has been deleted.
		key := client.ObjectKey{Namespace: owner, Name: obj.GetName()}
		return append(every(ctx, ""), reconcile.Request{NamespacedName: key})
	}
	b := ctrl.NewControllerManagedBy(mgr).
		For(&edgefsv1.Cluster{}, builder.WithPredicates(watch.Edited())).
		Watches(&edgefsv1.Cluster{}, watch.Neighbours(every), builder.WithPredicates(watch.OnlyDeletes())).
		Watches(&corev1.Node{}, watch.Neighbours(every), builder.WithPredicates(watch.NodeChanged())).
		Watches(&corev1.ConfigMap{}, handler.EnqueueRequestsFromMapFunc(reservationUsers)).
		WatchesRawSource(c.SettingsChanged.Source(every)).
		WatchesRawSource(c.Kube.Named.Source(&edgefsv1.Cluster{})).
		WithOptions(watch.Options(16))
	ours := predicate.NewPredicateFuncs(func(obj client.Object) bool {
		return obj.GetLabels()[workload.LabelPart] != ""
	})
	for _, obj := range []client.Object{
		&appsv1.StatefulSet{}, &appsv1.Deployment{}, &batchv1.Job{}, &corev1.Pod{}, &corev1.Service{},
		&corev1.ConfigMap{}, &corev1.ServiceAccount{}, &rbacv1.Role{}, &rbacv1.RoleBinding{}, &policyv1.PodDisruptionBudget{},
	} {
		b.Watches(obj, watch.Neighbours(every), builder.WithPredicates(ours))
	}
	return b.Complete(c)
}

// Reconcile reconciles one Cluster.
func (c *clusterReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	// This covers a Cluster whose finalizer was removed by hand.
	if first, err := c.clusterOf(ctx, req.Namespace); first == nil && err == nil {
		deleted := &edgefsv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: req.Namespace}}
		// There is no resource for an Event, so the actions are only logged.
		ctx = audit.WithLog(ctx, audit.Log{Write: func(audit.Write, audit.Action) {}, Action: func(a audit.Action) {
			ctrl.LoggerFrom(ctx).Info("action", "reason", a.Reason, "object", a.Subject, "message", a.Message)
		}}, "because the Cluster was deleted")
		return pass.Retry(cluster.Remove(ctx, c.view(deleted)))
	}
	steps := pass.Steps[*edgefsv1.Cluster]{
		Finalizer: "cluster.edgefs.rook.io", Converge: c.converge, Finalize: c.finalize, Conclude: setState,
	}
	return pass.Run(ctx, c.Frame, steps, req, &edgefsv1.Cluster{})
}

func (c *clusterReconciler) convergeAny(ctx context.Context, obj common.Resource, r *status.Report) {
	c.converge(ctx, obj.(*edgefsv1.Cluster), r) //nolint:forcetypeassert // the table matches kinds to reconcilers
}

func (c *clusterReconciler) view(obj *edgefsv1.Cluster) *workload.Cluster {
	snapshot := workload.Snapshot{
		Object: obj, Spec: &obj.Spec,
		AllowLoopDevices: c.AllowLoopDevices(), HostPathsNeedPrivilege: c.HostPathsNeedPrivilege(),
	}
	return &workload.Cluster{
		Kube: c.Kube, Reservations: c.Reservations, ScanImage: c.ScanImage, NodeImage: c.NodeImage, Snapshot: snapshot,
	}
}

func (c *clusterReconciler) converge(ctx context.Context, obj *edgefsv1.Cluster, r *status.Report) {
	switch first, err := c.clusterOf(ctx, obj.Namespace); {
	case r.Failed(err):
	case first == nil && !audit.DryRun(ctx):
		// The Cluster has just been deleted.
	case first != nil && first.UID != obj.UID:
		r.Stall("SecondCluster", "the namespace already contains Cluster %s. Create each Cluster in its own namespace",
			first.Name)
	default:
		cluster.Reconcile(ctx, c.view(obj), r)
	}
}

// finalize destroys no data. The garbage collector deletes the pods; disks, directories and PVCs remain.
func (c *clusterReconciler) finalize(ctx context.Context, obj *edgefsv1.Cluster) (d pass.Deletion) {
	if common.IsProtected(obj) {
		d.Wait("Protected", "the Cluster is protected. To delete it, remove the annotation %s", common.AnnotationProtect)
		return d
	}
	if !common.IsSet(obj, common.AnnotationKeepData) && pass.BlockedByCRD(ctx, c.Kube, obj, &d.Report) {
		return d
	}
	first, err := c.clusterOf(ctx, obj.Namespace)
	if err == nil && first != nil && first.UID == obj.UID {
		err = cluster.Remove(ctx, c.view(obj))
	}
	d.UnderWay, d.Done = true, !d.Failed(err)
	return d
}

// setState derives status.state from status.phase.
func setState(obj *edgefsv1.Cluster) {
	st := &obj.Status
	st.State = map[common.Phase]edgefsv1.State{
		common.PhaseReady: edgefsv1.StateCreated, common.PhaseFailure: edgefsv1.StateError,
		common.PhaseDeleting: edgefsv1.StateDeleting, common.PhaseProgressing: edgefsv1.StateUpdating,
	}[st.Phase]
	if st.State == edgefsv1.StateUpdating && st.FirstReady == nil {
		st.State = edgefsv1.StateCreating
	}
}
