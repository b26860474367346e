package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-iscsi,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=iscsis,verbs=create;update;delete,versions=v1,name=iscsi.edgefs.rookery.io,admissionReviewVersions=v1

// ISCSI serves an EdgeFS service's volumes over iSCSI.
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

// ISCSISpec is the desired state of the iSCSI service.
type ISCSISpec struct {
	PodSpec `json:",inline"`
	// Instances has no effect. This kind always runs one pod.
	Instances int32 `json:"instances,omitempty"`
	// TargetName is the start of the iSCSI target's IQN. Default: iqn.2018-11.edgefs.io.
	TargetName   string       `json:"targetName,omitempty"`
	TargetParams TargetParams `json:"targetParams,omitzero"`
}

// TargetParams are the values that the iSCSI target offers when an initiator logs in. 0 keeps the daemon's default.
type TargetParams struct {
	// MaxRecvDataSegmentLength is the maximum number of bytes that the target accepts in one PDU.
	// +kubebuilder:validation:Minimum=0
	MaxRecvDataSegmentLength int32 `json:"maxRecvDataSegmentLength,omitempty"`
	// FirstBurstLength is the maximum number of unsolicited bytes that an initiator may send.
	// +kubebuilder:validation:Minimum=0
	FirstBurstLength int32 `json:"firstBurstLength,omitempty"`
	// MaxBurstLength is the maximum number of bytes in one sequence.
	// +kubebuilder:validation:Minimum=0
	MaxBurstLength int32 `json:"maxBurstLength,omitempty"`
	// DefaultTime2Retain is how many seconds the tasks of a broken connection are kept.
	// +kubebuilder:validation:Minimum=0
	DefaultTime2Retain int32 `json:"defaultTime2Retain,omitempty"`
	// DefaultTime2Wait is how many seconds an initiator must wait before it reconnects.
	// +kubebuilder:validation:Minimum=0
	DefaultTime2Wait int32 `json:"defaultTime2Wait,omitempty"`
	// MaxQueueCmd is the maximum number of commands in a session's queue.
	// +kubebuilder:validation:Minimum=0
	MaxQueueCmd int32 `json:"maxQueueCmd,omitempty"`
}

// Common returns the status.
func (s *ISCSI) Common() *common.Status { return &s.Status }

// Pods returns the pod settings that every service has.
func (s *ISCSI) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists the settings that cannot work.
func (s *ISCSI) Validate() field.ErrorList { return validateService("ISCSI", s) }

// Warnings lists the settings that are valid but probably mistakes.
func (*ISCSI) Warnings() []string { return nil }

// Unhonoured lists the unsupported fields that are set.
func (s *ISCSI) Unhonoured() []common.Unhonoured { return unsupported(iscsiRules(), &s.Spec) }

func iscsiRules() []common.FieldRule {
	return slices.Concat(serviceRules("targetName"), []common.FieldRule{singlePodRule()},
		common.IgnoredBecause("EdgeFS's iSCSI daemon always uses its own defaults", "targetParams"))
}
