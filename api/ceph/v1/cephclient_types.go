package v1

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephclient,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephclients,verbs=create;update;delete,versions=v1,name=cephclient.ceph.rookery.io,admissionReviewVersions=v1

// CephClient is a Ceph user whose key is stored in a Secret. It belongs to the CephCluster in the same namespace.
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

// ClientSpec is the desired state of the Ceph user.
type ClientSpec struct {
	// Name is the user's name in Ceph, without "client.". Default: the resource's name.
	Name string `json:"name,omitempty"`
	// Caps are the user's capabilities in Ceph's syntax, for each of mon, mgr, osd and mds.
	// +kubebuilder:pruning:PreserveUnknownFields
	Caps map[string]string `json:"caps"`
	// SecretName is the name of the Secret that receives the key. Default: rook-ceph-client-NAME. It is immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="secretName is immutable: applications mount the Secret; restore the old value"
	SecretName string `json:"secretName,omitempty"`
	// RemoveSecret deletes the Secret that contains the key. The user and its key stay valid.
	RemoveSecret bool               `json:"removeSecret,omitempty"`
	Security     ClientSecuritySpec `json:"security,omitzero"`
}

// ClientSecuritySpec configures the user's cephx key.
type ClientSecuritySpec struct {
	Cephx CephxKeySpec `json:"cephx,omitzero"`
}

// ClientStatus is the observed state of the Ceph user.
type ClientStatus struct {
	CommonStatus `json:",inline"`

	// Entity is the Ceph user that this resource manages, such as client.backup.
	Entity string `json:"entity,omitempty"`
	// Info contains the secretName of the Secret with the user's key.
	// +nullable
	Info  map[string]string `json:"info,omitempty"`
	Cephx CephxKeyStatus    `json:"cephx,omitzero"`
}

// UserName returns the user's name in Ceph, without "client.".
func (c *CephClient) UserName() string { return cmp.Or(c.Spec.Name, c.Name) }

// KeySecretName returns the name of the Secret that contains the user's key.
func (c *CephClient) KeySecretName() string {
	return cmp.Or(c.Spec.SecretName, "rook-ceph-client-"+c.Name)
}

// Common returns the status fields that every kind has.
func (c *CephClient) Common() *CommonStatus { return &c.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (c *CephClient) Unhonoured() []Unhonoured { return FindUnhonoured(ClientRules(), &c.Spec) }

// ClientRules returns the support level of every field of a CephClient.
func ClientRules() []FieldRule {
	return honoured("name", "caps", "secretName", "removeSecret", "security.cephx")
}

var (
	userName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.@+-]*$`)
	// A CephClient with one of these names would expose a daemon's key, and deleting it would lock the daemon out.
	reservedUser = regexp.MustCompile(`^(admin|admin-rotator|crash|ceph-exporter|rbd-mirror-peer|` +
		`bootstrap-(mds|mgr|mon|osd|rbd|rbd-mirror|rgw)|csi-(rbd|cephfs)-(node|provisioner)(\.\d+)?|` +
		`(rgw|rbd-mirror|fs-mirror|fs-mirror-peer|nfs-ganesha|osd-lockbox)(\..*)?)$`)
)

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (c *CephClient) Validate() (errs field.ErrorList) {
	at := field.NewPath("spec")
	name := at.Child("name")
	if c.Spec.Name == "" {
		name = field.NewPath("metadata", "name")
	}
	switch user := c.UserName(); {
	case !userName.MatchString(user):
		errs = append(errs, field.Invalid(name, user, "use letters, digits and _ . @ + - only"))
	case reservedUser.MatchString(user):
		errs = append(errs, field.Invalid(name, user, "Ceph's own daemons use this name; choose another"))
	}
	if problems := validation.IsDNS1123Subdomain(c.KeySecretName()); len(problems) > 0 {
		errs = append(errs, field.Invalid(at.Child("secretName"), c.KeySecretName(), "use a valid Secret name: "+problems[0]))
	}
	for _, service := range sortedKeys(c.Spec.Caps) {
		if !slices.Contains([]string{"mon", "mgr", "osd", "mds"}, service) {
			errs = append(errs, field.Invalid(at.Child("caps"), service, "use mon, mgr, osd or mds as the key"))
		}
	}
	if len(c.Caps()) == 0 {
		errs = append(errs, field.Required(at.Child("caps"), `grant at least one cap, such as mon: "profile rbd"`))
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (c *CephClient) Warnings() []string {
	warnings := c.Spec.Security.Cephx.warnings("spec.security.cephx")
	if _, ok := c.Caps()["mon"]; !ok {
		warnings = append(warnings,
			`spec.caps has no mon entry, so the user cannot connect; add a cap such as mon: "allow r"`)
	}
	return warnings
}

// Caps returns spec.caps without empty entries, and without the white space that a YAML block leaves.
func (c *CephClient) Caps() map[string]string {
	caps := map[string]string{}
	for service, grant := range c.Spec.Caps {
		if grant = strings.TrimSpace(grant); grant != "" {
			caps[service] = grant
		}
	}
	return caps
}
