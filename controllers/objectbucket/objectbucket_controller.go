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

// bucketReconciler keeps an ObjectBucket as long as its OBC exists, and never changes a bucket.
type bucketReconciler struct{ *Env }

func (*bucketReconciler) Watch(w controllers.Watcher) {
	recordOf := func(_ context.Context, obj client.Object) []ctrl.Request {
		if obc, ok := obj.(*bucketv1.ObjectBucketClaim); ok && obc.Status.ObjectBucketName != "" {
			return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: obc.Status.ObjectBucketName}}}
		}
		return nil
	}
	w.Watches(&bucketv1.ObjectBucketClaim{}, handler.EnqueueRequestsFromMapFunc(recordOf)).WithOptions(watch.Options(4))
}

// Manages reports whether the operator's provisioner created the ObjectBucket.
func (b *bucketReconciler) Manages(_ context.Context, record *bucketv1.ObjectBucket) (bool, error) {
	return b.Provisioner.Made(record), nil
}

func (*bucketReconciler) Finalizer() string { return "objectbucket.rookery.io" }

// obcOf returns the OBC that an ObjectBucket is bound to, or nil if that is gone.
func (e *Env) obcOf(ctx context.Context, record *bucketv1.ObjectBucket) (obc *bucketv1.ObjectBucketClaim, err error) {
	if ref := record.Spec.ClaimRef; ref != nil {
		obc = &bucketv1.ObjectBucketClaim{}
		// A restored ObjectBucket has no UID in its claimRef until its OBC is reconciled.
		if _, err = e.Kube.Find(ctx, ref.Namespace, ref.Name, obc); ref.UID == "" || obc.UID != ref.UID {
			obc = nil
		}
	}
	return obc, err
}

// Converge reports whether the OBC is bound.
func (b *bucketReconciler) Converge(ctx context.Context, record *bucketv1.ObjectBucket, r *status.Report) {
	bucket := record.Spec.Endpoint.BucketName
	switch obc, err := b.obcOf(ctx, record); {
	case r.Failed(err):
	case obc == nil:
		r.Wait(reasonReleased, "the OBC is gone and the bucket %s was left as it is; create the OBC again, or delete "+
			"this ObjectBucket", bucket)
	case obc.Status.FirstReady == nil:
		r.Wait("WaitingForClaim", "the OBC %s is not bound yet", client.ObjectKeyFromObject(obc))
	default:
		r.ReadyMessage = fmt.Sprintf("the OBC %s has the bucket %s", client.ObjectKeyFromObject(obc), bucket)
	}
}

// Finalize waits until the OBC is gone.
func (b *bucketReconciler) Finalize(ctx context.Context, record *bucketv1.ObjectBucket, d *controllers.Deletion) bool {
	obc, errOBC := b.obcOf(ctx, record)
	uninstalling, err := b.Uninstalling(ctx)
	if d.Failed(errors.Join(errOBC, err)) {
		return false
	}
	if obc == nil || uninstalling || cephv1.IsSet(record, cephv1.AnnotationKeepData) {
		return true
	}
	d.Wait("ObjectHasDependents", "the deletion is blocked until the OBC %s is deleted", client.ObjectKeyFromObject(obc))
	return false
}

// Conclude replaces the phase with one of those that objectbucket.io defines.
func (*bucketReconciler) Conclude(record *bucketv1.ObjectBucket) {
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
