package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-objectbucket-io-v1alpha1-objectbucket,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=objectbucket.io,resources=objectbuckets,verbs=create;update;delete,versions=v1alpha1,name=objectbucket.objectbucket.rookery.io,admissionReviewVersions=v1

// ObjectBucket records the bucket that a claim was given. The operator creates and deletes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=ob;obs,scope=Cluster
type ObjectBucket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BucketSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status cephv1.CommonStatus `json:"status,omitzero"`
}

// ObjectBucketList is a list of ObjectBucket resources.
// +kubebuilder:object:root=true
type ObjectBucketList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ObjectBucket `json:"items"`
}

// BucketSpec says where a bucket is and whose it is.
type BucketSpec struct {
	StorageClassName string `json:"storageClassName,omitempty"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	ClaimRef *corev1.ObjectReference `json:"claimRef,omitempty"`
	// ReclaimPolicy is Delete to destroy the bucket and its objects with the claim. Any other value keeps them.
	ReclaimPolicy corev1.PersistentVolumeReclaimPolicy `json:"reclaimPolicy,omitempty"`
	// +nullable
	Endpoint Endpoint `json:"endpoint,omitzero"`
	// AdditionalState has the objectStoreName, the objectStoreNamespace and the claim's cephUser.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	AdditionalState Settings `json:"additionalState,omitempty"`
	// Authentication is for other provisioners. Rookery keeps keys in the claim's Secret only.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Authentication *runtime.RawExtension `json:"authentication,omitempty"`
}

// Endpoint is a bucket's address.
type Endpoint struct {
	BucketHost string `json:"bucketHost,omitempty"`
	BucketPort int64  `json:"bucketPort,omitempty"`
	BucketName string `json:"bucketName,omitempty"`
	Region     string `json:"region,omitempty"`
	SubRegion  string `json:"subRegion,omitempty"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	AdditionalConfig Settings `json:"additionalConfig,omitempty"`
}

// The keys of additionalState.
const (
	StateStore          = "objectStoreName"
	StateStoreNamespace = "objectStoreNamespace"
	StateUser           = "cephUser"
	// StateExisting is "true" for a bucket that the claim was only given access to.
	StateExisting = "existingBucket"
)

// Common gives access to the status fields that every kind has.
func (b *ObjectBucket) Common() *cephv1.CommonStatus { return &b.Status }

// BucketRules gives the support of every field of an ObjectBucket.
func BucketRules() []cephv1.FieldRule {
	return append(common.RulesFor(common.Ignored, "authentication"), common.RulesFor(common.Honoured,
		"storageClassName", "claimRef", "reclaimPolicy", "endpoint", "additionalState")...)
}

// Unhonoured lists the fields that are set and not carried out.
func (b *ObjectBucket) Unhonoured() []cephv1.Unhonoured {
	return cephv1.FindUnhonoured(BucketRules(), &b.Spec)
}

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (b *ObjectBucket) Validate() field.ErrorList {
	if policy := b.Spec.ReclaimPolicy; policy != corev1.PersistentVolumeReclaimDelete && policy != corev1.PersistentVolumeReclaimRetain {
		return field.ErrorList{field.NotSupported(field.NewPath("spec", "reclaimPolicy"), policy, []string{"Delete", "Retain"})}
	}
	return nil
}

// Warnings finds what works, but probably not as the user means it.
func (*ObjectBucket) Warnings() []string { return nil }
