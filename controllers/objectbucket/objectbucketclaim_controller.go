package objectbucket

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/keymutex"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	controllers "github.com/rookery-io/rookery/controllers/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=objectbucket.io,resources=objectbucketclaims,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=objectbucket.io,resources=objectbucketclaims/status,verbs=patch
// +kubebuilder:rbac:groups=objectbucket.io,resources=objectbucketclaims/finalizers,verbs=update

// ClaimReconciler reconciles ObjectBucketClaims.
type ClaimReconciler struct {
	*Env
	buckets keymutex.KeyMutex
}

// SetupWithManager registers the reconciler and its watches.
func (c *ClaimReconciler) SetupWithManager(mgr ctrl.Manager) error {
	c.buckets = keymutex.NewHashed(256)
	every := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []reconcile.Request {
		return c.EveryIn(&bucketv1.ObjectBucketClaimList{})(ctx, "")
	})
	return ctrl.NewControllerManagedBy(mgr).
		For(&bucketv1.ObjectBucketClaim{}, builder.WithPredicates(controllers.Edited())).
		Owns(&corev1.Secret{}).Owns(&corev1.ConfigMap{}).
		Watches(&storagev1.StorageClass{}, every).
		Watches(&cephv1.CephObjectStore{}, every, builder.WithPredicates(controllers.StoreChanged())).
		WithOptions(c.Shared(&bucketv1.ObjectBucketClaim{}, 16)).
		Complete(c)
}

// Reconcile runs one pass, if the claim is ours.
func (c *ClaimReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	claim := &bucketv1.ObjectBucketClaim{}
	if found, err := c.Kube.Find(ctx, req.Namespace, req.Name, claim); !found {
		return ctrl.Result{}, err
	}
	if ours, err := c.ours(ctx, c.Kube, claim); !ours {
		return ctrl.Result{}, err
	}
	return controllers.RunPass(ctx, c.Env.Env, c, req, claim)
}

// Finalizer names the finalizer that the resources get.
func (*ClaimReconciler) Finalizer() string { return bucket.ClaimFinalizer }

// Converge takes the next steps.
func (c *ClaimReconciler) Converge(ctx context.Context, claim *bucketv1.ObjectBucketClaim, r *status.Report) {
	if claim.DeletionTimestamp != nil {
		// Converging could make the bucket again just after it was deleted.
		return
	}
	r.After(controllers.Resync)
	record, free, err := bucket.Find(ctx, c.Kube, claim)
	if r.Failed(err) {
		return
	}
	if record == nil {
		class, err := classOf(ctx, c.Kube, claim)
		if r.Failed(err) {
			return
		}
		if class == nil {
			r.Wait("NoStorageClass", "waiting for the StorageClass %s", claim.Spec.StorageClassName)
			return
		}
		store, _ := c.Provisioner.StoreOf(class)
		if record = bucket.Plan(free, claim, class, store, r); record == nil {
			return
		}
	}
	if record.UID == "" {
		// This may change the bucket's name, which the lock of the second call is for.
		found := false
		c.bind(ctx, claim, record, r, func(b *bucket.Binding) { found = !r.Failed(b.FindEarlier(ctx)) })
		if !found {
			return
		}
	}
	c.bind(ctx, claim, record, r, func(b *bucket.Binding) { b.Ensure(ctx, r) })
}

// bind runs steps if the record's store can be reached, and reports whether there is such a store.
func (c *ClaimReconciler) bind(ctx context.Context, claim *bucketv1.ObjectBucketClaim, record *bucketv1.ObjectBucket, r *status.Report, steps func(*bucket.Binding)) bool {
	store, admin := rgw.Reach(ctx, c.Kube, bucket.Store(record), r)
	if admin != nil {
		key := bucket.Key(record)
		c.buckets.LockKey(key)
		defer func() { _ = c.buckets.UnlockKey(key) }()
		steps(&bucket.Binding{Kube: c.Kube, Admin: admin, Store: store, Claim: claim, Record: record})
	}
	return store != nil || r.Err() != nil
}

// Finalize follows the reclaim policy even when the namespace is deleted, as Kubernetes does for a volume.
// Where it leaves the bucket as it is, the record stays too, and a claim of the same name gets the bucket back.
func (c *ClaimReconciler) Finalize(ctx context.Context, claim *bucketv1.ObjectBucketClaim, d *controllers.Deletion) (done bool) {
	if uninstalling, err := c.Uninstalling(ctx); d.Failed(err) || uninstalling || d.AskedToKeep() {
		return err == nil
	}
	record, _, err := bucket.Find(ctx, c.Kube, claim)
	// One that an earlier claim left is this one's to release only once this one has worked.
	if record == nil || record.Spec.ClaimRef.UID != claim.UID || (claim.Status.FirstReady == nil && !bucket.MadeFor(record, claim)) {
		return !d.Failed(err)
	}
	guests := controllers.ListOf(&bucketv1.ObjectBucketList{}, "", func(other *bucketv1.ObjectBucket) bool {
		return bucket.Destroys(record) && bucket.Shared(other) && bucket.Key(other) == bucket.Key(record) && other.Status.Phase != bucketv1.PhaseReleased
	})
	d.After(controllers.Resync)
	reached := false
	hasStore := c.bind(ctx, claim, record, &d.Report, func(b *bucket.Binding) {
		reached = true
		done = d.Unneeded(ctx, c.Kube, guests) && d.Confirmed(bucket.Destroys(record), "release the bucket under its reclaimPolicy") &&
			!d.Failed(b.Release(ctx)) && !d.Failed(c.Kube.Remove(ctx, record))
	})
	return done || !hasStore || (!reached && d.NeverWorked(c.Kube))
}

// Conclude puts the phase in the words that claims have always had.
func (*ClaimReconciler) Conclude(claim *bucketv1.ObjectBucketClaim) {
	switch st := &claim.Status; {
	case st.FirstReady != nil:
		st.Phase = bucketv1.PhaseBound
	case st.Phase == cephv1.PhaseFailure:
		st.Phase = bucketv1.PhaseFailed
	default:
		st.Phase = bucketv1.PhasePending
	}
}
