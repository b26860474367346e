package objectbucket

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	controllers "github.com/rookery-io/rookery/controllers/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// +kubebuilder:rbac:groups=objectbucket.io,resources=objectbuckets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=objectbucket.io,resources=objectbuckets/status,verbs=patch

const reasonReleased = "Released"

// BucketReconciler reconciles ObjectBuckets. It keeps each for as long as its claim, and never touches a bucket.
type BucketReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*BucketReconciler) Watch(w controllers.Watcher) {
	recordOf := func(_ context.Context, obj client.Object) []ctrl.Request {
		if obc, ok := obj.(*bucketv1.ObjectBucketClaim); ok && obc.Status.ObjectBucketName != "" {
			return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: obc.Status.ObjectBucketName}}}
		}
		return nil
	}
	w.Watches(&bucketv1.ObjectBucketClaim{}, handler.EnqueueRequestsFromMapFunc(recordOf)).WithOptions(watch.Options(4))
}

// Manages reports whether the operator's provisioner created the ObjectBucket.
func (b *BucketReconciler) Manages(_ context.Context, record *bucketv1.ObjectBucket) (bool, error) {
	return b.Provisioner.Made(record), nil
}

// Finalizer names the finalizer that the resources get.
func (*BucketReconciler) Finalizer() string { return "objectbucket.rookery.io" }

// claimOf is nil if the claim is gone.
func (b *BucketReconciler) claimOf(ctx context.Context, record *bucketv1.ObjectBucket) (claim *bucketv1.ObjectBucketClaim, err error) {
	if ref := record.Spec.ClaimRef; ref != nil {
		claim = &bucketv1.ObjectBucketClaim{}
		if _, err = b.Kube.Find(ctx, ref.Namespace, ref.Name, claim); claim.UID != ref.UID {
			claim = nil
		}
	}
	return claim, err
}

// Converge takes the next steps.
func (b *BucketReconciler) Converge(ctx context.Context, record *bucketv1.ObjectBucket, r *status.Report) {
	r.After(controllers.Resync)
	switch claim, err := b.claimOf(ctx, record); {
	case r.Failed(err):
	case claim == nil:
		r.Wait(reasonReleased, "its claim is gone and the bucket %s was left as it is; create the claim again, or delete this record", record.Spec.Endpoint.BucketName)
	case claim.Status.FirstReady == nil:
		r.Wait("WaitingForClaim", "the claim %s is not bound yet", client.ObjectKeyFromObject(claim))
	default:
		r.ReadyMessage = fmt.Sprintf("the claim %s has the bucket %s", client.ObjectKeyFromObject(claim), record.Spec.Endpoint.BucketName)
	}
}

// Finalize reports whether a deleted resource may go.
func (b *BucketReconciler) Finalize(ctx context.Context, record *bucketv1.ObjectBucket, d *controllers.Deletion) bool {
	claim, errClaim := b.claimOf(ctx, record)
	uninstalling, err := b.Uninstalling(ctx)
	if d.Failed(errors.Join(errClaim, err)) {
		return false
	}
	if claim != nil && !uninstalling && !cephv1.IsSet(record, cephv1.AnnotationKeepData) {
		d.Wait("ObjectHasDependents", "it is not deleted before the claim %s", client.ObjectKeyFromObject(claim))
	}
	return !d.Blocked()
}

// Conclude puts the phase in the words that buckets have always had.
func (*BucketReconciler) Conclude(record *bucketv1.ObjectBucket) {
	st := &record.Status
	switch ready := meta.FindStatusCondition(st.Conditions, status.ConditionReady); {
	case ready.Reason == reasonReleased:
		st.Phase = bucketv1.PhaseReleased
	case st.Phase == cephv1.PhaseFailure:
		st.Phase = bucketv1.PhaseFailed
	case st.FirstReady == nil:
		st.Phase = bucketv1.PhasePending
	default:
		st.Phase = bucketv1.PhaseBound
	}
}
