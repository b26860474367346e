package v1

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/api/common"
)

// Annotations that users set.
const (
	// AnnotationKeepData, set to "true", lets a resource be deleted at once while Ceph and the disks stay as they are.
	AnnotationKeepData = "rookery.io/keep-data"
	// AnnotationAdopt, set to "true", lets a resource take over objects in Ceph whose recorded owner no longer exists.
	AnnotationAdopt = "rookery.io/adopt"
	// AnnotationProtect, set to "true", keeps a resource from being deleted.
	AnnotationProtect = common.AnnotationProtect
	// AnnotationConfirmDeletion, set to the value of status.deletion.confirmation, lets a deletion that was held up go on.
	AnnotationConfirmDeletion = "rookery.io/confirm-deletion"
	// AnnotationPauseRollout, set to "true" on a CephCluster, keeps its daemons on the templates that they have.
	AnnotationPauseRollout = common.AnnotationPauseRollout
	// AnnotationRestoreQuorum on a CephCluster names the mon to restore a lost quorum from: "b", or "b/" and any text.
	// Each value works once.
	AnnotationRestoreQuorum = "rookery.io/restore-quorum"
	// AnnotationRescanDevices on a CephCluster makes every storage node look at its disks
	// again whenever the value changes.
	AnnotationRescanDevices = common.AnnotationRescanDevices
)

// VolumeClaimTemplate describes a PersistentVolumeClaim to create.
type VolumeClaimTemplate struct {
	Metadata ClaimMetadata                    `json:"metadata,omitzero"`
	Spec     corev1.PersistentVolumeClaimSpec `json:"spec,omitzero"`
}

// ClaimMetadata is the metadata that a claim template may set.
type ClaimMetadata struct {
	Name      string            `json:"name,omitempty"`
	Namespace string            `json:"namespace,omitempty"`
	Labels    map[string]string `json:"labels,omitempty"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Annotations map[string]string `json:"annotations,omitempty"`
	Finalizers  []string          `json:"finalizers,omitempty"`
}

// PeriodicCheck tunes a check that the operator repeats.
// Its durations are strings: as a typed field, one malformed value would stop every resource of the kind from being read.
type PeriodicCheck struct {
	// Disabled switches the check off.
	Disabled bool `json:"disabled,omitempty"`
	// Interval is the time between checks, such as 60s.
	Interval string `json:"interval,omitempty"`
	// Timeout is how long a failure may last before the operator acts, such as 10m.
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
	KeyRotationPolicy string `json:"keyRotationPolicy,omitempty"`
	// KeyGeneration is the generation that the keys should reach.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=4294967295
	KeyGeneration int64 `json:"keyGeneration,omitempty"`
	// KeyType is the cipher of the keys. Changing it replaces them, unless keyRotationPolicy is Disabled.
	KeyType KeyType `json:"keyType,omitempty"`
}

// CephxKeyStatus describes a key without revealing it.
type CephxKeyStatus struct {
	// KeyGeneration is 1 for a key that was never replaced.
	KeyGeneration int64 `json:"keyGeneration,omitempty"`
	// KeyCephVersion is the Ceph version under which the key was first seen.
	KeyCephVersion string `json:"keyCephVersion,omitempty"`
	// KeyType is the key's cipher.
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
