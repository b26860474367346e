package bucket

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Release carries out planRelease for a deleted OBC, and reports whether the release is complete.
func (b *Binding) Release(ctx context.Context, r *status.Report) bool {
	id := userOf(b.Record)
	state, err := b.observeUser(ctx, id)
	if err == nil {
		state.bucketOwner, err = b.Admin.BucketOwner(ctx, b.bucket())
	}
	if r.Failed(err) {
		return false
	}
	p := planRelease(b.OBC, b.Record, state)
	return p.Run(ctx, r, func(ctx context.Context, op releaseOp) error {
		switch op {
		case removeAccess:
			return b.Admin.SetAccess(ctx, b.bucket(), id, false)
		case destroyBucket:
			return b.Admin.DestroyBucket(ctx, b.bucket())
		case removeUser:
			return b.Admin.RemoveUser(ctx, id)
		default:
			state.user.SetKeys()
			return b.Admin.SaveUser(ctx, state.user)
		}
	})
}

func (b *Binding) observeUser(ctx context.Context, id string) (s storeState, err error) {
	if s.user, err = b.Admin.User(ctx, id); s.user != nil {
		s.userBuckets, err = b.Admin.BucketsOf(ctx, id)
	}
	return s, err
}

// AdoptExisting points a new record at the user and the bucket of an earlier OBC with the same name. An OBC needs this
// if it is restored from a backup before its ObjectBucket, or without it.
func (b *Binding) AdoptExisting(ctx context.Context) error {
	if b.OBC.Spec.AdditionalConfig.Text(bucketv1.BucketOwner) != "" {
		return nil
	}
	ids, err := b.Admin.UsersWithPrefix(ctx, userPrefix(b.OBC))
	if err != nil {
		return err
	}
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == userOf(b.Record) }) {
		state, err := b.observeUser(ctx, id)
		if err != nil {
			return err
		}
		if bucket := bucketToAdopt(b.OBC, b.Record, state); bucket != "" {
			spec := &b.Record.Spec
			spec.AdditionalState.Set(bucketv1.StateUser, id)
			// An administrator may have chosen Retain in the lost record.
			spec.Endpoint.BucketName, spec.ReclaimPolicy = bucket, corev1.PersistentVolumeReclaimRetain
			audit.Note(ctx, "BucketAdopted", "bucket "+bucket, "adopted the bucket %s of an earlier OBC with this name; "+
				"its ObjectBucket %s has the reclaimPolicy Retain", bucket, b.Record.Name)
			return nil
		}
	}
	return nil
}
