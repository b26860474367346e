package v1

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephfilesystem,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephfilesystems,verbs=create;update;delete,versions=v1,name=cephfilesystem.ceph.rookery.io,admissionReviewVersions=v1

// CephFilesystem is a CephFS with its pools and MDS daemons. It belongs to the CephCluster in the same namespace.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephfs
// +kubebuilder:printcolumn:name="ActiveMDS",type=string,JSONPath=`.spec.metadataServer.activeCount`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
type CephFilesystem struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec FilesystemSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status FilesystemStatus `json:"status,omitzero"`
}

// CephFilesystemList is a list of CephFilesystem resources.
// +kubebuilder:object:root=true
type CephFilesystemList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephFilesystem `json:"items"`
}

// FilesystemSpec is the desired state of the filesystem.
type FilesystemSpec struct {
	// MetadataPool stores the directory tree. It must be replicated.
	// +nullable
	MetadataPool NamedPoolSpec `json:"metadataPool"`
	// DataPools store the files' contents. The first data pool is the default, and must be replicated.
	// +nullable
	DataPools []NamedPoolSpec `json:"dataPools"`
	// PreservePoolNames uses each pool's name unchanged. By default the filesystem's name is put in front.
	PreservePoolNames bool `json:"preservePoolNames,omitempty"`
	// PreserveFilesystemOnDelete keeps the filesystem and its pools in Ceph when this resource is deleted.
	PreserveFilesystemOnDelete bool `json:"preserveFilesystemOnDelete,omitempty"`
	// PreservePoolsOnDelete has the same effect as preserveFilesystemOnDelete.
	PreservePoolsOnDelete bool               `json:"preservePoolsOnDelete,omitempty"`
	MetadataServer        MetadataServerSpec `json:"metadataServer"`
	// +nullable
	Mirroring   FSMirroringSpec `json:"mirroring,omitzero"`
	StatusCheck MirrorCheckSpec `json:"statusCheck,omitzero"`
}

// MetadataServerSpec configures the MDS daemons (metadata servers).
type MetadataServerSpec struct {
	PodSettings `json:",inline"`

	// ActiveCount is the number of active MDS daemons. The same number of standby daemons runs in addition.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=50
	ActiveCount int32 `json:"activeCount"`
	// ActiveStandby makes each standby follow the journal of an active MDS (standby-replay), for a faster failover.
	ActiveStandby bool `json:"activeStandby,omitempty"`
	// CacheMemoryLimitFactor is the fraction of the memory limit to use as cache. Default: 0.5.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	CacheMemoryLimitFactor float64 `json:"cacheMemoryLimitFactor,omitempty"`
	// CacheMemoryRequestFactor is the fraction of the memory request to use as cache if there is no limit. Default: 0.8.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	CacheMemoryRequestFactor float64   `json:"cacheMemoryRequestFactor,omitempty"`
	LivenessProbe            ProbeSpec `json:"livenessProbe,omitzero"`
	StartupProbe             ProbeSpec `json:"startupProbe,omitzero"`
}

// FilesystemStatus is the observed state of the filesystem.
type FilesystemStatus struct {
	CommonStatus `json:",inline"`

	// Pools describes each pool, by its name in Ceph.
	Pools map[string]PoolStatus `json:"pools,omitempty"`
	// DefaultGroupCreated is true once the subvolume group csi has been created. The operator creates it only once.
	DefaultGroupCreated bool `json:"defaultGroupCreated,omitempty"`
	// Info contains fsMirrorBootstrapPeerSecretName while mirroring is enabled.
	// +nullable
	Info                   map[string]string  `json:"info,omitempty"`
	Cephx                  DaemonCephxStatus  `json:"cephx,omitzero"`
	MirroringStatus        *FSMirroringStatus `json:"mirroringStatus,omitempty"`
	SnapshotScheduleStatus *FSScheduleStatus  `json:"snapshotScheduleStatus,omitempty"`
	MirroringApplied       AppliedMirroring   `json:"mirroringApplied,omitzero"`
}

// PoolNames returns the pools' names in Ceph: the metadata pool first, then each data pool.
func (f *CephFilesystem) PoolNames() []string {
	name := func(given, fallback string) string {
		if given != "" && f.Spec.PreservePoolNames {
			return given
		}
		return f.Name + "-" + cmp.Or(given, fallback)
	}
	names := []string{name(f.Spec.MetadataPool.Name, "metadata")}
	for i := range f.Spec.DataPools {
		names = append(names, name(f.Spec.DataPools[i].Name, fmt.Sprint("data", i)))
	}
	return names
}

// Common returns the status fields that every kind has.
func (f *CephFilesystem) Common() *CommonStatus { return &f.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (f *CephFilesystem) Unhonoured() []Unhonoured { return FindUnhonoured(FilesystemRules(), &f.Spec) }

// An MDS id adds up to three characters to the name, must fit in a label, and must not start with a digit.
var filesystemName = regexp.MustCompile(`^[a-z][a-z0-9.-]{0,59}$`)

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (f *CephFilesystem) Validate() field.ErrorList {
	s, at, names := &f.Spec, field.NewPath("spec"), f.PoolNames()
	errs := slices.Concat(
		s.MetadataPool.validateMetadataPool(at.Child("metadataPool")),
		validateCrushName(at.Child("metadataPool", "name"), s.MetadataPool.Name),
		s.MetadataServer.validate(at.Child("metadataServer")), s.Mirroring.validate(at.Child("mirroring")),
		validateDuration(at.Child("statusCheck", "mirror", "interval"), s.StatusCheck.Mirror.Interval),
		validateMatch(field.NewPath("metadata", "name"), f.Name, filesystemName,
			"the name is part of each MDS's name; start it with a letter, and use at most 60 characters"))
	if len(s.DataPools) == 0 {
		errs = append(errs, field.Required(at.Child("dataPools"), "add a replicated pool for the files"))
	}
	for i := range s.DataPools {
		p, at := &s.DataPools[i], at.Child("dataPools").Index(i)
		errs = slices.Concat(errs, p.validate(at), validateCrushName(at.Child("name"), p.Name))
		if slices.Contains(names[:i+1], names[i+1]) {
			errs = append(errs, field.Invalid(at.Child("name"), p.Name,
				"another entry also has the pool name "+names[i+1]+"; give each pool a different name"))
		}
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (f *CephFilesystem) Warnings() []string {
	warnings := f.Spec.MetadataPool.warnings("spec.metadataPool")
	for i := range f.Spec.DataPools {
		warnings = append(warnings, f.Spec.DataPools[i].warnings(fmt.Sprintf("spec.dataPools[%d]", i))...)
	}
	if len(f.Spec.DataPools) > 0 && f.Spec.DataPools[0].IsErasureCoded() {
		warnings = append(warnings, "spec.dataPools[0] is erasure-coded, so the filesystem is not created "+
			"unless it exists already; put a replicated pool first")
	}
	return warnings
}

// validateFilesystemUpdate refuses to change the chunk counts of a data pool that exists.
func validateFilesystemUpdate(old, f *CephFilesystem) (errs field.ErrorList) {
	was := old.PoolNames()[1:]
	for i, name := range f.PoolNames()[1:] {
		if at := slices.Index(was, name); at >= 0 && old.Status.Pools[name].PoolID != 0 && specAccepted(old) {
			errs = append(errs, validateChunksUnchanged(field.NewPath("spec", "dataPools").Index(i),
				&old.Spec.DataPools[at].PoolSpec, &f.Spec.DataPools[i].PoolSpec)...)
		}
	}
	return errs
}

// FilesystemRules returns the support level of every field of a CephFilesystem.
func FilesystemRules() []FieldRule {
	return slices.Concat(
		innerPoolRules("metadataPool"), innerPoolRules("dataPools.*"), mirroringRules(), podRules("metadataServer"),
		probeRules("metadataServer.livenessProbe", "metadataServer.startupProbe"),
		under("metadataServer",
			honoured("activeCount", "activeStandby", "cacheMemoryLimitFactor", "cacheMemoryRequestFactor")),
		honoured("metadataPool.name", "dataPools.*.name", "preservePoolNames", "preserveFilesystemOnDelete",
			"preservePoolsOnDelete"),
	)
}
