package ceph

import (
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube"
)

// removeFromCeph is Deletion.Remove for a child resource without daemons. The objects in Ceph are those that obj names.
func (e *Env) removeFromCeph(
	ctx context.Context, obj cephv1.Resource, d *Deletion, usage Usage, inspect func(session) Removal,
) bool {
	return e.finalizeChild(ctx, obj, d, usage, func(s session) bool {
		return d.Remove(ctx, usage, func() Removal { return inspect(s) })
	})
}

// removeDaemons is Deletion.Remove for a child resource with daemons.
func (e *Env) removeDaemons(
	ctx context.Context, spec child.Spec, d *Deletion, usage Usage, inspect func(child.Set) Removal,
) bool {
	return e.finalizeChild(ctx, d.obj, d, usage, func(s session) bool {
		set, ok := e.observeDaemons(ctx, s, spec, &d.Report)
		if !ok {
			return e.unreachable(ctx, d, usage)
		}
		return d.Remove(ctx, usage, func() Removal { return inspect(set) })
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

// finalizeChild connects to Ceph and calls remove. Once that reports success, it removes the ownership record.
func (e *Env) finalizeChild(
	ctx context.Context, obj cephv1.Resource, d *Deletion, usage Usage, remove func(session) bool,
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
		done = s.owners.Taken(main) || (remove(s) && !d.Failed(s.owners.Remove(ctx, main)))
	})
	return done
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

// storesUsing lists the stores, other than the deleted resource, whose spec or zone names one of the pools.
func storesUsing(owners *owner.Records, deleted cephv1.Resource, pools ...string) Dependents {
	return func(ctx context.Context, reader client.Reader) (found []cephv1.Resource, err error) {
		var stores cephv1.CephObjectStoreList
		if err := reader.List(ctx, &stores, client.InNamespace(deleted.GetNamespace())); err != nil {
			return nil, err
		}
		for _, store := range kube.Items[*cephv1.CephObjectStore](&stores) {
			record, err := owners.Read(ctx, owner.Main(store))
			if err != nil {
				return nil, err
			}
			used := append(rgw.BorrowedPools(store), record.Pools...)
			borrows := slices.ContainsFunc(pools, func(pool string) bool { return slices.Contains(used, pool) })
			if borrows && store.UID != deleted.GetUID() {
				found = append(found, store)
			}
		}
		return found, nil
	}
}
