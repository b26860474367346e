package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-nfs,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=nfss,verbs=create;update;delete,versions=v1,name=nfs.edgefs.rookery.io,admissionReviewVersions=v1

// NFS serves an EdgeFS service over NFS.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=nfss,singular=nfs
// +kubebuilder:printcolumn:name="Instances",type=integer,JSONPath=`.spec.instances`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NFS struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   NFSSpec       `json:"spec"`
	Status common.Status `json:"status,omitzero"`
}

// NFSList is a list of NFS resources.
// +kubebuilder:object:root=true
type NFSList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []NFS `json:"items"`
}

// NFSSpec is the desired state of the NFS service.
type NFSSpec struct {
	PodSpec `json:",inline"`
	// Instances is the number of pods.
	// +kubebuilder:validation:Minimum=1
	Instances int32 `json:"instances"`
	// RelaxedDirUpdates makes changes to directories faster, but other instances see the changes later.
	RelaxedDirUpdates bool `json:"relaxedDirUpdates,omitempty"`
}

// Common returns the status.
func (s *NFS) Common() *common.Status { return &s.Status }

// Pods returns the pod settings that every service has.
func (s *NFS) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists the settings that cannot work.
func (s *NFS) Validate() field.ErrorList { return validateService("NFS", s) }

// Warnings lists the settings that are valid but probably mistakes.
func (*NFS) Warnings() []string { return nil }

// Unhonoured lists the unsupported fields that are set.
func (s *NFS) Unhonoured() []common.Unhonoured { return unsupported(nfsRules(), &s.Spec) }

func nfsRules() []common.FieldRule { return serviceRules("instances", "relaxedDirUpdates") }
