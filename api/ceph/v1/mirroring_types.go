package v1

// CheckedAt dates a part of a status. It moves only when that part changes, so that a resource at rest is not written.
type CheckedAt struct {
	LastChecked string `json:"lastChecked,omitempty"`
	LastChanged string `json:"lastChanged,omitempty"`
}

// RBDMirrorStatus describes the mirroring of a pool or of one of its RADOS namespaces.
type RBDMirrorStatus struct {
	// MirroringInfo is present while the operator keeps mirroring on.
	MirroringInfo          *MirroringInfo     `json:"mirroringInfo,omitempty"`
	MirroringStatus        *MirroringHealth   `json:"mirroringStatus,omitempty"`
	SnapshotScheduleStatus *RBDScheduleStatus `json:"snapshotScheduleStatus,omitempty"`
	MirroringApplied       AppliedMirroring   `json:"mirroringApplied,omitzero"`
}

// AppliedMirroring lists what the operator has set up, which is all that it ever removes.
type AppliedMirroring struct {
	// Peers identifies each peer by its site.
	Peers     []string            `json:"peers,omitempty"`
	Schedules []SnapshotSchedule  `json:"schedules,omitempty"`
	Retention []SnapshotRetention `json:"retention,omitempty"`
	// Directories are those of a filesystem that are mirrored.
	Directories []string `json:"directories,omitempty"`
}

// MirroringInfo has the mode and the peers.
type MirroringInfo struct {
	CheckedAt `json:",inline"`
	Mode      string       `json:"mode,omitempty"`
	SiteName  string       `json:"site_name,omitempty"`
	Peers     []MirrorPeer `json:"peers,omitempty"`
}

// MirrorPeer is a cluster that images come from or go to.
type MirrorPeer struct {
	UUID string `json:"uuid,omitempty"`
	// Direction is rx-only, tx-only or rx-tx.
	Direction  string `json:"direction,omitempty"`
	SiteName   string `json:"site_name,omitempty"`
	MirrorUUID string `json:"mirror_uuid,omitempty"`
	ClientName string `json:"client_name,omitempty"`
}

// MirroringHealth says how the mirrored images are doing.
type MirroringHealth struct {
	CheckedAt `json:",inline"`
	Summary   MirrorSummary `json:"summary,omitzero"`
}

// MirrorSummary has OK, WARNING or ERROR for each kind of health.
type MirrorSummary struct {
	Health       string `json:"health,omitempty"`
	DaemonHealth string `json:"daemon_health,omitempty"`
	ImageHealth  string `json:"image_health,omitempty"`
	// ImageStates counts the images by state, such as replaying.
	// +nullable
	ImageStates map[string]int `json:"image_states,omitempty"`
	// States repeats imageStates under its older name.
	// +nullable
	States map[string]int `json:"states,omitempty"`
}

// RBDScheduleStatus lists the snapshot schedules that Ceph has.
type RBDScheduleStatus struct {
	CheckedAt `json:",inline"`
	// +nullable
	SnapshotSchedules []RBDSchedules `json:"snapshotSchedules,omitempty"`
}

// RBDSchedules are those of one pool or RADOS namespace.
type RBDSchedules struct {
	Pool      string        `json:"pool,omitempty"`
	Namespace string        `json:"namespace,omitempty"`
	Items     []RBDSchedule `json:"items,omitempty"`
}

// RBDSchedule is a schedule in Ceph's spelling.
type RBDSchedule struct {
	Interval  string `json:"interval,omitempty"`
	StartTime string `json:"start_time,omitempty"`
}

// FSMirroringSpec copies a filesystem's snapshots to another cluster.
type FSMirroringSpec struct {
	// Enabled makes the filesystem a source or a target, and puts a token for its source in a Secret.
	Enabled bool `json:"enabled,omitempty"`
	// Peers has the token of the one filesystem to copy to.
	// +nullable
	Peers *MirrorPeers `json:"peers,omitempty"`
	// SnapshotSchedules take the snapshots. With a peer, their paths are mirrored.
	SnapshotSchedules []SnapshotSchedule  `json:"snapshotSchedules,omitempty"`
	SnapshotRetention []SnapshotRetention `json:"snapshotRetention,omitempty"`
}

// SnapshotRetention says how many scheduled snapshots of a directory to keep.
type SnapshotRetention struct {
	// Path is the directory; / if empty.
	Path string `json:"path,omitempty"`
	// Duration is counts with their periods: 24h7d keeps 24 hourly and 7 daily snapshots.
	Duration string `json:"duration,omitempty"`
}

// FSMirroringStatus has what the mirror daemons report about a filesystem.
type FSMirroringStatus struct {
	CheckedAt `json:",inline"`
	// +nullable
	DaemonsStatus []FSMirrorDaemon `json:"daemonsStatus,omitempty"`
}

// FSMirrorDaemon is one daemon's report.
type FSMirrorDaemon struct {
	DaemonID    int64                `json:"daemon_id,omitempty"`
	Filesystems []MirroredFilesystem `json:"filesystems,omitempty"`
}

// MirroredFilesystem is a filesystem as a mirror daemon sees it.
type MirroredFilesystem struct {
	FilesystemID   int64          `json:"filesystem_id,omitempty"`
	Name           string         `json:"name,omitempty"`
	DirectoryCount int64          `json:"directory_count,omitempty"`
	Peers          []FSMirrorPeer `json:"peers,omitempty"`
}

// FSMirrorPeer is a filesystem that snapshots go to.
type FSMirrorPeer struct {
	UUID   string         `json:"uuid,omitempty"`
	Remote FSMirrorRemote `json:"remote,omitzero"`
	Stats  FSMirrorStats  `json:"stats,omitzero"`
}

// FSMirrorRemote identifies a peer.
type FSMirrorRemote struct {
	ClientName  string `json:"client_name,omitempty"`
	ClusterName string `json:"cluster_name,omitempty"`
	FSName      string `json:"fs_name,omitempty"`
}

// FSMirrorStats counts the directories that have failed, and those that have recovered.
type FSMirrorStats struct {
	FailureCount  int64 `json:"failure_count,omitempty"`
	RecoveryCount int64 `json:"recovery_count,omitempty"`
}

// FSScheduleStatus lists the snapshot schedules that Ceph has.
type FSScheduleStatus struct {
	CheckedAt `json:",inline"`
	// +nullable
	SnapshotSchedules []FSSchedule `json:"snapshotSchedules,omitempty"`
}

// FSSchedule is a schedule in Ceph's spelling.
type FSSchedule struct {
	FS       string `json:"fs,omitempty"`
	Path     string `json:"path,omitempty"`
	Schedule string `json:"schedule,omitempty"`
}
