package v1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The daemons of a cluster's child resources.
const (
	// ComponentChildren stands for all of these daemon types in status.images.
	ComponentChildren  Component = "children"
	ComponentMDS       Component = "mds"
	ComponentRGW       Component = "rgw"
	ComponentNFS       Component = "nfs"
	ComponentRBDMirror Component = "rbd-mirror"
	ComponentFSMirror  Component = "fs-mirror"
)

// PodSettings configures this resource's pods. The CephCluster's settings, including "all", do not apply to them.
type PodSettings struct {
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Placement Placement `json:"placement,omitzero"`
	// Annotations are added to the Deployments and their pods.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Annotations map[string]string `json:"annotations,omitempty"`
	// Labels are added to the Deployments and their pods. They never override the operator's own labels.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Labels map[string]string `json:"labels,omitempty"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Resources         corev1.ResourceRequirements `json:"resources,omitzero"`
	PriorityClassName string                      `json:"priorityClassName,omitempty"`
}

// DaemonCephxStatus describes the keys of a resource's daemons.
type DaemonCephxStatus struct {
	Daemon CephxKeyStatus `json:"daemon,omitzero"`
}

// FileSource is a volume that contains files. Set one field. Each field has the same meaning as in a pod spec.
type FileSource struct {
	ConfigMap             *corev1.ConfigMapVolumeSource             `json:"configMap,omitempty"`
	Secret                *corev1.SecretVolumeSource                `json:"secret,omitempty"`
	Projected             *corev1.ProjectedVolumeSource             `json:"projected,omitempty"`
	PersistentVolumeClaim *corev1.PersistentVolumeClaimVolumeSource `json:"persistentVolumeClaim,omitempty"`
	HostPath              *corev1.HostPathVolumeSource              `json:"hostPath,omitempty"`
	EmptyDir              *corev1.EmptyDirVolumeSource              `json:"emptyDir,omitempty"`
}

// ExtraMount mounts a volume under a fixed directory, which depends on the daemon type.
type ExtraMount struct {
	// SubPath is the mount point, relative to the daemon's directory for extra mounts.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:Pattern=`^[^:]+$`
	SubPath      string     `json:"subPath"`
	VolumeSource FileSource `json:"volumeSource"`
}

func (p *PodSettings) validate(at *field.Path) field.ErrorList {
	return slices.Concat(validateMetadata(at, p.Labels, p.Annotations),
		validateResources(at.Child("resources"), p.Resources))
}
