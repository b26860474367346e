package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-swift,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=swifts,verbs=create;update;delete,versions=v1,name=swift.edgefs.rookery.io,admissionReviewVersions=v1

// SWIFT serves an EdgeFS service over the Swift protocol.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=swifts,singular=swift
// +kubebuilder:printcolumn:name="Instances",type=integer,JSONPath=`.spec.instances`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type SWIFT struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   SWIFTSpec     `json:"spec"`
	Status common.Status `json:"status,omitzero"`
}

// SWIFTList is a list of SWIFT resources.
// +kubebuilder:object:root=true
type SWIFTList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []SWIFT `json:"items"`
}

// SWIFTSpec is the desired state of the Swift service. The default ports are 9981 (HTTP) and 443 (HTTPS).
type SWIFTSpec struct {
	WebSpec `json:",inline"`
}

// Ports returns the ports, with the defaults applied.
func (s *SWIFT) Ports() WebPorts { return s.Spec.ports(9981, 443) }

// Common returns the status.
func (s *SWIFT) Common() *common.Status { return &s.Status }

// Pods returns the pod settings that every service has.
func (s *SWIFT) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists the settings that cannot work.
func (s *SWIFT) Validate() field.ErrorList { return s.Spec.validateWeb("SWIFT", s, s.Ports()) }

// Warnings lists the settings that are valid but probably mistakes.
func (*SWIFT) Warnings() []string { return nil }

// Unhonoured lists the unsupported fields that are set.
func (s *SWIFT) Unhonoured() []common.Unhonoured {
	return s.Spec.withUnusedPorts(unsupported(swiftRules(), &s.Spec))
}

func swiftRules() []common.FieldRule { return webRules() }
