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
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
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

// session is a child resource's access to Ceph during one pass.
type session struct {
	cluster *cephv1.CephCluster
	client  *ceph.Client
	owners  *owner.Records
}

func (e *Env) open(ctx context.Context, cluster *cephv1.CephCluster, client *ceph.Client, obj cephv1.Resource, r *status.Report, use func(session)) {
	cmp.Or(e.owners, &owner.Registry{}).Open(ctx, e.Kube, client, cluster, obj, r, func(owners *owner.Records) { use(session{cluster, client, owners}) })
}

// withCeph runs steps if a child's cluster can be reached, and nothing that the child wants belongs to something else.
func (e *Env) withCeph(ctx context.Context, obj cephv1.Resource, r *status.Report, steps func(session)) {
	if cluster, client := e.connect(ctx, obj.GetNamespace(), r); client != nil {
		e.open(ctx, cluster, client, obj, r, func(s session) {
			if s.owners.Free(r) {
				steps(s)
			}
		})
	}
}

// observeDaemons reads a child's daemons. If that is not possible yet, the report says why.
func (e *Env) observeDaemons(ctx context.Context, s session, spec child.Spec, r *status.Report) (child.Set, bool) {
	if s.cluster.Status.Images[cephv1.ComponentChildren].Image == "" {
		r.Wait("WaitingForCluster", "waiting for the CephCluster %s to accept an image; an external one needs spec.cephVersion.image and the admin key", s.cluster.Name)
		return child.Set{}, false
	}
	set, err := child.Observe(ctx, e.Kube, s.client, e.scope(s.cluster), spec)
	set.Owners = s.owners
	return set, !r.Failed(err)
}

// withDaemons is withCeph for a child with daemons.
func (e *Env) withDaemons(ctx context.Context, spec child.Spec, r *status.Report, steps func(child.Set)) {
	e.withCeph(ctx, spec.Owner.Object, r, func(s session) {
		if set, ok := e.observeDaemons(ctx, s, spec, r); ok {
			steps(set)
		}
	})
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
		WithOptions(e.Shared(obj, manyWorkers))
}

// daemonController is childController for a kind with daemons of one type.
func (e *Env) daemonController(mgr ctrl.Manager, obj client.Object, list client.ObjectList, of cephv1.Component) *builder.Builder {
	b, every := e.childController(mgr, obj, list).WithOptions(e.Shared(obj, fewWorkers)), watch.Neighbours(e.EveryIn(list))
	ours := predicate.NewPredicateFuncs(func(obj client.Object) bool { return obj.GetLabels()[scope.LabelChild] == string(of) })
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
