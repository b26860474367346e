package bucket

import (
	"context"
	"errors"
	"net/http"
	"slices"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// configure applies the settings of an OBC's own bucket, and reports whether those in additionalConfig are applied.
// It reads only the settings that the OBC has or had.
func (b *Binding) configure(ctx context.Context, config bucketv1.Settings, r *status.Report) bool {
	ok := true
	apply := func(name string, set func(text string) error) {
		if !b.everSet(name) {
			return
		}
		err := set(config.Text(name))
		ok = ok && err == nil
		if errors.Is(err, rgwadmin.ErrBadLifecycle) || rgwadmin.HasStatus(err, http.StatusBadRequest) {
			r.Stall("SettingRefused", "spec.additionalConfig.%s cannot be applied (%v); correct it", name, err)
		} else {
			r.Failed(err)
		}
	}
	apply(bucketv1.BucketPolicy, func(text string) error { return b.setPolicy(ctx, text) })
	// A field that is no longer allowed is neither applied nor removed.
	if config.Text(bucketv1.BucketLifecycle) == b.OBC.Spec.AdditionalConfig.Text(bucketv1.BucketLifecycle) {
		apply(bucketv1.BucketLifecycle, func(text string) error { return b.setLifecycle(ctx, text) })
	}
	if hasNamedOwner(b.Record) && b.everSet(bucketv1.BucketMaxSize, bucketv1.BucketMaxObjects) {
		ok = !r.Failed(b.setBucketQuota(ctx)) && ok
	}
	b.ensureNotifications(ctx, r)
	return ok
}

// setPolicy keeps the access of the OBCs whose StorageClass names the bucket.
func (b *Binding) setPolicy(ctx context.Context, text string) error {
	records, err := b.recordsOfBucket(ctx)
	if err != nil {
		return err
	}
	return b.Admin.SetPolicy(ctx, b.bucket(), text, func(user string) bool {
		hasAccess := func(other *bucketv1.ObjectBucket) bool { return shared(other) && userOf(other) == user }
		return slices.ContainsFunc(records, hasAccess)
	})
}

// setLifecycle compares by a hash in the record, because a gateway returns the rules in another spelling.
func (b *Binding) setLifecycle(ctx context.Context, text string) error {
	applied := b.Record.Spec.AdditionalState.Text(bucketv1.StateLifecycle)
	live, err := b.Admin.Lifecycle(ctx, b.bucket())
	if err != nil || applied == kube.Hash([]string{text, live}) {
		return err
	}
	var rules *rgwadmin.Lifecycle
	if text != "" {
		if rules, err = rgwadmin.ParseLifecycle(text); err != nil {
			return err
		}
	}
	// Rules are removed only if this operator has applied them, which the hash shows.
	if text != "" || (applied != "" && live != "") {
		err = b.Admin.SetLifecycle(ctx, b.bucket(), rules)
	}
	if err == nil && text != "" && !audit.DryRun(ctx) {
		live, err = b.Admin.Lifecycle(ctx, b.bucket())
	}
	if err != nil {
		return err
	}
	if applied = ""; text != "" {
		applied = kube.Hash([]string{text, live})
	}
	return b.setState(ctx, map[string]string{bucketv1.StateLifecycle: applied})
}

// setBucketQuota limits the bucket itself, because the default quota of a bucketOwner applies to other buckets too.
func (b *Binding) setBucketQuota(ctx context.Context) error {
	var quota rgwadmin.Quota
	b.setQuota(&quota, bucketv1.BucketMaxSize, bucketv1.BucketMaxObjects)
	live, err := b.Admin.Bucket(ctx, b.bucket())
	if err != nil || (live != nil && live.Quota == quota) {
		return err
	}
	return b.Admin.SetBucketQuota(ctx, b.bucket(), userOf(b.Record), quota)
}
