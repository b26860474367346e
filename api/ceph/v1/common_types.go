package v1

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotations that users set.
const (
	// AnnotationKeepData, set to "true", lets a resource be deleted at once while Ceph and the disks stay as they are.
	AnnotationKeepData = "rookery.io/keep-data"
	// AnnotationProtect, set to "true", keeps a resource from being deleted.
	AnnotationProtect = "rookery.io/protect"
	// AnnotationConfirmDeletion, set to the value of status.deletion.confirmation, lets a deletion that was held up go on.
	AnnotationConfirmDeletion = "rookery.io/confirm-deletion"
	// AnnotationPauseRollout, set to "true" on a CephCluster, keeps its daemons on the templates that they have.
	AnnotationPauseRollout = "rookery.io/pause-rollout"
	// AnnotationRestoreQuorum on a CephCluster names the mon to restore a lost quorum from: "b", or "b/" and any text.
	// Each value works once.
	AnnotationRestoreQuorum = "rookery.io/restore-quorum"
	// AnnotationRescanDevices on a CephCluster makes every storage node look at its disks
	// again whenever the value changes.
	AnnotationRescanDevices = "rookery.io/rescan-devices"
)

// IsSet reports whether one of the annotations that are switches is on.
func IsSet(obj metav1.Object, annotation string) bool {
	on, _ := strconv.ParseBool(strings.TrimSpace(obj.GetAnnotations()[annotation]))
	return on
}

// IsProtected reports whether a resource must not be deleted. A value that is not clearly "no" protects it.
func IsProtected(obj metav1.Object) bool {
	value, set := obj.GetAnnotations()[AnnotationProtect]
	on, err := strconv.ParseBool(strings.TrimSpace(value))
	return set && (on || err != nil)
}

// Phase sums up the conditions in one word.
type Phase string

// The phases of every kind.
const (
	PhaseProgressing Phase = "Progressing"
	PhaseReady       Phase = "Ready"
	PhaseFailure     Phase = "Failure"
	PhaseDeleting    Phase = "Deleting"
)

// CommonStatus is the part of the status that every kind has.
type CommonStatus struct {
	// Phase is Progressing, Ready, Failure or Deleting.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Message repeats the message of the Ready condition.
	// +optional
	Message string `json:"message,omitempty"`
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
	// FieldsIgnored and DeletionIsBlocked.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// FirstReady is when the resource first became Ready.
	// +optional
	FirstReady *metav1.Time `json:"firstReady,omitempty"`
	// +optional
	Deletion DeletionStatus `json:"deletion,omitzero"`
}

// DeletionStatus records what has held a deletion up.
type DeletionStatus struct {
	// HeldData says that data has blocked it, so that it destroys nothing without a confirmation.
	// +optional
	HeldData bool `json:"heldData,omitempty"`
	// Confirmation is the value for the annotation rookery.io/confirm-deletion. It is issued once nothing else is in the way.
	// +optional
	Confirmation string `json:"confirmation,omitempty"`
}

// Placement steers pods to nodes. Each field means what it means in a pod spec.
type Placement struct {
	// +optional
	NodeAffinity *corev1.NodeAffinity `json:"nodeAffinity,omitempty"`
	// +optional
	PodAffinity *corev1.PodAffinity `json:"podAffinity,omitempty"`
	// +optional
	PodAntiAffinity *corev1.PodAntiAffinity `json:"podAntiAffinity,omitempty"`
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// +optional
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// VolumeClaimTemplate describes a PersistentVolumeClaim to create.
type VolumeClaimTemplate struct {
	// +optional
	Metadata ClaimMetadata `json:"metadata,omitzero"`
	// +optional
	Spec corev1.PersistentVolumeClaimSpec `json:"spec,omitzero"`
}

// ClaimMetadata is the metadata that a claim template may set.
type ClaimMetadata struct {
	// +optional
	Name string `json:"name,omitempty"`
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Annotations map[string]string `json:"annotations,omitempty"`
	// +optional
	Finalizers []string `json:"finalizers,omitempty"`
}

// PeriodicCheck tunes a check that the operator repeats.
// Its durations are strings: as a typed field, one malformed value would stop every resource of the kind from being read.
type PeriodicCheck struct {
	// Disabled switches the check off.
	// +optional
	Disabled bool `json:"disabled,omitempty"`
	// Interval is the time between checks, such as 60s.
	// +optional
	Interval string `json:"interval,omitempty"`
	// Timeout is how long a failure may last before the operator acts, such as 10m.
	// +optional
	Timeout string `json:"timeout,omitempty"`
}

// KeyType is the cipher of a cephx key.
// +kubebuilder:validation:Enum=aes;aes256k
// +kubebuilder:validation:MinLength=3
// +kubebuilder:validation:MaxLength=7
type KeyType string

// The ciphers that cephx knows.
const (
	KeyTypeAES     KeyType = "aes"
	KeyTypeAES256K KeyType = "aes256k"
)

// CephxKeySpec chooses the cipher of a set of keys and when to replace them.
type CephxKeySpec struct {
	// KeyRotationPolicy is KeyGeneration to replace the keys whenever keyGeneration rises.
	// +kubebuilder:validation:Enum="";Disabled;KeyGeneration
	// +optional
	KeyRotationPolicy string `json:"keyRotationPolicy,omitempty"`
	// KeyGeneration is the generation that the keys should reach.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=4294967295
	// +optional
	KeyGeneration int64 `json:"keyGeneration,omitempty"`
	// KeyType is the cipher of the keys. Changing it replaces them, unless keyRotationPolicy is Disabled.
	// +optional
	KeyType KeyType `json:"keyType,omitempty"`
}

// CephxKeyStatus describes a key without revealing it.
type CephxKeyStatus struct {
	// KeyGeneration is 1 for a key that was never replaced.
	// +optional
	KeyGeneration int64 `json:"keyGeneration,omitempty"`
	// KeyCephVersion is the Ceph version under which the key was first seen.
	// +optional
	KeyCephVersion string `json:"keyCephVersion,omitempty"`
	// KeyType is the key's cipher.
	// +optional
	KeyType KeyType `json:"keyType,omitempty"`
}

// Generation is the generation that is asked for; 0 if rotation is not switched on.
func (s CephxKeySpec) Generation() int64 {
	if s.KeyRotationPolicy != "KeyGeneration" {
		return 0
	}
	return s.KeyGeneration
}

// Frozen reports whether the keys must stay as they are, whatever their type.
func (s CephxKeySpec) Frozen() bool { return s.KeyRotationPolicy == "Disabled" }

func (s CephxKeySpec) warnings(at string) []string {
	if s.KeyGeneration > 1 && s.Generation() == 0 {
		return []string{at + ".keyGeneration has no effect until keyRotationPolicy is KeyGeneration"}
	}
	return nil
}
