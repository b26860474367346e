package bucket

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// Destroys reports whether a bucket is deleted together with its OBC.
func Destroys(record *bucketv1.ObjectBucket) bool {
	return !shared(record) && record.Spec.ReclaimPolicy == corev1.PersistentVolumeReclaimDelete
}

// MayRelease reports whether a deleted OBC may release the bucket of a record. An OBC may release a record that it
// adopted from an earlier OBC only if it has been Ready.
func MayRelease(obc *bucketv1.ObjectBucketClaim, record *bucketv1.ObjectBucket) bool {
	return record != nil && record.Spec.ClaimRef.UID == obc.UID &&
		(obc.Status.FirstReady != nil || strings.HasSuffix(userOf(record), string(obc.UID)))
}

// BlocksRelease reports whether another OBC has access to a bucket that the release of a record would delete.
func BlocksRelease(other, record *bucketv1.ObjectBucket) bool {
	return Destroys(record) && shared(other) && Key(other) == Key(record) && other.Status.Phase != bucketv1.PhaseReleased
}

// storeState is what a store has of one OBC.
type storeState struct {
	// user is the record's user, or nil if that does not exist. userBuckets lists the buckets that the user owns.
	user        *rgwadmin.User
	userBuckets []string
	// bucketOwner is the owner of the record's bucket, or "" if that does not exist.
	bucketOwner string
}

// releaseOp is one write of a release.
type releaseOp int

const (
	removeAccess releaseOp = iota
	destroyBucket
	removeUser
	removeKeys
)

// planRelease takes an OBC's access away. It deletes a bucket only if the record says so and the OBC's user owns it.
func planRelease(obc *bucketv1.ObjectBucketClaim, record *bucketv1.ObjectBucket, s storeState) plan.Plan[releaseOp] {
	// A user that Rook created has no owner mark. A bucketOwner is not the OBC's own user, and stays as it is.
	ownsUser := !hasNamedOwner(record)
	if ownsUser && s.user != nil && cmp.Or(s.user.Owner(), ownerMark(obc)) != ownerMark(obc) {
		return plan.Plan[releaseOp]{}
	}
	p := plan.Plan[releaseOp]{Sequences: make([][]plan.Step[releaseOp], 1)}
	id, bucket, kept := userOf(record), record.Spec.Endpoint.BucketName, s.userBuckets
	switch {
	case s.bucketOwner == "":
	case shared(record):
		p.Then(removeAccess, audit.New(audit.Deletes, "AccessRemoved", "bucket "+bucket,
			"removed the access of user %s to the bucket %s, because its OBC was deleted", id, bucket))
	case s.bucketOwner == cmp.Or(s.user, &rgwadmin.User{ID: id}).BucketOwnerID() && Destroys(record):
		p.Then(destroyBucket, audit.New(audit.Deletes, "BucketDeleted", "bucket "+bucket,
			"deleted the bucket %s and its objects, because its OBC was deleted and its reclaimPolicy is Delete", bucket))
		kept = slices.DeleteFunc(slices.Clone(kept), func(name string) bool { return name == bucket })
	}
	switch {
	case s.user == nil || !ownsUser:
	case len(kept) == 0:
		p.Then(removeUser, audit.New(audit.Deletes, "UserDeleted", "user "+id,
			"removed the user %s, because its OBC was deleted", id))
	default:
		// A bucket needs an owner, so the user stays.
		p.Then(removeKeys, audit.New(audit.Deletes, "BucketKept", "user "+id, "kept the bucket %s and removed the keys of "+
			"its user, because its OBC was deleted; a StorageClass that names the bucket gives access again",
			status.List(kept)))
	}
	return p
}

// bucketToAdopt returns the bucket that an OBC adopts from the user of an earlier OBC with the same name, or "".
// A user without keys was released, and is not adopted.
func bucketToAdopt(obc *bucketv1.ObjectBucketClaim, record *bucketv1.ObjectBucket, s storeState) string {
	wanted, has := record.Spec.Endpoint.BucketName, s.userBuckets
	switch {
	case s.user == nil || s.user.Owner() != ownerMark(obc) || len(s.user.OwnKeys()) == 0:
		return ""
	case shared(record) && len(has) == 0, !shared(record) && slices.Contains(has, wanted):
		return wanted
	case !shared(record) && obc.Spec.BucketName == "" && len(has) == 1:
		return has[0]
	default:
		return ""
	}
}

// ownerMark is stored on an OBC's user. No namespace contains a slash, so no CephObjectStoreUser can adopt that user.
func ownerMark(obc *bucketv1.ObjectBucketClaim) string {
	return "claim/" + obc.Namespace + "/" + obc.Name
}
