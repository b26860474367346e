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

// CephFilesystemSubVolumeGroup is a directory of a CephFilesystem that holds volumes.
//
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

// SubVolumeGroupSpec is the group that the user asks for.
type SubVolumeGroupSpec struct {
	// FilesystemName names the CephFilesystem.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="filesystemName is immutable: the volumes are there; put the old value back"
	FilesystemName string `json:"filesystemName"`
	// Name is the group's name in Ceph; the resource's name if empty.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="name is immutable: the volumes are there; put the old value back"
	Name string `json:"name,omitempty"`
	// ClusterID is what a StorageClass gives as its clusterID to put volumes here; a digest of the names if empty.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=36
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9_-]+$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="clusterID is immutable: volumes carry it; put the old value back"
	ClusterID string `json:"clusterID,omitempty"`
	// CSIMetadataRadosNamespace is where, in the metadata pool, the CSI driver keeps its records of these volumes.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="csiMetadataRadosNamespace is immutable: the driver's records are there; put the old value back"
	CSIMetadataRadosNamespace string `json:"csiMetadataRadosNamespace,omitempty"`
	// DataPoolName is the pool for new volumes, by its name in Ceph.
	DataPoolName string `json:"dataPoolName,omitempty"`
	// Quota limits all of the group's volumes together.
	Quota   *resource.Quantity `json:"quota,omitempty"`
	Pinning Pinning            `json:"pinning,omitzero"`
}

// Pinning shares a group out among the active metadata servers. Set at most one field; none means distributed: 1.
type Pinning struct {
	// Export is the rank that serves the whole group, or -1 for none.
	// +nullable
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=256
	Export *int32 `json:"export,omitempty"`
	// Distributed, at 1, spreads the volumes over the ranks.
	// +nullable
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	Distributed *int32 `json:"distributed,omitempty"`
	// Random is the share of directories that get a rank of their own.
	// +nullable
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	Random *float64 `json:"random,omitempty"`
}

// SubVolumeGroupStatus is what the operator last saw of a group.
type SubVolumeGroupStatus struct {
	CommonStatus `json:",inline"`

	// Info has the clusterID, and the pinning, quota and dataPool that were set.
	// +nullable
	Info map[string]string `json:"info,omitempty"`
}

// GroupName is the group's name in Ceph.
func (g *CephFilesystemSubVolumeGroup) GroupName() string { return cmp.Or(g.Spec.Name, g.Name) }

// ClusterID is the id by which the CSI driver knows the group.
func (g *CephFilesystemSubVolumeGroup) ClusterID() string {
	return cmp.Or(g.Spec.ClusterID, clusterID(g.Namespace, g.Spec.FilesystemName, "file", g.GroupName()))
}

// clusterID must never change: every volume's handle holds it.
func clusterID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "-")))
	return hex.EncodeToString(sum[:16])
}

// Common gives access to the status fields that every kind has.
func (g *CephFilesystemSubVolumeGroup) Common() *CommonStatus { return &g.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (g *CephFilesystemSubVolumeGroup) Unhonoured() []Unhonoured {
	return FindUnhonoured(SubVolumeGroupRules(), &g.Spec)
}

// Ceph keeps names that start with an underscore for itself.
var groupName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (g *CephFilesystemSubVolumeGroup) Validate() field.ErrorList {
	s, at := &g.Spec, field.NewPath("spec")
	errs := validateRequired(at.Child("filesystemName"), s.FilesystemName, "name the CephFilesystem")
	if !groupName.MatchString(g.GroupName()) {
		errs = append(errs, field.Invalid(at.Child("name"), s.Name, "start with a letter or a digit, and use those and _ . - only"))
	}
	if s.Quota != nil && (s.Quota.Sign() < 0 || !common.FitsInt64(s.Quota)) {
		errs = append(errs, field.Invalid(at.Child("quota"), s.Quota.String(), "write a size such as 10Gi, of at most 8Ei, or 0 for no limit"))
	}
	if p := s.Pinning; (p.Export != nil && (p.Distributed != nil || p.Random != nil)) || (p.Distributed != nil && p.Random != nil) {
		errs = append(errs, field.Forbidden(at.Child("pinning"), "keep only one of export, distributed and random"))
	}
	return append(errs, validateClusterID(s.ClusterID)...)
}

// Warnings finds what works, but probably not as the user means it.
func (*CephFilesystemSubVolumeGroup) Warnings() []string { return nil }

// SubVolumeGroupRules gives the support of every field of a CephFilesystemSubVolumeGroup.
func SubVolumeGroupRules() []FieldRule {
	return rulesFor(Honoured, "filesystemName", "name", "clusterID", "csiMetadataRadosNamespace", "dataPoolName", "quota", "pinning")
}
