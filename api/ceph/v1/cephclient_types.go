package v1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephclient,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephclients,verbs=create;update;delete,versions=v1,name=cephclient.ceph.rookery.io,admissionReviewVersions=v1

// CephClient is a Ceph user, in the CephCluster of its namespace, with its key in a Secret.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephcl
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephClient struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClientSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status ClientStatus `json:"status,omitzero"`
}

// CephClientList is a list of CephClients.
// +kubebuilder:object:root=true
type CephClientList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephClient `json:"items"`
}

// ClientSpec is the Ceph user that is asked for.
type ClientSpec struct {
	// Name is the user's name, without "client."; the resource's name if empty.
	Name string `json:"name,omitempty"`
	// Caps are the user's rights in Ceph's own syntax, by service: mon, mgr, osd or mds.
	// +kubebuilder:pruning:PreserveUnknownFields
	Caps map[string]string `json:"caps"`
	// SecretName names the Secret for the key; rook-ceph-client-NAME if empty.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="secretName is immutable: applications mount that Secret; put the old value back"
	SecretName string `json:"secretName,omitempty"`
	// RemoveSecret deletes the Secret. The user and its key stay valid.
	RemoveSecret bool               `json:"removeSecret,omitempty"`
	Security     ClientSecuritySpec `json:"security,omitzero"`
}

// ClientSecuritySpec covers a user's key.
type ClientSecuritySpec struct {
	Cephx CephxKeySpec `json:"cephx,omitzero"`
}

// ClientStatus is what the operator last saw of a user.
type ClientStatus struct {
	CommonStatus `json:",inline"`

	// Entity is the Ceph user that this resource manages, such as client.backup.
	Entity string `json:"entity,omitempty"`
	// Info has the secretName.
	// +nullable
	Info  map[string]string `json:"info,omitempty"`
	Cephx CephxKeyStatus    `json:"cephx,omitzero"`
}

// UserName is the user's name in Ceph, without "client.".
func (c *CephClient) UserName() string { return cmp.Or(c.Spec.Name, c.Name) }

// KeySecretName names the Secret that holds the user's key.
func (c *CephClient) KeySecretName() string {
	return cmp.Or(c.Spec.SecretName, "rook-ceph-client-"+c.Name)
}

// Common gives access to the status fields that every kind has.
func (c *CephClient) Common() *CommonStatus { return &c.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (c *CephClient) Unhonoured() []Unhonoured { return FindUnhonoured(ClientRules(), &c.Spec) }

// ClientRules gives the support of every field of a CephClient.
func ClientRules() []FieldRule {
	return rulesFor(Honoured, "name", "caps", "secretName", "removeSecret", "security.cephx")
}
