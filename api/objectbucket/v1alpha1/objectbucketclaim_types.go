package v1alpha1

import (
	"encoding/json"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-objectbucket-io-v1alpha1-objectbucketclaim,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=objectbucket.io,resources=objectbucketclaims,verbs=create;update;delete,versions=v1alpha1,name=objectbucketclaim.objectbucket.rookery.io,admissionReviewVersions=v1

// ObjectBucketClaim (OBC) requests a bucket. A ConfigMap and a Secret of the same name contain its address and keys.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=obc;obcs
type ObjectBucketClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClaimSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status ClaimStatus `json:"status,omitzero"`
}

// ObjectBucketClaimList is a list of ObjectBucketClaim resources.
// +kubebuilder:object:root=true
type ObjectBucketClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ObjectBucketClaim `json:"items"`
}

// The phases of ObjectBucketClaims and ObjectBuckets.
const (
	PhasePending  cephv1.Phase = "Pending"
	PhaseBound    cephv1.Phase = "Bound"
	PhaseReleased cephv1.Phase = "Released"
	PhaseFailed   cephv1.Phase = "Failed"
)

// The quotas that an OBC's additionalConfig can set.
const (
	MaxObjects       = "maxObjects"
	MaxSize          = "maxSize"
	BucketMaxObjects = "bucketMaxObjects"
	BucketMaxSize    = "bucketMaxSize"
)

// The keys of additionalConfig that the setting ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS must allow.
const (
	BucketOwner     = "bucketOwner"
	BucketPolicy    = "bucketPolicy"
	BucketLifecycle = "bucketLifecycle"
)

// Settings accepts values of any JSON type, because one undecodable value would make all resources unreadable.
// +kubebuilder:pruning:PreserveUnknownFields
type Settings map[string]apiextensionsv1.JSON

// Text returns a string value unquoted, any other value as JSON, and "" if the name is not set.
func (s Settings) Text(name string) string {
	var text string
	if raw := s[name].Raw; json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	return strings.TrimSpace(text)
}

// Set stores a string.
func (s Settings) Set(name, text string) {
	raw, _ := json.Marshal(text) //nolint:errchkjson // any string can be encoded
	s[name] = apiextensionsv1.JSON{Raw: raw}
}

// Limit parses a quota. It returns -1 if there is no limit.
func (s Settings) Limit(name string) (int64, error) {
	if s.Text(name) == "" {
		return -1, nil
	}
	q, err := common.ParseQuantity(s.Text(name))
	return max(q.Value(), -1), err
}

// ClaimSpec is the desired state of the bucket.
type ClaimSpec struct {
	// StorageClassName names the StorageClass that selects the object store, and optionally an existing bucket.
	StorageClassName string `json:"storageClassName,omitempty"`
	// BucketName is the name for a new bucket. It must be unique in the object store.
	BucketName string `json:"bucketName,omitempty"`
	// GenerateBucketName is a prefix from which the operator generates a unique name. bucketName takes precedence.
	GenerateBucketName string `json:"generateBucketName,omitempty"`
	// AdditionalConfig contains maxSize, maxObjects, bucketMaxSize, bucketMaxObjects, bucketOwner, bucketPolicy and
	// bucketLifecycle.
	// +nullable
	AdditionalConfig Settings `json:"additionalConfig,omitempty"`
	// ObjectBucketName is where some provisioners record the ObjectBucket. Rookery uses status.objectBucketName.
	ObjectBucketName string `json:"objectBucketName,omitempty"`
}

// ClaimStatus is the observed state of the ObjectBucketClaim.
type ClaimStatus struct {
	cephv1.CommonStatus `json:",inline"`

	// BucketName is the bucket's name in the store.
	BucketName string `json:"bucketName,omitempty"`
	// ObjectBucketName is the name of the ObjectBucket that records the bucket.
	ObjectBucketName string `json:"objectBucketName,omitempty"`
}

// Common returns the status fields that every kind has.
func (c *ObjectBucketClaim) Common() *cephv1.CommonStatus { return &c.Status.CommonStatus }

// ClaimRules returns the support level of every field of an ObjectBucketClaim.
func ClaimRules() []cephv1.FieldRule {
	return slices.Concat(
		common.IgnoredBecause(common.UnknownKey, "additionalConfig.*"),
		common.Under("additionalConfig", common.RulesFor(common.Honoured, BucketOwner, BucketPolicy, BucketLifecycle)),
		common.RulesFor(common.Honoured, "storageClassName", "bucketName", "generateBucketName", "objectBucketName"),
		common.Under("additionalConfig", common.RulesFor(common.Honoured, Quotas()...)))
}

// Quotas lists the keys of additionalConfig that are quotas.
func Quotas() []string { return []string{MaxObjects, MaxSize, BucketMaxObjects, BucketMaxSize} }

// Unhonoured lists the unsupported fields that are set.
func (c *ObjectBucketClaim) Unhonoured() []cephv1.Unhonoured {
	found := cephv1.FindUnhonoured(ClaimRules(), &c.Spec)
	for _, label := range slices.Sorted(maps.Keys(c.Labels)) {
		if name, ok := strings.CutPrefix(label, cephv1.LabelNotificationPrefix); ok && c.Labels[label] != name {
			found = append(found, cephv1.Unhonoured{
				Field: "metadata.labels." + label, Support: cephv1.Ignored, Hint: "give the label the value " + name,
			})
		}
	}
	return found
}

// Notifications lists the names of the CephBucketNotifications that the labels select, in order.
func (c *ObjectBucketClaim) Notifications() (names []string) {
	for _, label := range slices.Sorted(maps.Keys(c.Labels)) {
		if name := c.Labels[label]; label == cephv1.LabelNotificationPrefix+name {
			names = append(names, name)
		}
	}
	return names
}

var (
	bucketName   = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)
	bucketPrefix = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*$`)
)

const maxSettings = 100

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (c *ObjectBucketClaim) Validate() (errs field.ErrorList) {
	s, at := &c.Spec, field.NewPath("spec")
	_, errIP := netip.ParseAddr(s.BucketName)
	if s.BucketName != "" && (errIP == nil || !bucketName.MatchString(s.BucketName)) {
		errs = append(errs, field.Invalid(at.Child("bucketName"), s.BucketName,
			"use 3 to 63 lower-case letters, digits, dots and hyphens, and no IP address"))
	}
	if s.BucketName == "" && s.GenerateBucketName != "" && !bucketPrefix.MatchString(s.GenerateBucketName) {
		errs = append(errs, field.Invalid(at.Child("generateBucketName"), s.GenerateBucketName,
			"use lower-case letters, digits, dots and hyphens"))
	}
	for _, name := range Quotas() {
		if _, err := s.AdditionalConfig.Limit(name); err != nil {
			errs = append(errs, field.Invalid(at.Child("additionalConfig", name), s.AdditionalConfig.Text(name), err.Error()))
		}
	}
	var policy struct{ Statement json.RawMessage }
	text := s.AdditionalConfig.Text(BucketPolicy)
	if text != "" && (json.Unmarshal([]byte(text), &policy) != nil || policy.Statement == nil) {
		errs = append(errs, field.Invalid(at.Child("additionalConfig", BucketPolicy), field.OmitValueType{},
			`write an S3 bucket policy in JSON, such as {"Version": "2012-10-17", "Statement": [...]}`))
	}
	if len(s.AdditionalConfig) > maxSettings {
		errs = append(errs, field.TooMany(at.Child("additionalConfig"), len(s.AdditionalConfig), maxSettings))
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (*ObjectBucketClaim) Warnings() []string { return nil }

// validateClaimUpdate refuses to change which bucket a bound OBC uses.
func validateClaimUpdate(old, c *ObjectBucketClaim) (errs field.ErrorList) {
	const why = "the OBC already has a bucket; restore the old value, or create another OBC"
	if old.Status.BucketName == "" {
		return nil
	}
	if c.Spec.StorageClassName != old.Spec.StorageClassName {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "storageClassName"), why))
	}
	if name := c.Spec.BucketName; name != "" && name != old.Spec.BucketName && name != old.Status.BucketName {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "bucketName"), why))
	}
	return errs
}
