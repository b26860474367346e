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

// StorageSpec chooses the members and what they store data on.
type StorageSpec struct {
	// UseAllNodes takes every node that is ready and that the targets' placement allows.
	UseAllNodes bool `json:"useAllNodes,omitempty"`
	// Nodes are the members, by hostname label or name. Each inherits what it leaves out.
	// +nullable
	// +kubebuilder:validation:MaxItems=1000
	Nodes     []StorageNode `json:"nodes,omitempty"`
	Selection `json:",inline"`
	// NodeCount has no effect.
	NodeCount int32 `json:"nodeCount,omitempty"`
	// StorageClassDeviceSets has no effect.
	StorageClassDeviceSets []runtime.RawExtension `json:"storageClassDeviceSets,omitempty"`
}

// StorageNode is one member.
type StorageNode struct {
	Name      string `json:"name"`
	Selection `json:",inline"`
	// Resources has no effect, as all targets share one template.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
}

// Selection chooses disks or directories. A list of devices beats the filter, which beats useAllDevices.
type Selection struct {
	// UseAllDevices takes every blank disk.
	UseAllDevices *bool `json:"useAllDevices,omitempty"`
	// DeviceFilter is a regular expression for the kernel's names of disks.
	DeviceFilter string `json:"deviceFilter,omitempty"`
	// Devices names disks.
	// +nullable
	Devices []Device `json:"devices,omitempty"`
	// Directories hold the data on every member, or the journals of key-value disks. On a node they have no effect.
	// +nullable
	Directories []Directory `json:"directories,omitempty"`
	// Config tunes the backend.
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
	// Name is the kernel's, such as sdb.
	Name string `json:"name,omitempty"`
	// FullPath is a link to it, such as one under /dev/disk/by-id.
	FullPath string `json:"fullpath,omitempty"`
	// Config has no effect.
	// +nullable
	Config StorageConfig `json:"config,omitempty"`
}

// Directory is a folder on the nodes.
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
	// BackendAuto uses folders in the data directory.
	BackendAuto Backend = "autoRtlfs"
)

// Raw reports whether the backend writes to block devices.
func (b Backend) Raw() bool { return b == BackendKVS || b == BackendDisks }

// Backend is the one that the selection implies.
func (s *StorageSpec) Backend() Backend {
	switch tuning, _ := s.Config.Parse(); {
	case tuning.KVSBackend != "":
		return BackendKVS
	case len(s.Directories) > 0:
		return BackendDirectories
	case s.SelectsDevices() || slices.ContainsFunc(s.Nodes, func(n StorageNode) bool { return n.SelectsDevices() }):
		return BackendDisks
	default:
		return BackendAuto
	}
}

// SelectsDevices reports whether any of the three selectors is set.
func (s *Selection) SelectsDevices() bool {
	return len(s.Devices) > 0 || s.DeviceFilter != "" || ptr.Deref(s.UseAllDevices, false)
}

// For is what applies to a node with its own selection.
func (s *StorageSpec) For(own Selection) Selection {
	from := own
	if !own.SelectsDevices() {
		from = s.Selection
		from.UseAllDevices = cmp.Or(own.UseAllDevices, s.UseAllDevices)
	}
	config := StorageConfig{}
	maps.Copy(config, s.Config)
	maps.Copy(config, own.Config)
	return Selection{UseAllDevices: from.UseAllDevices, DeviceFilter: from.DeviceFilter, Devices: from.Devices, Directories: s.Directories, Config: config}
}

// Paths lists the directories, in canonical form.
func (s *Selection) Paths() (paths []string) {
	for _, d := range s.Directories {
		paths = append(paths, path.Clean(d.Path))
	}
	return paths
}

// Path is where under /dev the disk is looked for.
func (d Device) Path() string {
	name := cmp.Or(d.FullPath, d.Name)
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join("/dev", name)
}
