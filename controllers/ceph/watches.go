package ceph

import (
	"cmp"
	"context"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// The mons commit concurrent commands together, so kinds with many resources get many workers.
// Each worker uses memory, even while idle.
const manyWorkers, fewWorkers, fewestWorkers = 80, 20, 4

// Watcher builds the controller of one kind.
type Watcher struct {
	*builder.Builder
	// Every returns a request for each resource of the kind in a namespace, or in all namespaces for "".
	Every func(ctx context.Context, namespace string) []ctrl.Request

	env  *Env
	kind common.KindInfo
	log  logr.Logger
}

func newWatcher(mgr ctrl.Manager, env *Env, kind common.KindInfo) Watcher {
	w := Watcher{
		Builder: ctrl.NewControllerManagedBy(mgr).For(kind.Object, builder.WithPredicates(watch.Edited())),
		Every:   watch.EveryIn(env.Kube, env.Watches, kind.List), env: env, kind: kind, log: mgr.GetLogger(),
	}
	w.WithOptions(watch.Options(1)).WatchesRawSource(env.Kube.Named.Source(kind.Object))
	if needsCluster(kind) {
		w.inNamespace(&cephv1.CephCluster{}, watch.Changed(seenByChildren))
		w.inNamespace(&corev1.Secret{}, named(identity.SecretName))
		w.inNamespace(&corev1.ConfigMap{}, named(identity.EndpointsConfigMap))
		w.WatchesRawSource(env.Reachability.Source(w.Every))
		w.Workers(manyWorkers)
	}
	return w
}

// Workers sets the number of concurrent reconciles, and keeps one namespace from using all of them.
func (w Watcher) Workers(count int) {
	w.env.shares.Divide(w.kind.Name(), count)
	w.WithOptions(watch.Options(count))
}

// Anywhere reconciles the resources of all namespaces when an object of another kind changes.
func (w Watcher) Anywhere(other client.Object, when ...predicate.Predicate) {
	Concerns(w, other, func(context.Context, client.Object, client.Object) bool { return true }, when...)
}

// Concerns reconciles the resources of all namespaces that a change to an object of another kind concerns.
func Concerns[T, O client.Object](
	w Watcher, other O, concerns func(ctx context.Context, obj T, changed O) bool, when ...predicate.Predicate,
) {
	requests := func(ctx context.Context, changed client.Object) []ctrl.Request {
		return watch.Requests(ctx, w.env.Kube, w.kind.List, "", func(obj client.Object) bool {
			return concerns(ctx, obj.(T), changed.(O)) //nolint:forcetypeassert // the kinds of the list and of the watch
		})
	}
	w.Watches(other, handler.EnqueueRequestsFromMapFunc(requests), builder.WithPredicates(when...))
}

// WatchStores reconciles the users, accounts, topics or OBCs of a CephObjectStore when a change affects them.
func WatchStores[T client.Object](w Watcher, storeOf func(context.Context, T) client.ObjectKey) {
	state := func(s *cephv1.CephObjectStore) string { return string(s.Status.Phase) + s.Status.Realm }
	Concerns(w, &cephv1.CephObjectStore{}, func(ctx context.Context, obj T, store *cephv1.CephObjectStore) bool {
		return storeOf(ctx, obj) == client.ObjectKeyFromObject(store)
	}, predicate.Or(watch.Edited(), watch.Changed(state)))
}

// inNamespace reconciles the resources in an object's namespace when that object changes.
func (w Watcher) inNamespace(other client.Object, when ...predicate.Predicate) {
	w.Watches(other, watch.Neighbours(w.Every), builder.WithPredicates(when...))
}

// phaseOf watches the spec and the phase of another kind.
func (w Watcher) phaseOf(other cephv1.Resource) {
	w.inNamespace(other, specOrPhase())
}

func specOrPhase() predicate.Predicate {
	phase := func(obj cephv1.Resource) cephv1.Phase { return obj.Common().Phase }
	return predicate.Or(watch.Edited(), watch.Changed(phase))
}

// workloads watches the objects that run daemons.
func (w Watcher) workloads(ours predicate.Predicate) {
	for _, other := range []client.Object{
		&appsv1.Deployment{}, &batchv1.Job{}, &corev1.Pod{}, &corev1.Service{}, &corev1.Secret{},
	} {
		w.inNamespace(other, ours)
	}
	w.inNamespace(&policyv1.PodDisruptionBudget{}, ours, predicate.GenerationChangedPredicate{})
}

// daemons adds the watches of a child resource that runs daemons.
func (w Watcher) daemons(daemonType cephv1.Component) {
	w.workloads(predicate.NewPredicateFuncs(func(obj client.Object) bool {
		return obj.GetLabels()[scope.LabelChild] == string(daemonType)
	}))
	w.inNamespace(w.kind.Object, watch.OnlyDeletes())
	w.Workers(fewWorkers)
}

// csi watches objects of ceph-csi-operator, which can be in another namespace than their cluster.
func (w Watcher) csi(kinds ...client.Object) {
	if !w.env.CSI.Installed {
		return
	}
	ofCluster := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []ctrl.Request {
		return w.Every(ctx, obj.GetLabels()[scope.LabelCluster])
	})
	for _, other := range kinds {
		w.Watches(other, ofCluster, builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	}
}

func named(name string) predicate.Predicate {
	return predicate.NewPredicateFuncs(func(obj client.Object) bool { return obj.GetName() == name })
}

// clusterView has the fields of a CephCluster that affect its child resources.
type clusterView struct {
	Generation                 int64
	Phase                      cephv1.Phase
	FSID, Health               string
	Image                      cephv1.ImageVersion
	Keys                       *cephv1.ClusterCephxStatus
	RollingOut, Paused, Formed bool
	Network                    *cephv1.NetworkStatus
	Stretch                    *cephv1.StretchStatus
}

func seenByChildren(c *cephv1.CephCluster) clusterView {
	st, seen := &c.Status, cmp.Or(c.Status.Ceph, &cephv1.CephStatus{})
	return clusterView{
		Generation: st.ObservedGeneration, Phase: st.Phase, FSID: seen.FSID, Health: seen.Health,
		Image: st.Images[cephv1.ComponentChildren], Formed: st.FirstQuorum != nil, Keys: st.Cephx,
		Network: st.Network, Stretch: st.Stretch,
		RollingOut: st.Rollout != nil, Paused: cephv1.IsSet(c, cephv1.AnnotationPauseRollout),
	}
}
