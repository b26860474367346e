package v1

// CheckedAt says when a part of a status last changed. A check that finds no change does not update the times.
type CheckedAt struct {
	LastChecked string `json:"lastChecked,omitempty"`
	LastChanged string `json:"lastChanged,omitempty"`
}

// RBDMirrorStatus describes the mirroring of a pool or of one of its RADOS namespaces.
type RBDMirrorStatus struct {
	// MirroringInfo gives the mirroring mode and the peers. It is present while mirroring is enabled.
	MirroringInfo          *MirroringInfo     `json:"mirroringInfo,omitempty"`
	MirroringStatus        *MirroringHealth   `json:"mirroringStatus,omitempty"`
	SnapshotScheduleStatus *RBDScheduleStatus `json:"snapshotScheduleStatus,omitempty"`
	MirroringApplied       AppliedMirroring   `json:"mirroringApplied,omitzero"`
}

// AppliedMirroring lists the mirroring settings that the operator has made. The operator removes only these.
type AppliedMirroring struct {
	// Peers lists the peers, each identified by its site.
	Peers     []string            `json:"peers,omitempty"`
	Schedules []SnapshotSchedule  `json:"schedules,omitempty"`
	Retention []SnapshotRetention `json:"retention,omitempty"`
	// Directories lists the mirrored directories of a filesystem.
	Directories []string `json:"directories,omitempty"`
}

// MirroringInfo gives the mirroring mode and the peers.
type MirroringInfo struct {
	CheckedAt `json:",inline"`
	Mode      string       `json:"mode,omitempty"`
	SiteName  string       `json:"site_name,omitempty"`
	Peers     []MirrorPeer `json:"peers,omitempty"`
}

// MirrorPeer is a cluster that images are mirrored from or to.
type MirrorPeer struct {
	UUID string `json:"uuid,omitempty"`
	// Direction is rx-only, tx-only or rx-tx.
	Direction  string `json:"direction,omitempty"`
	SiteName   string `json:"site_name,omitempty"`
	MirrorUUID string `json:"mirror_uuid,omitempty"`
	ClientName string `json:"client_name,omitempty"`
}

// MirroringHealth is the health of the mirrored images.
type MirroringHealth struct {
	CheckedAt `json:",inline"`
	Summary   MirrorSummary `json:"summary,omitzero"`
}

// MirrorSummary reports OK, WARNING or ERROR overall, for the daemons and for the images.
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

// RBDScheduleStatus lists the snapshot schedules that exist in Ceph.
type RBDScheduleStatus struct {
	CheckedAt `json:",inline"`
	// +nullable
	SnapshotSchedules []RBDSchedules `json:"snapshotSchedules,omitempty"`
}

// RBDSchedules lists the snapshot schedules of one pool or RADOS namespace.
type RBDSchedules struct {
	Pool      string        `json:"pool,omitempty"`
	Namespace string        `json:"namespace,omitempty"`
	Items     []RBDSchedule `json:"items,omitempty"`
}

// RBDSchedule is a snapshot schedule as Ceph reports it.
type RBDSchedule struct {
	Interval  string `json:"interval,omitempty"`
	StartTime string `json:"start_time,omitempty"`
}

// FSMirroringSpec mirrors the filesystem's snapshots to another cluster.
type FSMirroringSpec struct {
	// Enabled lets the filesystem be a source or a target, and stores a token for its source in a Secret.
	Enabled bool `json:"enabled,omitempty"`
	// Peers names the Secret with the target filesystem's token. Ceph supports only one target.
	// +nullable
	Peers *MirrorPeers `json:"peers,omitempty"`
	// SnapshotSchedules says when to take snapshots. If there is a peer, each schedule's path is mirrored.
	SnapshotSchedules []SnapshotSchedule  `json:"snapshotSchedules,omitempty"`
	SnapshotRetention []SnapshotRetention `json:"snapshotRetention,omitempty"`
}

// SnapshotRetention says how many scheduled snapshots of a directory to keep.
type SnapshotRetention struct {
	// Path is the directory. Default: /.
	Path string `json:"path,omitempty"`
	// Duration lists counts and periods. For example, 24h7d keeps 24 hourly and 7 daily snapshots.
	Duration string `json:"duration,omitempty"`
}

// FSMirroringStatus is what the cephfs-mirror daemons report about the filesystem.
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

// FSMirrorPeer is a filesystem that receives the snapshots.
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

// FSMirrorStats counts the directories whose mirroring has failed, and those whose mirroring has recovered.
type FSMirrorStats struct {
	FailureCount  int64 `json:"failure_count,omitempty"`
	RecoveryCount int64 `json:"recovery_count,omitempty"`
}

// FSScheduleStatus lists the snapshot schedules that exist in Ceph.
type FSScheduleStatus struct {
	CheckedAt `json:",inline"`
	// +nullable
	SnapshotSchedules []FSSchedule `json:"snapshotSchedules,omitempty"`
}

// FSSchedule is a snapshot schedule as Ceph reports it.
type FSSchedule struct {
	FS       string `json:"fs,omitempty"`
	Path     string `json:"path,omitempty"`
	Schedule string `json:"schedule,omitempty"`
}
