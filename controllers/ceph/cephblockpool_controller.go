package ceph

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpools,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpools/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpools/finalizers,verbs=update

// BlockPoolReconciler reconciles CephBlockPools.
type BlockPoolReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (b *BlockPoolReconciler) Watch(w Watcher) {
	w.Owns(&corev1.Secret{}).WatchesRawSource(b.Kube.Named.Changes.Source(w.Every))
	w.phaseOf(&cephv1.CephRBDMirror{})
}

// Converge takes the next steps.
func (b *BlockPoolReconciler) Converge(ctx context.Context, obj *cephv1.CephBlockPool, r *status.Report) {
	if obj.DeletionTimestamp != nil {
		// Converging could make the pool again just after it was deleted.
		return
	}
	b.withCeph(ctx, obj, r, func(s session) {
		p := b.pool(obj, s)
		if p.Ensure(ctx, r); !r.Blocked() {
			(&mirror.Site{Kube: b.Kube, Client: s.client, Cluster: s.cluster, Owner: obj}).EnsurePool(ctx, obj, r)
		}
	})
}

// Finalize reports whether a deleted resource may go.
func (b *BlockPoolReconciler) Finalize(ctx context.Context, obj *cephv1.CephBlockPool, d *Deletion) bool {
	// Ceph's built-in pools were only configured by this resource, and Ceph goes on needing them.
	if obj.Spec.Name != "" {
		return b.removeFromCeph(ctx, d, removal{nothingDepends, func(session) bool { return true }})
	}
	namespaces := ListOf(&cephv1.CephBlockPoolRadosNamespaceList{}, obj.Namespace,
		func(n *cephv1.CephBlockPoolRadosNamespace) bool { return n.Spec.BlockPoolName == obj.Name })
	uses := func(volume *corev1.CSIPersistentVolumeSource) bool {
		at := volume.VolumeAttributes
		return csi.InCluster(volume, obj.Namespace) && slices.Contains([]string{at["pool"], at["dataPool"], at["journalPool"]}, obj.Name)
	}
	unused := func() bool {
		return d.Unneeded(ctx, b.Kube, namespaces) && d.unusedByVolumes(ctx, b.Kube.Live, uses, "delete them")
	}
	return b.removeFromCeph(ctx, d, removal{unused, func(s session) bool {
		p := b.pool(obj, s)
		live, err := p.Own(ctx)
		if live == nil {
			return !d.Failed(err)
		}
		if !d.Unneeded(ctx, b.Kube, storesUsing(s.owners, obj, p.Name)) {
			return false
		}
		holds, err := p.Holds(ctx, live, pool.IsData)
		if holds != "" {
			d.HoldsData("PoolNotEmpty", "the pool %s is not deleted while it holds %s", p.Name, holds)
		}
		return !d.Failed(err) && holds == "" && d.Confirmed(true, "destroy the empty pool") && !d.Failed(p.Destroy(ctx))
	}})
}

func (b *BlockPoolReconciler) pool(obj *cephv1.CephBlockPool, s session) *pool.Pool {
	builtin := map[string]string{".mgr": "mgr", ".nfs": "nfs", ".rgw.root": "rgw"}
	return &pool.Pool{
		Client: s.client, Owners: s.owners, Name: obj.PoolName(), Spec: &obj.Spec.PoolSpec, Status: &obj.Status.PoolStatus,
		DefaultRoot: s.cluster.Spec.Storage.CrushRoot(), DefaultApplication: cmp.Or(builtin[obj.Spec.Name], pool.ApplicationRBD),
	}
}
