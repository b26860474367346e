package v1

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/api/common"
)

// Annotations that users set.
const (
	// AnnotationKeepData, set to "true", lets a resource be deleted immediately without changing Ceph or the disks.
	AnnotationKeepData = common.AnnotationKeepData
	// AnnotationAdopt, set to "true", lets a resource adopt objects in Ceph whose recorded owner no longer exists.
	AnnotationAdopt = "rookery.io/adopt"
	// AnnotationProtect, set to "true", blocks the deletion of a resource.
	AnnotationProtect = common.AnnotationProtect
	// AnnotationConfirmDeletion, set to the value of status.deletion.confirmation, lets a blocked deletion continue.
	AnnotationConfirmDeletion = "rookery.io/confirm-deletion"
	// AnnotationPauseRollout, set to "true" on a CephCluster, stops the operator from restarting daemons to update them.
	AnnotationPauseRollout = common.AnnotationPauseRollout
	// AnnotationRestoreQuorum on a CephCluster names the mon from which to restore a lost quorum, such as "b". Each value
	// works once. To name the same mon again, add a slash and any text, such as "b/2".
	AnnotationRestoreQuorum = "rookery.io/restore-quorum"
	// AnnotationRescanDevices on a CephCluster starts a new scan of every node's disks whenever its value changes.
	AnnotationRescanDevices = common.AnnotationRescanDevices
	// AnnotationSkipNetworkCheck, set to "true" on a CephCluster, rolls a change of spec.network out without a check.
	AnnotationSkipNetworkCheck = "rookery.io/skip-network-check"
)

// VolumeClaimTemplate describes a PVC to create.
type VolumeClaimTemplate struct {
	Metadata ClaimMetadata                    `json:"metadata,omitzero"`
	Spec     corev1.PersistentVolumeClaimSpec `json:"spec,omitzero"`
}

// ClaimMetadata is the metadata that a PVC template may set.
type ClaimMetadata struct {
	Name      string            `json:"name,omitempty"`
	Namespace string            `json:"namespace,omitempty"`
	Labels    map[string]string `json:"labels,omitempty"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Annotations map[string]string `json:"annotations,omitempty"`
	Finalizers  []string          `json:"finalizers,omitempty"`
}

// PeriodicCheck configures a check that the operator repeats.
// ---
// The durations are strings, because one malformed metav1.Duration would make all resources of the kind unreadable.
type PeriodicCheck struct {
	// Disabled turns the check off.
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

// CephxKeySpec selects the cipher of a set of cephx keys, and says when to replace the keys.
type CephxKeySpec struct {
	// KeyRotationPolicy is KeyGeneration to replace the keys whenever keyGeneration increases, or Disabled for never.
	// +kubebuilder:validation:Enum="";Disabled;KeyGeneration
	KeyRotationPolicy string `json:"keyRotationPolicy,omitempty"`
	// KeyGeneration is the desired generation of the keys. Increase it to replace the keys.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=4294967295
	KeyGeneration int64 `json:"keyGeneration,omitempty"`
	// KeyType is the cipher of the keys. Changing it replaces the keys, unless keyRotationPolicy is Disabled.
	KeyType KeyType `json:"keyType,omitempty"`
}

// CephxKeyStatus describes a key without revealing it.
type CephxKeyStatus struct {
	// KeyGeneration is the key's generation. It is 1 for a key that has never been replaced.
	KeyGeneration int64 `json:"keyGeneration,omitempty"`
	// KeyCephVersion is the Ceph version that was running when the operator first saw the key.
	KeyCephVersion string `json:"keyCephVersion,omitempty"`
	// KeyType is the key's cipher.
	KeyType KeyType `json:"keyType,omitempty"`
}

// Generation returns the desired generation, or 0 if rotation is not enabled.
func (s CephxKeySpec) Generation() int64 {
	if s.KeyRotationPolicy != "KeyGeneration" {
		return 0
	}
	return s.KeyGeneration
}

// Frozen reports whether the keys must not be replaced, whatever their type.
func (s CephxKeySpec) Frozen() bool { return s.KeyRotationPolicy == "Disabled" }

func (s CephxKeySpec) warnings(at string) []string {
	if s.KeyGeneration > 1 && s.Generation() == 0 {
		return []string{at + ".keyGeneration has no effect until keyRotationPolicy is KeyGeneration"}
	}
	return nil
}
