// Package bucket provisions and releases the bucket of an ObjectBucketClaim (OBC).
//
// The ObjectBucket is the record of what an OBC has. It is written first, and a tenant cannot edit it.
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
	// OBCFinalizer differs from the finalizer that other provisioners share, so it marks the operator's own OBCs.
	OBCFinalizer = "objectbucketclaim.rookery.io"
	// RookFinalizer is on an OBC that Rook manages, and on its ObjectBucket, Secret and ConfigMap.
	RookFinalizer = "objectbucket.io/finalizer"

	provisionerSuffix = ".ceph.rook.io/bucket"
	labelProvisioner  = "bucket-provisioner"
)

// Provisioner distinguishes the operator's OBCs from those of other provisioners.
type Provisioner struct {
	// Prefix, if set, starts the provisioner's name in place of the store's namespace.
	Prefix string
	// Watches reports whether the operator manages the stores of a namespace.
	Watches func(namespace string) bool
}

// StoreOf returns the store that a StorageClass names, and whether the class is for this provisioner.
func (p Provisioner) StoreOf(class *storagev1.StorageClass) (store client.ObjectKey, ours bool) {
	prefix, isCeph := strings.CutSuffix(class.Provisioner, provisionerSuffix)
	store.Namespace = cmp.Or(class.Parameters[bucketv1.StateStoreNamespace], prefix)
	store.Name = class.Parameters[bucketv1.StateStore]
	return store, isCeph && p.Watches(store.Namespace) && (prefix == p.Prefix || (p.Prefix == "" && p.Watches(prefix)))
}

// Made reports whether this provisioner created an ObjectBucket.
func (p Provisioner) Made(record *bucketv1.ObjectBucket) bool {
	return record.Labels[kube.LabelManagedBy] == kube.ManagedBy && p.Watches(Store(record).Namespace)
}

// Store names the store of a record's bucket.
func Store(record *bucketv1.ObjectBucket) client.ObjectKey {
	state := record.Spec.AdditionalState
	return client.ObjectKey{Namespace: state.Text(bucketv1.StateStoreNamespace), Name: state.Text(bucketv1.StateStore)}
}

// Key identifies a record's bucket among those of all stores.
func Key(record *bucketv1.ObjectBucket) string {
	return Store(record).String() + "/" + record.Spec.Endpoint.BucketName
}

// recordsOfBucket lists the records of all OBCs that have or share the OBC's bucket.
func (b *Binding) recordsOfBucket(ctx context.Context) ([]*bucketv1.ObjectBucket, error) {
	byBucket := kube.Index[*bucketv1.ObjectBucket]{Name: "bucket", Key: Key}
	return byBucket.Find(ctx, b.Kube, &bucketv1.ObjectBucketList{}, Key(b.Record))
}

// shared reports whether the record's OBC only has access to a bucket that already existed.
func shared(record *bucketv1.ObjectBucket) bool {
	return record.Spec.AdditionalState.Text(bucketv1.StateExisting) == "true"
}

// hasNamedOwner reports whether the record's user is a bucketOwner, which existed before the OBC.
func hasNamedOwner(record *bucketv1.ObjectBucket) bool {
	return record.Spec.AdditionalState.Text(bucketv1.StateOwner) != ""
}

func userOf(record *bucketv1.ObjectBucket) string {
	return record.Spec.AdditionalState.Text(bucketv1.StateUser)
}

func userPrefix(obc *bucketv1.ObjectBucketClaim) string {
	return kube.Shorten("obc-"+obc.Namespace+"-"+obc.Name, 120) + "-"
}

// Find returns an OBC's record. If there is none, it returns a free name instead. A record of an earlier OBC with the
// same name counts too, as after a restore from a backup.
func Find(
	ctx context.Context, k *kube.Client, obc *bucketv1.ObjectBucketClaim,
) (record *bucketv1.ObjectBucket, free string, err error) {
	plain := "obc-" + obc.Namespace + "-" + obc.Name
	// The plain name is ambiguous if the namespace or the name contains a hyphen.
	hash := kube.Hash([]string{obc.Namespace, obc.Name, obc.Spec.StorageClassName, obc.Spec.BucketName})
	names := []string{plain, strings.TrimRight(kube.Shorten(plain, 200), ".-") + "-" + hash}
	if len(plain) > validation.DNS1123SubdomainMaxLength {
		names = names[1:]
	}
	if noted := obc.Status.ObjectBucketName; noted != "" {
		names = append([]string{noted}, names...)
	}
	for _, name := range names {
		record = &bucketv1.ObjectBucket{}
		switch found, err := k.FindLive(ctx, "", name, record); {
		case err != nil:
			return nil, "", err
		case !found:
			free = cmp.Or(free, name)
		case belongs(record, obc):
			return record, "", nil
		}
	}
	return nil, cmp.Or(free, "obc-"+string(obc.UID)), nil
}

func belongs(record *bucketv1.ObjectBucket, obc *bucketv1.ObjectBucketClaim) bool {
	ref, spec := record.Spec.ClaimRef, &obc.Spec
	managed := record.Labels[kube.LabelManagedBy] == kube.ManagedBy
	if !managed || ref == nil || ref.Namespace != obc.Namespace || ref.Name != obc.Name {
		return false
	}
	sameBucket := spec.BucketName == "" || spec.BucketName == record.Spec.Endpoint.BucketName
	return ref.UID == obc.UID || (record.Spec.StorageClassName == spec.StorageClassName && sameBucket)
}

// NewRecord builds the record for an OBC. If the OBC and its StorageClass conflict, it returns nil and reports why.
func NewRecord(
	name string, obc *bucketv1.ObjectBucketClaim, class *storagev1.StorageClass, store client.ObjectKey, r *status.Report,
) *bucketv1.ObjectBucket {
	existing, bucket := class.Parameters["bucketName"], obc.Spec.BucketName
	if prefix := obc.Spec.GenerateBucketName; bucket == "" && prefix != "" {
		// The OBC's UID makes the name unique, and the same in every reconcile.
		bucket = strings.TrimRight(prefix[:min(len(prefix), 62-len(obc.UID))], ".-") + "-" + string(obc.UID)
	}
	switch {
	case store.Name == "" || class.Parameters["endpoint"] != "":
		r.Stall("BadStorageClass", "the StorageClass %s must name a CephObjectStore in parameters.objectStoreName, "+
			"and have no parameters.endpoint", class.Name)
		return nil
	case existing == "" && bucket == "":
		r.Stall("NoBucketName", "set spec.generateBucketName or spec.bucketName, because the StorageClass %s "+
			"names no bucket", class.Name)
		return nil
	case existing != "" && obc.Spec.BucketName != "" && obc.Spec.BucketName != existing:
		r.Stall("OtherBucket", "the StorageClass %s gives access to the bucket %s only; remove spec.bucketName",
			class.Name, existing)
		return nil
	}

	state := bucketv1.Settings{}
	state.Set(bucketv1.StateStore, store.Name)
	state.Set(bucketv1.StateStoreNamespace, store.Namespace)
	state.Set(bucketv1.StateUser, userPrefix(obc)+string(obc.UID))
	state.Set(bucketv1.StateExisting, strconv.FormatBool(existing != ""))
	provisioner := kube.FitName(strings.ReplaceAll(class.Provisioner, "/", "-"))
	return &bucketv1.ObjectBucket{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{labelProvisioner: provisioner}},
		Spec: bucketv1.BucketSpec{
			StorageClassName: class.Name, AdditionalState: state,
			ReclaimPolicy: ptr.Deref(class.ReclaimPolicy, corev1.PersistentVolumeReclaimDelete),
			Endpoint:      bucketv1.Endpoint{BucketName: cmp.Or(existing, bucket), Region: class.Parameters["region"]},
		},
	}
}
