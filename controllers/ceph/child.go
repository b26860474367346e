package ceph

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Drift in Ceph is looked for this often.
const childResync = time.Minute

// clusterOf returns the CephCluster that counts in a namespace: the one that has started, or else the oldest.
// It is nil if there is none.
func (e *Env) clusterOf(ctx context.Context, namespace string) (*cephv1.CephCluster, error) {
	var clusters cephv1.CephClusterList
	if err := e.Kube.List(ctx, &clusters, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	var first *cephv1.CephCluster
	for i := range clusters.Items {
		c := &clusters.Items[i]
		if started := c.Status.Ceph != nil; first == nil || (started && first.Status.Ceph == nil) || (started == (first.Status.Ceph != nil) && kube.Older(c, first)) {
			first = c
		}
	}
	return first, nil
}

// connect returns a child's cluster and a client for it. Without a client, the report says what is awaited.
// A child needs only a quorum: it does not wait for its cluster to be Ready.
func (e *Env) connect(ctx context.Context, namespace string, r *status.Report) (*cephv1.CephCluster, *ceph.Client) {
	r.After(childResync)
	cluster, err := e.clusterOf(ctx, namespace)
	if r.Failed(err) {
		return nil, nil
	}
	if cluster == nil {
		r.Wait("NoCluster", "waiting for a CephCluster in the namespace %s", namespace)
		return nil, nil
	}
	target, formed, err := identity.Locate(ctx, e.Kube, namespace)
	if r.Failed(err) {
		return cluster, nil
	}
	if st := cluster.Status.Ceph; !formed || st == nil || st.FSID != target.FSID {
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

// removeFromCeph runs the part of a child's deletion that needs its cluster, and reports whether the child may go.
func (e *Env) removeFromCeph(ctx context.Context, d *deletion, remove func(*ceph.Client) bool) bool {
	if d.keepData {
		return true
	}
	var waiting status.Report
	cluster, client := e.connect(ctx, d.obj.GetNamespace(), &waiting)
	if cluster == nil && waiting.Err() == nil {
		return true
	}
	d.Merge(&waiting)
	if client != nil && remove(client) {
		return true
	}
	if d.obj.Common().FirstReady == nil {
		e.Kube.Event(d.obj, corev1.EventTypeWarning, "LeftInCeph", "it never worked, so it goes, and what it has in Ceph stays: "+d.Findings[0].Message)
		return true
	}
	return false
}

// childController starts a controller that follows its resources' cluster.
func (e *Env) childController(mgr ctrl.Manager, obj client.Object, list client.ObjectList) *builder.Builder {
	every := everyIn(e.Kube, list)
	return ctrl.NewControllerManagedBy(mgr).
		For(obj, builder.WithPredicates(edited())).
		Watches(&corev1.Secret{}, neighbours(every), builder.WithPredicates(
			predicate.NewPredicateFuncs(func(obj client.Object) bool { return obj.GetName() == identity.SecretName }))).
		Watches(&cephv1.CephCluster{}, neighbours(every), builder.WithPredicates(clusterChanged())).
		WatchesRawSource(e.Reachability.Source(every)).
		WithOptions(options(64))
}

// clusterChanged lets through the changes to a cluster that can matter to its children.
func clusterChanged() predicate.Predicate {
	type view struct {
		Root    string
		Phase   cephv1.Phase
		FSID    string
		Health  string
		Version *cephv1.ImageVersion
	}
	of := func(obj client.Object) (v view) {
		if c, ok := obj.(*cephv1.CephCluster); ok {
			v = view{Root: c.Spec.Storage.CrushRoot(), Phase: c.Status.Phase, Version: c.Status.Version}
			if st := c.Status.Ceph; st != nil {
				v.FSID, v.Health = st.FSID, st.Health
			}
		}
		return v
	}
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return !equality.Semantic.DeepEqual(of(e.ObjectOld), of(e.ObjectNew)) }}
}
