package takeover

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/kube"
)

// rookBuckets lists the ObjectBuckets in a namespace's object stores that still have Rook's finalizer.
func rookBuckets(ctx context.Context, reader client.Reader, namespace string) ([]*bucketv1.ObjectBucket, error) {
	var list bucketv1.ObjectBucketList
	if err := reader.List(ctx, &list); err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("list the ObjectBuckets: %w", err)
	}
	return slices.DeleteFunc(kube.Items[*bucketv1.ObjectBucket](&list), func(b *bucketv1.ObjectBucket) bool {
		return bucket.Store(b).Namespace != namespace || b.Spec.ClaimRef == nil ||
			!controllerutil.ContainsFinalizer(b, bucket.RookFinalizer)
	}), nil
}

// adoptBucket replaces Rook's finalizers. The ObjectBucket is changed last, because its finalizer shows that there is
// work left to do.
func adoptBucket(ctx context.Context, k *kube.Client, record *bucketv1.ObjectBucket) error {
	subject := "ObjectBucket " + record.Name
	ctx = audit.As(ctx, audit.Changes, "Adopted", subject, "adopted %s and its OBC, to take over from Rook", subject)
	class, obc := &storagev1.StorageClass{}, &bucketv1.ObjectBucketClaim{}
	if _, err := k.FindLive(ctx, "", record.Spec.StorageClassName, class); err != nil {
		return err
	}
	for _, obj := range []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, obc} {
		found, err := k.FindLive(ctx, record.Spec.ClaimRef.Namespace, record.Spec.ClaimRef.Name, obj)
		if found && controllerutil.ContainsFinalizer(obj, bucket.RookFinalizer) {
			err = k.Edit(ctx, obj, func() {
				if controllerutil.RemoveFinalizer(obj, bucket.RookFinalizer); obj == obc {
					controllerutil.AddFinalizer(obc, bucket.ClaimFinalizer)
				} else {
					kube.MarkManaged(obj)
				}
			})
		}
		if err != nil {
			return err
		}
	}
	return k.Edit(ctx, record, func() {
		kube.MarkManaged(record)
		controllerutil.RemoveFinalizer(record, bucket.RookFinalizer)
		if record.Spec.AdditionalState.Text(bucketv1.StateExisting) == "" {
			existing := class.Parameters["bucketName"] != ""
			record.Spec.AdditionalState.Set(bucketv1.StateExisting, strconv.FormatBool(existing))
		}
	})
}
