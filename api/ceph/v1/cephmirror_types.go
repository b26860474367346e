package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephrbdmirror,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephrbdmirrors,verbs=create;update;delete,versions=v1,name=cephrbdmirror.ceph.rookery.io,admissionReviewVersions=v1

// CephRBDMirror runs the daemons that fetch mirrored images from the pools' peers. A namespace needs only one.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephrbdm
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephRBDMirror struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RBDMirrorSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status DaemonsStatus `json:"status,omitzero"`
}

// CephRBDMirrorList is a list of CephRBDMirror resources.
// +kubebuilder:object:root=true
type CephRBDMirrorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephRBDMirror `json:"items"`
}

// RBDMirrorSpec describes the daemons.
type RBDMirrorSpec struct {
	PodSettings `json:",inline"`

	// Count is the number of daemons, which share the images among them.
	// +kubebuilder:validation:Minimum=1
	Count int32 `json:"count"`
	// Peers names Secrets with a token and the pool that it is for. A CephBlockPool can name its own instead.
	// +nullable
	Peers *MirrorPeers `json:"peers,omitempty"`
}

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephfilesystemmirror,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephfilesystemmirrors,verbs=create;update;delete,versions=v1,name=cephfilesystemmirror.ceph.rookery.io,admissionReviewVersions=v1

// CephFilesystemMirror runs the daemon that sends filesystems' snapshots to their peers. A namespace needs only one.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephfsm
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephFilesystemMirror struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +nullable
	Spec PodSettings `json:"spec,omitzero"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status DaemonsStatus `json:"status,omitzero"`
}

// CephFilesystemMirrorList is a list of CephFilesystemMirror resources.
// +kubebuilder:object:root=true
type CephFilesystemMirrorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephFilesystemMirror `json:"items"`
}

// DaemonsStatus is what the operator last saw of a resource that is a set of daemons.
type DaemonsStatus struct {
	CommonStatus `json:",inline"`

	Cephx DaemonCephxStatus `json:"cephx,omitzero"`
}

// Common gives access to the status fields that every kind has.
func (m *CephRBDMirror) Common() *CommonStatus { return &m.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (m *CephRBDMirror) Unhonoured() []Unhonoured { return FindUnhonoured(RBDMirrorRules(), &m.Spec) }

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (m *CephRBDMirror) Validate() field.ErrorList {
	at := field.NewPath("spec")
	return slices.Concat(m.Spec.validate(at), validateCount(at.Child("count"), m.Spec.Count), m.Spec.Peers.validate(at.Child("peers")))
}

// Warnings finds what works, but probably not as the user means it.
func (*CephRBDMirror) Warnings() []string { return nil }

// Common gives access to the status fields that every kind has.
func (m *CephFilesystemMirror) Common() *CommonStatus { return &m.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (m *CephFilesystemMirror) Unhonoured() []Unhonoured {
	return FindUnhonoured(FilesystemMirrorRules(), &m.Spec)
}

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (m *CephFilesystemMirror) Validate() field.ErrorList {
	return m.Spec.validate(field.NewPath("spec"))
}

// Warnings finds what works, but probably not as the user means it.
func (*CephFilesystemMirror) Warnings() []string { return nil }

// RBDMirrorRules gives the support of every field of a CephRBDMirror.
func RBDMirrorRules() []FieldRule {
	return append(FilesystemMirrorRules(), rulesFor(Honoured, "count", "peers")...)
}

// FilesystemMirrorRules gives the support of every field of a CephFilesystemMirror.
func FilesystemMirrorRules() []FieldRule {
	return rulesFor(Honoured, "placement", "annotations", "labels", "resources", "priorityClassName")
}
