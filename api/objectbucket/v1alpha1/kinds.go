package v1alpha1

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
)

// Kinds is the table of this group's kinds.
func Kinds() []common.KindInfo {
	return []common.KindInfo{
		{Object: &ObjectBucketClaim{}, List: &ObjectBucketClaimList{}, Rules: ClaimRules},
		{Object: &ObjectBucket{}, List: &ObjectBucketList{}, Rules: BucketRules},
	}
}

// Rules returns the support rules of every kind, by the kind's name.
func Rules() map[string][]cephv1.FieldRule { return common.RulesByKind(Kinds()) }

// SetupWebhooks serves the validating webhooks. What the two functions do not call ours is another provisioner's, and is admitted as it is.
func SetupWebhooks(mgr ctrl.Manager, ourClaim func(context.Context, *ObjectBucketClaim) bool, ourBucket func(context.Context, *ObjectBucket) bool) error {
	return errors.Join(
		cephv1.ServeWebhook(mgr, &ObjectBucketClaim{}, cephv1.Checks[*ObjectBucketClaim]{Applies: ourClaim, OnUpdate: fixedBucket}),
		cephv1.ServeWebhook(mgr, &ObjectBucket{}, cephv1.Checks[*ObjectBucket]{Applies: ourBucket}),
	)
}
