package takeover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	mcs "github.com/rookery-io/rookery/internal/daemon/ceph/export/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// ProtectData removes the owner from the objects that are needed to access the data, and labels them for the cache.
// Rook makes the CephCluster the owner of the PVCs of mons and OSDs, of the mons' Services, of the identity and of the
// encryption keys, so deleting the CephCluster would delete them.
func ProtectData(ctx context.Context, k *kube.Client, c scope.Cluster) (err error) {
	ctx = audit.As(ctx, audit.Changes, "DataProtected", "CephCluster "+c.Object.Name,
		"removed the owner from the PVCs, the mons' Services, the identity and the encryption keys, so that they "+
			"outlive the CephCluster")
	protect := func(list client.ObjectList, filters ...client.ListOption) {
		err = errors.Join(err, k.Live.List(ctx, list, append(filters, client.InNamespace(c.Namespace))...))
		for _, obj := range kube.Items[client.Object](list) {
			if metav1.IsControlledBy(obj, c.Object) {
				err = errors.Join(err, k.Edit(ctx, obj, func() {
					obj.SetOwnerReferences(nil)
					obj.SetLabels(kube.Merge(obj.GetLabels(), c.Owner().Selector()))
					kube.MarkManaged(obj)
				}))
			}
		}
	}
	protect(&corev1.PersistentVolumeClaimList{})
	services := &corev1.ServiceList{}
	protect(services, client.MatchingLabels{"mon_cluster": c.Namespace})
	// An exported mon loses its address together with its ServiceExport.
	for i := 0; i < len(services.Items) && c.Operator.ServiceExports; i++ {
		protect(&mcs.ServiceExportList{}, client.MatchingFields{"metadata.name": services.Items[i].Name})
	}
	protect(&corev1.ConfigMapList{}, client.MatchingFields{"metadata.name": scope.OverrideConfigMap})
	protect(&corev1.ConfigMapList{}, client.MatchingFields{"metadata.name": identity.EndpointsConfigMap})
	protect(&corev1.SecretList{}, client.MatchingFields{"metadata.name": identity.SecretName})
	protect(&corev1.SecretList{}, client.HasLabels{diskkey.LabelPVC})
	return err
}

// adopt protects the objects that the data depends on, and deletes the objects that this operator replaces.
func adopt(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	// These objects are not in the cache, because they lack the managed-by label.
	budgets, jobs, deployments := &policyv1.PodDisruptionBudgetList{}, &batchv1.JobList{}, &appsv1.DeploymentList{}
	namespace, ofCluster := client.InNamespace(c.Namespace), client.MatchingLabels(c.Owner().Selector())
	err := errors.Join(ProtectData(ctx, k, c), k.Live.List(ctx, budgets, namespace),
		k.Live.List(ctx, jobs, namespace, ofCluster), k.Live.List(ctx, deployments, namespace, ofCluster))
	if err != nil {
		return err
	}
	for _, list := range []client.ObjectList{budgets, jobs, deployments} {
		for _, obj := range kube.Items[client.Object](list) {
			if subject := kube.KindOf(obj) + " " + obj.GetName(); isObsolete(obj) {
				deleting := audit.As(ctx, audit.Deletes, "Deleted", subject, "deleted Rook's %s, to take over from Rook", subject)
				err = errors.Join(err, client.IgnoreNotFound(k.Delete(deleting, obj,
					client.PropagationPolicy(metav1.DeletePropagationBackground), client.DisableReadYourWritesConsistency)))
			}
		}
	}
	buckets, errBuckets := rookBuckets(ctx, k.Live, c.Namespace)
	for i := 0; i < len(buckets) && errBuckets == nil; i++ {
		errBuckets = adoptBucket(ctx, k, buckets[i])
	}
	return errors.Join(err, errBuckets)
}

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
					controllerutil.AddFinalizer(obc, bucket.OBCFinalizer)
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
