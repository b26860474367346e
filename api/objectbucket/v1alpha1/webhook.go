package v1alpha1

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// +kubebuilder:webhook:path=/validate-objectbucket-io-v1alpha1-objectbucketclaim,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=objectbucket.io,resources=objectbucketclaims,verbs=create;update;delete,versions=v1alpha1,name=objectbucketclaim.objectbucket.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-objectbucket-io-v1alpha1-objectbucket,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=objectbucket.io,resources=objectbuckets,verbs=create;update;delete,versions=v1alpha1,name=objectbucket.objectbucket.rookery.io,admissionReviewVersions=v1

// SetupWebhooks serves the validating webhooks. What the two functions do not call ours is another provisioner's, and is admitted as it is.
func SetupWebhooks(mgr ctrl.Manager, ourClaim func(context.Context, *ObjectBucketClaim) bool, ourBucket func(context.Context, *ObjectBucket) bool) error {
	return errors.Join(
		cephv1.ServeWebhook(mgr, &ObjectBucketClaim{}, cephv1.Checks[*ObjectBucketClaim]{Applies: ourClaim, OnUpdate: fixedBucket}),
		cephv1.ServeWebhook(mgr, &ObjectBucket{}, cephv1.Checks[*ObjectBucket]{Applies: ourBucket}),
	)
}

// fixedBucket refuses to point a claim that has its bucket at another.
func fixedBucket(old, c *ObjectBucketClaim) (errs field.ErrorList) {
	const why = "the claim has its bucket; put the old value back, or create another claim"
	if old.Status.BucketName == "" {
		return nil
	}
	if c.Spec.StorageClassName != old.Spec.StorageClassName {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "storageClassName"), why))
	}
	if name := c.Spec.BucketName; name != "" && name != old.Spec.BucketName && name != old.Status.BucketName {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "bucketName"), why))
	}
	return errs
}
