package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectzonegroup,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectzonegroups,verbs=create;update;delete,versions=v1,name=cephobjectzonegroup.ceph.rookery.io,admissionReviewVersions=v1

// CephObjectZoneGroup is a set of zones that copy their objects to each other.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephozg
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephObjectZoneGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ObjectZoneGroupSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status CommonStatus `json:"status,omitzero"`
}

// CephObjectZoneGroupList is a list of CephObjectZoneGroup resources.
// +kubebuilder:object:root=true
type CephObjectZoneGroupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephObjectZoneGroup `json:"items"`
}

// ObjectZoneGroupSpec is the desired state of the zone group.
type ObjectZoneGroupSpec struct {
	// Realm is the name of a CephObjectRealm in this namespace. It cannot change once the zone group is Ready.
	Realm string `json:"realm"`
}

// Common returns the status fields that every kind has.
func (g *CephObjectZoneGroup) Common() *CommonStatus { return &g.Status }

// Unhonoured lists the unsupported fields that are set.
func (g *CephObjectZoneGroup) Unhonoured() []Unhonoured {
	return FindUnhonoured(ObjectZoneGroupRules(), &g.Spec)
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephObjectZoneGroup) Warnings() []string { return nil }

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (g *CephObjectZoneGroup) Validate() field.ErrorList {
	return validateRequired(field.NewPath("spec", "realm"), g.Spec.Realm, "set the name of the CephObjectRealm")
}

func validateZoneGroupUpdate(old, g *CephObjectZoneGroup) field.ErrorList {
	if old.Status.FirstReady == nil || old.Spec.Realm == g.Spec.Realm {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec", "realm"),
		"a zone group cannot move to another realm; restore the old value, and create a second zone group")}
}

// ObjectZoneGroupRules returns the support level of every field of a CephObjectZoneGroup.
func ObjectZoneGroupRules() []FieldRule { return honoured("realm") }
