package v1

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ClusterState summarizes the progress of a cluster.
type ClusterState string

// The states of a cluster.
const (
	StateCreating ClusterState = "Creating"
	StateCreated  ClusterState = "Created"
	StateUpdating ClusterState = "Updating"
	StateError    ClusterState = "Error"
	// StateConnected is the state of an external cluster that the operator can reach.
	StateConnected ClusterState = "Connected"
)

// ClusterStatus is the observed state of the cluster.
type ClusterStatus struct {
	CommonStatus `json:",inline"`

	// State is Creating, Created, Updating or Error, or Connected for an external cluster.
	State ClusterState `json:"state,omitempty"`
	// FirstQuorum is the time at which the operator first reached a mon quorum for this resource.
	FirstQuorum *metav1.Time `json:"firstQuorum,omitempty"`
	// Takeover is present while some daemons still run in Deployments that Rook created.
	Takeover *TakeoverStatus `json:"takeover,omitempty"`
	// Tools says which optional programs the Ceph image contains.
	Tools ImageTools `json:"tools,omitzero"`
	// Version is the most recently accepted image. The daemons run this image, or are being updated to it.
	Version *ImageVersion `json:"version,omitempty"`
	// DetectedVersion is the image whose version was checked most recently, even if the image was refused.
	DetectedVersion *ImageVersion `json:"detectedVersion,omitempty"`
	// Images gives the current image for mon, mgr, osd and children (all other daemons). They differ in an upgrade.
	Images  map[Component]ImageVersion `json:"images,omitempty"`
	Rollout *RolloutStatus             `json:"rollout,omitempty"`
	Cleanup *CleanupStatus             `json:"cleanup,omitempty"`
	Ceph    *CephStatus                `json:"ceph,omitempty"`
	Storage *StorageStatus             `json:"storage,omitempty"`
	Cephx   *ClusterCephxStatus        `json:"cephx,omitempty"`

	KeyRotation *KeyRotationStatus `json:"keyRotation,omitempty"`
	Backup      *BackupStatus      `json:"backup,omitempty"`

	// Network is the part of spec.network that has passed the network check. The daemons use it, or are moving to it.
	Network *NetworkStatus `json:"network,omitempty"`
	Stretch *StretchStatus `json:"stretch,omitempty"`

	Recovery *RecoveryStatus `json:"recovery,omitempty"`
}

// StretchMode is the state of Ceph's stretch mode.
type StretchMode string

// The states of stretch mode.
const (
	StretchPending    StretchMode = "Pending"
	StretchHealthy    StretchMode = "Healthy"
	StretchDegraded   StretchMode = "Degraded"
	StretchRecovering StretchMode = "Recovering"
	StretchUnknown    StretchMode = "Unknown"
)

// StretchStatus is present for a stretch cluster.
type StretchStatus struct {
	// Mode is Pending until stretch mode is enabled, and then Healthy, Degraded while one zone serves alone, or
	// Recovering. It is Unknown without a quorum.
	Mode StretchMode `json:"mode"`
	// Tiebreaker is the id of the mon that decides between the data zones.
	Tiebreaker string `json:"tiebreaker,omitempty"`
	// ZonesDown lists the zones that have no mon in the quorum.
	ZonesDown []string `json:"zonesDown,omitempty"`
}

// NetworkStatus has the fields of spec.network that decide the daemons' addresses.
type NetworkStatus struct {
	// Provider is empty, host or multus.
	Provider            string                  `json:"provider,omitempty"`
	Selectors           map[string]string       `json:"selectors,omitempty"`
	AddressRanges       *AddressRanges          `json:"addressRanges,omitempty"`
	DualStack           bool                    `json:"dualStack,omitempty"`
	MultiClusterService MultiClusterServiceSpec `json:"multiClusterService,omitzero"`
}

// RolloutStatus is present while daemons are being restarted, or are waiting to be.
type RolloutStatus struct {
	// Updated is the number of daemons that are up to date, out of total.
	Updated int `json:"updated"`
	Total   int `json:"total"`
	// Restarting lists the daemons that have been stopped and are not ready again yet.
	Restarting []string `json:"restarting,omitempty"`
	// Canary identifies the change that is being tried on one OSD before the other OSDs get it.
	Canary  string        `json:"canary,omitempty"`
	Blocked *RolloutBlock `json:"blocked,omitempty"`
}

// RolloutBlock says why the next daemon cannot be restarted yet.
type RolloutBlock struct {
	Daemon  string      `json:"daemon"`
	Message string      `json:"message"`
	Since   metav1.Time `json:"since"`
}

// CleanupStatus is present once the operator has decided to wipe the data of a deleted cluster.
type CleanupStatus struct {
	// Nodes lists the nodes that may have disks or mon stores of the cluster.
	Nodes []string `json:"nodes,omitempty"`
}

// ImageVersion is a container image and the Ceph version that it contains.
type ImageVersion struct {
	Image string `json:"image,omitempty"`
	// Version is the Ceph version, such as 20.2.4-0.
	Version string `json:"version,omitempty"`
}

// CephStatus is the state of the cluster as Ceph reports it.
type CephStatus struct {
	FSID string `json:"fsid,omitempty"`
	// Health is HEALTH_OK, HEALTH_WARN or HEALTH_ERR. It is also HEALTH_ERR while the mons cannot be reached.
	Health string `json:"health,omitempty"`
	// Details lists the failing health checks, by code.
	Details        map[string]HealthDetail `json:"details,omitempty"`
	PreviousHealth string                  `json:"previousHealth,omitempty"`
	// LastChanged is the time at which health last changed.
	LastChanged string `json:"lastChanged,omitempty"`
	// LastChecked is the time of the last check that found a change. Other checks do not update the status.
	LastChecked string          `json:"lastChecked,omitempty"`
	Capacity    Capacity        `json:"capacity,omitzero"`
	Versions    *DaemonVersions `json:"versions,omitempty"`
	Members     *Members        `json:"members,omitempty"`
}

// Members counts the mons and OSDs in Ceph's maps. While the mons cannot be reached, only monsInQuorum is current.
type Members struct {
	Mons         int `json:"mons"`
	MonsInQuorum int `json:"monsInQuorum"`
	OSDs         int `json:"osds"`
	OSDsUp       int `json:"osdsUp"`
	OSDsIn       int `json:"osdsIn"`
}

// HealthDetail is one failing health check.
type HealthDetail struct {
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

// Capacity is the raw space on all OSDs, before replication.
type Capacity struct {
	BytesTotal     int64  `json:"bytesTotal,omitempty"`
	BytesUsed      int64  `json:"bytesUsed,omitempty"`
	BytesAvailable int64  `json:"bytesAvailable,omitempty"`
	LastUpdated    string `json:"lastUpdated,omitempty"`
}

// DaemonVersions counts the running daemons of each type by version.
type DaemonVersions struct {
	Mon          map[string]int `json:"mon,omitempty"`
	Mgr          map[string]int `json:"mgr,omitempty"`
	OSD          map[string]int `json:"osd,omitempty"`
	MDS          map[string]int `json:"mds,omitempty"`
	RGW          map[string]int `json:"rgw,omitempty"`
	RBDMirror    map[string]int `json:"rbd-mirror,omitempty"`
	CephFSMirror map[string]int `json:"cephfs-mirror,omitempty"`
	Overall      map[string]int `json:"overall,omitempty"`
}

// StorageStatus describes the OSDs and the disks that were considered for them.
type StorageStatus struct {
	// DeviceClasses lists the CRUSH device classes that have OSDs.
	DeviceClasses []DeviceClass `json:"deviceClasses,omitempty"`
	OSD           OSDStatus     `json:"osd,omitzero"`
	// Nodes gives the state of each storage node and of its devices.
	Nodes []NodeStatus `json:"nodes,omitempty"`
	// Removals lists the OSDs in spec.storage.removals that have not been purged yet.
	Removals []RemovalStatus `json:"removals,omitempty"`
	// Volumes gives the state of each data PVC of storageClassDeviceSets.
	Volumes []DeviceStatus `json:"volumes,omitempty"`
}

// RemovalState is the current step in the removal of an OSD.
type RemovalState string

// The states of a removal.
const (
	RemovalRefused  RemovalState = "Refused"
	RemovalDraining RemovalState = "Draining"
	RemovalStopping RemovalState = "Stopping"
)

// RemovalStatus is the progress of one OSD's removal.
type RemovalStatus struct {
	OSD  int    `json:"osd"`
	UUID string `json:"uuid"`
	// State is Refused, Draining or Stopping.
	State   RemovalState `json:"state"`
	Message string       `json:"message,omitempty"`
}

// DeviceClass is a CRUSH device class.
type DeviceClass struct {
	Name string `json:"name,omitempty"`
}

// OSDStatus summarizes the OSDs.
type OSDStatus struct {
	// StoreType counts the OSDs by on-disk format, such as bluestore.
	StoreType       map[string]int  `json:"storeType,omitempty"`
	MigrationStatus MigrationStatus `json:"migrationStatus,omitzero"`
}

// MigrationStatus is the progress of spec.storage.migration.
type MigrationStatus struct {
	// Pending counts the OSDs whose encryption or metadata device differs from the spec.
	Pending int `json:"pending,omitempty"`
}

// NodeState is the current step in scanning and preparing a storage node.
type NodeState string

// The states of a storage node.
const (
	NodeNotFound  NodeState = "NotFound"
	NodeSkipped   NodeState = "Skipped"
	NodeScanning  NodeState = "Scanning"
	NodePreparing NodeState = "Preparing"
	NodeFailed    NodeState = "Failed"
	NodeScanned   NodeState = "Scanned"
)

// NodeStatus is the state of one storage node.
type NodeStatus struct {
	Name string `json:"name"`
	// State is NotFound, Skipped, Scanning, Preparing, Failed or Scanned.
	State   NodeState      `json:"state"`
	Message string         `json:"message,omitempty"`
	Devices []DeviceStatus `json:"devices,omitempty"`
}

// DeviceState says whether a device is used for an OSD.
type DeviceState string

// The states of a device.
const (
	DeviceOSD         DeviceState = "OSD"
	DeviceMetadata    DeviceState = "Metadata"
	DevicePending     DeviceState = "Pending"
	DeviceRefused     DeviceState = "Refused"
	DeviceFailed      DeviceState = "Failed"
	DeviceNotFound    DeviceState = "NotFound"
	DeviceNotSelected DeviceState = "NotSelected"
)

// DeviceStatus is the state of one device. A device with several OSDs has an entry for each.
type DeviceStatus struct {
	// Name is the path that the device had when its node was last scanned.
	Name string `json:"name"`
	// State is OSD, Metadata, Pending, Refused, Failed, NotFound or NotSelected.
	State DeviceState `json:"state"`
	// OSD is the id of the OSD on the device.
	OSD *int `json:"osd,omitempty"`
	// UUID is the UUID of the OSD on the device.
	UUID    string `json:"uuid,omitempty"`
	Message string `json:"message,omitempty"`
	// Model and Serial are those of the disk, as the disk reports them.
	Model  string `json:"model,omitempty"`
	Serial string `json:"serial,omitempty"`
	// Path is the disk's link under /dev/disk/by-path, which names its controller and slot.
	Path string `json:"path,omitempty"`
	// Health is what Ceph reports about the disk of an OSD.
	Health string `json:"health,omitempty"`
	// Encrypted is true if the OSD is encrypted.
	Encrypted bool `json:"encrypted,omitempty"`
	// MetadataDevice is the device with the OSD's database, if that is another device.
	MetadataDevice string `json:"metadataDevice,omitempty"`
}

// Failing reports whether Ceph expects the disk to fail.
func (d *DeviceStatus) Failing() bool { return strings.Contains(d.Health, " fail ") }

// Identification is the end of a message that helps to find the disk in its rack, or "".
func (d *DeviceStatus) Identification() string {
	var facts []string
	for _, fact := range [][2]string{{"model ", d.Model}, {"serial number ", d.Serial}, {"", d.Path}} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+fact[1])
		}
	}
	if len(facts) == 0 {
		return ""
	}
	return " (" + strings.Join(facts, ", ") + ")"
}

// ClusterCephxStatus describes the cephx keys that the operator manages.
type ClusterCephxStatus struct {
	Admin         CephxKeyStatus `json:"admin,omitzero"`
	Mon           CephxKeyStatus `json:"mon,omitzero"`
	Mgr           CephxKeyStatus `json:"mgr,omitzero"`
	OSD           CephxKeyStatus `json:"osd,omitzero"`
	CSI           CSIKeyStatus   `json:"csi,omitzero"`
	RBDMirrorPeer CephxKeyStatus `json:"rbdMirrorPeer,omitzero"`
}

// CSIKeyStatus describes the cephx keys of the CSI drivers.
type CSIKeyStatus struct {
	CephxKeyStatus `json:",inline"`
	// PriorKeyCount is the number of older key generations that are still valid.
	PriorKeyCount int `json:"priorKeyCount,omitempty"`
}

// PhaseConnected is the phase of an external cluster that is Ready.
const PhaseConnected Phase = "Connected"

// TakeoverStatus is the progress of taking over a cluster from Rook.
type TakeoverStatus struct {
	// Remaining counts the Deployments that still need Rook's service accounts.
	Remaining int `json:"remaining"`
}

// ImageTools says which optional programs an image contains.
type ImageTools struct {
	Image string `json:"image,omitempty"`
	// Exporter is true if the image contains ceph-exporter.
	Exporter bool `json:"exporter,omitempty"`
}
