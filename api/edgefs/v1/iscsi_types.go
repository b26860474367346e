package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-iscsi,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=iscsis,verbs=create;update;delete,versions=v1,name=iscsi.edgefs.rookery.io,admissionReviewVersions=v1

// ISCSI serves an EdgeFS service's volumes over iSCSI.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=iscsis,singular=iscsi
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ISCSI struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ISCSISpec     `json:"spec"`
	Status common.Status `json:"status,omitzero"`
}

// ISCSIList is a list of ISCSI resources.
// +kubebuilder:object:root=true
type ISCSIList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ISCSI `json:"items"`
}

// ISCSISpec is what an iSCSI service should be.
type ISCSISpec struct {
	PodSpec `json:",inline"`
	// Instances has no effect, as there is always one pod.
	Instances int32 `json:"instances,omitempty"`
	// TargetName starts the target's IQN, iqn.2018-11.edgefs.io by default.
	TargetName   string       `json:"targetName,omitempty"`
	TargetParams TargetParams `json:"targetParams,omitzero"`
}

// TargetParams are what the target offers when an initiator logs in. 0 leaves the daemon's default.
type TargetParams struct {
	// MaxRecvDataSegmentLength is the most bytes that it takes in one PDU.
	// +kubebuilder:validation:Minimum=0
	MaxRecvDataSegmentLength int32 `json:"maxRecvDataSegmentLength,omitempty"`
	// FirstBurstLength is the most bytes that an initiator may send unasked.
	// +kubebuilder:validation:Minimum=0
	FirstBurstLength int32 `json:"firstBurstLength,omitempty"`
	// MaxBurstLength is the most bytes in one sequence.
	// +kubebuilder:validation:Minimum=0
	MaxBurstLength int32 `json:"maxBurstLength,omitempty"`
	// DefaultTime2Retain is the seconds for which a broken connection's tasks are kept.
	// +kubebuilder:validation:Minimum=0
	DefaultTime2Retain int32 `json:"defaultTime2Retain,omitempty"`
	// DefaultTime2Wait is the seconds before an initiator may reconnect.
	// +kubebuilder:validation:Minimum=0
	DefaultTime2Wait int32 `json:"defaultTime2Wait,omitempty"`
	// MaxQueueCmd is the most commands in a session's queue.
	// +kubebuilder:validation:Minimum=0
	MaxQueueCmd int32 `json:"maxQueueCmd,omitempty"`
}

// Common returns the status.
func (s *ISCSI) Common() *common.Status { return &s.Status }

// Pods returns what every service says of its pods.
func (s *ISCSI) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists what cannot work.
func (s *ISCSI) Validate() field.ErrorList { return validateService("ISCSI", s) }

// Warnings are about what works, but may not be what was meant.
func (*ISCSI) Warnings() []string { return nil }

// Unhonoured lists the fields that are set and not carried out.
func (s *ISCSI) Unhonoured() []common.Unhonoured { return unsupported(iscsiRules(), &s.Spec) }

func iscsiRules() []common.FieldRule {
	return append(serviceRules("targetName", "targetParams"), singlePodRule())
}
