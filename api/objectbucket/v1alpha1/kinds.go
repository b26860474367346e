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
		{Object: &ObjectBucketClaim{}, List: &ObjectBucketClaimList{}, Parent: "CephObjectStore", CrossNamespace: true,
			Rules: ClaimRules},
		{Object: &ObjectBucket{}, List: &ObjectBucketList{}, Rules: BucketRules},
	}
}

// Rules returns the support rules of every kind, by the kind's name.
func Rules() map[string][]cephv1.FieldRule { return common.RulesByKind(Kinds()) }

// SetupWebhooks registers the validating webhooks. A resource for which ourClaim or ourBucket returns false belongs to
// another provisioner, and is admitted without validation.
func SetupWebhooks(mgr ctrl.Manager,
	ourClaim func(context.Context, *ObjectBucketClaim) bool, ourBucket func(context.Context, *ObjectBucket) bool,
) error {
	return errors.Join(
		cephv1.Checks[*ObjectBucketClaim]{Applies: ourClaim, OnUpdate: validateClaimUpdate}.Serve(mgr),
		cephv1.Checks[*ObjectBucket]{Applies: ourBucket}.Serve(mgr),
	)
}
