package takeover

import (
	"context"
	"errors"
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
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// rooksBuckets lists the records that Rook still holds of the buckets in a namespace's stores.
func rooksBuckets(ctx context.Context, reader client.Reader, namespace string) ([]*bucketv1.ObjectBucket, error) {
	var records bucketv1.ObjectBucketList
	if err := reader.List(ctx, &records); err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("list the ObjectBuckets: %w", err)
	}
	return slices.DeleteFunc(kube.Items[*bucketv1.ObjectBucket](&records), func(record *bucketv1.ObjectBucket) bool {
		return bucket.Store(record).Namespace != namespace || record.Spec.ClaimRef == nil || !controllerutil.ContainsFinalizer(record, bucket.RookFinalizer)
	}), nil
}

func bucketObstacles(ctx context.Context, reader client.Reader, namespace string) (found []string, err error) {
	records, err := rooksBuckets(ctx, reader, namespace)
	for _, record := range records {
		claim, key := &bucketv1.ObjectBucketClaim{}, client.ObjectKey{Namespace: record.Spec.ClaimRef.Namespace, Name: record.Spec.ClaimRef.Name}
		err = errors.Join(err, client.IgnoreNotFound(reader.Get(ctx, key, claim)))
		if record.Spec.AdditionalState.Text("bucketOwner") != "" {
			found = append(found, fmt.Sprintf("the ObjectBucketClaim %s has a bucketOwner, which is not supported", key))
		} else if claim.DeletionTimestamp != nil {
			found = append(found, fmt.Sprintf("the ObjectBucketClaim %s is being deleted; let Rook finish that", key))
		}
	}
	return found, err
}

// adoptBuckets takes over what Rook's provisioner holds. A record goes last, as it is what shows that there is work to do.
func adoptBuckets(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	records, err := rooksBuckets(ctx, k.Live, c.Namespace)
	for i := 0; i < len(records) && err == nil; i++ {
		err = adoptBucket(ctx, k, records[i])
	}
	return err
}

func adoptBucket(ctx context.Context, k *kube.Client, record *bucketv1.ObjectBucket) error {
	class, claim := &storagev1.StorageClass{}, &bucketv1.ObjectBucketClaim{}
	if _, err := k.FindLive(ctx, "", record.Spec.StorageClassName, class); err != nil {
		return err
	}
	for _, obj := range []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, claim} {
		found, err := k.FindLive(ctx, record.Spec.ClaimRef.Namespace, record.Spec.ClaimRef.Name, obj)
		if found && controllerutil.ContainsFinalizer(obj, bucket.RookFinalizer) {
			err = k.Edit(ctx, obj, func() {
				if controllerutil.RemoveFinalizer(obj, bucket.RookFinalizer); obj == claim {
					controllerutil.AddFinalizer(claim, bucket.ClaimFinalizer)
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
			record.Spec.AdditionalState.Set(bucketv1.StateExisting, strconv.FormatBool(class.Parameters["bucketName"] != ""))
		}
	})
}
