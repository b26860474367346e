package v1

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

// StorageSpec selects the nodes, disks and PVCs for OSDs.
type StorageSpec struct {
	// UseAllNodes uses every schedulable node that the OSD placement allows. The nodes list is then ignored.
	UseAllNodes bool `json:"useAllNodes,omitempty"`
	// Nodes lists the storage nodes. A node that selects no devices itself uses the selection under storage.
	// +nullable
	Nodes []StorageNode `json:"nodes,omitempty"`

	Selection `json:",inline"`

	// Config contains OSD settings for all nodes, such as deviceClass and crushRoot.
	// +nullable
	Config OSDConfig `json:"config,omitempty"`
	// OnlyApplyOSDPlacement stops placement.all from applying to OSDs.
	OnlyApplyOSDPlacement bool `json:"onlyApplyOSDPlacement,omitempty"`
	// ScheduleAlways tries to create OSDs on a listed node even while the node is cordoned or not ready.
	ScheduleAlways bool `json:"scheduleAlways,omitempty"`
	// StorageClassDeviceSets lists groups of OSDs that store their data on PVCs.
	// +nullable
	StorageClassDeviceSets []DeviceSet      `json:"storageClassDeviceSets,omitempty"`
	Store                  OSDStoreSpec     `json:"store,omitzero"`
	Migration              OSDMigrationSpec `json:"migration,omitzero"`
	// FlappingRestartIntervalHours is how many hours an OSD stays stopped after Ceph has shut it down for flapping.
	FlappingRestartIntervalHours int64 `json:"flappingRestartIntervalHours,omitempty"`
	// FullRatio is the used fraction of an OSD at which Ceph stops writes. Ceph's default is 0.95.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +nullable
	FullRatio *float64 `json:"fullRatio,omitempty"`
	// BackfillFullRatio is the used fraction of an OSD at which Ceph stops moving data to it. Ceph's default is 0.9.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +nullable
	BackfillFullRatio *float64 `json:"backfillFullRatio,omitempty"`
	// NearFullRatio is the used fraction of an OSD at which Ceph warns. Ceph's default is 0.85.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +nullable
	NearFullRatio *float64 `json:"nearFullRatio,omitempty"`
	// AllowDeviceClassUpdate lets an edit change the device class of an existing OSD. Ceph then moves data.
	AllowDeviceClassUpdate bool `json:"allowDeviceClassUpdate,omitempty"`
	// AllowOsdCrushWeightUpdate raises an OSD's CRUSH weight when its PVC grows. Ceph then moves data to the OSD.
	AllowOsdCrushWeightUpdate bool `json:"allowOsdCrushWeightUpdate,omitempty"`
	// OSDMaxUpdatesInParallel is how many OSDs of one failure domain a rollout may stop at once. Default: 20.
	// +kubebuilder:validation:Minimum=1
	OSDMaxUpdatesInParallel int64 `json:"osdMaxUpdatesInParallel,omitempty"`
	// Removals lists OSDs to drain and purge. An entry has no effect once its OSDs are purged, so it can stay.
	// +nullable
	Removals []OSDRemoval `json:"removals,omitempty"`

	// Location is from an older release of Rook, and has no effect.
	// +nullable
	Location string `json:"location,omitempty"`
	// NodeCount is from an older release of Rook, and has no effect.
	// +nullable
	NodeCount int32 `json:"nodeCount,omitempty"`
	// TopologyAware is from an older release of Rook, and has no effect.
	// +nullable
	TopologyAware bool `json:"topologyAware,omitempty"`
	// VolumeSources is from an older release of Rook, and has no effect.
	// +nullable
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeSources *apiextensionsv1.JSON `json:"volumeSources,omitempty"`
}

// OSDRemoval selects OSDs to remove. An OSD must match every field that is set.
type OSDRemoval struct {
	// OSD is the id of one OSD.
	// +kubebuilder:validation:Minimum=0
	OSD *int `json:"osd,omitempty"`
	// Node selects all OSDs on the node with this name.
	Node string `json:"node,omitempty"`
	// UUIDs confirms which OSDs are meant, because Ceph reuses OSD ids. Without uuids nothing is removed, and the status
	// lists the UUIDs to copy here.
	UUIDs []string `json:"uuids,omitempty"`
	// ReuseDisks lets a new OSD overwrite what each purged OSD has left on its disks, PVCs and metadata device.
	ReuseDisks bool `json:"reuseDisks,omitempty"`
}

// Selection selects disks on a node. Only the first field that is set applies, in the order devices, deviceFilter,
// devicePathFilter, useAllDevices.
type Selection struct {
	// Devices lists disks or partitions by name.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Devices []Device `json:"devices,omitempty"`
	// DeviceFilter selects disks by a regular expression for their kernel names, such as ^sd[b-d]$.
	DeviceFilter string `json:"deviceFilter,omitempty"`
	// DevicePathFilter selects disks by a regular expression for their paths or their links under /dev/disk.
	DevicePathFilter string `json:"devicePathFilter,omitempty"`
	// UseAllDevices formats every empty disk and partition for an OSD.
	UseAllDevices *bool `json:"useAllDevices,omitempty"`
	// VolumeClaimTemplates gives a listed node one OSD on a PVC for each template. It has no effect directly under
	// storage.
	VolumeClaimTemplates []VolumeClaimTemplate `json:"volumeClaimTemplates,omitempty"`

	// Directories is from an older release of Rook, and has no effect.
	// +nullable
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Directories *apiextensionsv1.JSON `json:"directories,omitempty"`
}

// StorageNode selects and configures the disks of one node.
type StorageNode struct {
	// Name is the value of the node's kubernetes.io/hostname label, or the node's name.
	Name string `json:"name,omitempty"`

	Selection `json:",inline"`

	// Config overrides the cluster's OSD settings on this node.
	// +nullable
	Config OSDConfig `json:"config,omitempty"`
	// Resources overrides the requests and limits of this node's OSDs.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// Location is from an older release of Rook, and has no effect.
	// +nullable
	Location string `json:"location,omitempty"`
}

// Device names one disk or partition.
type Device struct {
	// Name is a name such as sdb or /dev/sdb, or a link such as /dev/disk/by-id/NAME. It is never a pattern.
	Name string `json:"name,omitempty"`
	// FullPath is a path or link to the device. It takes precedence over name.
	FullPath string `json:"fullpath,omitempty"`
	// Config overrides the node's OSD settings for this device.
	// +nullable
	Config OSDConfig `json:"config,omitempty"`
}

// OSDConfig contains OSD settings, such as deviceClass and crushRoot.
// +kubebuilder:pruning:PreserveUnknownFields
type OSDConfig map[string]string

// DeviceSet is a group of identical OSDs on PVCs.
type DeviceSet struct {
	// Name must be unique in the cluster. It is part of each PVC's name.
	Name string `json:"name"`
	// Count is the number of OSDs. Lowering the count removes no OSD; use storage.removals for that.
	// +kubebuilder:validation:Minimum=1
	Count int64 `json:"count"`
	// VolumeClaimTemplates describes the PVCs of each OSD: one named data, and optionally metadata and wal.
	VolumeClaimTemplates []VolumeClaimTemplate `json:"volumeClaimTemplates"`
	// Portable lets an OSD move to another node with its volumes. Set it before the OSDs are created.
	Portable bool `json:"portable,omitempty"`
	// Encrypted encrypts the OSDs with dm-crypt. It applies to new OSDs; see storage.migration for the others.
	Encrypted bool `json:"encrypted,omitempty"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Placement Placement `json:"placement,omitzero"`
	// PreparePlacement overrides placement for the Jobs that scan and format the PVCs.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	PreparePlacement *Placement `json:"preparePlacement,omitempty"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
	// +nullable
	Config        OSDConfig `json:"config,omitempty"`
	SchedulerName string    `json:"schedulerName,omitempty"`
	// TuneDeviceClass tunes the OSDs for slow volumes.
	TuneDeviceClass bool `json:"tuneDeviceClass,omitempty"`
	// TuneFastDeviceClass tunes the OSDs for fast volumes. TuneDeviceClass takes precedence.
	TuneFastDeviceClass bool `json:"tuneFastDeviceClass,omitempty"`
}

// OSDStoreSpec selects the OSDs' on-disk format. Only bluestore is supported.
type OSDStoreSpec struct {
	// +kubebuilder:validation:Enum=bluestore;bluestore-rdr
	Type string `json:"type,omitempty"`
	// UpdateStore confirms that existing OSDs may be recreated in the new format. It has no effect.
	// +kubebuilder:validation:Pattern=`^$|^yes-really-update-store$`
	UpdateStore string `json:"updateStore,omitempty"`
}

// OSDMigrationSpec lets the operator drain and recreate OSDs whose encryption or metadata device differs from the spec.
type OSDMigrationSpec struct {
	// +kubebuilder:validation:Pattern=`^$|^yes-really-migrate-osds$`
	Confirmation string `json:"confirmation,omitempty"`
}

// Path returns the device's absolute path on its node.
func (d *Device) Path() string {
	name := strings.TrimSpace(cmp.Or(d.FullPath, d.Name))
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join("/dev", name)
}

// SelectsDevices reports whether the selection can match any disk.
func (s *Selection) SelectsDevices() bool {
	return len(s.Devices) > 0 || s.DeviceFilter != "" || s.DevicePathFilter != "" || ptr.Deref(s.UseAllDevices, false)
}

// CrushRoot returns the CRUSH root of the cluster's OSDs, which is also the default for its pools.
func (s *StorageSpec) CrushRoot() string { return cmp.Or(s.Config[OSDConfigCrushRoot], "default") }

// The roles of a device set's volumes, which are the names of its templates.
const (
	VolumeData     = "data"
	VolumeMetadata = "metadata"
	VolumeWAL      = "wal"
	// AnnotationDeviceClass on the data template sets the OSDs' CRUSH device class.
	AnnotationDeviceClass = "crushDeviceClass"
	// AnnotationInitialWeight and AnnotationPrimaryAffinity on the data template act as the config keys of those names.
	AnnotationInitialWeight   = "crushInitialWeight"
	AnnotationPrimaryAffinity = "crushPrimaryAffinity"
	// LabelDeviceClass on a Node sets the CRUSH device class of the OSDs on the node's disks.
	LabelDeviceClass = "osd.rook.io/device-class"
)

// Templates returns the set's templates by role. A template that is alone or has no name is the data template.
func (s *DeviceSet) Templates() map[string]*VolumeClaimTemplate {
	templates := map[string]*VolumeClaimTemplate{}
	for i := range s.VolumeClaimTemplates {
		role := s.VolumeClaimTemplates[i].Metadata.Name
		if role == "" || len(s.VolumeClaimTemplates) == 1 {
			role = VolumeData
		}
		templates[role] = &s.VolumeClaimTemplates[i]
	}
	return templates
}
