package ceph

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Resync is the default of Env.Resync.
const Resync = time.Minute

// clusterOf returns the active CephCluster of a namespace: the cluster that has started, or else the oldest.
// It returns nil if there is none.
func (e *Env) clusterOf(ctx context.Context, namespace string) (*cephv1.CephCluster, error) {
	var clusters cephv1.CephClusterList
	err := e.Kube.List(ctx, &clusters, client.InNamespace(namespace), client.UnsafeDisableDeepCopy)
	started := func(c *cephv1.CephCluster) bool { return c.Status.Ceph != nil }
	return kube.First(kube.Items[*cephv1.CephCluster](&clusters), started), err
}

// connect returns a client for a cluster, or nil with the reason in the report. A child resource needs only a quorum,
// and does not wait for its cluster to be Ready.
func (e *Env) connect(ctx context.Context, cluster *cephv1.CephCluster, r *status.Report) *ceph.Client {
	r.After(e.Resync)
	target, formed, err := e.locate(ctx, cluster)
	if r.Failed(err) {
		return nil
	}
	// Without a recorded first quorum, Rook may still manage the cluster.
	if st := cluster.Status.Ceph; cluster.Status.FirstQuorum == nil || !formed || st == nil || st.FSID != target.FSID {
		r.Wait("WaitingForCluster", "waiting for the mons of the CephCluster %s to form a quorum", cluster.Name)
		return nil
	}
	conn, err := e.Ceph.Get(ctx, cluster.Namespace, target)
	if notConnected := (*ceph.NotConnectedError)(nil); errors.As(err, &notConnected) {
		r.Wait("WaitingForCluster", "waiting for the CephCluster %s: %v", cluster.Name, err)
	} else {
		r.Failed(err)
	}
	return conn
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

// session is a child resource's access to Ceph during one reconcile.
type session struct {
	cluster *cephv1.CephCluster
	client  *ceph.Client
	owners  *owner.Records
}

// open reads the owners of the objects that a resource wants, and calls use.
func (e *Env) open(
	ctx context.Context, cluster *cephv1.CephCluster, conn *ceph.Client, obj cephv1.Resource, r *status.Report,
	use func(session),
) {
	consumer, err := owner.Consumer(ctx, e.Kube, cluster)
	if r.Failed(err) {
		return
	}
	s := session{cluster, conn, owner.For(conn, obj, consumer)}
	cmp.Or(e.owners, &owner.Registry{}).Open(ctx, e.Kube, cluster.Status.Ceph.FSID, s.owners, r, func() { use(s) })
}

// withCeph runs steps if the cluster can be reached, and no object that the child resource wants has another owner.
func (e *Env) withCeph(ctx context.Context, obj cephv1.Resource, r *status.Report, steps func(session)) {
	r.After(e.Resync)
	cluster, err := e.clusterOf(ctx, obj.GetNamespace())
	if r.Failed(err) {
		return
	}
	if cluster == nil {
		r.Wait("NoCluster", "waiting for a CephCluster in the namespace %s", obj.GetNamespace())
	} else if conn := e.connect(ctx, cluster, r); conn != nil {
		e.open(ctx, cluster, conn, obj, r, func(s session) {
			if s.owners.Free(r) {
				steps(s)
			}
		})
	}
}

// observeDaemons reads a child resource's daemons. If that is not possible yet, the report says why.
func (e *Env) observeDaemons(ctx context.Context, s session, spec child.Spec, r *status.Report) (child.Set, bool) {
	if s.cluster.Status.Images[cephv1.ComponentChildren].Image == "" {
		r.Wait("WaitingForCluster", "waiting for the CephCluster %s to accept an image; an external cluster needs "+
			"spec.cephVersion.image and the admin key", s.cluster.Name)
		return child.Set{}, false
	}
	set, err := child.Observe(ctx, e.Kube, s.client, e.scope(ctx, s.cluster), spec)
	set.Owners = s.owners
	return set, !r.Failed(err)
}

// withDaemons is withCeph for a child resource with daemons.
func (e *Env) withDaemons(ctx context.Context, spec child.Spec, r *status.Report, steps func(child.Set)) {
	e.withCeph(ctx, spec.Owner.Object, r, func(s session) {
		if set, ok := e.observeDaemons(ctx, s, spec, r); ok {
			steps(set)
		}
	})
}

// removeFromCeph is Deletion.Remove for a child resource, and then removes the ownership record. The objects in Ceph
// are those that obj names.
func (e *Env) removeFromCeph(
	ctx context.Context, obj cephv1.Resource, d *Deletion, usage Usage, inspect func(session) Removal,
) (done bool) {
	if d.keepData || d.awaitsGarbageCollector() {
		return d.keepData
	}
	d.underWay = true
	cluster, err := e.clusterOf(ctx, obj.GetNamespace())
	if d.Failed(err) || cluster == nil {
		return err == nil
	}
	conn := e.connect(ctx, cluster, &d.Report)
	if conn == nil {
		return e.unreachable(ctx, d, usage)
	}
	e.open(ctx, cluster, conn, obj, &d.Report, func(s session) {
		// If the object belongs to another resource, there is nothing to check and nothing to remove.
		main := owner.Main(obj)
		done = s.owners.Taken(main) ||
			(d.Remove(ctx, usage, func() Removal { return inspect(s) }) && !d.Failed(s.owners.Remove(ctx, main)))
	})
	return done
}

// removeDaemons is removeFromCeph for a child resource with daemons.
func (e *Env) removeDaemons(
	ctx context.Context, spec child.Spec, d *Deletion, usage Usage, inspect func(child.Set) Removal,
) bool {
	return e.removeFromCeph(ctx, d.obj, d, usage, func(s session) Removal {
		if set, ok := e.observeDaemons(ctx, s, spec, &d.Report); ok {
			return inspect(set)
		}
		if e.unreachable(ctx, d, Usage{}) {
			return Removal{Ownership: OwnsNothing}
		}
		return Removal{Ownership: OwnershipUnknown}
	})
}

// removeProfile is removeFromCeph for a child resource with a CSI profile. If the data is kept, so is the profile,
// because volumes need it.
func (e *Env) removeProfile(ctx context.Context, clusterID string, d *Deletion, inspect func(session) Removal) bool {
	if d.keepData {
		return true
	}
	usage := Usage{Volumes: func(volume *corev1.CSIPersistentVolumeSource) bool {
		return strings.HasSuffix(volume.Driver, ".csi.ceph.com") && volume.VolumeAttributes["clusterID"] == clusterID
	}}
	removed := e.removeFromCeph(ctx, d.obj, d, usage, func(s session) Removal {
		if record, err := s.owners.Owned(ctx, owner.Main(d.obj)); record == nil {
			return Removal{Ownership: d.Owns(false, err)}
		}
		return inspect(s)
	})
	return removed && !d.Failed(e.CSI.Remove(ctx, d.obj))
}

// unreachable is Deletion.Unreachable for a child resource.
func (e *Env) unreachable(ctx context.Context, d *Deletion, usage Usage) bool {
	var all appsv1.DeploymentList
	err := e.Kube.List(ctx, &all, client.InNamespace(d.obj.GetNamespace()), client.UnsafeDisableDeepCopy)
	own := func(deployment appsv1.Deployment) bool { return metav1.IsControlledBy(&deployment, d.obj) }
	return !d.Failed(err) && d.Unreachable(ctx, usage, slices.ContainsFunc(all.Items, own))
}

// usesAny matches the volumes of a resource's cluster that have the resource's name in one of some attributes.
func usesAny(obj cephv1.Resource, attributes ...string) func(*corev1.CSIPersistentVolumeSource) bool {
	return func(volume *corev1.CSIPersistentVolumeSource) bool {
		names := func(attribute string) bool { return volume.VolumeAttributes[attribute] == obj.GetName() }
		return csi.InCluster(volume, obj.GetNamespace()) && slices.ContainsFunc(attributes, names)
	}
}

// storesUsing lists the stores and zones, other than the deleted resource, whose spec or zone names one of the pools.
func storesUsing(owners *owner.Records, deleted cephv1.Resource, pools ...string) Dependents {
	return func(ctx context.Context, reader client.Reader) (found []cephv1.Resource, err error) {
		stores, zones := &cephv1.CephObjectStoreList{}, &cephv1.CephObjectZoneList{}
		namespace := client.InNamespace(deleted.GetNamespace())
		if err := errors.Join(reader.List(ctx, stores, namespace), reader.List(ctx, zones, namespace)); err != nil {
			return nil, err
		}
		for _, store := range append(kube.Items[cephv1.Resource](stores), kube.Items[cephv1.Resource](zones)...) {
			record, err := owners.Read(ctx, owner.Main(store))
			if err != nil {
				return nil, err
			}
			used := append(rgw.BorrowedPools(store), record.Pools...)
			borrows := slices.ContainsFunc(pools, func(pool string) bool { return slices.Contains(used, pool) })
			if borrows && store.GetUID() != deleted.GetUID() {
				found = append(found, store)
			}
		}
		return found, nil
	}
}
