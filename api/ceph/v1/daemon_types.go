package v1

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	ComponentNVMeOF    Component = "nvmeof"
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

// Volume returns the source as a pod spec has it.
func (f *FileSource) Volume() corev1.VolumeSource {
	return corev1.VolumeSource{
		ConfigMap: f.ConfigMap, Secret: f.Secret, Projected: f.Projected,
		PersistentVolumeClaim: f.PersistentVolumeClaim, HostPath: f.HostPath, EmptyDir: f.EmptyDir,
	}
}

// validate accepts nil, for a source that is not set.
func (f *FileSource) validate(at *field.Path) field.ErrorList {
	if f == nil {
		return nil
	}
	set := []bool{
		f.ConfigMap != nil, f.Secret != nil, f.Projected != nil, f.PersistentVolumeClaim != nil, f.HostPath != nil,
		f.EmptyDir != nil,
	}
	if count := len(slices.DeleteFunc(set, func(is bool) bool { return !is })); count != 1 {
		return field.ErrorList{field.Invalid(at, count, "set exactly one kind of volume, such as secret or configMap")}
	}
	return nil
}

func validateExtraMounts(at *field.Path, mounts []ExtraMount, dir string) (errs field.ErrorList) {
	var taken []string
	for i, mount := range mounts {
		place := path.Clean(strings.TrimPrefix(mount.SubPath, "/"))
		if !filepath.IsLocal(place) || slices.Contains(taken, place) {
			errs = append(errs, field.Invalid(at.Index(i).Child("subPath"), mount.SubPath,
				"give each mount a different path that stays under "+dir))
		}
		taken = append(taken, place)
	}
	return errs
}
