package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// The ports of the S3 proxy in each S3X pod.
const (
	ProxyPort       = 9982
	ProxySecurePort = 9443
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-s3x,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=s3xs,verbs=create;update;delete,versions=v1,name=s3x.edgefs.rookery.io,admissionReviewVersions=v1

// S3X serves an EdgeFS service over S3X, which is EdgeFS's extension of S3.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=s3xs,singular=s3x
// +kubebuilder:printcolumn:name="Instances",type=integer,JSONPath=`.spec.instances`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type S3X struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   S3XSpec       `json:"spec"`
	Status common.Status `json:"status,omitzero"`
}

// S3XList is a list of S3X resources.
// +kubebuilder:object:root=true
type S3XList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []S3X `json:"items"`
}

// S3XSpec is the desired state of the S3X service. The default ports are 4000 (HTTP) and 4443 (HTTPS).
type S3XSpec struct {
	WebSpec `json:",inline"`
}

// Ports returns the ports, with the defaults applied.
func (s *S3X) Ports() WebPorts { return s.Spec.ports(4000, 4443) }

// Common returns the status.
func (s *S3X) Common() *common.Status { return &s.Status }

// Pods returns the pod settings that every service has.
func (s *S3X) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists the settings that cannot work.
func (s *S3X) Validate() field.ErrorList {
	return s.Spec.validateWeb("S3X", s, s.Ports(), ProxyPort, ProxySecurePort)
}

// Warnings lists the settings that are valid but probably mistakes.
func (*S3X) Warnings() []string { return nil }

// Unhonoured lists the unsupported fields that are set.
func (s *S3X) Unhonoured() []common.Unhonoured {
	return s.Spec.withUnusedPorts(unsupported(s3xRules(), &s.Spec))
}

func s3xRules() []common.FieldRule { return webRules() }
