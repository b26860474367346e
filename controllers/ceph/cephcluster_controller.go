package ceph

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cluster"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclusters,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclusters/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclusters/finalizers,verbs=update
// +kubebuilder:rbac:groups=csi.ceph.io,resources=cephconnections;clientprofiles,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=csi.ceph.io,resources=drivers,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=storage.k8s.io,resources=volumeattachments,verbs=list
// +kubebuilder:rbac:groups="",resources=serviceaccounts,verbs=list;watch;create
// +kubebuilder:rbac:groups="",resources=serviceaccounts,resourceNames=default,verbs=patch
// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups="",resources=configmaps;persistentvolumeclaims;pods;secrets;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods/log,verbs=get
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumes,verbs=list
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// ClusterReconciler reconciles CephClusters.
type ClusterReconciler struct{ *Env }

// SetupWithManager registers the reconciler and its watches.
func (c *ClusterReconciler) SetupWithManager(mgr ctrl.Manager) error {
	every := c.EveryIn(&cephv1.CephClusterList{})
	b := ctrl.NewControllerManagedBy(mgr).
		For(&cephv1.CephCluster{}, builder.WithPredicates(logEdits(mgr.GetLogger()), Edited())).
		Watches(&corev1.Node{}, watch.Neighbours(every), builder.WithPredicates(watch.NodeChanged())).
		WatchesRawSource(c.Reachability.Source(every)).
		WatchesRawSource(c.SettingsChanged.Source(every)).
		WatchesRawSource(c.Kube.Named.Changes.Source(every)).
		WithOptions(Options(16))
	// By label, not by owner: pods belong to other objects, and the identity to none.
	ofCluster := predicate.NewPredicateFuncs(func(obj client.Object) bool { return obj.GetLabels()[scope.LabelCluster] != "" })
	for _, obj := range []client.Object{&appsv1.Deployment{}, &batchv1.Job{}, &corev1.Pod{}, &corev1.Service{}, &corev1.Secret{}, &corev1.ConfigMap{}, &corev1.PersistentVolumeClaim{}} {
		b.Watches(obj, watch.Neighbours(every), builder.WithPredicates(ofCluster))
	}
	b.Watches(&policyv1.PodDisruptionBudget{}, watch.Neighbours(every), builder.WithPredicates(ofCluster, predicate.GenerationChangedPredicate{}))
	for _, kind := range append(childKinds(), childKind{obj: &cephv1.CephCluster{}}) {
		b.Watches(kind.obj, watch.Neighbours(every), builder.WithPredicates(watch.OnlyDeletes()))
	}
	if c.CSI.Installed {
		// A connection is removed after its last profile, which may outlast the cluster.
		b.Watches(&csiv1.ClientProfile{}, handler.EnqueueRequestsFromMapFunc(c.orphanedNamespace), builder.WithPredicates(watch.OnlyDeletes()))
	}
	return c.watchCSI(b, every, &csiv1.ClientProfile{}, &csiv1.CephConnection{}).Complete(c)
}

// orphanedNamespace asks for a pass over the namespace that an object was made for, if that has no cluster any more.
func (c *ClusterReconciler) orphanedNamespace(ctx context.Context, obj client.Object) []ctrl.Request {
	namespace := obj.GetLabels()[scope.LabelCluster]
	if !c.Watches(namespace) || len(c.EveryIn(&cephv1.CephClusterList{})(ctx, namespace)) > 0 {
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: namespace}}}
}

// Reconcile runs one pass.
func (c *ClusterReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	// This also covers a cluster whose finalizer was removed by hand.
	if first, err := c.clusterOf(ctx, req.Namespace); first == nil && err == nil {
		c.Ceph.Drop(req.Namespace)
		return pass.Retry(errors.Join(identity.Release(ctx, c.Kube, req.Namespace), c.CSI.RemoveCluster(ctx, req.Namespace)))
	}
	return RunPass(ctx, c.Env, c, req, &cephv1.CephCluster{})
}

// Finalizer names the finalizer that the resources get.
func (*ClusterReconciler) Finalizer() string { return "cephcluster.ceph.rook.io" }

// Converge takes the next steps.
func (c *ClusterReconciler) Converge(ctx context.Context, obj *cephv1.CephCluster, r *status.Report) {
	first, err := c.clusterOf(ctx, obj.Namespace)
	if r.Failed(err) || first == nil {
		return
	}
	if first.UID != obj.UID {
		r.Stall("SecondCluster", "the namespace already holds the CephCluster %s; give each cluster a namespace of its own", first.Name)
		return
	}
	if obj.Status.Cleanup == nil {
		reservations := cmp.Or(c.Claims, &disks.Registry{Kube: c.Kube, Namespace: c.OperatorNamespace})
		clients := cluster.Clients{Kube: c.Kube, Ceph: c.Ceph, Drivers: c.CSI, Reservations: reservations}
		cluster.Reconcile(ctx, clients, c.scope(obj), obj, r)
	}
}

func (e *Env) scope(obj *cephv1.CephCluster) scope.Cluster {
	return scope.NewCluster(obj.DeepCopy(), scope.Operator{
		Namespace: e.OperatorNamespace, AllowLoopDevices: e.AllowLoopDevices(), ServiceMonitors: e.ServiceMonitors,
		HostPathsNeedPrivilege: e.HostPathsNeedPrivilege != nil && e.HostPathsNeedPrivilege(),
	})
}

// Conclude sets the state from the phase.
func (*ClusterReconciler) Conclude(obj *cephv1.CephCluster) {
	st := &obj.Status
	switch {
	case st.Phase == cephv1.PhaseReady && obj.Spec.External.Enable:
		st.Phase, st.State = cephv1.PhaseConnected, cephv1.StateConnected
	case st.Phase == cephv1.PhaseReady:
		st.State = cephv1.StateCreated
	case st.Phase == cephv1.PhaseFailure:
		st.State = cephv1.StateError
	case st.FirstReady == nil:
		st.State = cephv1.StateCreating
	default:
		st.State = cephv1.StateUpdating
	}
}

// logEdits logs what each edit changes. It filters nothing: only the watch sees both versions of a spec.
func logEdits(log logr.Logger) predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		old, okOld := e.ObjectOld.(*cephv1.CephCluster)
		now, okNow := e.ObjectNew.(*cephv1.CephCluster)
		if okOld && okNow && old.Generation != now.Generation {
			if diff := kube.Diff(scope.Canonical(&old.Spec), scope.Canonical(&now.Spec)); len(diff) > 0 {
				log.Info("the CephCluster's spec changed", "namespace", now.Namespace, "name", now.Name, "generation", now.Generation, "diff", diff)
			}
		}
		return true
	}}
}
