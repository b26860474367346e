package ceph

import (
	"cmp"
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// Resync is how often drift in Ceph is looked for.
const Resync = time.Minute

// clusterOf returns the CephCluster that counts in a namespace: the one that has started, or else the oldest.
// It is nil if there is none.
func (e *Env) clusterOf(ctx context.Context, namespace string) (*cephv1.CephCluster, error) {
	var clusters cephv1.CephClusterList
	if err := e.Kube.List(ctx, &clusters, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	return kube.First(kube.Items[*cephv1.CephCluster](&clusters), func(c *cephv1.CephCluster) bool { return c.Status.Ceph != nil }), nil
}

// connect returns a child's cluster and a client for it. Without a client, the report says what is awaited.
// A child needs only a quorum: it does not wait for its cluster to be Ready.
func (e *Env) connect(ctx context.Context, namespace string, r *status.Report) (*cephv1.CephCluster, *ceph.Client) {
	r.After(Resync)
	cluster, err := e.clusterOf(ctx, namespace)
	if r.Failed(err) {
		return nil, nil
	}
	if cluster == nil {
		r.Wait("NoCluster", "waiting for a CephCluster in the namespace %s", namespace)
		return nil, nil
	}
	target, formed, err := e.locate(ctx, cluster)
	if r.Failed(err) {
		return cluster, nil
	}
	// Without a first quorum on record, the cluster may still be Rook's.
	if st := cluster.Status.Ceph; cluster.Status.FirstQuorum == nil || !formed || st == nil || st.FSID != target.FSID {
		r.Wait("WaitingForCluster", "waiting for the mons of the CephCluster %s to form a quorum", cluster.Name)
		return cluster, nil
	}
	client, err := e.Ceph.Get(ctx, namespace, target)
	if notConnected := (*ceph.NotConnectedError)(nil); errors.As(err, &notConnected) {
		r.Wait("WaitingForCluster", "waiting for the CephCluster %s: %v", cluster.Name, err)
	} else {
		r.Failed(err)
	}
	return cluster, client
}

func (e *Env) locate(ctx context.Context, cluster *cephv1.CephCluster) (target ceph.Target, formed bool, err error) {
	if !cluster.Spec.External.Enable {
		return identity.Locate(ctx, e.Kube, cluster.Namespace)
	}
	imported, err := identity.LoadExternal(ctx, e.Kube, cluster.Namespace)
	if imported == nil {
		return target, false, err
	}
	return imported.Target, true, nil
}

// removeFromCeph runs the part of a child's deletion that needs its cluster, and reports whether the child may go.
func (e *Env) removeFromCeph(ctx context.Context, d *Deletion, remove func(*cephv1.CephCluster, *ceph.Client) bool) bool {
	if d.keepData {
		return true
	}
	d.underWay = true
	var waiting status.Report
	cluster, client := e.connect(ctx, d.obj.GetNamespace(), &waiting)
	if cluster == nil && waiting.Err() == nil {
		return true
	}
	d.Merge(&waiting)
	return (client != nil && remove(cluster, client)) || d.NeverWorked(e.Kube)
}

// NeverWorked reports whether a resource whose deletion is blocked may go all the same.
func (d *Deletion) NeverWorked(k *kube.Client) bool {
	if d.obj.Common().FirstReady != nil {
		return false
	}
	why := ""
	if len(d.Findings) > 0 {
		why = ": " + d.Findings[0].Message
	}
	k.Event(d.obj, corev1.EventTypeWarning, "LeftInCeph", "it never worked, so it goes, and what it has in Ceph stays"+why)
	return true
}

// viewFor returns the view of a child's daemons. Without one, the report says why.
func (e *Env) viewFor(ctx context.Context, cluster *cephv1.CephCluster, child *daemon.Child, r *status.Report) *daemon.Cluster {
	if cluster.Status.Images[cephv1.ComponentChildren].Image == "" {
		r.Wait("WaitingForCluster", "waiting for the CephCluster %s to accept an image; an external one needs spec.cephVersion.image and the admin key", cluster.Name)
		return nil
	}
	view := e.view(cluster).For(child)
	if r.Failed(view.Observe(ctx)) {
		return nil
	}
	return view
}

// withDaemons runs steps once a child's cluster can be reached.
func (e *Env) withDaemons(ctx context.Context, child *daemon.Child, r *status.Report, steps func(*daemon.Cluster, *ceph.Client)) {
	if cluster, client := e.connect(ctx, child.Object.GetNamespace(), r); client != nil {
		if view := e.viewFor(ctx, cluster, child, r); view != nil {
			steps(view, client)
		}
	}
}

// removeDaemons is removeFromCeph for a child with daemons.
func (e *Env) removeDaemons(ctx context.Context, child *daemon.Child, d *Deletion, remove func(*daemon.Cluster, *ceph.Client) bool) bool {
	return e.removeFromCeph(ctx, d, func(cluster *cephv1.CephCluster, client *ceph.Client) bool {
		view := e.viewFor(ctx, cluster, child, &d.Report)
		return view != nil && remove(view, client)
	})
}

// removeProfile is removeFromCeph for a child with a CSI profile. Volumes need that, so it stays if the data is to be kept.
func (e *Env) removeProfile(ctx context.Context, id string, d *Deletion, remove func(*cephv1.CephCluster, *ceph.Client) bool) bool {
	return d.keepData || (e.removeFromCeph(ctx, d, func(cluster *cephv1.CephCluster, client *ceph.Client) bool {
		return d.unusedByVolumes(ctx, e.Kube.Live, withClusterID(id), "delete them") && remove(cluster, client)
	}) && !d.Failed(e.CSI.Remove(ctx, d.obj)))
}

// isFirst reports whether obj has the prior claim to something that others of its kind and namespace may ask for too.
func isFirst[T cephv1.Resource](ctx context.Context, k *kube.Client, list client.ObjectList, obj T, what func(T) string, r *status.Report) bool {
	if r.Failed(k.List(ctx, list, client.InNamespace(obj.GetNamespace()), client.UnsafeDisableDeepCopy)) {
		return false
	}
	// One that has worked keeps its place, as two that were made in the same second are otherwise told apart by name.
	worked := func(o T) bool { return o.Common().FirstReady != nil }
	for _, other := range kube.Items[T](list) {
		if what(other) == what(obj) && other.GetUID() != obj.GetUID() && !worked(obj) && (worked(other) || kube.Older(other, obj)) {
			r.Stall("NameTaken", "another %s, older than this one, manages %s; delete one of the two", kube.KindOf(obj), what(obj))
			return false
		}
	}
	return true
}

// childController starts a controller that follows its resources' cluster.
func (e *Env) childController(mgr ctrl.Manager, obj client.Object, list client.ObjectList) *builder.Builder {
	every := e.EveryIn(list)
	return ctrl.NewControllerManagedBy(mgr).
		For(obj, builder.WithPredicates(Edited())).
		Watches(&corev1.Secret{}, watch.Neighbours(every), builder.WithPredicates(
			predicate.NewPredicateFuncs(func(obj client.Object) bool { return obj.GetName() == identity.SecretName }))).
		Watches(&corev1.ConfigMap{}, watch.Neighbours(every), builder.WithPredicates(
			predicate.NewPredicateFuncs(func(obj client.Object) bool { return obj.GetName() == identity.EndpointsConfigMap }))).
		Watches(&cephv1.CephCluster{}, watch.Neighbours(every), builder.WithPredicates(clusterChanged())).
		WatchesRawSource(e.Reachability.Source(every)).
		WithOptions(e.shared(obj, manyWorkers))
}

// daemonController is childController for a kind with daemons of one type.
func (e *Env) daemonController(mgr ctrl.Manager, obj client.Object, list client.ObjectList, of cephv1.Component) *builder.Builder {
	b, every := e.childController(mgr, obj, list).WithOptions(e.shared(obj, fewWorkers)), watch.Neighbours(e.EveryIn(list))
	ours := predicate.NewPredicateFuncs(func(obj client.Object) bool { return obj.GetLabels()[daemon.LabelChild] == string(of) })
	for _, kind := range []client.Object{&appsv1.Deployment{}, &batchv1.Job{}, &corev1.Pod{}, &corev1.Service{}, &corev1.Secret{}} {
		b.Watches(kind, every, builder.WithPredicates(ours))
	}
	return b.Watches(&policyv1.PodDisruptionBudget{}, every, builder.WithPredicates(ours, predicate.GenerationChangedPredicate{})).
		Watches(obj, every, builder.WithPredicates(watch.OnlyDeletes())).
		WatchesRawSource(e.Kube.Named.Changes.Source(e.EveryIn(list)))
}

// clusterChanged lets through the changes to a cluster that can matter to its children.
func clusterChanged() predicate.Predicate {
	type view struct {
		Generation                 int64
		Phase                      cephv1.Phase
		FSID, Health               string
		Image                      cephv1.ImageVersion
		Keys                       *cephv1.ClusterCephxStatus
		RollingOut, Paused, Formed bool
	}
	return watch.Changed(func(c *cephv1.CephCluster) view {
		st, seen := &c.Status, cmp.Or(c.Status.Ceph, &cephv1.CephStatus{})
		return view{
			Generation: st.ObservedGeneration, Phase: st.Phase, FSID: seen.FSID, Health: seen.Health, Image: st.Images[cephv1.ComponentChildren],
			Formed: st.FirstQuorum != nil, Keys: st.Cephx, RollingOut: st.Rollout != nil, Paused: cephv1.IsSet(c, cephv1.AnnotationPauseRollout),
		}
	})
}
