package ceph

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cleanup"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cluster"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/takeover"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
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
// +kubebuilder:rbac:groups=multicluster.x-k8s.io,resources=serviceexports,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=k8s.cni.cncf.io,resources=network-attachment-definitions,verbs=get
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=apps,resources=daemonsets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups="",resources=configmaps;persistentvolumeclaims;pods;secrets;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods/log,verbs=get
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumes,verbs=list
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

type clusterReconciler struct{ *Env }

func (c *clusterReconciler) Watch(w Watcher) {
	w.WithOptions(watch.Options(16)).
		Watches(&cephv1.CephCluster{}, logEdits(w.log)).
		WatchesRawSource(c.Reachability.Source(w.Every)).
		WatchesRawSource(c.SettingsChanged.Source(w.Every))
	w.inNamespace(&corev1.Node{}, watch.NodeChanged())
	// By label, not by owner: pods belong to other objects, and the identity has no owner.
	ofCluster := predicate.NewPredicateFuncs(func(obj client.Object) bool {
		return obj.GetLabels()[scope.LabelCluster] != ""
	})
	w.workloads(ofCluster)
	// This includes the ConfigMap with the fingerprints of the nodes' disks.
	w.inNamespace(&corev1.ConfigMap{}, ofCluster)
	w.inNamespace(&corev1.PersistentVolumeClaim{}, ofCluster)
	w.inNamespace(&cephv1.CephCluster{}, watch.OnlyDeletes())
	for _, kind := range cephv1.Kinds() {
		if needsCluster(kind) {
			w.inNamespace(kind.Object, watch.OnlyDeletes())
		}
	}
	w.csi(&csiv1.ClientProfile{}, &csiv1.CephConnection{})
	if c.CSI.Installed {
		// A CephConnection is deleted after its last ClientProfile, which can outlast the cluster.
		w.Watches(&csiv1.ClientProfile{}, handler.EnqueueRequestsFromMapFunc(c.orphanedNamespace),
			builder.WithPredicates(watch.OnlyDeletes()))
	}
}

// orphanedNamespace reconciles the namespace that an object was created for, if that namespace has no cluster any more.
func (c *clusterReconciler) orphanedNamespace(ctx context.Context, obj client.Object) []ctrl.Request {
	namespace := obj.GetLabels()[scope.LabelCluster]
	if first, _ := c.clusterOf(ctx, namespace); first != nil || !c.Watches(namespace) { // the reconcile retries an error
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: namespace}}}
}

// releaseNamespace removes what a deleted CephCluster has left, even if its finalizer was removed by hand.
// It does nothing while the namespace has a CephCluster.
func (c *clusterReconciler) releaseNamespace(ctx context.Context, namespace string) (released bool, err error) {
	if first, err := c.clusterOf(ctx, namespace); first != nil || err != nil {
		return false, err
	}
	c.Ceph.Drop(namespace)
	c.memories.Drop(namespace)
	c.Kube.Stores.Forget(namespace)
	return true, errors.Join(identity.RemoveFinalizers(ctx, c.Kube, namespace), c.CSI.RemoveCluster(ctx, namespace))
}

func (c *clusterReconciler) Pause(namespace string) time.Duration {
	return c.memories.Of(namespace).Pause()
}

func (c *clusterReconciler) Converge(ctx context.Context, obj *cephv1.CephCluster, r *status.Report) {
	first, err := c.clusterOf(ctx, obj.Namespace)
	if r.Failed(err) || first == nil {
		return
	}
	if first.UID != obj.UID {
		r.Stall("SecondCluster", "the namespace already contains the CephCluster %s; give each cluster its own namespace",
			first.Name)
		return
	}
	if obj.Status.Cleanup == nil {
		reservations := cmp.Or(c.Reservations, &disks.Registry{Kube: c.Kube, Namespace: c.OperatorNamespace})
		clients := cluster.Clients{
			Kube: c.Kube, Ceph: c.Ceph, Drivers: c.CSI, Reservations: reservations, DiskHealth: c.diskHealth,
			Backups: c.backups,
		}
		if c.memories != nil {
			clients.Memory = c.memories.Of(obj.Namespace)
		}
		cluster.Reconcile(ctx, clients, c.scope(ctx, obj), obj, r)
	}
}

func (e *Env) scope(ctx context.Context, obj *cephv1.CephCluster) scope.Cluster {
	image := ""
	if e.NodeImage != nil {
		image = e.NodeImage(ctx)
	}
	var discovery scope.Discovery
	if e.Discovery != nil {
		discovery = e.Discovery()
	}
	return scope.NewCluster(obj.DeepCopy(), scope.Operator{
		Namespace: e.OperatorNamespace, AllowLoopDevices: e.AllowLoopDevices(), ServiceMonitors: e.ServiceMonitors,
		HostPathsNeedPrivilege: e.HostPathsNeedPrivilege != nil && e.HostPathsNeedPrivilege(), Image: image,
		Discovery: discovery, ServiceExports: e.ServiceExports,
	})
}

// Conclude sets the state from the phase.
func (*clusterReconciler) Conclude(obj *cephv1.CephCluster) {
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

// logEdits logs what each edit changes. Only a watch sees both versions of a spec.
func logEdits(log logr.Logger) handler.EventHandler {
	update := func(_ context.Context, e event.UpdateEvent, _ workqueue.TypedRateLimitingInterface[ctrl.Request]) {
		old, okOld := e.ObjectOld.(*cephv1.CephCluster)
		now, okNow := e.ObjectNew.(*cephv1.CephCluster)
		if !okOld || !okNow || old.Generation == now.Generation {
			return
		}
		if diff := kube.Diff(scope.Canonical(&old.Spec), scope.Canonical(&now.Spec)); len(diff) > 0 {
			log.Info("the CephCluster's spec changed",
				"namespace", now.Namespace, "name", now.Name, "generation", now.Generation, "diff", diff)
		}
	}
	return handler.Funcs{UpdateFunc: update}
}

// Finalize destroys nothing unless the cleanupPolicy says so. The garbage collector stops the daemons, and the disks,
// the mon stores and the identity stay.
func (c *clusterReconciler) Finalize(ctx context.Context, obj *cephv1.CephCluster, d *Deletion) bool {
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
	releaseIdentity := func() bool { return !d.Failed(identity.RemoveFinalizers(ctx, c.Kube, obj.Namespace)) }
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
