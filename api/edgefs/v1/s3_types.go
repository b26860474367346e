package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-s3,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=s3s,verbs=create;update;delete,versions=v1,name=s3.edgefs.rookery.io,admissionReviewVersions=v1

// S3 serves an EdgeFS service over the S3 protocol.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=s3s,singular=s3
// +kubebuilder:printcolumn:name="Instances",type=integer,JSONPath=`.spec.instances`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type S3 struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   S3Spec        `json:"spec"`
	Status common.Status `json:"status,omitzero"`
}

// S3List is a list of S3 resources.
// +kubebuilder:object:root=true
type S3List struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []S3 `json:"items"`
}

// S3Spec is the desired state of the S3 service. The default ports are 9982 (HTTP) and 9443 (HTTPS).
type S3Spec struct {
	WebSpec `json:",inline"`
	// S3Type is s3 (the default) for bucket names in the path, s3s for names in the host, or s3g for the native gateway.
	// +kubebuilder:validation:Enum="";s3;s3s;s3g
	S3Type string `json:"s3type,omitempty"`
}

// Ports returns the ports, with the defaults applied.
func (s *S3) Ports() WebPorts { return s.Spec.ports(9982, 9443) }

// Common returns the status.
func (s *S3) Common() *common.Status { return &s.Status }

// Pods returns the pod settings that every service has.
func (s *S3) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists the settings that cannot work.
func (s *S3) Validate() field.ErrorList { return s.Spec.validateWeb("S3", s, s.Ports()) }

// Warnings lists the settings that are valid but probably mistakes.
func (*S3) Warnings() []string { return nil }

// Unhonoured lists the unsupported fields that are set.
func (s *S3) Unhonoured() []common.Unhonoured {
	return s.Spec.withUnusedPorts(unsupported(s3Rules(), &s.Spec))
}

func s3Rules() []common.FieldRule { return webRules("s3type") }
