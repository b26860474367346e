package v1alpha1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-objectbucket-io-v1alpha1-objectbucket,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=objectbucket.io,resources=objectbuckets,verbs=create;update;delete,versions=v1alpha1,name=objectbucket.objectbucket.rookery.io,admissionReviewVersions=v1

// ObjectBucket records the bucket of an ObjectBucketClaim (OBC). The operator creates and deletes it.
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

// BucketSpec says where the bucket is, and which OBC it belongs to.
type BucketSpec struct {
	StorageClassName string `json:"storageClassName,omitempty"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	ClaimRef *corev1.ObjectReference `json:"claimRef,omitempty"`
	// ReclaimPolicy is Delete to destroy the bucket and its objects when the OBC is deleted, or Retain to keep them.
	ReclaimPolicy corev1.PersistentVolumeReclaimPolicy `json:"reclaimPolicy,omitempty"`
	// +nullable
	Endpoint Endpoint `json:"endpoint,omitzero"`
	// AdditionalState contains the objectStoreName, the objectStoreNamespace and the OBC's cephUser.
	// +nullable
	AdditionalState Settings `json:"additionalState,omitempty"`
	// Authentication is for other provisioners. Rookery stores the keys only in the OBC's Secret.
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
	AdditionalConfig Settings `json:"additionalConfig,omitempty"`
}

// The keys of additionalState.
const (
	StateStore          = "objectStoreName"
	StateStoreNamespace = "objectStoreNamespace"
	StateUser           = "cephUser"
	// StateExisting is "true" if the bucket existed before, and the OBC was only given access to it.
	StateExisting = "existingBucket"
	// StateOwner is set if the OBC named an existing user as its bucketOwner. StateUser then has the same value.
	StateOwner = "bucketOwner"
	// StateNotifications lists the notifications that the operator has put on the bucket, separated by commas.
	StateNotifications = "notifications"
	// StateLifecycle is a hash of the OBC's bucketLifecycle and of the gateway's spelling of it.
	StateLifecycle = "lifecycleHash"
)

// Common returns the status fields that every kind has.
func (b *ObjectBucket) Common() *cephv1.CommonStatus { return &b.Status }

// BucketRules returns the support level of every field of an ObjectBucket.
func BucketRules() []cephv1.FieldRule {
	const why = "it has no meaning here, because a bucket's keys are only in its claim's Secret"
	return append(common.IgnoredBecause(why, "authentication"), common.RulesFor(common.Honoured,
		"storageClassName", "claimRef", "reclaimPolicy", "endpoint", "additionalState")...)
}

// Unhonoured lists the unsupported fields that are set.
func (b *ObjectBucket) Unhonoured() []cephv1.Unhonoured {
	return cephv1.FindUnhonoured(BucketRules(), &b.Spec)
}

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (b *ObjectBucket) Validate() field.ErrorList {
	if policy, valid := string(b.Spec.ReclaimPolicy), []string{"Delete", "Retain"}; !slices.Contains(valid, policy) {
		return field.ErrorList{field.NotSupported(field.NewPath("spec", "reclaimPolicy"), policy, valid)}
	}
	return nil
}

// Warnings lists the settings that are valid but probably mistakes.
func (*ObjectBucket) Warnings() []string { return nil }
