package bucket

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
)

// FindEarlier points a new record at the user and the bucket that an earlier claim of the same name has in the store.
// That is for a claim which is restored before its ObjectBucket, or without it. A user without keys was released, and does not count.
func (b *Binding) FindEarlier(ctx context.Context) error {
	ids, err := b.Admin.UsersWithPrefix(ctx, userPrefix(b.Claim))
	if err != nil {
		return err
	}
	for _, id := range ids {
		if id == userOf(b.Record) {
			continue
		}
		bucket, err := b.earlierBucket(ctx, id)
		if err != nil {
			return err
		}
		if bucket != "" {
			spec := &b.Record.Spec
			spec.AdditionalState.Set(bucketv1.StateUser, id)
			// An administrator may have chosen Retain in the record that is lost.
			spec.Endpoint.BucketName, spec.ReclaimPolicy = bucket, corev1.PersistentVolumeReclaimRetain
			audit.Note(ctx, "BucketAdopted", "", "found the bucket %s of an earlier claim of this name; its ObjectBucket %s has the reclaimPolicy Retain", bucket, b.Record.Name)
			return nil
		}
	}
	return nil
}

// earlierBucket is "" unless the user was made for a claim of this name, and has the bucket that this claim asks for.
func (b *Binding) earlierBucket(ctx context.Context, id string) (string, error) {
	user, err := b.Admin.User(ctx, id)
	if user == nil || user.Owner() != b.ownerNote() || len(user.OwnKeys()) == 0 {
		return "", err
	}
	buckets, err := b.Admin.BucketsOf(ctx, id)
	switch generated := b.Claim.Spec.BucketName == ""; {
	case err != nil:
		return "", err
	case Shared(b.Record) && len(buckets) == 0, !Shared(b.Record) && slices.Contains(buckets, b.bucket()):
		return b.bucket(), nil
	case !Shared(b.Record) && generated && len(buckets) == 1:
		return buckets[0], nil
	default:
		return "", nil
	}
}
