package v1

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephblockpoolradosnamespace,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephblockpoolradosnamespaces,verbs=create;update;delete,versions=v1,name=cephblockpoolradosnamespace.ceph.rookery.io,admissionReviewVersions=v1

// CephBlockPoolRadosNamespace is a part of a CephBlockPool whose images are not seen from the rest.
//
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

// ImplicitNamespace is the name that stands for the part of a pool that is in no RADOS namespace.
const ImplicitNamespace = "<implicit>"

// RadosNamespaceSpec is the RADOS namespace that the user asks for.
type RadosNamespaceSpec struct {
	// BlockPoolName names the CephBlockPool.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="blockPoolName is immutable: the images are there; put the old value back"
	BlockPoolName string `json:"blockPoolName"`
	// Name is the name in Ceph; the resource's name if empty. <implicit> stands for the pool itself.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="name is immutable: the images are there; put the old value back"
	Name string `json:"name,omitempty"`
	// ClusterID is what a StorageClass gives as its clusterID to put volumes here; a digest of the names if empty.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=36
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9_-]+$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="clusterID is immutable: volumes carry it; put the old value back"
	ClusterID string `json:"clusterID,omitempty"`
	// Mirroring copies the images to the pool's peers. The pool must be mirrored too.
	Mirroring *NamespaceMirroringSpec `json:"mirroring,omitempty"`
}

// NamespaceMirroringSpec mirrors one RADOS namespace.
type NamespaceMirroringSpec struct {
	// Mode is pool for all images, image for chosen ones, or empty for none.
	// +kubebuilder:validation:Enum="";pool;image
	Mode string `json:"mode"`
	// RemoteNamespace is its counterpart at the peer; one of the same name if not set. Another needs Ceph 20.
	RemoteNamespace   *string            `json:"remoteNamespace,omitempty"`
	SnapshotSchedules []SnapshotSchedule `json:"snapshotSchedules,omitempty"`
}

// RadosNamespaceStatus is what the operator last saw of a RADOS namespace.
type RadosNamespaceStatus struct {
	CommonStatus    `json:",inline"`
	RBDMirrorStatus `json:",inline"`

	// Info has the clusterID.
	// +nullable
	Info map[string]string `json:"info,omitempty"`
}

// RadosName is the name in Ceph, which is empty for the implicit namespace.
func (n *CephBlockPoolRadosNamespace) RadosName() string {
	if n.Spec.Name == ImplicitNamespace {
		return ""
	}
	return cmp.Or(n.Spec.Name, n.Name)
}

// ClusterID is the id by which the CSI driver knows the RADOS namespace.
func (n *CephBlockPoolRadosNamespace) ClusterID() string {
	return cmp.Or(n.Spec.ClusterID, clusterID(n.Namespace, n.Spec.BlockPoolName, "block", n.RadosName()))
}

// Common gives access to the status fields that every kind has.
func (n *CephBlockPoolRadosNamespace) Common() *CommonStatus { return &n.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (n *CephBlockPoolRadosNamespace) Unhonoured() []Unhonoured {
	return FindUnhonoured(RadosNamespaceRules(), &n.Spec)
}

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (n *CephBlockPoolRadosNamespace) Validate() field.ErrorList {
	at := field.NewPath("spec")
	errs := slices.Concat(validateClusterID(n.Spec.ClusterID),
		validateRequired(at.Child("blockPoolName"), n.Spec.BlockPoolName, "name the CephBlockPool"),
		validateMatch(at.Child("name"), n.RadosName(), crushName, "use letters, digits and _ . - only"))
	if m := n.Spec.Mirroring; m != nil {
		errs = append(errs, validateRBDSchedules(at.Child("mirroring"), m.SnapshotSchedules)...)
	}
	return errs
}

// Warnings finds what works, but probably not as the user means it.
func (*CephBlockPoolRadosNamespace) Warnings() []string { return nil }

// RadosNamespaceRules gives the support of every field of a CephBlockPoolRadosNamespace.
func RadosNamespaceRules() []FieldRule {
	return slices.Concat(rulesFor(Honoured, "blockPoolName", "name", "clusterID", "mirroring"), rulesFor(Ignored, "mirroring.snapshotSchedules.*.path"))
}
