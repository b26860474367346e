package objectbucket

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/keymutex"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	controllers "github.com/rookery-io/rookery/controllers/ceph"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// +kubebuilder:rbac:groups=objectbucket.io,resources=objectbucketclaims,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=objectbucket.io,resources=objectbucketclaims/status,verbs=patch
// +kubebuilder:rbac:groups=objectbucket.io,resources=objectbucketclaims/finalizers,verbs=update

type obcReconciler struct {
	*Env
	// buckets keeps the reconciles of OBCs with the same bucket from overlapping.
	buckets keymutex.KeyMutex
}

func (c *obcReconciler) Watch(w controllers.Watcher) {
	w.Owns(&corev1.Secret{}).Owns(&corev1.ConfigMap{})
	controllers.Concerns(w, &storagev1.StorageClass{}, awaitsClass)
	controllers.WatchStores(w, c.storeOf)
	controllers.Concerns(w, &cephv1.CephBucketNotification{}, selects, predicate.GenerationChangedPredicate{})
	arn := func(t *cephv1.CephBucketTopic) string { return t.Status.ARN }
	controllers.Concerns(w, &cephv1.CephBucketTopic{}, c.sendsTo, watch.Changed(arn))
	w.Watches(&bucketv1.ObjectBucketClaim{}, &handler.EnqueueRequestForObject{},
		builder.WithPredicates(predicate.LabelChangedPredicate{}, watch.NoCreates()))
	w.Workers(16)
}

// awaitsClass is false once an OBC has its record, which contains all that the StorageClass has said.
func awaitsClass(_ context.Context, obc *bucketv1.ObjectBucketClaim, class *storagev1.StorageClass) bool {
	bound := obc.Status.ObjectBucketName != "" && meta.IsStatusConditionTrue(obc.Status.Conditions, status.ConditionReady)
	return !bound && obc.Spec.StorageClassName == class.Name
}

func selects(_ context.Context, obc *bucketv1.ObjectBucketClaim, notification *cephv1.CephBucketNotification) bool {
	return obc.Namespace == notification.Namespace && slices.Contains(obc.Notifications(), notification.Name)
}

func (c *obcReconciler) sendsTo(ctx context.Context, obc *bucketv1.ObjectBucketClaim, to *cephv1.CephBucketTopic) bool {
	return obc.Namespace == to.Namespace && slices.ContainsFunc(obc.Notifications(), func(name string) bool {
		var notification cephv1.CephBucketNotification
		return c.peek(ctx, obc.Namespace, name, &notification) && notification.Spec.Topic == to.Name
	})
}

// storeOf returns the store of an OBC's record or, without a record, the store of its StorageClass.
func (c *obcReconciler) storeOf(ctx context.Context, obc *bucketv1.ObjectBucketClaim) (store client.ObjectKey) {
	if record := (&bucketv1.ObjectBucket{}); c.peek(ctx, "", obc.Status.ObjectBucketName, record) {
		return bucket.Store(record)
	}
	if class := (&storagev1.StorageClass{}); c.peek(ctx, "", obc.Spec.StorageClassName, class) {
		store, _ = c.Provisioner.StoreOf(class)
	}
	return store
}

// peek reads the cache for a watch, which must not wait. An OBC that an error hides is reconciled at its next resync.
func (c *obcReconciler) peek(ctx context.Context, namespace, name string, into client.Object) bool {
	key := client.ObjectKey{Namespace: namespace, Name: name}
	return c.Kube.Get(ctx, key, into, client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency) == nil
}

// Manages reports whether the OBC is for the operator's provisioner.
func (c *obcReconciler) Manages(ctx context.Context, obc *bucketv1.ObjectBucketClaim) (bool, error) {
	return c.ours(ctx, c.Kube, obc)
}

func (*obcReconciler) Finalizer() string { return bucket.OBCFinalizer }

func (c *obcReconciler) Converge(ctx context.Context, obc *bucketv1.ObjectBucketClaim, r *status.Report) {
	if obc.DeletionTimestamp != nil {
		// Converging could create the bucket again just after it was deleted.
		return
	}
	r.After(c.Resync)
	record, freeName, err := bucket.Find(ctx, c.Kube, obc)
	if r.Failed(err) {
		return
	}
	if record == nil {
		class, err := classOf(ctx, c.Kube, obc)
		if r.Failed(err) {
			return
		}
		if class == nil {
			r.Wait("NoStorageClass", "waiting for the StorageClass %s", obc.Spec.StorageClassName)
			return
		}
		store, _ := c.Provisioner.StoreOf(class)
		if record = bucket.NewRecord(freeName, obc, class, store, r); record == nil {
			return
		}
	}
	access := rgw.Reach(ctx, c.Kube, bucket.Store(record), r)
	b := bucket.Binding{Access: access, OBC: obc, Record: record, Allows: c.AllowsClaimField}
	// AdoptExisting can change the bucket's name, so it comes before the lock.
	if b.Admin == nil || (record.UID == "" && r.Failed(b.AdoptExisting(ctx))) {
		return
	}
	defer c.lock(record)()
	b.Ensure(ctx, r)
}

func (c *obcReconciler) lock(record *bucketv1.ObjectBucket) (unlock func()) {
	key := bucket.Key(record)
	c.buckets.LockKey(key)
	return func() { _ = c.buckets.UnlockKey(key) }
}

// Finalize follows the reclaim policy even if the namespace is being deleted, as Kubernetes does for a volume.
// If it does not release the bucket, the ObjectBucket stays, and a new OBC of the same name gets the bucket back.
func (c *obcReconciler) Finalize(ctx context.Context, obc *bucketv1.ObjectBucketClaim, d *controllers.Deletion) bool {
	if uninstalling, err := c.Uninstalling(ctx); d.Failed(err) || uninstalling || controllers.AskedToKeep(obc) {
		return err == nil
	}
	record, _, err := bucket.Find(ctx, c.Kube, obc)
	if d.Failed(err) || !bucket.MayRelease(obc, record) {
		return err == nil
	}
	d.After(c.Resync)
	b := bucket.Binding{Access: rgw.Reach(ctx, c.Kube, bucket.Store(record), &d.Report), OBC: obc, Record: record}
	if b.Admin == nil {
		return b.NoStore || d.Unreachable(ctx, controllers.Usage{}, false)
	}
	defer c.lock(record)()
	sharers := controllers.ListOf(&bucketv1.ObjectBucketList{}, "",
		func(other *bucketv1.ObjectBucket) bool { return bucket.BlocksRelease(other, record) })
	return d.Remove(ctx, controllers.Usage{Dependents: []controllers.Dependents{sharers}}, func() controllers.Removal {
		return controllers.Removal{
			Ownership: controllers.OwnsObject, Destroys: bucket.Destroys(record),
			Consequence: "release the bucket under its reclaimPolicy",
			Remove:      func() bool { return b.Release(ctx, &d.Report) && !d.Failed(c.Kube.Remove(audit.Record(ctx), record)) },
		}
	})
}

// Conclude replaces the phase with one of those that objectbucket.io defines.
func (*obcReconciler) Conclude(obc *bucketv1.ObjectBucketClaim) {
	switch st := &obc.Status; {
	case st.FirstReady != nil:
		st.Phase = bucketv1.PhaseBound
	case st.Phase == cephv1.PhaseFailure:
		st.Phase = bucketv1.PhaseFailed
	default:
		st.Phase = bucketv1.PhasePending
	}
}
