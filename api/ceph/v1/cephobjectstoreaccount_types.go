package v1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectstoreaccount,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectstoreaccounts,verbs=create;update;delete,versions=v1,name=cephobjectstoreaccount.ceph.rookery.io,admissionReviewVersions=v1

// CephObjectStoreAccount is an account in a CephObjectStore. The account owns the buckets that its users create.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephObjectStoreAccount struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ObjectAccountSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status ObjectAccountStatus `json:"status,omitzero"`
}

// CephObjectStoreAccountList is a list of CephObjectStoreAccount resources.
// +kubebuilder:object:root=true
type CephObjectStoreAccountList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephObjectStoreAccount `json:"items"`
}

// ObjectAccountSpec is the desired state of the account.
type ObjectAccountSpec struct {
	// Store is the name of a CephObjectStore in this namespace. It is immutable.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="store is immutable; restore the old value, and create a second account"
	Store string `json:"store"`
	// Name is the account's name, which must be unique in the store. Default: the resource's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9 ._-]+$`
	Name string `json:"name,omitempty"`
	// AccountID is RGW followed by 17 digits. It is immutable. By default the operator generates the id.
	// +kubebuilder:validation:MinLength=20
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:Pattern=`^RGW\d{17}$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="accountID is immutable; restore the old value"
	AccountID string `json:"accountID,omitempty"`
	// +nullable
	RootUser AccountRootUser `json:"rootUser,omitzero"`
}

// AccountRootUser configures the user that has every right in the account.
type AccountRootUser struct {
	// SkipCreate creates no root user, and removes the root user that the operator has created.
	SkipCreate bool `json:"skipCreate,omitempty"`
	// DisplayName is the root user's name in IAM. Default: root- and the resource's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[\w+=,.@-]+$`
	DisplayName string `json:"displayName,omitempty"`
}

// ObjectAccountStatus is the observed state of the account.
type ObjectAccountStatus struct {
	CommonStatus `json:",inline"`

	// AccountID is the account's id in the store.
	AccountID string `json:"accountID,omitempty"`
	// RootAccountSecretName is the name of the Secret with the root user's keys.
	RootAccountSecretName string `json:"rootAccountSecretName,omitempty"`
}

// AccountName returns the account's name in the store.
func (a *CephObjectStoreAccount) AccountName() string { return cmp.Or(a.Spec.Name, a.Name) }

// RootSecretName returns the name of the Secret with the root user's keys.
func (a *CephObjectStoreAccount) RootSecretName() string {
	return "rook-ceph-object-root-user-" + a.Name
}

// Common returns the status fields that every kind has.
func (a *CephObjectStoreAccount) Common() *CommonStatus { return &a.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (a *CephObjectStoreAccount) Unhonoured() []Unhonoured {
	return FindUnhonoured(ObjectAccountRules(), &a.Spec)
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephObjectStoreAccount) Warnings() []string { return nil }

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (a *CephObjectStoreAccount) Validate() field.ErrorList {
	if len(a.RootSecretName()) > 253 {
		return field.ErrorList{field.Invalid(field.NewPath("metadata", "name"), a.Name,
			"the name of the root user's Secret would be longer than 253 characters; use a shorter name")}
	}
	return nil
}

// validateAccountUpdate refuses to give an existing account another id.
func validateAccountUpdate(old, a *CephObjectStoreAccount) field.ErrorList {
	have, want := old.Status.AccountID, a.Spec.AccountID
	if have == "" || want == "" || want == have || want == old.Spec.AccountID {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec", "accountID"),
		"the account already has the id "+have+"; use that id, or create a second account")}
}

// ObjectAccountRules returns the support level of every field of a CephObjectStoreAccount.
func ObjectAccountRules() []FieldRule {
	return honoured("store", "name", "accountID", "rootUser")
}
