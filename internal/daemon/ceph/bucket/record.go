// Package bucket gives an ObjectBucketClaim its bucket, and takes it back.
//
// The ObjectBucket is the record of what a claim has. It is written first, and unlike the claim it is out of a tenant's reach.
package bucket

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// ClaimFinalizer is not the one that other provisioners share, so that it marks a claim as ours.
	ClaimFinalizer = "objectbucketclaim.rookery.io"
	// RookFinalizer is on a claim of Rook's, and on its record, Secret and ConfigMap.
	RookFinalizer = "objectbucket.io/finalizer"

	provisionerSuffix = ".ceph.rook.io/bucket"
	labelProvisioner  = "bucket-provisioner"
)

// Provisioner tells our claims from those of other operators.
type Provisioner struct {
	// Prefix, if set, starts the provisioner's name in place of the store's namespace.
	Prefix string
	// Watches reports whether the operator runs the stores of a namespace.
	Watches func(namespace string) bool
}

// StoreOf is the store that a class names, and whether the class is ours.
func (p Provisioner) StoreOf(class *storagev1.StorageClass) (store client.ObjectKey, ours bool) {
	prefix, isCeph := strings.CutSuffix(class.Provisioner, provisionerSuffix)
	store = client.ObjectKey{Namespace: cmp.Or(class.Parameters[bucketv1.StateStoreNamespace], prefix), Name: class.Parameters[bucketv1.StateStore]}
	return store, isCeph && p.Watches(store.Namespace) && (prefix == p.Prefix || (p.Prefix == "" && p.Watches(prefix)))
}

// Made reports whether an ObjectBucket is one of ours.
func (p Provisioner) Made(record *bucketv1.ObjectBucket) bool {
	return record.Labels[kube.LabelManagedBy] == kube.ManagedBy && p.Watches(Store(record).Namespace)
}

// Store is where a record's bucket is.
func Store(record *bucketv1.ObjectBucket) client.ObjectKey {
	state := record.Spec.AdditionalState
	return client.ObjectKey{Namespace: state.Text(bucketv1.StateStoreNamespace), Name: state.Text(bucketv1.StateStore)}
}

// Key identifies a record's bucket among those of all stores.
func Key(record *bucketv1.ObjectBucket) string {
	return Store(record).String() + "/" + record.Spec.Endpoint.BucketName
}

// MadeFor reports whether a record was first written for this very claim.
func MadeFor(record *bucketv1.ObjectBucket, claim *bucketv1.ObjectBucketClaim) bool {
	return strings.HasSuffix(userOf(record), string(claim.UID))
}

// Shared reports whether the record's claim was only let into a bucket that existed.
func Shared(record *bucketv1.ObjectBucket) bool {
	return record.Spec.AdditionalState.Text(bucketv1.StateExisting) == "true"
}

// Destroys reports whether the bucket goes with its claim.
func Destroys(record *bucketv1.ObjectBucket) bool {
	return !Shared(record) && record.Spec.ReclaimPolicy == corev1.PersistentVolumeReclaimDelete
}

func userOf(record *bucketv1.ObjectBucket) string {
	return record.Spec.AdditionalState.Text(bucketv1.StateUser)
}

func userPrefix(claim *bucketv1.ObjectBucketClaim) string {
	return kube.Shorten("obc-"+claim.Namespace+"-"+claim.Name, 120) + "-"
}

// Find returns a claim's record. If it has none, the record is nil and the name is one that is free.
// One that an earlier claim of the same name left behind counts, as after a restore from a backup.
func Find(ctx context.Context, k *kube.Client, claim *bucketv1.ObjectBucketClaim) (record *bucketv1.ObjectBucket, free string, err error) {
	plain := "obc-" + claim.Namespace + "-" + claim.Name
	// The plain name is ambiguous where a name has a hyphen.
	names := []string{plain, strings.TrimRight(kube.Shorten(plain, 200), ".-") + "-" + kube.Hash([]string{claim.Namespace, claim.Name, claim.Spec.StorageClassName, claim.Spec.BucketName})}
	if len(plain) > validation.DNS1123SubdomainMaxLength {
		names = names[1:]
	}
	if noted := claim.Status.ObjectBucketName; noted != "" {
		names = append([]string{noted}, names...)
	}
	for _, name := range names {
		record = &bucketv1.ObjectBucket{}
		switch found, err := k.FindLive(ctx, "", name, record); {
		case err != nil:
			return nil, "", err
		case !found:
			free = cmp.Or(free, name)
		case belongs(record, claim):
			return record, "", nil
		}
	}
	return nil, cmp.Or(free, "obc-"+string(claim.UID)), nil
}

func belongs(record *bucketv1.ObjectBucket, claim *bucketv1.ObjectBucketClaim) bool {
	ref, spec := record.Spec.ClaimRef, &claim.Spec
	if ref == nil || ref.Namespace != claim.Namespace || ref.Name != claim.Name || record.Labels[kube.LabelManagedBy] != kube.ManagedBy {
		return false
	}
	return ref.UID == claim.UID ||
		(record.Spec.StorageClassName == spec.StorageClassName && (spec.BucketName == "" || spec.BucketName == record.Spec.Endpoint.BucketName))
}

// Plan is the record that a claim is to get from its class. It is nil if the two cannot work, and the report says why.
func Plan(name string, claim *bucketv1.ObjectBucketClaim, class *storagev1.StorageClass, store client.ObjectKey, r *status.Report) *bucketv1.ObjectBucket {
	existing, bucket := class.Parameters["bucketName"], claim.Spec.BucketName
	if prefix := claim.Spec.GenerateBucketName; bucket == "" && prefix != "" {
		// The claim's UID makes it unique, and the same in every pass.
		bucket = strings.TrimRight(prefix[:min(len(prefix), 62-len(claim.UID))], ".-") + "-" + string(claim.UID)
	}
	switch {
	case store.Name == "" || class.Parameters["endpoint"] != "":
		r.Stall("BadStorageClass", "the StorageClass %s must name a CephObjectStore in parameters.objectStoreName, and have no parameters.endpoint", class.Name)
		return nil
	case existing == "" && bucket == "":
		r.Stall("NoBucketName", "set spec.generateBucketName or spec.bucketName, as the StorageClass %s names no bucket", class.Name)
		return nil
	case existing != "" && claim.Spec.BucketName != "" && claim.Spec.BucketName != existing:
		r.Stall("OtherBucket", "the StorageClass %s gives access to the bucket %s only; remove spec.bucketName", class.Name, existing)
		return nil
	}

	state := bucketv1.Settings{}
	state.Set(bucketv1.StateStore, store.Name)
	state.Set(bucketv1.StateStoreNamespace, store.Namespace)
	state.Set(bucketv1.StateUser, userPrefix(claim)+string(claim.UID))
	state.Set(bucketv1.StateExisting, strconv.FormatBool(existing != ""))
	return &bucketv1.ObjectBucket{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{labelProvisioner: kube.FitName(strings.ReplaceAll(class.Provisioner, "/", "-"))}},
		Spec: bucketv1.BucketSpec{
			StorageClassName: class.Name, ReclaimPolicy: ptr.Deref(class.ReclaimPolicy, corev1.PersistentVolumeReclaimDelete), AdditionalState: state,
			Endpoint: bucketv1.Endpoint{BucketName: cmp.Or(existing, bucket), Region: class.Parameters["region"]},
		},
	}
}
