package v1

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

// StorageSpec chooses the nodes and disks that become OSDs.
type StorageSpec struct {
	// UseAllNodes takes every schedulable node that the OSD placement allows. The nodes list is then not used.
	UseAllNodes bool `json:"useAllNodes,omitempty"`
	// Nodes lists the storage nodes. One with no selection of its own uses the cluster's.
	// +nullable
	Nodes []StorageNode `json:"nodes,omitempty"`

	Selection `json:",inline"`

	// Config holds OSD settings for all nodes.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Config OSDConfig `json:"config,omitempty"`
	// OnlyApplyOSDPlacement keeps the placement under "all" away from OSDs.
	OnlyApplyOSDPlacement bool `json:"onlyApplyOSDPlacement,omitempty"`
	// ScheduleAlways tries a listed node even while it is cordoned or not ready.
	ScheduleAlways bool `json:"scheduleAlways,omitempty"`
	// StorageClassDeviceSets are groups of OSDs on PersistentVolumeClaims.
	// +nullable
	StorageClassDeviceSets []DeviceSet      `json:"storageClassDeviceSets,omitempty"`
	Store                  OSDStoreSpec     `json:"store,omitzero"`
	Migration              OSDMigrationSpec `json:"migration,omitzero"`
	// FlappingRestartIntervalHours keeps an OSD that went up and down repeatedly stopped for this long.
	FlappingRestartIntervalHours int64 `json:"flappingRestartIntervalHours,omitempty"`
	// FullRatio is how full an OSD may get before writes stop.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +nullable
	FullRatio *float64 `json:"fullRatio,omitempty"`
	// BackfillFullRatio is how full an OSD may get before no data is moved to it.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +nullable
	BackfillFullRatio *float64 `json:"backfillFullRatio,omitempty"`
	// NearFullRatio is how full an OSD may get before Ceph warns.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +nullable
	NearFullRatio *float64 `json:"nearFullRatio,omitempty"`
	// AllowDeviceClassUpdate lets an edit change the class of an existing OSD, which moves data.
	AllowDeviceClassUpdate bool `json:"allowDeviceClassUpdate,omitempty"`
	// AllowOsdCrushWeightUpdate raises an OSD's weight when its volume grows, which moves data.
	AllowOsdCrushWeightUpdate bool `json:"allowOsdCrushWeightUpdate,omitempty"`
	// OSDMaxUpdatesInParallel is the most OSDs of one failure domain that a rollout may stop at once; 20 if unset.
	// +kubebuilder:validation:Minimum=1
	OSDMaxUpdatesInParallel int64 `json:"osdMaxUpdatesInParallel,omitempty"`
	// Removals name OSDs to be drained and purged. An entry does nothing once they are gone, so it may stay.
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

// OSDRemoval declares that OSDs are to go. An OSD must match every field that is set.
type OSDRemoval struct {
	// OSD is the id of one OSD.
	// +kubebuilder:validation:Minimum=0
	OSD *int `json:"osd,omitempty"`
	// Node stands for all OSDs of one node.
	Node string `json:"node,omitempty"`
	// UUIDs bind the entry to the OSDs that it means, as Ceph gives ids out again. Without them nothing is removed, and the status lists them.
	UUIDs []string `json:"uuids,omitempty"`
	// ReuseDisks wipes each purged OSD's disk for a new OSD, if the spec still selects it.
	ReuseDisks bool `json:"reuseDisks,omitempty"`
}

// Selection chooses disks on a node. The first of devices, deviceFilter, devicePathFilter and useAllDevices that is set decides.
type Selection struct {
	// Devices names disks or partitions one by one.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Devices []Device `json:"devices,omitempty"`
	// DeviceFilter is a regular expression for kernel names, such as ^sd[b-d]$.
	DeviceFilter string `json:"deviceFilter,omitempty"`
	// DevicePathFilter is a regular expression for a device's path and its links under /dev/disk.
	DevicePathFilter string `json:"devicePathFilter,omitempty"`
	// UseAllDevices takes every empty disk and partition.
	UseAllDevices *bool `json:"useAllDevices,omitempty"`
	// VolumeClaimTemplates are claims to use as disks.
	VolumeClaimTemplates []VolumeClaimTemplate `json:"volumeClaimTemplates,omitempty"`

	// Directories is from an older release of Rook, and has no effect.
	// +nullable
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Directories *apiextensionsv1.JSON `json:"directories,omitempty"`
}

// StorageNode is one node's share of the storage.
type StorageNode struct {
	// Name is the node's kubernetes.io/hostname label, or its name.
	Name string `json:"name,omitempty"`

	Selection `json:",inline"`

	// Config overrides the cluster's OSD settings on this node.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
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
	// Name is sdb, /dev/sdb or a link such as /dev/disk/by-id/NAME. It is never a pattern.
	Name string `json:"name,omitempty"`
	// FullPath is a path or link to the device. It wins over name.
	FullPath string `json:"fullpath,omitempty"`
	// Config overrides the node's OSD settings for this device.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Config OSDConfig `json:"config,omitempty"`
}

// OSDConfig holds OSD settings, such as deviceClass and crushRoot.
type OSDConfig map[string]string

// The OSDConfig keys that are honoured.
const (
	OSDConfigDeviceClass = "deviceClass"
	OSDConfigCrushRoot   = "crushRoot"
)

// DeviceSet is a group of like OSDs on PersistentVolumeClaims.
type DeviceSet struct {
	// Name is unique in the cluster, and part of each claim's name.
	Name string `json:"name"`
	// Count is the number of OSDs.
	// +kubebuilder:validation:Minimum=1
	Count int64 `json:"count"`
	// VolumeClaimTemplates are each OSD's claims: data, and optionally metadata and wal.
	VolumeClaimTemplates []VolumeClaimTemplate `json:"volumeClaimTemplates"`
	// Portable says that the volumes can follow an OSD to another node.
	Portable bool `json:"portable,omitempty"`
	// Encrypted puts the OSDs on dm-crypt.
	Encrypted bool `json:"encrypted,omitempty"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Placement Placement `json:"placement,omitzero"`
	// PreparePlacement replaces placement while an OSD is being formatted.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	PreparePlacement *Placement `json:"preparePlacement,omitempty"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Config        OSDConfig `json:"config,omitempty"`
	SchedulerName string    `json:"schedulerName,omitempty"`
	// TuneDeviceClass tunes the OSDs for slow volumes.
	TuneDeviceClass bool `json:"tuneDeviceClass,omitempty"`
	// TuneFastDeviceClass tunes the OSDs for fast volumes.
	TuneFastDeviceClass bool `json:"tuneFastDeviceClass,omitempty"`
}

// OSDStoreSpec chooses the OSDs' on-disk format.
type OSDStoreSpec struct {
	// +kubebuilder:validation:Enum=bluestore;bluestore-rdr
	Type string `json:"type,omitempty"`
	// UpdateStore confirms that existing OSDs may be rebuilt in that format.
	// +kubebuilder:validation:Pattern=`^$|^yes-really-update-store$`
	UpdateStore string `json:"updateStore,omitempty"`
}

// OSDMigrationSpec allows OSDs to be rebuilt for a setting that cannot change in place.
type OSDMigrationSpec struct {
	// +kubebuilder:validation:Pattern=`^$|^yes-really-migrate-osds$`
	Confirmation string `json:"confirmation,omitempty"`
}

// Path is the device's absolute path on its node.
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

// CrushRoot is the CRUSH root of the cluster's OSDs and the default for its pools.
func (s *StorageSpec) CrushRoot() string {
	return cmp.Or(s.Config[OSDConfigCrushRoot], "default")
}

// The roles of a device set's volumes, which are the names of its templates.
const (
	VolumeData     = "data"
	VolumeMetadata = "metadata"
	VolumeWAL      = "wal"
	// AnnotationDeviceClass on the data template sets the OSDs' class.
	AnnotationDeviceClass = "crushDeviceClass"
)

// Templates has the set's by role. A lone one, and one with no name, is for data.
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
