package ceph

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpools,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpools/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpools/finalizers,verbs=update

type blockPoolReconciler struct{ *Env }

func (*blockPoolReconciler) Watch(w Watcher) {
	w.Owns(&corev1.Secret{})
	w.phaseOf(&cephv1.CephRBDMirror{})
}

func (b *blockPoolReconciler) Converge(ctx context.Context, obj *cephv1.CephBlockPool, r *status.Report) {
	if obj.DeletionTimestamp != nil {
		// Converging could create the pool again just after it was deleted.
		return
	}
	b.withCeph(ctx, obj, r, func(s session) {
		// A dry run does not wait for a new pool to become active.
		if s.blockPool(obj).Ensure(ctx, r) || (audit.DryRun(ctx) && obj.Status.PoolID == 0) {
			(&mirror.Site{Kube: b.Kube, Client: s.client, Cluster: s.cluster, Owner: obj}).EnsurePool(ctx, obj, r)
			pool.EnsureRBDStats(ctx, s.client, s.cluster, obj, r)
		}
	})
}

// Finalize destroys the pool once it is empty.
func (b *blockPoolReconciler) Finalize(ctx context.Context, obj *cephv1.CephBlockPool, d *Deletion) bool {
	// The resource only configures a built-in pool, which Ceph still needs.
	if obj.Spec.Name != "" {
		return b.removeFromCeph(ctx, obj, d, Usage{}, func(session) Removal { return Removal{Ownership: OwnsNothing} })
	}
	namespaces := ListOf(&cephv1.CephBlockPoolRadosNamespaceList{}, obj.Namespace,
		func(n *cephv1.CephBlockPoolRadosNamespace) bool { return n.Spec.BlockPoolName == obj.Name })
	gateways := ListOf(&cephv1.CephNVMeOFGatewayList{}, obj.Namespace,
		func(g *cephv1.CephNVMeOFGateway) bool { return g.Spec.Pool == obj.Name })
	usage := Usage{
		Dependents: []Dependents{namespaces, gateways}, Volumes: usesAny(obj, "pool", "dataPool", "journalPool"),
	}
	return b.removeFromCeph(ctx, obj, d, usage, func(s session) Removal {
		p := s.blockPool(obj)
		live, err := p.Own(ctx)
		destroy := func(ctx context.Context) error {
			return errors.Join(pool.StopRBDStats(ctx, s.client, obj), p.Destroy(ctx))
		}
		return Removal{
			Ownership: d.Owns(live != nil, err), Destroys: true, Destroy: destroy, Consequence: "destroy the empty pool",
			Borrowers: storesUsing(s.owners, obj, p.Name), NotEmpty: "PoolNotEmpty",
			Contents: func(ctx context.Context) (string, error) { return p.Contents(ctx, live, pool.IsData) },
		}
	})
}

func (s session) blockPool(obj *cephv1.CephBlockPool) *pool.Pool {
	builtin := map[string]string{".mgr": "mgr", ".nfs": "nfs", ".rgw.root": "rgw"}
	return &pool.Pool{
		Client: s.client, Owners: s.owners, Name: obj.PoolName(), Spec: &obj.Spec.PoolSpec, Status: &obj.Status.PoolStatus,
		DefaultRoot: s.cluster.Spec.Storage.CrushRoot(), Stretch: pool.StretchOf(s.cluster),
		DefaultApplication: cmp.Or(builtin[obj.Spec.Name], pool.ApplicationRBD),
	}
}
