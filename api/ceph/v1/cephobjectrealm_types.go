package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectrealm,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectrealms,verbs=create;update;delete,versions=v1,name=cephobjectrealm.ceph.rookery.io,admissionReviewVersions=v1

// CephObjectRealm is a set of users and buckets that several zones share, possibly in several Ceph clusters.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephor
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephObjectRealm struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +nullable
	Spec ObjectRealmSpec `json:"spec,omitzero"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status CommonStatus `json:"status,omitzero"`
}

// CephObjectRealmList is a list of CephObjectRealm resources.
// +kubebuilder:object:root=true
type CephObjectRealmList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephObjectRealm `json:"items"`
}

// ObjectRealmSpec is the desired state of the realm.
type ObjectRealmSpec struct {
	// Pull joins a realm that exists in another Ceph cluster. The Secret NAME-keys must have that realm's keys.
	Pull RealmPull `json:"pull,omitzero"`
	// DefaultRealm makes radosgw-admin use this realm when no realm is given.
	DefaultRealm bool `json:"defaultRealm,omitempty"`
}

// RealmPull says where to read an existing realm.
type RealmPull struct {
	// Endpoint is the URL of a gateway in the realm's master zone.
	// +kubebuilder:validation:Pattern=`^https*://`
	Endpoint string `json:"endpoint,omitempty"`
}

// Common returns the status fields that every kind has.
func (r *CephObjectRealm) Common() *CommonStatus { return &r.Status }

// Unhonoured lists the unsupported fields that are set.
func (r *CephObjectRealm) Unhonoured() []Unhonoured {
	return FindUnhonoured(ObjectRealmRules(), &r.Spec)
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephObjectRealm) Warnings() []string { return nil }

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (r *CephObjectRealm) Validate() field.ErrorList {
	errs := validateLabelName(r.Name)
	if endpoint := r.Spec.Pull.Endpoint; endpoint != "" {
		errs = append(errs, validateGatewayURL(field.NewPath("spec", "pull", "endpoint"), endpoint)...)
	}
	return errs
}

// ObjectRealmRules returns the support level of every field of a CephObjectRealm.
func ObjectRealmRules() []FieldRule { return honoured("pull", "defaultRealm") }
