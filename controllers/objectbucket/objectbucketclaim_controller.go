package objectbucket

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/keymutex"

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

// Watch adds the kind's own watches.
func (*ClaimReconciler) Watch(w controllers.Watcher) {
	w.Owns(&corev1.Secret{}).Owns(&corev1.ConfigMap{})
	w.Anywhere(&storagev1.StorageClass{})
	w.Stores()
	w.Workers(16)
}

// Manages reports whether the OBC is for the operator's provisioner.
func (c *ClaimReconciler) Manages(ctx context.Context, obc *bucketv1.ObjectBucketClaim) (bool, error) {
	return c.ours(ctx, c.Kube, obc)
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
