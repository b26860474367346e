package ceph

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// removal is the part of a child's deletion that differs between the kinds.
type removal struct {
	// unused reports whether nothing in Kubernetes depends on the resource.
	unused func() bool
	// remove takes the next step in Ceph, and reports whether all is done.
	remove func(session) bool
}

func nothingDepends() bool { return true }

// removeFromCeph reports whether a deleted child may go.
func (e *Env) removeFromCeph(ctx context.Context, d *Deletion, steps removal) bool {
	return e.removeNamed(ctx, d, d.obj, steps)
}

// removeNamed is removeFromCeph with the objects that another version of the resource names.
func (e *Env) removeNamed(ctx context.Context, d *Deletion, naming cephv1.Resource, steps removal) (done bool) {
	if d.keepData {
		return true
	}
	if d.awaitsGarbageCollector() {
		return false
	}
	d.underWay = true
	var waiting status.Report
	cluster, conn := e.connect(ctx, d.obj.GetNamespace(), &waiting)
	if cluster == nil && waiting.Err() == nil {
		return true
	}
	d.Merge(&waiting)
	if conn == nil {
		return e.leavesUnchecked(ctx, d, steps)
	}
	e.open(ctx, cluster, conn, naming, &d.Report, func(s session) {
		// A resource that has never had its object has nothing to check and nothing to remove.
		main := owner.Main(naming)
		done = s.owners.Taken(main) || (steps.unused() && steps.remove(s) && !d.Failed(s.owners.Remove(ctx, main)))
	})
	return done
}

// leavesUnchecked reports whether a child may go although Ceph cannot be asked. Its going must stop no daemon.
func (e *Env) leavesUnchecked(ctx context.Context, d *Deletion, steps removal) bool {
	var deployments appsv1.DeploymentList
	if d.Failed(e.Kube.List(ctx, &deployments, client.InNamespace(d.obj.GetNamespace()), client.UnsafeDisableDeepCopy)) {
		return false
	}
	running := slices.ContainsFunc(deployments.Items, func(own appsv1.Deployment) bool { return metav1.IsControlledBy(&own, d.obj) })
	return !running && d.obj.Common().FirstReady == nil && steps.unused() && d.NeverWorked(e.Kube)
}

// removeDaemons is removeFromCeph for a child with daemons.
func (e *Env) removeDaemons(ctx context.Context, spec child.Spec, d *Deletion, unused func() bool, remove func(child.Set) bool) bool {
	return e.removeFromCeph(ctx, d, removal{unused, func(s session) bool {
		set, ok := e.observeDaemons(ctx, s, spec, &d.Report)
		if !ok {
			return e.leavesUnchecked(ctx, d, removal{unused: unused})
		}
		return remove(set)
	}})
}

// removeProfile is removeFromCeph for a child with a CSI profile. Volumes need that profile, so it stays if the data is to be kept.
func (e *Env) removeProfile(ctx context.Context, id string, d *Deletion, remove func(session) bool) bool {
	unused := func() bool { return d.unusedByVolumes(ctx, e.Kube.Live, withClusterID(id), "delete them") }
	return d.keepData || (e.removeFromCeph(ctx, d, removal{unused, func(s session) bool {
		record, err := s.owners.Owned(ctx, owner.Main(d.obj))
		return !d.Failed(err) && (record == nil || remove(s))
	}}) && !d.Failed(e.CSI.Remove(ctx, d.obj)))
}

// storesUsing lists the stores, other than the deleted resource, whose spec or zone names one of the pools.
func storesUsing(owners *owner.Records, deleted cephv1.Resource, pools ...string) Dependants {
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
			if store.UID != deleted.GetUID() && slices.ContainsFunc(pools, func(pool string) bool { return slices.Contains(used, pool) }) {
				found = append(found, store)
			}
		}
		return found, nil
	}
}
