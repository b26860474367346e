package ceph

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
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
	set, err := child.Observe(ctx, e.Kube, s.client, e.scope(ctx, s.cluster), spec)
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
