package v1

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephfilesystemsubvolumegroup,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephfilesystemsubvolumegroups,verbs=create;update;delete,versions=v1,name=cephfilesystemsubvolumegroup.ceph.rookery.io,admissionReviewVersions=v1

// CephFilesystemSubVolumeGroup is a directory in a CephFilesystem that contains volumes.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephfssvg;cephsvg
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Filesystem",type=string,JSONPath=`.spec.filesystemName`
// +kubebuilder:printcolumn:name="Quota",type=string,JSONPath=`.spec.quota`
// +kubebuilder:printcolumn:name="Pinning",type=string,JSONPath=`.status.info.pinning`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephFilesystemSubVolumeGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec SubVolumeGroupSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status SubVolumeGroupStatus `json:"status,omitzero"`
}

// CephFilesystemSubVolumeGroupList is a list of CephFilesystemSubVolumeGroup resources.
// +kubebuilder:object:root=true
type CephFilesystemSubVolumeGroupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephFilesystemSubVolumeGroup `json:"items"`
}

// SubVolumeGroupSpec is the desired state of the subvolume group.
type SubVolumeGroupSpec struct {
	// FilesystemName is the name of the CephFilesystem that contains the group. It is immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="filesystemName is immutable: the volumes are stored there; restore the old value"
	FilesystemName string `json:"filesystemName"`
	// Name is the group's name in Ceph. Default: the resource's name. It is immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="name is immutable: the volumes are stored there; restore the old value"
	Name string `json:"name,omitempty"`
	// ClusterID is the clusterID with which a StorageClass creates volumes here. Default: a hash of the names.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=36
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9_-]+$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="clusterID is immutable: existing volumes refer to it; restore the old value"
	ClusterID string `json:"clusterID,omitempty"`
	// CSIMetadataRadosNamespace is the RADOS namespace of the metadata pool where the CSI driver records the volumes.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="csiMetadataRadosNamespace is immutable: the CSI driver stores its records there; restore the old value"
	CSIMetadataRadosNamespace string `json:"csiMetadataRadosNamespace,omitempty"`
	// DataPoolName is the pool for new volumes, by its name in Ceph. Default: the filesystem's first data pool.
	DataPoolName string `json:"dataPoolName,omitempty"`
	// Quota limits the total size of the group's volumes, such as 10Gi. Default: no limit.
	Quota   *resource.Quantity `json:"quota,omitempty"`
	Pinning Pinning            `json:"pinning,omitzero"`
}

// Pinning assigns the group's directories to active MDS ranks. Set at most one field. Default: distributed: 1.
type Pinning struct {
	// Export is the MDS rank that serves the whole group, or -1 to pin the group to no rank.
	// +nullable
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=256
	Export *int32 `json:"export,omitempty"`
	// Distributed, set to 1, spreads the group's volumes over the MDS ranks.
	// +nullable
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	Distributed *int32 `json:"distributed,omitempty"`
	// Random is the fraction of directories that are each pinned to a random MDS rank.
	// +nullable
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	Random *float64 `json:"random,omitempty"`
}

// SubVolumeGroupStatus is the observed state of the subvolume group.
type SubVolumeGroupStatus struct {
	CommonStatus `json:",inline"`

	// Info contains the clusterID, and the pinning, quota and dataPool that the operator has set.
	// +nullable
	Info map[string]string `json:"info,omitempty"`
}

// GroupName returns the group's name in Ceph.
func (g *CephFilesystemSubVolumeGroup) GroupName() string { return cmp.Or(g.Spec.Name, g.Name) }

// ClusterID returns the id by which the CSI driver knows the group.
func (g *CephFilesystemSubVolumeGroup) ClusterID() string {
	return cmp.Or(g.Spec.ClusterID, clusterID(g.Namespace, g.Spec.FilesystemName, "file", g.GroupName()))
}

// clusterID must never return a different result, because every volume handle contains the id.
func clusterID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "-")))
	return hex.EncodeToString(sum[:16])
}

// Common returns the status fields that every kind has.
func (g *CephFilesystemSubVolumeGroup) Common() *CommonStatus { return &g.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (g *CephFilesystemSubVolumeGroup) Unhonoured() []Unhonoured {
	return FindUnhonoured(SubVolumeGroupRules(), &g.Spec)
}

// Ceph reserves names that start with an underscore.
var groupName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (g *CephFilesystemSubVolumeGroup) Validate() field.ErrorList {
	s, at := &g.Spec, field.NewPath("spec")
	errs := validateRequired(at.Child("filesystemName"), s.FilesystemName, "set the name of the CephFilesystem")
	if !groupName.MatchString(g.GroupName()) {
		errs = append(errs, field.Invalid(at.Child("name"), s.Name,
			"start with a letter or a digit, and use only letters, digits and _ . -"))
	}
	if s.Quota != nil && (s.Quota.Sign() < 0 || !common.FitsInt64(s.Quota)) {
		errs = append(errs, field.Invalid(at.Child("quota"), s.Quota.String(),
			"write a size such as 10Gi, of at most 8Ei, or 0 for no limit"))
	}
	if p := s.Pinning; (p.Export != nil && (p.Distributed != nil || p.Random != nil)) ||
		(p.Distributed != nil && p.Random != nil) {
		errs = append(errs, field.Forbidden(at.Child("pinning"), "keep only one of export, distributed and random"))
	}
	return append(errs, validateClusterID(s.ClusterID)...)
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephFilesystemSubVolumeGroup) Warnings() []string { return nil }

// SubVolumeGroupRules returns the support level of every field of a CephFilesystemSubVolumeGroup.
func SubVolumeGroupRules() []FieldRule {
	return honoured("filesystemName", "name", "clusterID", "csiMetadataRadosNamespace", "dataPoolName", "quota",
		"pinning")
}
