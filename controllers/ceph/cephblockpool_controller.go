package ceph

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpools,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpools/status,verbs=patch

// BlockPoolReconciler reconciles CephBlockPools.
type BlockPoolReconciler struct{ *Env }

// SetupWithManager registers the reconciler and its watches.
func (b *BlockPoolReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return b.childController(mgr, &cephv1.CephBlockPool{}, &cephv1.CephBlockPoolList{}).Complete(b)
}

// Reconcile runs one pass.
func (b *BlockPoolReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return runPass(ctx, b.Env, b, req, &cephv1.CephBlockPool{})
}

func (*BlockPoolReconciler) finalizer() string { return "cephblockpool.ceph.rook.io" }

func (*BlockPoolReconciler) conclude(*cephv1.CephBlockPool) {}

func (b *BlockPoolReconciler) converge(ctx context.Context, obj *cephv1.CephBlockPool, r *status.Report) {
	if obj.DeletionTimestamp != nil {
		// Converging could make the pool again just after it was deleted.
		return
	}
	cluster, client := b.connect(ctx, obj.Namespace, r)
	if client == nil || !b.claims(ctx, obj, r) {
		return
	}
	p := b.pool(obj, client)
	p.DefaultRoot = cluster.Spec.Storage.CrushRoot()
	p.Ensure(ctx, r)
}

func (b *BlockPoolReconciler) finalize(ctx context.Context, obj *cephv1.CephBlockPool, d *deletion) bool {
	// Ceph's built-in pools were only configured by this resource, and Ceph goes on needing them.
	if obj.Status.PoolID == 0 || obj.Spec.Name != "" {
		return true
	}
	return b.removeFromCeph(ctx, d, func(client *ceph.Client) bool {
		p := b.pool(obj, client)
		live, err := p.Own(ctx)
		if live == nil {
			return !d.Failed(err)
		}
		holds, err := p.Holds(ctx, live)
		if holds != "" {
			d.holdsData("PoolNotEmpty", "the pool %s is not deleted while it holds %s", p.Name, holds)
		}
		uses := func(csi *corev1.CSIPersistentVolumeSource) bool {
			at := csi.VolumeAttributes
			return inCluster(csi, obj.Namespace) && slices.Contains([]string{at["pool"], at["dataPool"], at["journalPool"]}, p.Name)
		}
		return !d.Failed(err) && holds == "" && d.unusedByVolumes(ctx, b.Kube.Live, uses, "delete them") &&
			d.confirmed(true, "destroy the empty pool") && !d.Failed(p.Destroy(ctx, live))
	})
}

func (b *BlockPoolReconciler) pool(obj *cephv1.CephBlockPool, client *ceph.Client) *pool.Pool {
	builtin := map[string]string{".mgr": "mgr", ".nfs": "nfs", ".rgw.root": "rgw"}
	return &pool.Pool{
		Client: client, Name: obj.PoolName(), Spec: &obj.Spec.PoolSpec, Status: &obj.Status.PoolStatus,
		DefaultApplication: cmp.Or(builtin[obj.Spec.Name], pool.ApplicationRBD),
		Event:              func(reason, message string) { b.Kube.Event(obj, corev1.EventTypeNormal, reason, message) },
	}
}

// claims reports whether obj is the first to ask for its pool. Only built-in pools can be asked for twice.
func (b *BlockPoolReconciler) claims(ctx context.Context, obj *cephv1.CephBlockPool, r *status.Report) bool {
	if obj.Spec.Name == "" {
		return true
	}
	var pools cephv1.CephBlockPoolList
	if r.Failed(b.Kube.List(ctx, &pools, client.InNamespace(obj.Namespace), client.UnsafeDisableDeepCopy)) {
		return false
	}
	for i := range pools.Items {
		if other := &pools.Items[i]; other.PoolName() == obj.PoolName() && kube.Older(other, obj) {
			r.Stall("NameTaken", "another CephBlockPool, older than this one, manages the pool %s; delete one of the two", obj.PoolName())
			return false
		}
	}
	return true
}
