package v1

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephblockpoolradosnamespace,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephblockpoolradosnamespaces,verbs=create;update;delete,versions=v1,name=cephblockpoolradosnamespace.ceph.rookery.io,admissionReviewVersions=v1

// CephBlockPoolRadosNamespace is a RADOS namespace, which isolates a group of images within a CephBlockPool.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephbprns;cephrns
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="BlockPool",type=string,JSONPath=`.spec.blockPoolName`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephBlockPoolRadosNamespace struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RadosNamespaceSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status RadosNamespaceStatus `json:"status,omitzero"`
}

// CephBlockPoolRadosNamespaceList is a list of CephBlockPoolRadosNamespace resources.
// +kubebuilder:object:root=true
type CephBlockPoolRadosNamespaceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephBlockPoolRadosNamespace `json:"items"`
}

// ImplicitNamespace is the spec.name that selects the pool's default, unnamed RADOS namespace.
const ImplicitNamespace = "<implicit>"

// RadosNamespaceSpec is the desired state of the RADOS namespace.
type RadosNamespaceSpec struct {
	// BlockPoolName is the name of the CephBlockPool that contains the RADOS namespace. It is immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="blockPoolName is immutable: the images are stored there; restore the old value"
	BlockPoolName string `json:"blockPoolName"`
	// Name is the name in Ceph. Default: the resource's name. <implicit> selects the pool's unnamed namespace.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="name is immutable: the images are stored there; restore the old value"
	Name string `json:"name,omitempty"`
	// ClusterID is the clusterID with which a StorageClass creates volumes here. Default: a hash of the names.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=36
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9_-]+$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="clusterID is immutable: existing volumes refer to it; restore the old value"
	ClusterID string `json:"clusterID,omitempty"`
	// Mirroring mirrors the images to the pool's peers. Mirroring must also be enabled on the pool.
	Mirroring *NamespaceMirroringSpec `json:"mirroring,omitempty"`
}

// NamespaceMirroringSpec configures mirroring for one RADOS namespace.
type NamespaceMirroringSpec struct {
	// Mode is pool to mirror all images, image to mirror selected images, or empty to mirror none.
	// +kubebuilder:validation:Enum="";pool;image
	Mode string `json:"mode"`
	// RemoteNamespace is the RADOS namespace at the peer. Default: the same name. A different name needs Ceph 20.
	RemoteNamespace   *string            `json:"remoteNamespace,omitempty"`
	SnapshotSchedules []SnapshotSchedule `json:"snapshotSchedules,omitempty"`
}

// RadosNamespaceStatus is the observed state of the RADOS namespace.
type RadosNamespaceStatus struct {
	CommonStatus    `json:",inline"`
	RBDMirrorStatus `json:",inline"`

	// Info contains the clusterID to use in a StorageClass.
	// +nullable
	Info map[string]string `json:"info,omitempty"`
}

// RadosName returns the name in Ceph, which is empty for the implicit namespace.
func (n *CephBlockPoolRadosNamespace) RadosName() string {
	if n.Spec.Name == ImplicitNamespace {
		return ""
	}
	return cmp.Or(n.Spec.Name, n.Name)
}

// ClusterID returns the id by which the CSI driver knows the RADOS namespace.
func (n *CephBlockPoolRadosNamespace) ClusterID() string {
	return cmp.Or(n.Spec.ClusterID, clusterID(n.Namespace, n.Spec.BlockPoolName, "block", n.RadosName()))
}

// Common returns the status fields that every kind has.
func (n *CephBlockPoolRadosNamespace) Common() *CommonStatus { return &n.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (n *CephBlockPoolRadosNamespace) Unhonoured() []Unhonoured {
	return FindUnhonoured(RadosNamespaceRules(), &n.Spec)
}

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (n *CephBlockPoolRadosNamespace) Validate() field.ErrorList {
	at := field.NewPath("spec")
	errs := slices.Concat(validateClusterID(n.Spec.ClusterID),
		validateRequired(at.Child("blockPoolName"), n.Spec.BlockPoolName, "set the name of the CephBlockPool"),
		validateMatch(at.Child("name"), n.RadosName(), crushName, "use letters, digits and _ . - only"))
	if m := n.Spec.Mirroring; m != nil {
		errs = append(errs, validateRBDSchedules(at.Child("mirroring"), m.SnapshotSchedules)...)
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephBlockPoolRadosNamespace) Warnings() []string { return nil }

// RadosNamespaceRules returns the support level of every field of a CephBlockPoolRadosNamespace.
func RadosNamespaceRules() []FieldRule {
	return slices.Concat(honoured("blockPoolName", "name", "clusterID", "mirroring"),
		snapshotPathRule())
}
