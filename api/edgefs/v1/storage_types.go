package v1

import (
	"cmp"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
)

// StorageSpec selects the members of the cluster, and the disks or directories for their data.
type StorageSpec struct {
	// UseAllNodes uses every node that is ready and that the targets' placement allows.
	UseAllNodes bool `json:"useAllNodes,omitempty"`
	// Nodes lists the members, by hostname label or by name. A node inherits unset fields from storage.
	// +nullable
	// +kubebuilder:validation:MaxItems=1000
	Nodes     []StorageNode `json:"nodes,omitempty"`
	Selection `json:",inline"`
	// NodeCount has no effect.
	NodeCount int32 `json:"nodeCount,omitempty"`
	// StorageClassDeviceSets has no effect.
	StorageClassDeviceSets []runtime.RawExtension `json:"storageClassDeviceSets,omitempty"`
}

// StorageNode selects and configures the disks of one member.
type StorageNode struct {
	Name      string `json:"name"`
	Selection `json:",inline"`
	// Resources has no effect, because all targets share one pod template.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
}

// Selection selects disks or directories. devices takes precedence over deviceFilter, and both over useAllDevices.
type Selection struct {
	// UseAllDevices uses every empty disk.
	UseAllDevices *bool `json:"useAllDevices,omitempty"`
	// DeviceFilter selects disks by a regular expression for their kernel names, such as ^sd[b-d]$.
	DeviceFilter string `json:"deviceFilter,omitempty"`
	// Devices lists disks by name.
	// +nullable
	Devices []Device `json:"devices,omitempty"`
	// Directories store the data, or the journals of key-value disks, on every member. Under nodes they have no effect.
	// +nullable
	Directories []Directory `json:"directories,omitempty"`
	// Config contains settings for the storage backend, such as useAllSSD.
	// +nullable
	Config StorageConfig `json:"config,omitempty"`
	// DevicePathFilter has no effect.
	DevicePathFilter string `json:"devicePathFilter,omitempty"`
	// VolumeClaimTemplates has no effect.
	VolumeClaimTemplates []runtime.RawExtension `json:"volumeClaimTemplates,omitempty"`
	// VolumeSources has no effect.
	VolumeSources []runtime.RawExtension `json:"volumeSources,omitempty"`
}

// Device names a disk.
type Device struct {
	// Name is the disk's kernel name, such as sdb.
	Name string `json:"name,omitempty"`
	// FullPath is a path or link to the disk, such as /dev/disk/by-id/NAME. It takes precedence over name.
	FullPath string `json:"fullpath,omitempty"`
	// Config has no effect.
	// +nullable
	Config StorageConfig `json:"config,omitempty"`
}

// Directory is a directory on each member node.
type Directory struct {
	Path string `json:"path"`
	// Config has no effect.
	// +nullable
	Config StorageConfig `json:"config,omitempty"`
}

// Backend says how a target stores chunks.
type Backend string

// The backends.
const (
	// BackendKVS uses key-value SSDs.
	BackendKVS Backend = "rtkvs"
	// BackendDirectories uses the listed directories.
	BackendDirectories Backend = "rtlfs"
	// BackendDisks uses raw disks.
	BackendDisks Backend = "rtrd"
	// BackendAuto uses directories inside the data directory.
	BackendAuto Backend = "autoRtlfs"
)

// Raw reports whether the backend writes to block devices.
func (b Backend) Raw() bool { return b == BackendKVS || b == BackendDisks }

// Backend returns the backend that the selection implies.
func (s *StorageSpec) Backend() Backend {
	switch tuning, _ := s.Config.Parse(); {
	case tuning.KVSBackend != "":
		return BackendKVS
	case len(s.Directories) > 0:
		return BackendDirectories
	case s.SelectsDevices() || slices.ContainsFunc(s.Nodes, func(n StorageNode) bool { return n.SelectsDevices() }):
		return BackendDisks
	}
	return BackendAuto
}

// SelectsDevices reports whether devices, deviceFilter or useAllDevices is set.
func (s *Selection) SelectsDevices() bool {
	return len(s.Devices) > 0 || s.DeviceFilter != "" || ptr.Deref(s.UseAllDevices, false)
}

// For merges a node's own selection with the cluster's selection.
func (s *StorageSpec) For(own Selection) Selection {
	from := own
	if !own.SelectsDevices() {
		from = s.Selection
		from.UseAllDevices = cmp.Or(own.UseAllDevices, s.UseAllDevices)
	}
	config := StorageConfig{}
	maps.Copy(config, s.Config)
	maps.Copy(config, own.Config)
	return Selection{UseAllDevices: from.UseAllDevices, DeviceFilter: from.DeviceFilter, Devices: from.Devices,
		Directories: s.Directories, Config: config}
}

// Paths lists the directories, in canonical form.
func (s *Selection) Paths() (paths []string) {
	for _, d := range s.Directories {
		paths = append(paths, path.Clean(d.Path))
	}
	return paths
}

// Path returns the disk's absolute path on its node.
func (d Device) Path() string {
	name := cmp.Or(d.FullPath, d.Name)
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join("/dev", name)
}
