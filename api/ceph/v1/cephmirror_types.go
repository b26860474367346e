package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephrbdmirror,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephrbdmirrors,verbs=create;update;delete,versions=v1,name=cephrbdmirror.ceph.rookery.io,admissionReviewVersions=v1

// CephRBDMirror runs the rbd-mirror daemons, which fetch images from the pools' peers. A namespace needs only one.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephrbdm
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephRBDMirror struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   RBDMirrorSpec `json:"spec"`
	Status DaemonsStatus `json:"status,omitzero"`
}

// CephRBDMirrorList is a list of CephRBDMirror resources.
// +kubebuilder:object:root=true
type CephRBDMirrorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephRBDMirror `json:"items"`
}

// RBDMirrorSpec is the desired state of the rbd-mirror daemons.
type RBDMirrorSpec struct {
	PodSettings `json:",inline"`

	// Count is the number of daemons, from 1 to 100. They divide the images among themselves.
	// +kubebuilder:validation:Minimum=1
	Count int32 `json:"count"`
	// Peers lists Secrets with the keys token and pool. A CephBlockPool can list its own peers instead.
	// +nullable
	Peers *MirrorPeers `json:"peers,omitempty"`
}

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephfilesystemmirror,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephfilesystemmirrors,verbs=create;update;delete,versions=v1,name=cephfilesystemmirror.ceph.rookery.io,admissionReviewVersions=v1

// CephFilesystemMirror runs the cephfs-mirror daemon, which sends snapshots to peers. A namespace needs only one.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephfsm
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephFilesystemMirror struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +nullable
	Spec   PodSettings   `json:"spec,omitzero"`
	Status DaemonsStatus `json:"status,omitzero"`
}

// CephFilesystemMirrorList is a list of CephFilesystemMirror resources.
// +kubebuilder:object:root=true
type CephFilesystemMirrorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephFilesystemMirror `json:"items"`
}

// DaemonsStatus is the observed state of a resource that only runs daemons.
// +kubebuilder:pruning:PreserveUnknownFields
type DaemonsStatus struct {
	CommonStatus `json:",inline"`

	Cephx DaemonCephxStatus `json:"cephx,omitzero"`
}

// Common returns the status fields that every kind has.
func (m *CephRBDMirror) Common() *CommonStatus { return &m.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (m *CephRBDMirror) Unhonoured() []Unhonoured { return FindUnhonoured(RBDMirrorRules(), &m.Spec) }

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (m *CephRBDMirror) Validate() field.ErrorList {
	at := field.NewPath("spec")
	return slices.Concat(m.Spec.validate(at), validateCount(at.Child("count"), m.Spec.Count),
		m.Spec.Peers.validate(at.Child("peers")))
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephRBDMirror) Warnings() []string { return nil }

// Common returns the status fields that every kind has.
func (m *CephFilesystemMirror) Common() *CommonStatus { return &m.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (m *CephFilesystemMirror) Unhonoured() []Unhonoured {
	return FindUnhonoured(FilesystemMirrorRules(), &m.Spec)
}

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (m *CephFilesystemMirror) Validate() field.ErrorList {
	return m.Spec.validate(field.NewPath("spec"))
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephFilesystemMirror) Warnings() []string { return nil }

// RBDMirrorRules returns the support level of every field of a CephRBDMirror.
func RBDMirrorRules() []FieldRule {
	return append(FilesystemMirrorRules(), honoured("count", "peers")...)
}

// FilesystemMirrorRules returns the support level of every field of a CephFilesystemMirror.
func FilesystemMirrorRules() []FieldRule {
	return honoured("placement", "annotations", "labels", "resources", "priorityClassName")
}
