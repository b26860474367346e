package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ClusterState says how far a cluster has come.
type ClusterState string

// The states of a cluster.
const (
	StateCreating ClusterState = "Creating"
	StateCreated  ClusterState = "Created"
	StateUpdating ClusterState = "Updating"
	StateError    ClusterState = "Error"
	// StateConnected is that of an external cluster.
	StateConnected ClusterState = "Connected"
)

// ClusterStatus is what the operator last saw of a cluster.
type ClusterStatus struct {
	CommonStatus `json:",inline"`

	// State is Creating, Created, Updating or Error.
	State ClusterState `json:"state,omitempty"`
	// FirstQuorum is when the mons first answered for this resource.
	FirstQuorum *metav1.Time `json:"firstQuorum,omitempty"`
	// Takeover is there while daemons still run as Rook made them.
	Takeover *TakeoverStatus `json:"takeover,omitempty"`
	// Tools says what else the image has.
	Tools ImageTools `json:"tools,omitzero"`
	// Version is the image that was accepted last, which daemons run or are on their way to.
	Version *ImageVersion `json:"version,omitempty"`
	// DetectedVersion is the image examined last, whether or not it was accepted.
	DetectedVersion *ImageVersion `json:"detectedVersion,omitempty"`
	// Images has the image that each of mon, mgr, osd and children has reached. They differ during an upgrade.
	Images  map[Component]ImageVersion `json:"images,omitempty"`
	Rollout *RolloutStatus             `json:"rollout,omitempty"`
	Cleanup *CleanupStatus             `json:"cleanup,omitempty"`
	Ceph    *CephStatus                `json:"ceph,omitempty"`
	Storage *StorageStatus             `json:"storage,omitempty"`
	Cephx   *ClusterCephxStatus        `json:"cephx,omitempty"`
}

// RolloutStatus is present while daemons are being restarted, or are waiting to be.
type RolloutStatus struct {
	// Updated counts the daemons that need nothing more, of Total.
	Updated int `json:"updated"`
	Total   int `json:"total"`
	// Restarting lists the daemons that were stopped and are not back yet.
	Restarting []string `json:"restarting,omitempty"`
	// Canary identifies the change that one OSD has been given ahead of the others.
	Canary  string        `json:"canary,omitempty"`
	Blocked *RolloutBlock `json:"blocked,omitempty"`
}

// RolloutBlock says why the next daemon is not restarted.
type RolloutBlock struct {
	Daemon  string      `json:"daemon"`
	Message string      `json:"message"`
	Since   metav1.Time `json:"since"`
}

// CleanupStatus is present once the wiping of a deleted cluster has been decided.
type CleanupStatus struct {
	// Nodes are those that may hold its disks or mon stores.
	Nodes []string `json:"nodes,omitempty"`
}

// ImageVersion is an image and the Ceph version in it.
type ImageVersion struct {
	Image string `json:"image,omitempty"`
	// Version looks like 20.2.4-0.
	Version string `json:"version,omitempty"`
}

// CephStatus is Ceph's own view of the cluster.
type CephStatus struct {
	FSID string `json:"fsid,omitempty"`
	// Health is HEALTH_OK, HEALTH_WARN or HEALTH_ERR. It is HEALTH_ERR too while the mons do not answer.
	Health string `json:"health,omitempty"`
	// Details are the health checks that fail, by code.
	Details        map[string]HealthDetail `json:"details,omitempty"`
	PreviousHealth string                  `json:"previousHealth,omitempty"`
	// LastChanged is when health took its present value.
	LastChanged string `json:"lastChanged,omitempty"`
	// LastChecked is the last check that found something new; the others write nothing.
	LastChecked string          `json:"lastChecked,omitempty"`
	Capacity    Capacity        `json:"capacity,omitzero"`
	Versions    *DaemonVersions `json:"versions,omitempty"`
	Members     *Members        `json:"members,omitempty"`
}

// Members counts the mons and the OSDs that Ceph knows. While the mons do not answer, only MonsInQuorum is current.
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
	// DeviceClasses are the classes that have OSDs.
	DeviceClasses []DeviceClass `json:"deviceClasses,omitempty"`
	OSD           OSDStatus     `json:"osd,omitzero"`
	// Nodes says what became of each node and each of its devices.
	Nodes []NodeStatus `json:"nodes,omitempty"`
	// Removals lists the OSDs of spec.storage.removals that are still there.
	Removals []RemovalStatus `json:"removals,omitempty"`
	// Volumes says what became of each data claim of storageClassDeviceSets.
	Volumes []DeviceStatus `json:"volumes,omitempty"`
}

// RemovalState says how far the removal of an OSD has come.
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

// OSDStatus sums up the OSDs.
type OSDStatus struct {
	// StoreType counts them by on-disk format.
	StoreType map[string]int `json:"storeType,omitempty"`
}

// NodeState says how far a storage node has come.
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

// NodeStatus is the outcome for one node.
type NodeStatus struct {
	Name string `json:"name"`
	// State is NotFound, Skipped, Scanning, Preparing, Failed or Scanned.
	State   NodeState      `json:"state"`
	Message string         `json:"message,omitempty"`
	Devices []DeviceStatus `json:"devices,omitempty"`
}

// DeviceState says what became of a device.
type DeviceState string

// The states of a device.
const (
	DeviceOSD         DeviceState = "OSD"
	DevicePending     DeviceState = "Pending"
	DeviceRefused     DeviceState = "Refused"
	DeviceFailed      DeviceState = "Failed"
	DeviceNotFound    DeviceState = "NotFound"
	DeviceNotSelected DeviceState = "NotSelected"
)

// DeviceStatus is the outcome for one device.
type DeviceStatus struct {
	// Name is the device's path when its node was last scanned.
	Name string `json:"name"`
	// State is OSD, Pending, Refused, Failed, NotFound or NotSelected.
	State DeviceState `json:"state"`
	// OSD is the id of the OSD on it.
	OSD *int `json:"osd,omitempty"`
	// UUID is that OSD's UUID.
	UUID    string `json:"uuid,omitempty"`
	Message string `json:"message,omitempty"`
}

// ClusterCephxStatus describes the keys that the operator holds.
type ClusterCephxStatus struct {
	Admin         CephxKeyStatus `json:"admin,omitzero"`
	Mon           CephxKeyStatus `json:"mon,omitzero"`
	Mgr           CephxKeyStatus `json:"mgr,omitzero"`
	OSD           CephxKeyStatus `json:"osd,omitzero"`
	CSI           CSIKeyStatus   `json:"csi,omitzero"`
	RBDMirrorPeer CephxKeyStatus `json:"rbdMirrorPeer,omitzero"`
}

// CSIKeyStatus describes the keys that the CSI drivers get.
type CSIKeyStatus struct {
	CephxKeyStatus `json:",inline"`
	// PriorKeyCount is the number of older generations that are still valid.
	PriorKeyCount int `json:"priorKeyCount,omitempty"`
}

// PhaseConnected is that of an external cluster that is Ready.
const PhaseConnected Phase = "Connected"

// TakeoverStatus says how far a cluster has come from Rook.
type TakeoverStatus struct {
	// Remaining counts the Deployments that still need Rook's service accounts.
	Remaining int `json:"remaining"`
}

// ImageTools lists the optional programs of an image.
type ImageTools struct {
	Image string `json:"image,omitempty"`
	// Exporter says that it has ceph-exporter.
	Exporter bool `json:"exporter,omitempty"`
}
