package bucket

import (
	"maps"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// planConfig returns the part of additionalConfig that applies. It reports false if leaving a key out would give
// someone other access than the OBC asks for. The OBC must then be left as it is.
func planConfig(
	obc *bucketv1.ObjectBucketClaim, record *bucketv1.ObjectBucket, allows func(string) bool, r *status.Report,
) (config bucketv1.Settings, ok bool) {
	config, ok = maps.Clone(obc.Spec.AdditionalConfig), true
	for _, name := range []string{bucketv1.BucketOwner, bucketv1.BucketPolicy, bucketv1.BucketLifecycle} {
		var why string
		switch {
		case config.Text(name) == "":
			continue
		case !allows(name):
			why = "an administrator must add it to the operator's setting ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS"
		case shared(record):
			why = "the bucket that the StorageClass names belongs to someone else; remove the field"
		default:
			continue
		}
		level := status.Stalled
		if name == bucketv1.BucketLifecycle {
			level = status.Degraded
			// Rules that were applied while the field was allowed stay as they are.
			delete(config, name)
		}
		r.Add(level, "FieldNotAllowed", "spec.additionalConfig.%s is not applied, because %s", name, why)
		ok = ok && level == status.Degraded
	}
	if shared(record) && len(obc.Notifications()) > 0 {
		r.Degrade("FieldNotAllowed", "the labels %s* are not applied, because the bucket that the StorageClass names "+
			"belongs to someone else; remove them", cephv1.LabelNotificationPrefix)
	}
	return config, ok
}

// ownerFacts is what a reconcile has observed about the user that an OBC names as its bucketOwner.
type ownerFacts struct {
	user           *rgwadmin.User
	storeNamespace string
	// resource is the CephObjectStoreUser that manages the user, or nil.
	resource *cephv1.CephObjectStoreUser
	// inSecret has the keys in the OBC's Secret, which Rook may have written.
	inSecret rgwadmin.Keys
}

// mayUseOwner reports whether an OBC's namespace may have the keys of a user: because the user is its own, because
// the user's resource says so, or because it has those keys already.
func mayUseOwner(obc *bucketv1.ObjectBucketClaim, f ownerFacts) bool {
	switch mark := f.user.Owner(); {
	// A mark with a slash is that of another OBC, of an account or of the operator.
	case f.user.System || f.user.Admin || strings.Contains(mark, "/"):
		return false
	case mark == obc.Namespace, mark == "" && obc.Namespace == f.storeNamespace:
		return true
	case f.resource != nil && slices.Contains(allowedNamespaces(f.resource), obc.Namespace):
		return true
	default:
		return slices.Contains(f.user.OwnKeys(), f.inSecret)
	}
}

func allowedNamespaces(user *cephv1.CephObjectStoreUser) []string {
	return strings.Fields(strings.ReplaceAll(user.Annotations[cephv1.AnnotationAllowClaimsFrom], ",", " "))
}

// ownershipFacts is what a reconcile has observed about the bucket of an OBC that is not shared.
type ownershipFacts struct {
	// owner owns the bucket now, or is "" if there is no bucket. wanted should own it, and recorded is the owner that
	// the stored record has, or "" for a new record.
	owner, wanted, recorded string
	// claimed is true if another OBC has a record of the bucket as its own.
	claimed bool
	// hasObjects is read only if the bucket must change its owner.
	hasObjects bool
}

// ownershipStep says what to do about the owner of an OBC's bucket.
type ownershipStep int

const (
	keepOwner ownershipStep = iota
	// adoptBucket uses a bucket that the bucketOwner had before the OBC. The OBC must never delete that bucket.
	adoptBucket
	changeOwner
	refuseTaken
	// refuseObjects is for a change after which the new owner could not read the objects that exist.
	refuseObjects
)

// planOwnership changes the owner only of the OBC's own bucket, so that no OBC can gain someone else's bucket.
func planOwnership(f ownershipFacts) ownershipStep {
	switch {
	case f.claimed:
		return refuseTaken
	case f.owner == "", f.owner == f.wanted && f.recorded != "":
		return keepOwner
	case f.owner == f.wanted:
		return adoptBucket
	case f.owner != f.recorded:
		return refuseTaken
	case f.hasObjects:
		return refuseObjects
	default:
		return changeOwner
	}
}
